package symbol

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"
)

// A symbolTable holds a module's functions and variables under their raw names.
type symbolTable struct {
	functions, variables symbolIndex
}

type symbolIndex = spanIndex[*elf.Symbol]

// readSymbols uses the first .symtab among the images, or else the first .dynsym.
func readSymbols(images ...*image) symbolTable {
	for _, read := range []func(*elf.File) ([]elf.Symbol, error){(*elf.File).Symbols, (*elf.File).DynamicSymbols} {
		for _, im := range images {
			var symbols []elf.Symbol
			ignorePanic(func() { symbols, _ = read(im.File) })
			if len(symbols) > 0 {
				return indexSymbols(symbols, im.Sections)
			}
		}
	}
	return symbolTable{}
}

func indexSymbols(symbols []elf.Symbol, sections []*elf.Section) symbolTable {
	var functions, variables []span[*elf.Symbol]
	for i := range symbols {
		symbol := &symbols[i]
		if symbol.Name == "" || symbol.Section == elf.SHN_UNDEF || int(symbol.Section) >= len(sections) {
			continue
		}
		// A symbol without a size names its own address only.
		extent := span[*elf.Symbol]{symbol.Value, symbol.Value + max(symbol.Size, 1), symbol}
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
	return symbolTable{indexSpans(functions), indexSpans(variables)}
}

// findSymbol returns the innermost symbol that covers address, under its best alias, or nil.
func findSymbol(index symbolIndex, address uint64) *elf.Symbol {
	aliases := index.covering(address)
	if len(aliases) == 0 {
		return nil
	}
	return slices.MinFunc(aliases, func(a, b span[*elf.Symbol]) int {
		return cmp.Or(cmp.Compare(b.start, a.start), compareAliases(a.value, b.value))
	}).value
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
