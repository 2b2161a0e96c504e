// Package probe embeds the source of the C library that holdup preloads into the traced program.
package probe

import (
	"embed"
	"io/fs"
	"slices"
)

// Library is the file name of the built probe.
const Library = "libholdup.so"

// TraceVariable is the environment variable that tells the probe where to write: an absolute path.
const TraceVariable = "HOLDUP_TRACE"

// HooksNote is the name of the ELF note that marks a program with the static probe in it.
const HooksNote = "holdup"

// Source holds the probe's files: core/, and a folder for each runtime.
//
//go:embed */*.c */*.h */*.def core/versions.map linked/text.ld
var Source embed.FS

var compileArgs = []string{
	"-std=gnu11", "-O2", "-I.", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", "-fPIC", "-fvisibility=hidden",
	"-ffreestanding", "-fno-stack-protector", "-fno-plt", "-fasynchronous-unwind-tables",
}

func sources() []string {
	paths, _ := fs.Glob(Source, "*/*.c") // the pattern is valid
	return paths
}

// CompilerArgs builds the probe into output when run in a directory that holds a copy of Source.
func CompilerArgs(output string) []string {
	return slices.Concat(compileArgs, []string{
		"-shared", "-o", output,
		// Lazy binding would run the loader inside a signal handler, on a stack that may be tiny.
		"-Wl,-z,now,-z,nodelete,-z,defs,--version-script=core/versions.map,-soname," + Library,
	}, sources(), []string{"-pthread"})
}

var relocatableArgs = []string{"-DHOLDUP_STATIC", "-r", "-nostdlib", "-no-pie", "-Wl,--build-id=none"}

// StaticArgs builds the static form of the probe, still without its hooks, into one object.
func StaticArgs(output string) []string {
	return slices.Concat(compileArgs, relocatableArgs, []string{"-o", output}, sources())
}

// HookArgs joins the object of StaticArgs with the hooks that the file list names; see linked/hooks.c.
func HookArgs(output, object, list string) []string {
	return slices.Concat(compileArgs, relocatableArgs,
		[]string{`-DHOLDUP_HOOKS="` + list + `"`, "-Wl,-T,linked/text.ld", "-o", output, "linked/hooks.c", object})
}
