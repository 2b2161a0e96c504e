package probebuild

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"holdup/internal/record/host"
)

var errNoRoot = errors.New("no cache directory can be written and hold programs: " +
	"set XDG_CACHE_HOME to one with free space, without spaces or colons in its path, that is not mounted noexec")

// unwritableError is a failure to write in one cache directory, after which the next is tried.
type unwritableError struct{ error }

// Scratch makes a private directory in which programs can run. The caller removes it.
func Scratch() (string, error) {
	for root := range roots() {
		if dir, err := os.MkdirTemp(root, "scratch-"); err == nil {
			return dir, nil
		}
	}
	return "", errNoRoot
}

// ensure returns the file that is stored under key and name. If there is none, produce makes it in the
// directory that it is given.
func ensure(key, name string, produce func(dir string) error) (string, error) {
	for root := range roots() {
		path := filepath.Join(root, key, name)
		if isFile(path) {
			return path, nil
		}
		if err := store(path, produce); !errors.As(err, &unwritableError{}) {
			return path, err
		}
	}
	return "", errNoRoot
}

func store(path string, produce func(dir string) error) error {
	entry := filepath.Dir(path)
	if err := os.MkdirAll(entry, 0o700); err != nil {
		return unwritableError{err}
	}
	lock, err := os.OpenFile(filepath.Join(entry, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return unwritableError{err}
	}
	defer func() { _ = lock.Close() }()
	// The lock only saves work. Where there are no locks, the rename still keeps the cache sound.
	_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX)
	if isFile(path) {
		return nil
	}
	dir, err := os.MkdirTemp(entry, "build-")
	if err != nil {
		return unwritableError{err}
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := produce(dir); err != nil {
		return err
	}
	made := filepath.Join(dir, filepath.Base(path))
	if !isFile(made) {
		return fmt.Errorf("the compiler wrote no library: name gcc or clang in %s", CompilerVariable)
	}
	return os.Rename(made, path)
}

// roots yields the cache directories that are safe for a library, best first. It creates each as it is reached.
func roots() iter.Seq[string] {
	var candidates []string
	if cache, err := os.UserCacheDir(); err == nil {
		candidates = append(candidates, filepath.Join(cache, "holdup"))
	}
	for _, temp := range []string{os.TempDir(), "/tmp", "/var/tmp"} {
		candidates = append(candidates, filepath.Join(temp, fmt.Sprint("holdup-", os.Geteuid())))
	}
	return func(yield func(string) bool) {
		for _, root := range candidates {
			if plainPath(root) && os.MkdirAll(root, 0o700) == nil && private(root) && preloadable(root) && !yield(root) {
				return
			}
		}
	}
}

// private reports whether no other user can plant a library in dir, or point it elsewhere.
func private(dir string) bool {
	var link, target syscall.Stat_t
	user := uint32(os.Geteuid())
	return syscall.Lstat(dir, &link) == nil && link.Uid == user &&
		syscall.Stat(dir, &target) == nil && target.Uid == user && target.Mode&0o022 == 0
}

func preloadable(path string) bool {
	system, err := host.FileSystemOf(path)
	return plainPath(path) && err == nil && !system.NoExec
}

// plainPath reports whether the loader takes path literally. It splits at spaces and colons, and
// expands dollar signs.
func plainPath(path string) bool {
	return filepath.IsAbs(path) && !strings.ContainsAny(path, " :$")
}
