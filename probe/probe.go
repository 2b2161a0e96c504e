// Package probe embeds the source of the C library that holdup preloads into the traced program.
package probe

import (
	"embed"
	"io/fs"
)

// Library is the file name of the built probe.
const Library = "libholdup.so"

// TraceVariable is the environment variable that tells the probe where to write: an absolute path.
const TraceVariable = "HOLDUP_TRACE"

// Source holds the probe's files: core/, and a folder for each runtime.
//
//go:embed */*.c */*.h */*.def core/versions.map
var Source embed.FS

// CompilerArgs builds the probe into output when run in a directory that holds a copy of Source.
func CompilerArgs(output string) []string {
	sources, _ := fs.Glob(Source, "*/*.c") // the pattern is valid
	args := []string{
		"-std=gnu11", "-O2", "-I.", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", "-fPIC", "-fvisibility=hidden",
		"-ffreestanding", "-fno-stack-protector", "-fno-plt", "-fasynchronous-unwind-tables", "-shared", "-o", output,
		// Lazy binding would run the loader inside a signal handler, on a stack that may be tiny.
		"-Wl,-z,now,-z,nodelete,-z,defs,--version-script=core/versions.map,-soname," + Library,
	}
	return append(append(args, sources...), "-pthread")
}
