package probecache

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"holdup/probe"
)

// MemoryLibrary returns the library that wraps the allocator for the probe at probePath, and builds it on first use.
func MemoryLibrary(probePath string, notices io.Writer) (string, error) {
	if path := filepath.Join(filepath.Dir(probePath), probe.MemoryLibrary); isFile(path) {
		return path, nil
	}
	parts := append(probe.MemoryArgs(probe.MemoryLibrary), sourceKey())
	_ = fs.WalkDir(probe.MemorySource, ".", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := probe.MemorySource.ReadFile(path) // a directory has none
		parts = append(parts, path, string(content))
		return nil
	})
	// Any compiler's build will do, so a node without one can use a login node's.
	path, err := ensure("memory-"+digest(parts...), probe.MemoryLibrary, func(dir string) error {
		compiler, err := FindCompiler()
		if err != nil {
			return err
		}
		if err := cmp.Or(os.CopyFS(dir, probe.Source), os.CopyFS(dir, probe.MemorySource)); err != nil {
			return unwritableError{err}
		}
		_, _ = fmt.Fprintf(notices, "holdup: building the library for --memory with %s (first use only)\n", compiler)
		return compiler.Run(dir, probe.MemoryArgs(probe.MemoryLibrary)...)
	})
	if err != nil {
		return "", fmt.Errorf("cannot build the library for --memory: %w", err)
	}
	return path, nil
}
