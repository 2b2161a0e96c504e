package tracedir

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// Survey has the paths of a directory's raw streams, by their state.
type Survey struct {
	// Ended streams will never change again. Some process still maps each Live one. An Empty one is being created, or
	// its process died while creating it.
	Ended, Live, Empty []string
}

// SurveyStreams finds the state of each raw stream in dir. It relies on the probe, which takes a shared lock on a
// stream before it gives it a size. That lock lasts as long as any process maps the stream.
func SurveyStreams(dir string) Survey {
	var s Survey
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !IsRawStream(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		switch {
		case FileSize(path) == 0:
			s.Empty = append(s.Empty, path)
		case isLocked(path):
			s.Live = append(s.Live, path)
		default:
			s.Ended = append(s.Ended, path)
		}
	}
	return s
}

// AwaitStreams is SurveyStreams after a short wait for the streams to end, so that children which were killed along
// with the program have the time to die.
func AwaitStreams(dir string) Survey {
	const grace = 250 * time.Millisecond
	start := time.Now()
	for pause := time.Millisecond; ; pause *= 2 {
		if s := SurveyStreams(dir); len(s.Live)+len(s.Empty) == 0 || time.Since(start) >= grace {
			return s
		}
		time.Sleep(pause)
	}
}

// All returns the paths of all streams.
func (s Survey) All() []string { return slices.Concat(s.Ended, s.Live, s.Empty) }

// Running counts the processes of the live streams. One process may keep several mapped.
func (s Survey) Running() int {
	pids := map[int]bool{}
	for _, path := range s.Live {
		if pid, _ := streamPID(path); !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			pids[pid] = true
		}
	}
	return max(len(pids), min(len(s.Live), 1))
}

// FileSize returns a file's size, or 0 if it is missing.
func FileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
