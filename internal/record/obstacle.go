package record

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

// obstacle is what keeps the probe out of a program. The zero value is none.
type obstacle struct {
	reason, remedy string
	// foreign says that the program's loader would complain about the probe, or fail on it.
	foreign bool
}

// untraceable returns a warning if the probe in library cannot enter the program at path, and
// whether it is harmless to preload it. The children of a static program may still take it.
func untraceable(path, library string) (warning string, preload bool) {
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
	found := linkageObstacle(binary, library)
	if found.reason == "" {
		found = privilegeObstacle(binary)
	}
	if found.reason == "" {
		return "", true
	}
	return fmt.Sprintf("%s was not traced, because %s %s: %s", path, subject, found.reason, found.remedy), !found.foreign
}

func linkageObstacle(path, library string) obstacle {
	program, err := elf.Open(path)
	if err != nil {
		return obstacle{}
	}
	defer func() { _ = program.Close() }()
	if built, err := elf.Open(library); err == nil {
		defer func() { _ = built.Close() }()
		if program.Machine != built.Machine || program.Class != built.Class {
			return obstacle{
				reason: "is built for " + architecture(program),
				remedy: "rebuild it for " + architecture(built), foreign: true,
			}
		}
	}
	loader := host.Loader(program)
	if strings.HasPrefix(filepath.Base(loader), "ld-musl") {
		return obstacle{reason: "uses musl", remedy: "rebuild it against glibc", foreign: true}
	}
	// The loader itself, when run as a program, asks for no loader but has a library's name.
	if names, _ := program.DynString(elf.DT_SONAME); loader == "" && len(names) == 0 && !isRelinked(program) {
		if symbol.IsGo(program) {
			return obstacle{reason: "is a statically linked Go program", remedy: symbol.GoAdvice}
		}
		return obstacle{reason: "is statically linked", remedy: "put `holdup link --` before the command that links it, or link it without -static"}
	}
	return obstacle{}
}

// isRelinked looks for the static probe's note among the segments, which stripping leaves.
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

// privilegeObstacle finds what makes the loader ignore LD_PRELOAD: a gain of privilege at the exec.
func privilegeObstacle(path string) obstacle {
	const setgid = unix.S_ISGID | unix.S_IXGRP
	var stat unix.Stat_t
	system, _ := host.FileSystemOf(path)
	noGain, _ := unix.PrctlRetInt(unix.PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0)
	if unix.Stat(path, &stat) != nil || system.NoSUID || noGain == 1 {
		return obstacle{}
	}
	found := obstacle{remedy: "trace a plain copy made with `cp`, as a user who has the rights that it needs"}
	switch _, err := unix.Getxattr(path, "security.capability", nil); {
	case stat.Mode&unix.S_ISUID != 0 && int(stat.Uid) != os.Getuid():
		found.reason = "is setuid"
	case stat.Mode&setgid == setgid && int(stat.Gid) != os.Getgid():
		found.reason = "is setgid"
	case err == nil && os.Getuid() != 0:
		found.reason = "has file capabilities"
	default:
		return obstacle{}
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
