package probebuild

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"holdup/probe"
)

// prebuilt returns the path, fit for LD_PRELOAD, of a library that was installed with this binary. It returns "" if
// there is none.
func prebuilt(name string, notices io.Writer) (string, error) {
	self, _ := os.Executable()
	for _, dir := range []string{".", "../lib/holdup"} {
		path := filepath.Join(filepath.Dir(self), dir, name)
		if self == "" || !isFile(path) {
			continue
		}
		content, err := os.ReadFile(path)
		switch {
		case err != nil:
			return "", fmt.Errorf("cannot read the probe: %w: make it readable, or remove it", err)
		case !bytes.Contains(content, probe.Stamp()):
			_, _ = fmt.Fprintf(notices, "holdup: %s is from another version of holdup, and is not used: remove it\n", path)
		case preloadable(path):
			return path, nil
		default:
			return ensure(hashKey(path, fileIdentity(path)), name, func(dir string) error {
				if err := os.WriteFile(filepath.Join(dir, name), content, 0o700); err != nil {
					return unwritableError{err}
				}
				return nil
			})
		}
	}
	return "", nil
}
