package wrap

import (
	"debug/dwarf"
	"debug/elf"
)

// inlinedFunctions returns the symbols of the functions that a file's own debug information shows as inlined somewhere.
func inlinedFunctions(file *elf.File) map[string]bool {
	const worthReading = 16 << 20
	if info := file.Section(".debug_info"); info == nil || info.Size > worthReading {
		return nil
	}
	data, err := file.DWARF()
	if err != nil {
		return nil
	}
	names := map[dwarf.Offset]string{}
	var origins []dwarf.Offset
	for reader := data.Reader(); ; {
		entry, err := reader.Next()
		if err != nil || entry == nil {
			break
		}
		switch entry.Tag {
		case dwarf.TagSubprogram:
			names[entry.Offset] = symbolOf(entry, names)
		case dwarf.TagInlinedSubroutine:
			origin, _ := entry.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset)
			origins = append(origins, origin)
		default:
		}
	}
	inlined := map[string]bool{}
	for _, origin := range origins {
		inlined[names[origin]] = true
	}
	return inlined
}

func symbolOf(entry *dwarf.Entry, earlier map[dwarf.Offset]string) string {
	const olderLinkageName = 0x2007
	for _, attribute := range []dwarf.Attr{dwarf.AttrLinkageName, olderLinkageName, dwarf.AttrSpecification, dwarf.AttrAbstractOrigin, dwarf.AttrName} {
		switch value := entry.Val(attribute).(type) {
		case string:
			return value
		case dwarf.Offset:
			return earlier[value]
		}
	}
	return ""
}
