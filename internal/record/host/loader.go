package host

import (
	"bytes"
	"debug/elf"
	"io"

	"golang.org/x/sys/unix"
)

// Shell is where every Linux system keeps its shell.
const Shell = "/bin/sh"

// Loader returns the dynamic loader that a program asks for, or "" if it asks for none.
func Loader(program *elf.File) string {
	for _, segment := range program.Progs {
		if segment.Type == elf.PT_INTERP {
			path, _ := io.ReadAll(io.LimitReader(segment.Open(), unix.PathMax))
			return string(bytes.TrimRight(path, "\x00"))
		}
	}
	return ""
}

// SystemLoader returns the dynamic loader of the system's libc, or "" if it cannot be found.
func SystemLoader() string {
	shell, err := elf.Open(Shell)
	if err != nil {
		return ""
	}
	defer func() { _ = shell.Close() }()
	return Loader(shell)
}
