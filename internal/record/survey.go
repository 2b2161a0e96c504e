package record

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"holdup/internal/format"
)

// survey sorts the paths of a directory's raw streams.
type survey struct {
	// ended streams will never change again. Some process still maps each live one. An empty one
	// is being made, or its process died while making it.
	ended, live, empty []string
}

// surveyStreams relies on the probe, which takes a shared lock on a stream before it gives it a size.
// That lock lasts as long as any process maps the stream.
func surveyStreams(dir string) survey {
	var s survey
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != format.RawSuffix || !isProbeStream(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		switch {
		case fileSize(path) == 0:
			s.empty = append(s.empty, path)
		case isLocked(path):
			s.live = append(s.live, path)
		default:
			s.ended = append(s.ended, path)
		}
	}
	return s
}

// awaitStreams gives children that were killed along with the program the time to die.
func awaitStreams(dir string) survey {
	const grace = 250 * time.Millisecond
	start := time.Now()
	for pause := time.Millisecond; ; pause *= 2 {
		if s := surveyStreams(dir); len(s.live)+len(s.empty) == 0 || time.Since(start) >= grace {
			return s
		}
		time.Sleep(pause)
	}
}

func (s survey) all() []string { return slices.Concat(s.ended, s.live, s.empty) }

// running counts processes, which may be fewer than the streams that they keep mapped.
func (s survey) running() int {
	pids := map[int]bool{}
	for _, path := range s.live {
		if pid, _ := streamPID(path); !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			pids[pid] = true
		}
	}
	return max(len(pids), min(len(s.live), 1))
}

func isLocked(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return !tryLock(file)
}

// tryLock fails only if another holds the lock. Some file systems have no locks to give.
func tryLock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func isProbeStream(name string) bool {
	_, named := streamPID(name)
	return named && (filepath.Ext(name) == format.RawSuffix || filepath.Ext(name) == format.PackedSuffix)
}

// streamPID reads a name of the form HOST-PID-N.
func streamPID(path string) (pid int, ok bool) {
	parts := strings.Split(format.StreamName(path), "-")
	if len(parts) < 3 {
		return 0, false
	}
	pid, pidErr := strconv.Atoi(parts[len(parts)-2])
	_, imageErr := strconv.Atoi(parts[len(parts)-1])
	return pid, pidErr == nil && imageErr == nil
}
