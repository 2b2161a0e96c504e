package probe

import (
	"embed"
	"io/fs"
	"slices"

	"holdup/internal/format/spec"
)

// MemoryLibrary is the file name of the library that wraps the allocator.
const MemoryLibrary = spec.MemoryLibrary

// MemorySource holds that library's own files. It also needs some of Source.
//
//go:embed memory/preload
var MemorySource embed.FS

// MemoryArgs builds that library into output when run in a directory that holds copies of Source and MemorySource.
func MemoryArgs(output string) []string {
	paths, _ := fs.Glob(MemorySource, "memory/preload/*.c") // the pattern is valid
	return slices.Concat(compileArgs, []string{
		"-fno-optimize-sibling-calls", "-ffunction-sections", "-shared", "-o", output,
		"-Wl,-z,now,-z,nodelete,-z,defs,--gc-sections,-soname," + MemoryLibrary, stampArg(), "core/real.c", "core/system.c",
	}, paths)
}
