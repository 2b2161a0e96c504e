package probebuild

import (
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/symbol"
	"holdup/probe"
)

// Linker is a linker by the name that -fuse-ld takes.
type Linker string

// The linkers that differ in what they take.
const (
	GNULinker  Linker = "bfd"
	LLVMLinker Linker = "lld"
)

// Linkers are all that LinkFlags knows.
var Linkers = []Linker{GNULinker, "gold", LLVMLinker, "mold"}

// systemArchives are the static libraries whose code reports skip. Debian's libm.a refers to one with a version in
// its name.
var systemArchives = []string{
	"libc", "libm", "libmvec", "libpthread", "librt", "libgcc_eh", "libatomic", "libstdc++", "libc++", "libc++abi",
	"libunwind", "libgomp", "libomp", "libiomp5", "libxlsmp",
}

// weaklyUsed are called through weak references by GCC's runtimes once they see that threads are linked
// in, as they are with the probe. A weak reference takes nothing from an archive.
var weaklyUsed = []string{
	"pthread_cond_destroy", "pthread_cond_init", "pthread_equal", "pthread_getspecific", "pthread_key_delete",
	"pthread_mutex_destroy", "pthread_mutex_init", "pthread_mutexattr_destroy", "pthread_mutexattr_init",
	"pthread_mutexattr_settype",
}

// LinkFlags returns the flags that make a compiler link the static probe into a program, using linker.
// They name files in the cache. It announces a build on notices.
func LinkFlags(linker Linker, notices io.Writer) ([]string, error) {
	arguments, err := argumentFile(linker, notices)
	if err != nil {
		return nil, fmt.Errorf("cannot build the probe for linking: %w", err)
	}
	if strings.Contains(arguments, ",") {
		return nil, fmt.Errorf("a linker cannot be given %s, which has a comma: set XDG_CACHE_HOME to a path without one", arguments)
	}
	return []string{"-pthread", "-Wl,@" + arguments}, nil
}

func argumentFile(linker Linker, notices io.Writer) (string, error) {
	compiler, err := FindCompiler()
	if err != nil {
		return "", err
	}
	key := sourceKey() + "-" + hashKey(slices.Concat(compiler.identity(), probe.HookArgs("", "", ""), unhooked)...)
	object, err := ensure(key, staticObject, func(dir string) error { return buildStatic(compiler, dir, notices) })
	if err != nil {
		return "", err
	}
	script, err := ensureText(key, ".ld", partsScript())
	if err != nil {
		return "", err
	}
	symbols, err := readSymbols(object)
	if err != nil {
		return "", err
	}
	return ensureText(key, ".args", linkerArguments(linker, object, script, symbols))
}

func ensureText(key, suffix, text string) (string, error) {
	name := hashKey(text) + suffix
	return ensure(key, name, func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return unwritableError{err}
		}
		return nil
	})
}

func linkerArguments(linker Linker, object, script string, symbols []elf.Symbol) string {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`).Replace
	// After --wrap only weak references lead to a shared runtime, and they do not make it needed.
	args := []string{quote(object), "--eh-frame-hdr", "--no-as-needed"}
	if linker == GNULinker || linker == LLVMLinker {
		args = append(args, "-T", quote(script))
	}
	for _, name := range withPrefix(symbols, wrapPrefix) {
		args = append(args, "--wrap="+name)
	}
	for _, name := range append(withPrefix(symbols, hookPrefix), weaklyUsed...) {
		args = append(args, takeIfPresent(linker, name)...)
	}
	return strings.Join(args, "\n") + "\n"
}

// takeIfPresent returns the flags that pull a function out of any archive in the command, without failing if none
// has it.
func takeIfPresent(linker Linker, name string) []string {
	switch linker {
	case GNULinker:
		return []string{"--undefined=" + name, "--ignore-unresolved-symbol=" + name}
	case LLVMLinker:
		return []string{"--undefined-glob=" + name}
	}
	return []string{"--undefined=" + name}
}

// partsScript returns a linker script that gives each system archive's code a section of its own.
func partsScript() string {
	var script strings.Builder
	script.WriteString("SECTIONS {\n")
	for _, archive := range systemArchives {
		fmt.Fprintf(&script, "  %s : {\n", symbol.PartPrefix+archive+".a")
		for _, pattern := range []string{archive + ".a", "*/" + archive + ".a", "*/" + archive + "-[0-9]*.a"} {
			fmt.Fprintf(&script, "    %s:*(.text .text.*)\n", pattern)
		}
		script.WriteString("  }\n")
	}
	return script.String() + "} INSERT AFTER .text;\n"
}
