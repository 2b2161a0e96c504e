// Package output writes a command's files aside, and puts them in place only once all are whole.
package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"holdup/internal/human"
)

// Place says where an output goes.
type Place struct {
	Path        string
	IsDirectory bool
	// Companions are the endings that files beside Path have in place of its extension. The empty one is a directory.
	Companions []string
	// Force allows replacing a file, or a directory that holds an earlier output and nothing else.
	Force bool
}

// Stem is the file's name without its extension.
func (p Place) Stem() string {
	name := filepath.Base(p.Path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// ErrInterrupted is the error of a write whose context ended.
var ErrInterrupted = errors.New("interrupted, so nothing was written")

// Write has write fill a draft, and then moves that into place. It refuses a place that is taken before it calls
// write. If ctx ends, it returns at once, and write finds its files closed.
func Write(ctx context.Context, place Place, write func(*Draft) error) error {
	draft, err := newDraft(place)
	if err != nil {
		return err
	}
	defer draft.discard()
	done := make(chan error, 1)
	go func() { done <- write(draft) }()
	select {
	case <-ctx.Done():
		return ErrInterrupted
	case err = <-done:
	}
	if failure := draft.closeAll(); failure != nil {
		return place.failed(failure)
	}
	if err = cmp.Or(err, place.checkFree()); err != nil {
		return err
	}
	return place.failed(draft.commit())
}

// WriteFile is Write for one file.
func WriteFile(ctx context.Context, path string, force bool, write func(io.Writer) error) error {
	return Write(ctx, Place{Path: path, Force: force}, func(draft *Draft) error { return write(draft.Out) })
}

// failed names the user's path, and not the draft's.
func (p Place) failed(err error) error {
	if err == nil {
		return nil
	}
	remedy := "choose another path"
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		remedy = "make room, or choose another disk"
	case errors.Is(err, fs.ErrNotExist):
		remedy = "create " + filepath.Dir(filepath.Clean(p.Path)) + " first"
	}
	return fmt.Errorf("cannot write %s: %w; %s", p.Path, human.Cause(err), remedy)
}

// IsStream reports whether a path is a pipe or a device.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// isStream reports whether the output goes straight to a stream, which takes no draft and loses nothing.
func (p Place) isStream() bool { return !p.IsDirectory && len(p.Companions) == 0 && IsStream(p.Path) }
