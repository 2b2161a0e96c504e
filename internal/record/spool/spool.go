// Package spool lets the probe write to a local disk when the trace directory is on a network file system.
package spool

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"holdup/internal/format"
	"holdup/internal/record/host"
	"holdup/internal/record/tracedir"
)

// Spool is a local directory that the probe writes to, and whose streams are copied to the trace directory as they
// grow. A nil Spool means that the probe writes to the trace directory itself, and its methods do nothing.
type Spool struct {
	// Path is the local directory.
	Path             string
	destination      string
	mirrors          map[string]*mirror
	hurried, stopped chan struct{}
	copying          sync.WaitGroup
	standby          *standby
}

// Open makes a spool under parent. If parent is empty, it makes one in the temporary directory for a destination on
// a network file system, and otherwise returns nil.
func Open(parent, destination string) (*Spool, error) {
	if parent == "" {
		if system, _ := host.FileSystemOf(destination); !system.Network {
			return nil, nil
		}
		parent = os.TempDir()
	}
	path, err := tracedir.Absolute(parent)
	if err == nil {
		path, err = os.MkdirTemp(path, "holdup-spool-")
	}
	if err != nil {
		return nil, tracedir.CannotWrite(parent, "--spool", err)
	}
	if err := tracedir.CheckWritable(path); err != nil {
		_ = os.Remove(path)
		return nil, tracedir.CannotWrite(parent, "--spool", err)
	}
	return &Spool{
		Path: path, destination: destination, mirrors: map[string]*mirror{},
		hurried: make(chan struct{}, 1), stopped: make(chan struct{}), standby: startStandby(path, destination),
	}, nil
}

// StartCopying copies the streams in the background, until StopCopying.
func (s *Spool) StartCopying() {
	if s == nil {
		return
	}
	s.copying.Go(func() {
		// Early copies come sooner, since a job that fails often does so at once.
		for pause := tracedir.CopyInterval / 16; ; pause = min(2*pause, tracedir.CopyInterval) {
			select {
			case <-time.After(pause):
			case <-s.hurried:
			case <-s.stopped:
				return
			}
			_ = s.CopyNew() // the next round tries again, and the last one reports
		}
	})
}

// Hurry asks for a copy now, without waiting for it.
func (s *Spool) Hurry() {
	if s == nil {
		return
	}
	select {
	case s.hurried <- struct{}{}:
	default:
	}
}

// StopCopying ends the background copies, and waits for the one in progress.
func (s *Spool) StopCopying() {
	if s != nil {
		close(s.stopped)
		s.copying.Wait()
	}
}

// CopyAnewTo changes the destination, and has the next copy start from the beginning. StopCopying must come first.
func (s *Spool) CopyAnewTo(destination string) {
	if s != nil {
		s.destination = destination
		clear(s.mirrors)
	}
}

// CopyNew copies what the streams have gained since the last copy, and returns the first error.
func (s *Spool) CopyNew() (err error) {
	if s == nil {
		return nil
	}
	found := tracedir.SurveyStreams(s.Path)
	for i, source := range slices.Concat(found.Ended, found.Live) {
		m := s.mirrors[source]
		if m == nil {
			m = newMirror(source, filepath.Join(s.destination, filepath.Base(source)))
			s.mirrors[source] = m
		}
		if failure := m.update(i < len(found.Ended)); !errors.Is(failure, fs.ErrNotExist) || tracedir.FileSize(source) > 0 {
			err = cmp.Or(err, failure)
		}
	}
	for source, m := range s.mirrors {
		if _, gone := os.Stat(source); errors.Is(gone, fs.ErrNotExist) && tracedir.FileSize(filepath.Join(s.destination, format.TotalsName)) > 0 {
			_ = os.Remove(m.target) // it was dropped to keep the trace within its size
			delete(s.mirrors, source)
		}
	}
	return err
}

// Remove deletes the spool, except for streams that are not fully copied or that a process may still write to.
func (s *Spool) Remove(left tracedir.Survey) {
	if s == nil {
		return
	}
	for _, path := range left.Ended {
		if m := s.mirrors[path]; m != nil && (m.whole || m.update(true) == nil) {
			_ = os.Remove(path)
			_ = os.Remove(format.KeptPath(path))
		}
	}
	for _, path := range left.Empty {
		_ = os.Remove(path)
	}
	_ = os.Remove(s.Path)
}

// Close says that the recorder has finished with the spool by itself.
func (s *Spool) Close() {
	if s != nil {
		s.standby.dismiss()
	}
}
