package symbol

import "strings"

// PartPrefix starts the name of a section in which `holdup link` gathered one archive's code.
const PartPrefix = ".holdup."

// Part is the code that a relinked program took from a system archive, by ELF virtual address.
type Part struct {
	// Archive is a base name, such as libc.a.
	Archive    string
	Start, End uint64
}

// Parts returns the parts of a relinked program. Other files have none.
func (f *File) Parts() []Part {
	var parts []Part
	for _, section := range f.binary.Sections {
		if archive, found := strings.CutPrefix(section.Name, PartPrefix); found && section.Addr < section.Addr+section.Size {
			parts = append(parts, Part{archive, section.Addr, section.Addr + section.Size})
		}
	}
	return parts
}
