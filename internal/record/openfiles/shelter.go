package openfiles

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Dirs returns where the trace and its streams can be read and folded now.
//
// Once the program has deleted or moved any of them, both are the shelter: a temporary directory with the manifest, the files
// of Keep, and a link to each stream. So the recording can still be paused, resumed and kept within
// its size. Release moves what the shelter has gained to the real trace.
func (k *StreamKeeper) Dirs() (traceDir, streamDir string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.dropSuperseded()
	if k.shelter == "" && k.isDisturbed() {
		k.shelter = k.makeShelter()
	}
	if k.shelter == "" {
		return k.traceDir, k.streamDir
	}
	for name, file := range k.held {
		_ = os.Symlink(descriptorPath(file), filepath.Join(k.shelter, name)) // most are there already
	}
	k.linkUnheld()
	return k.shelter, k.shelter
}

// linkUnheld links the streams that still have a path but are not held, as when there were too many for the recorder's
// descriptors. A fold would leave them out of its totals otherwise.
func (k *StreamKeeper) linkUnheld() {
	linked, _ := os.ReadDir(k.shelter)
	for _, entry := range linked {
		link := filepath.Join(k.shelter, entry.Name())
		if _, err := os.Stat(link); err != nil { // Its stream has moved again, or is gone.
			_ = os.Remove(link)
		}
	}
	dir := k.movedTo()
	if k.streamDir != k.traceDir {
		dir = k.streamDir
	}
	paths, _ := format.Streams(dir) // without the directory, there are none
	for _, path := range paths {
		if k.held[format.StreamName(path)+format.RawSuffix] == nil {
			_ = os.Symlink(path, filepath.Join(k.shelter, filepath.Base(path))) // most are there already
		}
	}
}

// StreamDir returns the second result of Dirs.
func (k *StreamKeeper) StreamDir() string {
	_, dir := k.Dirs()
	return dir
}

func (k *StreamKeeper) isDisturbed() bool {
	if k.Manifest.Start != 0 && !exists(filepath.Join(k.traceDir, format.ManifestName)) {
		return true
	}
	for _, file := range k.held {
		if presentPath(file) == "" {
			return true
		}
	}
	return false
}

// presentPath returns where an open file is now, or "" if it was deleted.
func presentPath(file *os.File) string {
	if info, err := file.Stat(); err != nil || info.Sys().(*syscall.Stat_t).Nlink == 0 {
		return ""
	}
	path, _ := os.Readlink(descriptorPath(file))
	return path
}

func descriptorPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }

// movedTo returns the directory to which the program has moved a trace that has no spool, or "".
func (k *StreamKeeper) movedTo() string {
	if k.shelter == "" || k.streamDir != k.traceDir {
		return ""
	}
	for _, file := range k.held {
		if dir := filepath.Dir(presentPath(file)); dir != "." && exists(filepath.Join(dir, format.ManifestName)) {
			return dir
		}
	}
	return ""
}

// makeShelter returns "" if it fails. The recording then pauses when it is full.
func (k *StreamKeeper) makeShelter() string {
	dir, err := os.MkdirTemp("", "holdup-shelter-")
	if err != nil {
		return ""
	}
	// Readers and the recorder lock the room file, and need nothing of its content.
	if k.Manifest.Write(dir) != nil || os.WriteFile(filepath.Join(dir, spec.RoomFile), nil, 0o600) != nil {
		_ = os.RemoveAll(dir)
		return ""
	}
	format.FollowLinksIn(dir)
	return dir
}
