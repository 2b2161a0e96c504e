package launch

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"holdup/internal/record/host"
	"holdup/internal/symbol"
	"holdup/probe"
)

// untraceableReason is why the probe cannot enter a program, and the remedy. The zero value means that it can.
type untraceableReason struct {
	text, remedy string
	// foreign says that the program's loader would complain about the probe, or fail on it.
	foreign bool
}

// Untraceable returns a warning if the probe in library cannot enter the program at path. preload says that it is
// harmless to preload the probe all the same, for the sake of the program's children.
func Untraceable(path, library string) (warning string, preload bool) {
	if call := forbiddenCall(); call != "" {
		return fmt.Sprintf("%s was not traced, because holdup runs under a seccomp filter that would kill it for the probe's call of %s: "+
			"allow that call, or run holdup outside the sandbox", path, call), false
	}
	const deepestScript = 5
	subject, binary := "it", path
	for range deepestScript {
		interpreter := scriptInterpreter(binary)
		if interpreter == "" {
			break
		}
		subject, binary = "its interpreter "+interpreter, interpreter
	}
	found := linkageReason(binary, library)
	if found.text == "" {
		found = privilegeReason(binary)
	}
	if found.text == "" {
		return "", true
	}
	return fmt.Sprintf("%s was not traced, because %s %s: %s", path, subject, found.text, found.remedy), !found.foreign
}

// linkageReason finds a program that is for another architecture or libc, or is statically linked.
func linkageReason(path, library string) untraceableReason {
	program, err := elf.Open(path)
	if err != nil {
		return untraceableReason{}
	}
	defer func() { _ = program.Close() }()
	if built, err := elf.Open(library); err == nil {
		defer func() { _ = built.Close() }()
		if program.Machine != built.Machine || program.Class != built.Class {
			return untraceableReason{
				text:   "is built for " + architecture(program),
				remedy: "rebuild it for " + architecture(built), foreign: true,
			}
		}
	}
	loader := host.Loader(program)
	if strings.HasPrefix(filepath.Base(loader), "ld-musl") {
		return untraceableReason{text: "uses musl", remedy: "rebuild it against glibc", foreign: true}
	}
	// The loader itself, when run as a program, asks for no loader but has a library's name.
	if names, _ := program.DynString(elf.DT_SONAME); loader == "" && len(names) == 0 && !isRelinked(program) {
		if symbol.IsGo(program) {
			return untraceableReason{text: "is a statically linked Go program", remedy: symbol.GoAdvice}
		}
		return untraceableReason{text: "is statically linked", remedy: "put `holdup link --` before the command that links it, or link it without -static"}
	}
	return untraceableReason{}
}

// isRelinked reports whether `holdup link` put the static probe into a program. It looks for the probe's note among
// the segments, which survive stripping.
func isRelinked(program *elf.File) bool {
	return slices.ContainsFunc(program.Progs, func(segment *elf.Prog) bool {
		if segment.Type != elf.PT_NOTE {
			return false
		}
		notes, _ := io.ReadAll(io.LimitReader(segment.Open(), 1<<16))
		return bytes.Contains(notes, []byte(probe.HooksNote+"\x00"))
	})
}

func architecture(file *elf.File) string {
	return fmt.Sprintf("%s-bit %s", strings.TrimPrefix(file.Class.String(), "ELFCLASS"),
		strings.ToLower(strings.TrimPrefix(file.Machine.String(), "EM_")))
}

// privilegeReason finds a program that gains privileges at exec, for which the loader ignores LD_PRELOAD.
func privilegeReason(path string) untraceableReason {
	const setgid = unix.S_ISGID | unix.S_IXGRP
	var stat unix.Stat_t
	system, _ := host.FileSystemOf(path)
	noGain, _ := unix.PrctlRetInt(unix.PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0)
	if unix.Stat(path, &stat) != nil || system.NoSUID || noGain == 1 {
		return untraceableReason{}
	}
	found := untraceableReason{remedy: "trace a plain copy made with `cp`, as a user who has the rights that it needs"}
	switch _, err := unix.Getxattr(path, "security.capability", nil); {
	case stat.Mode&unix.S_ISUID != 0 && int(stat.Uid) != os.Getuid():
		found.text = "is setuid"
	case stat.Mode&setgid == setgid && int(stat.Gid) != os.Getgid():
		found.text = "is setgid"
	case err == nil && os.Getuid() != 0:
		found.text = "has file capabilities"
	default:
		return untraceableReason{}
	}
	return found
}

// scriptInterpreter returns the program on a script's #! line, or "".
func scriptInterpreter(path string) string {
	line, isScript := bytes.CutPrefix(firstBytes(path), []byte("#!"))
	if !isScript {
		return ""
	}
	line = bytes.TrimLeft(line, " \t")
	if end := bytes.IndexAny(line, " \t\n"); end >= 0 {
		line = line[:end]
	}
	return string(line)
}

// firstBytes returns as much of a program as the kernel reads to tell its kind.
func firstBytes(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 256))
	return start
}
