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
// Once the program has deleted any of them, both are the shelter: a temporary directory with the manifest, the files
// of Keep, and a link to the descriptor of each stream. So the recording can still be paused, resumed and kept within
// its size. Release moves what the shelter has gained to the real trace.
func (k *StreamKeeper) Dirs() (traceDir, streamDir string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.dropSuperseded()
	if k.shelter == "" && k.isDeleted() {
		k.shelter = k.makeShelter()
	}
	if k.shelter == "" {
		return k.traceDir, k.streamDir
	}
	for name, file := range k.held {
		_ = os.Symlink(fmt.Sprint("/proc/self/fd/", file.Fd()), filepath.Join(k.shelter, name)) // most are there already
	}
	return k.shelter, k.shelter
}

// StreamDir returns the second result of Dirs.
func (k *StreamKeeper) StreamDir() string {
	_, dir := k.Dirs()
	return dir
}

// isDeleted is false for a trace that has only moved, unless it has a spool.
func (k *StreamKeeper) isDeleted() bool {
	if k.Manifest.Start != 0 && !exists(filepath.Join(k.traceDir, format.ManifestName)) && exists(k.streamDir) {
		return true
	}
	for _, file := range k.held {
		if info, err := file.Stat(); err == nil && info.Sys().(*syscall.Stat_t).Nlink == 0 {
			return true
		}
	}
	return false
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
