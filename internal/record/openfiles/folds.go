package openfiles

import (
	"cmp"
	"io"
	"math"
	"os"
	"path/filepath"

	"holdup/internal/format"
	"holdup/internal/record/tracedir"
)

// Keep holds the present version of a file that stands in for folded events: totals, an excerpt or a stream's kept
// file. Call it each time that one is replaced.
func (k *StreamKeeper) Keep(path string) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	name := filepath.Base(path)
	if filepath.Ext(name) == format.ExcerptSuffix && k.folds[name] != nil {
		return nil // It never changes.
	}
	file, _, err := format.OpenRegular(path)
	if err == nil && filepath.Dir(path) == k.traceDir && k.traceDir != k.streamDir {
		// On a network file system, an open file would keep its directory from being removed.
		file, err = namelessCopy(file, k.streamDir)
	}
	if err != nil {
		return err
	}
	_ = k.folds[name].Close()
	k.folds[name] = file
	if dir := k.movedTo(); dir != "" { // It must still read if holdup is killed.
		return writeCopy(file, filepath.Join(dir, name))
	}
	return nil
}

func writeCopy(file *os.File, path string) error {
	return format.WriteWhole(path, func(out io.Writer) error {
		_, err := io.Copy(out, io.NewSectionReader(file, 0, math.MaxInt64))
		return err
	})
}

// namelessCopy closes the original.
func namelessCopy(original *os.File, dir string) (*os.File, error) {
	defer func() { _ = original.Close() }()
	file, err := os.CreateTemp(dir, tracedir.PartialPrefix)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name())
	if _, err := io.Copy(file, original); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// Remove deletes a stream or a file of Keep that is no longer needed, and closes it to free its disk space.
func (k *StreamKeeper) Remove(path string) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	name := filepath.Base(path)
	if dir := k.movedTo(); dir != "" {
		_ = os.Remove(filepath.Join(dir, name))
	}
	if stream := k.held[name]; stream != nil && k.shelter != "" {
		_ = os.Remove(presentPath(stream)) // path is only a link to it
	} else if target, err := os.Readlink(path); err == nil && filepath.Dir(path) == k.shelter {
		_ = os.Remove(target)
	}
	for _, files := range []map[string]*os.File{k.held, k.folds} {
		_ = files[name].Close()
		delete(files, name)
	}
	return os.Remove(path)
}

// RestoreFolds writes the files of Keep to the directories that Dirs has given, if they are missing there. It
// counts those.
func (k *StreamKeeper) RestoreFolds(traceDir, streamDir string) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.writeFolds(traceDir, streamDir, false)
}

// writeFolds writes the missing files, or else all of them, and counts the missing ones.
func (k *StreamKeeper) writeFolds(traceDir, streamDir string, all bool) (missing int, err error) {
	for name, file := range k.folds {
		path := filepath.Join(traceDir, name)
		if filepath.Ext(name) == format.KeptSuffix {
			path = filepath.Join(streamDir, name)
		}
		if !exists(path) {
			missing++
		} else if !all {
			continue
		}
		err = cmp.Or(err, writeCopy(file, path))
	}
	return missing, err
}
