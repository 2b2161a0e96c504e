package tracedir

import (
	"fmt"
	"os"
	"path/filepath"
)

// Locate returns where the claimed directory is now, even if it was renamed. ok is false if it was deleted.
func (d *Directory) Locate() (path string, ok bool) {
	claimed, _ := d.lock.Stat()
	moved, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", d.lock.Fd()))
	for _, path := range []string{d.Path, moved} {
		if found, err := os.Stat(path); err == nil && os.SameFile(claimed, found) {
			return path, true
		}
	}
	return "", false
}

// Remake creates the directory again after it was deleted, and returns its path. If something else has taken the
// name, it makes a new directory beside that or in the temporary one, unless the path is fixed, as a rank's is.
func (d *Directory) Remake(fixed bool) string {
	parent := filepath.Dir(d.Path)
	_ = os.MkdirAll(parent, 0o700)
	if err := os.Mkdir(d.Path, 0o700); err == nil || fixed {
		return d.Path
	}
	for _, place := range []string{parent, os.TempDir()} {
		if path, err := os.MkdirTemp(place, "holdup-restored-*.trace"); err == nil {
			return path
		}
	}
	return d.Path
}
