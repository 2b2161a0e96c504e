package probebuild

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"holdup/probe"
)

// MemoryLibrary returns the library that wraps the allocator, and builds it on first use.
func MemoryLibrary(notices io.Writer) (string, error) {
	if path, err := prebuilt(probe.MemoryLibrary, notices); path != "" || err != nil {
		return path, err
	}
	parts := append(probe.MemoryArgs(probe.MemoryLibrary), sourceKey())
	// Any compiler's build will do, so a node without one can use a login node's.
	path, err := ensure("memory-"+hashKey(parts...), probe.MemoryLibrary, func(dir string) error {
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
