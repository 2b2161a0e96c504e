// Package openfiles keeps a run's files open in the recorder, so that they can be read after the program has
// deleted them, as with `make clean`. The probe hands each one over on a local socket.
package openfiles

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"holdup/internal/format"
	"holdup/internal/record/tracedir"
)

// StreamKeeper holds a run's streams open, and writes back those that were deleted. Each process hands its stream
// over as it starts. A process that finds the directory gone has made its stream in /tmp.
type StreamKeeper struct {
	streamDir, traceDir string
	most                int

	mu   sync.Mutex
	held map[string]*os.File
}

// NewStreamKeeper returns a keeper that uses up to half of the recorder's descriptors.
func NewStreamKeeper(streamDir, traceDir string) *StreamKeeper {
	var descriptors syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &descriptors) // it cannot fail
	return &StreamKeeper{streamDir: streamDir, traceDir: traceDir, most: int(min(descriptors.Cur/2, 1<<16)), held: map[string]*os.File{}}
}

// take reports whether a file that was handed over is a stream, and if so holds or closes it.
func (k *StreamKeeper) take(file *os.File) bool {
	name := filepath.Base(file.Name())
	if !tracedir.IsRawStream(name) {
		return false
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.held[name] != nil || len(k.held) >= k.most && filepath.Dir(file.Name()) == k.streamDir {
		_ = file.Close()
	} else {
		k.held[name] = file
	}
	return true
}

// Watch closes superseded streams once a second, until the context ends.
func (k *StreamKeeper) Watch(ctx context.Context) {
	for {
		select {
		case <-time.After(time.Second):
			k.mu.Lock()
			k.dropSuperseded()
			k.mu.Unlock()
		case <-ctx.Done():
			return
		}
	}
}

// dropSuperseded closes the streams that holdup itself has removed by folding or packing them, to free their disk
// space.
func (k *StreamKeeper) dropSuperseded() {
	folded := exists(filepath.Join(k.traceDir, format.TotalsName)) && exists(k.streamDir)
	for name, file := range k.held {
		if !exists(file.Name()) && (folded || exists(tracedir.PackedPath(name, k.traceDir))) {
			_ = file.Close()
			delete(k.held, name)
		}
	}
}

// Release closes all streams, after writing into streamDir those that it lacks, and counts the ones that had been
// deleted. Either directory may have moved. Both keepers' Watch must have returned.
func (k *StreamKeeper) Release(streamDir, traceDir string) (restored int, err error) {
	k.streamDir, k.traceDir = streamDir, traceDir
	k.dropSuperseded()
	for name, file := range k.held {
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
