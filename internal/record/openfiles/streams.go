// Package openfiles keeps a run's files open in the recorder, so that they can be read after the program has
// deleted them, as with `make clean`. The probe hands each one over on a local socket.
package openfiles

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"holdup/internal/format"
	"holdup/internal/record/tracedir"
)

// StreamKeeper holds a run's streams open, and writes back those that were deleted. Each process hands its stream
// over as it starts. A process that finds the directory gone has made its stream in /tmp.
type StreamKeeper struct {
	// Manifest is the trace's, for the shelter. Set it before the program starts.
	Manifest format.Manifest

	streamDir, traceDir string
	most                int

	mu sync.Mutex
	// held has the streams, and folds the files of Keep, by their names.
	held, folds map[string]*os.File
	// shelter is empty until the trace is deleted; see Dirs.
	shelter string
}

// NewStreamKeeper returns a keeper that uses up to half of the recorder's descriptors.
func NewStreamKeeper(streamDir, traceDir string) *StreamKeeper {
	var descriptors syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &descriptors) // it cannot fail
	return &StreamKeeper{streamDir: streamDir, traceDir: traceDir, most: int(min(descriptors.Cur/2, 1<<16)), held: map[string]*os.File{}, folds: map[string]*os.File{}}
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

// dropSuperseded closes the streams that a report has packed, to free their disk space.
func (k *StreamKeeper) dropSuperseded() {
	for name, file := range k.held {
		if !exists(file.Name()) && exists(tracedir.PackedPath(name, k.traceDir)) {
			kept := filepath.Base(format.KeptPath(name))
			_, _ = file.Close(), k.folds[kept].Close()
			delete(k.held, name)
			delete(k.folds, kept)
		}
	}
}

// Release closes all files, after writing back those that the directories lack, and counts the ones that had been
// deleted. Either directory may have moved. Both keepers' Watch must have returned.
func (k *StreamKeeper) Release(streamDir, traceDir string) (restored int, err error) {
	k.streamDir, k.traceDir = streamDir, traceDir
	k.dropSuperseded()
	if len(k.held) > 0 {
		err = os.MkdirAll(streamDir, 0o700)
	}
	restored, failure := k.writeFolds(traceDir, streamDir, k.shelter != "")
	err = cmp.Or(err, failure)
	_ = os.RemoveAll(k.shelter)
	k.Manifest, k.shelter = format.Manifest{}, ""
	defer clear(k.held)
	for _, file := range k.folds {
		_ = file.Close()
	}
	for name, file := range k.held {
		if path := filepath.Join(streamDir, name); !exists(path) {
			elsewhere := exists(file.Name())
			switch failure := restoreStream(file, path); {
			case errors.Is(failure, format.ErrNoHeader): // The probe itself removes one that it could not start.
			case failure != nil:
				err = cmp.Or(err, failure)
			case elsewhere:
				_ = os.Remove(file.Name())
			default:
				restored++
			}
		}
		_ = file.Close()
	}
	return restored, err
}

// restoreStream writes a copy of an open stream to path. The copy takes in the kept file that lies beside path.
func restoreStream(file *os.File, path string) error {
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	name := path
	if exists(file.Name()) {
		name = file.Name() // Its lock says whether it still grows.
	}
	stream, err := format.StreamIn(os.NewFile(uintptr(descriptor), name))
	if err != nil {
		return err
	}
	defer stream.Close()
	if err = new(format.Copy).Update(stream, path); err == nil {
		_ = os.Remove(format.KeptPath(path)) // most have none
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
