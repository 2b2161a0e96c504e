package record

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"holdup/internal/format"
)

// tether holds a run's streams open, so that they outlive their names. The program itself may run `make clean`.
// Each process hands its stream over as it starts. One that finds the directory gone has made it in /tmp.
type tether struct {
	streamDir, traceDir string
	most                int

	mu   sync.Mutex
	held map[string]*os.File
}

func newTether(streamDir, traceDir string) *tether {
	var descriptors syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &descriptors) // it cannot fail
	return &tether{streamDir: streamDir, traceDir: traceDir, most: int(min(descriptors.Cur/2, 1<<16)), held: map[string]*os.File{}}
}

// take reports whether a file that was handed over is a stream, and if so holds or closes it.
func (t *tether) take(file *os.File) bool {
	name := filepath.Base(file.Name())
	if filepath.Ext(name) != format.RawSuffix || !isProbeStream(name) {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.held[name] != nil || len(t.held) >= t.most && filepath.Dir(file.Name()) == t.streamDir {
		_ = file.Close()
	} else {
		t.held[name] = file
	}
	return true
}

func (t *tether) watch(ctx context.Context) {
	for {
		select {
		case <-time.After(time.Second):
			t.mu.Lock()
			t.dropSuperseded()
			t.mu.Unlock()
		case <-ctx.Done():
			return
		}
	}
}

// dropSuperseded frees the room of streams that holdup itself has removed, by folding or packing them.
func (t *tether) dropSuperseded() {
	folded := exists(filepath.Join(t.traceDir, format.TotalsName)) && exists(t.streamDir)
	for name, file := range t.held {
		if !exists(file.Name()) && (folded || exists(packedPath(name, t.traceDir))) {
			_ = file.Close()
			delete(t.held, name)
		}
	}
}

// release writes the streams that the directory lacks into it, and counts those that were deleted. Either directory
// may have moved. The watchers must have ended.
func (t *tether) release(streamDir, traceDir string) (restored int, err error) {
	t.streamDir, t.traceDir = streamDir, traceDir
	t.dropSuperseded()
	for name, file := range t.held {
		if path := filepath.Join(streamDir, name); !exists(path) {
			// The probe itself removes one that it could not start.
			if stream, unreadable := format.StreamIn(file); unreadable == nil {
				elsewhere := exists(file.Name())
				failure := cmp.Or(os.MkdirAll(streamDir, 0o700), new(format.Copy).Update(stream, path))
				stream.Close()
				if !elsewhere {
					restored++
				} else if failure == nil {
					_ = os.Remove(file.Name())
				}
				err = cmp.Or(err, failure)
			}
		}
		_ = file.Close()
	}
	return restored, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
