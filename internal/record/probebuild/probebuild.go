// Package probebuild compiles the probe on first use, keeps the result in the user's cache, and links it into
// static programs.
package probebuild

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

// Library returns the path of the probe's shared library, fit for LD_PRELOAD. If it must build one, it says so on
// notices.
func Library(notices io.Writer) (string, error) {
	if path, err := prebuilt(probe.Library, notices); path != "" || err != nil {
		return path, err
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
	path, err := ensure(source+"-"+hashKey(compiler.identity()...), probe.Library, func(dir string) error {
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

func anyBuild(source string) string {
	for root := range roots() {
		if builds, _ := fs.Glob(os.DirFS(root), source+"-*/"+probe.Library); len(builds) > 0 {
			return filepath.Join(root, builds[0])
		}
	}
	return ""
}

// sourceKey hashes all that decides the library's content, except the compiler. The dynamic loader stands in for
// the libc.
func sourceKey() string {
	loader := host.SystemLoader()
	return hashKey(string(probe.Stamp()), loader, fileIdentity(loader))
}

// fileIdentity returns a string that changes when the file does. It leaves out the inode, which differs among nodes
// that run one system image.
func fileIdentity(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func hashKey(parts ...string) string {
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
