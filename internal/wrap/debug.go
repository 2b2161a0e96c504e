package wrap

import (
	"debug/dwarf"
	"debug/elf"
	"slices"
)

// debugFacts are what a file's own debug information says of its functions, by symbol.
type debugFacts struct {
	inlined map[string]bool
	// stackBytes is at least what the named arguments take on the stack, for the functions where that is much.
	stackBytes map[string]int
}

func (l *library) debug() *debugFacts {
	if l.facts != nil {
		return l.facts
	}
	l.facts = &debugFacts{inlined: map[string]bool{}, stackBytes: map[string]int{}}
	file, err := elf.Open(l.path)
	if err != nil {
		return l.facts
	}
	defer func() { _ = file.Close() }()
	const worthReading = 16 << 20
	if info := file.Section(".debug_info"); info != nil && info.Size <= worthReading {
		if data, err := file.DWARF(); err == nil {
			l.facts.read(data)
		}
	}
	return l.facts
}

var fortranLanguages = []int64{0x07, 0x08, 0x0e, 0x22, 0x23, 0x2d}

func (f *debugFacts) read(data *dwarf.Data) {
	names, types := map[dwarf.Offset]string{}, typeSizes{data.Reader(), map[dwarf.Offset]typeSize{}}
	var origins []dwarf.Offset
	var function *arguments // whose parameters come next
	fortran := false
	for reader := data.Reader(); ; {
		entry, err := reader.Next()
		if err != nil || entry == nil {
			break
		}
		switch entry.Tag {
		case dwarf.TagCompileUnit:
			language, _ := entry.Val(dwarf.AttrLanguage).(int64)
			fortran = slices.Contains(fortranLanguages, language)
		case dwarf.TagSubprogram:
			names[entry.Offset] = symbolOf(entry, names)
			function = &arguments{symbol: names[entry.Offset]}
		case dwarf.TagInlinedSubroutine:
			origin, _ := entry.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset)
			origins, function = append(origins, origin), nil
		case dwarf.TagSubroutineType, dwarf.TagEntryPoint:
			function = nil
		case dwarf.TagFormalParameter:
			if at, typed := entry.Val(dwarf.AttrType).(dwarf.Offset); typed && function != nil {
				size := pointerSize // Fortran passes addresses, but describes what they point to.
				if !fortran {
					size = types.of(at)
				}
				if function.add(size); function.bytes > smallestLimit {
					f.stackBytes[function.symbol] = max(f.stackBytes[function.symbol], function.bytes)
				}
			}
		default:
		}
	}
	for _, origin := range origins {
		f.inlined[names[origin]] = true
	}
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
