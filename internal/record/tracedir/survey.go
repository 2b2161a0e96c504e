package tracedir

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"holdup/internal/format"
	"holdup/internal/format/spec"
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

// RemoveUnwritten deletes the streams whose process was killed before it had described itself, and returns the
// others. Such a stream has no events, and the parent's stream says that the child left no trace.
func (s Survey) RemoveUnwritten() Survey {
	removed := func(path string) bool { return isUnwritten(path) && os.Remove(path) == nil }
	s.Ended = slices.DeleteFunc(s.Ended, removed)
	s.Empty = slices.DeleteFunc(s.Empty, func(path string) bool { return !isRunning(path) && removed(path) })
	return s
}

// isUnwritten is false for a stream that is damaged, or that says why its recording stopped.
func isUnwritten(path string) bool {
	stream, err := format.OpenStream(path)
	if err != nil {
		return errors.Is(err, format.ErrNoHeader) && hasNoMagic(path)
	}
	defer stream.Close()
	if len(stream.Pieces(spec.RoleEvents)) > 0 {
		return false
	}
	described := false
	stream.Definitions(func(event *format.Event) {
		described = described || event.Kind == format.KindProcess || event.Kind == format.KindStop
	})
	return !described && len(stream.Damage) == 0
}

// hasNoMagic reports whether a stream is empty, or still has zeros where the probe stores the last part of its header.
func hasNoMagic(path string) bool {
	file, _, err := format.OpenRegular(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var magic [len(spec.RawMagic)]byte
	_, err = file.ReadAt(magic[:], 0)
	return (err == nil || errors.Is(err, io.EOF)) && magic == [len(spec.RawMagic)]byte{}
}

// isRunning reports whether the process that a stream is named for may still exist.
func isRunning(path string) bool {
	pid, _ := streamPID(path)
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}

// All returns the paths of all streams.
func (s Survey) All() []string { return slices.Concat(s.Ended, s.Live, s.Empty) }

// Running counts the processes of the live streams. One process may keep several mapped.
func (s Survey) Running() int {
	pids := map[int]bool{}
	for _, path := range s.Live {
		if pid, _ := streamPID(path); isRunning(path) {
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
