package symbol

import (
	"debug/elf"
	"slices"

	"holdup/internal/format"
)

// GoAdvice ends each warning about a Go program.
const GoAdvice = "holdup cannot see its goroutines' waits, such as for mutexes and channels; " +
	"use Go's own mutex and block profiles, or `go tool trace`"

// IsGo reports whether Go's linker made a file. Stripping leaves these sections.
func IsGo(file *elf.File) bool {
	return file.Section(".go.buildinfo") != nil || file.Section(".note.go.buildid") != nil
}

// IsGo reports whether the module has Go's runtime.
func (f *File) IsGo() bool { return IsGo(f.binary.File) }

// noteGo marks the stream's modules that have Go's runtime. The program is one even if no stack has its code.
func (n *namer) noteGo(program string) {
	var names []string
	opened := false
	for key, file := range n.files {
		opened = opened || key.path == program
		if file != nil && file.IsGo() {
			names = append(names, file.module)
		}
	}
	if !opened {
		if file, err := n.openFile(fileKey{path: program}); err == nil && file.IsGo() {
			names = append(names, file.module)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		n.events = append(n.events, format.GoModule{Name: name}.At(0))
	}
}
