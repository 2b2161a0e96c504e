// Package probe embeds the source of the C library that holdup preloads into the traced program.
package probe

import (
	"context"
	"embed"
	"io/fs"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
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

var (
	sharedArgs = []string{
		"-shared", "-o", Library, "-pthread",
		// Lazy binding would run the loader inside a signal handler, on a stack that may be tiny.
		"-Wl,-z,now,-z,nodelete,-z,defs,--version-script=core/versions.map,-soname," + Library,
	}
	relocatableArgs = []string{"-DHOLDUP_STATIC", "-r", "-nostdlib", "-no-pie", "-Wl,--build-id=none"}
)

// Compiler runs a C compiler in a directory that holds a copy of Source.
type Compiler func(args ...string) error

// Recipe lists the arguments that decide what Build makes.
func Recipe() []string { return slices.Concat(compileArgs, sharedArgs) }

// Build makes Library.
func Build(run Compiler) error { return build(run, nil, sharedArgs) }

// BuildStatic makes the static form of the probe, still without its hooks, as one object.
func BuildStatic(run Compiler, output string) error {
	return build(run, []string{"-DHOLDUP_STATIC"}, slices.Concat(relocatableArgs, []string{"-o", output}))
}

// build compiles on all cores, as a user's first run waits for it.
func build(run Compiler, defines, linkArgs []string) error {
	sources, _ := fs.Glob(Source, "*/*.c") // the pattern is valid
	objects := make([]string, len(sources))
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, source := range sources {
		objects[i] = source + ".o"
		group.Go(func() error {
			if failed.Err() != nil {
				return nil
			}
			return run(slices.Concat(compileArgs, defines, []string{"-c", "-o", objects[i], source})...)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return run(slices.Concat(objects, linkArgs)...)
}

// HookArgs joins the object of BuildStatic with the hooks that the file list names; see linked/hooks.c.
func HookArgs(output, object, list string) []string {
	return slices.Concat(compileArgs, relocatableArgs,
		[]string{`-DHOLDUP_HOOKS="` + list + `"`, "-Wl,-T,linked/text.ld", "-o", output, "linked/hooks.c", object})
}
