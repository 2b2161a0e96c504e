package symbol

import (
	"cmp"
	"debug/elf"
	"strings"
)

// A symbolTable holds a module's functions and variables under their raw names.
type symbolTable struct {
	functions, variables symbolIndex
	whole                bool // it is a .symtab
}

// A symbolIndex finds symbols by address. Only those that are found get their names read.
type symbolIndex struct {
	section *symbolSection
	numbers spanIndex[uint32]
}

// readSymbols uses the first .symtab among the images, or else the first .dynsym.
func readSymbols(images ...*image) symbolTable {
	for _, kind := range []elf.SectionType{elf.SHT_SYMTAB, elf.SHT_DYNSYM} {
		for _, im := range images {
			if section := readSymbolSection(im, kind); section != nil {
				table := indexSymbols(section)
				table.whole = kind == elf.SHT_SYMTAB
				return table
			}
		}
	}
	return symbolTable{}
}

func indexSymbols(section *symbolSection) symbolTable {
	sections := section.image.Sections
	functions, variables := make([]span[uint32], 0, section.count()), []span[uint32]{}
	for i := range section.count() {
		symbol, name := section.entry(i)
		if name == 0 || symbol.Section == elf.SHN_UNDEF || int(symbol.Section) >= len(sections) {
			continue
		}
		// A symbol without a size names its own address only.
		extent := span[uint32]{symbol.Value, symbol.Value + max(symbol.Size, 1), i}
		switch elf.ST_TYPE(symbol.Info) {
		case elf.STT_FUNC, elf.STT_GNU_IFUNC:
			functions = append(functions, extent)
		case elf.STT_NOTYPE:
			isCode := sections[symbol.Section].Flags&elf.SHF_EXECINSTR != 0
			if isCode && elf.ST_BIND(symbol.Info) != elf.STB_LOCAL { // an entry point in assembly
				functions = append(functions, extent)
			}
		case elf.STT_OBJECT:
			if symbol.Size > 0 {
				variables = append(variables, extent)
			}
		}
	}
	return symbolTable{functions: symbolIndex{section, indexSpans(functions)}, variables: symbolIndex{section, indexSpans(variables)}}
}

// findSymbol returns the innermost symbol that covers address, under its best alias, or nil.
func findSymbol(index symbolIndex, address uint64) (best *elf.Symbol) {
	for _, alias := range index.numbers.covering(address) {
		if best != nil && alias.start < best.Value {
			break
		}
		if symbol := index.section.symbol(alias.value); symbol.Name != "" && (best == nil || compareAliases(symbol, best) < 0) {
			best = symbol
		}
	}
	return best
}

// compareAliases puts first the name that a programmer would have written.
func compareAliases(a, b *elf.Symbol) int {
	return cmp.Or(
		cmp.Compare(obscurity(a), obscurity(b)),
		cmp.Compare(len(withoutVersion(a.Name)), len(withoutVersion(b.Name))),
		cmp.Compare(a.Name, b.Name),
	)
}

func obscurity(symbol *elf.Symbol) int {
	underscores := len(symbol.Name) - len(strings.TrimLeft(symbol.Name, "_"))
	score := 4 * underscores
	if elf.ST_BIND(symbol.Info) == elf.STB_LOCAL {
		score += 2
	}
	if symbol.HasVersion && symbol.VersionIndex.IsHidden() {
		score++
	}
	return score
}

func withoutVersion(name string) string {
	name, _, _ = strings.Cut(name, "@")
	return name
}
