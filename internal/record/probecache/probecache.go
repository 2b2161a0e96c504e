// Package probecache finds the probe's library, and builds it on first use.
package probecache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"holdup/internal/record/host"
	"holdup/probe"
)

// Library returns a path to the probe that LD_PRELOAD can hold. It announces a build on notices.
func Library(notices io.Writer) (string, error) {
	if path := prebuilt(); path != "" {
		if preloadable(path) {
			return path, nil
		}
		return ensure(digest(path, fileIdentity(path)), probe.Library, func(dir string) error { return copyLibrary(path, dir) })
	}
	source := sourceKey()
	compiler, err := FindCompiler()
	if errors.Is(err, errNoCompiler) {
		// A compute node often has no compiler, and shares the cache of a login node that has.
		if path := anyBuild(source); path != "" {
			return path, nil
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot build the probe: %w", err)
	}
	path, err := ensure(source+"-"+digest(compiler.identity()...), probe.Library, func(dir string) error {
		if err := os.CopyFS(dir, probe.Source); err != nil {
			return unwritableError{err}
		}
		_, _ = fmt.Fprintf(notices, "holdup: building the probe with %s (first use only)\n", compiler)
		return probe.Build(compiler.in(dir))
	})
	if err != nil {
		return "", fmt.Errorf("cannot build the probe: %w", err)
	}
	return path, nil
}

// prebuilt returns the probe that was installed with this binary, or "".
func prebuilt() string {
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	for _, dir := range []string{".", "../lib/holdup"} {
		if path := filepath.Join(filepath.Dir(self), dir, probe.Library); isFile(path) {
			return path
		}
	}
	return ""
}

func copyLibrary(path, dir string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the probe: %w: make it readable, or remove it", err)
	}
	if err := os.WriteFile(filepath.Join(dir, probe.Library), content, 0o700); err != nil {
		return unwritableError{err}
	}
	return nil
}

func anyBuild(source string) string {
	for root := range roots() {
		if builds, _ := fs.Glob(os.DirFS(root), source+"-*/"+probe.Library); len(builds) > 0 {
			return filepath.Join(root, builds[0])
		}
	}
	return ""
}

// sourceKey covers all that decides the library but the compiler. The loader stands for its libc.
func sourceKey() string {
	loader := host.SystemLoader()
	// Every launch does this, so the source is not copied.
	source, buffer := sha256.New(), make([]byte, 4096)
	_ = fs.WalkDir(probe.Source, ".", func(path string, _ fs.DirEntry, _ error) error {
		file, _ := probe.Source.Open(path) // it is embedded
		_, _ = io.WriteString(source, path+"\x00")
		_, _ = io.CopyBuffer(source, file, buffer) // a directory has no content
		return nil
	})
	return digest(append(probe.Recipe(), loader, fileIdentity(loader), string(source.Sum(nil)))...)
}

// fileIdentity leaves out the inode, which differs among nodes that run one system image.
func fileIdentity(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = io.WriteString(hash, part+"\x00")
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}
