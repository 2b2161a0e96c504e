package symbol

import (
	"bytes"
	"debug/elf"
	"iter"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Function is an entry of a module's symbol table.
type Function struct {
	// Address is where it starts, without the load bias.
	Address uint64
	// Symbol is the linker's name, and Name the one that reports show.
	Symbol, Name string
}

// FunctionNamed is the function with a linker's name, at no address.
func FunctionNamed(symbol string) Function {
	return Function{Symbol: withoutVersion(symbol), Name: sourceName(symbol)}
}

// Signature is the whole demangled name, with parameters and template arguments.
func (f Function) Signature() (signature string) {
	ignorePanic(func() { signature = demangle.Filter(f.Symbol, lengthLimit) })
	return signature
}

// Functions yields each of the module's functions under each of its aliases, and its Imports.
func (f *File) Functions() iter.Seq[Function] {
	return func(yield func(Function) bool) {
		for table := range f.symbolTables {
			for _, extent := range table.functions.numbers.spans {
				if !yield(f.functionOf(table.functions.section.symbol(extent.value))) {
					return
				}
			}
		}
		for _, function := range f.Imports() {
			if !yield(function) {
				return
			}
		}
	}
}

func (f *File) functionOf(symbol *elf.Symbol) Function {
	function := FunctionNamed(symbol.Name)
	function.Address = symbol.Value
	// Only debug information has the true names of Fortran's procedures.
	if !isMangled(function.Symbol) && (strings.HasSuffix(function.Symbol, "_") || strings.Contains(function.Symbol, ".")) {
		frames := f.Frames(function.Address)
		function.Name = frames[len(frames)-1].Function
	}
	return function
}

// Stripped reports whether only the exported functions have names.
func (f *File) Stripped() bool { return !f.symbols().whole && !f.miniSymbols().whole }

// Imports lists other modules' functions whose address, for a program that is not position-independent,
// is that of a stub in its own PLT.
func (f *File) Imports() (imports []Function) {
	if f.binary.Type != elf.ET_EXEC {
		return nil
	}
	var symbols []elf.Symbol
	ignorePanic(func() { symbols, _ = f.binary.DynamicSymbols() })
	for _, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF && symbol.Value != 0 {
			function := FunctionNamed(symbol.Name)
			function.Address = symbol.Value
			imports = append(imports, function)
		}
	}
	return imports
}

// ImportedFunctions lists the functions with one of the prefixes that the module takes from others.
func (f *File) ImportedFunctions(prefixes ...string) (names []string) {
	text := f.binary.sectionData(".dynstr")
	if !slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.Contains(text, []byte(prefix)) }) {
		return nil
	}
	var symbols []elf.Symbol
	ignorePanic(func() { symbols, _ = f.binary.DynamicSymbols() })
	for _, symbol := range symbols {
		wanted := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(symbol.Name, prefix) })
		if wanted && symbol.Section == elf.SHN_UNDEF && elf.ST_TYPE(symbol.Info) != elf.STT_OBJECT {
			names = append(names, symbol.Name)
		}
	}
	return names
}

// NameTable is an ELF string table. Searching one is far quicker than reading its symbols.
type NameTable []byte

// Has reports whether some name is the given one, or ends with it.
func (t NameTable) Has(name string) bool { return bytes.Contains(t, []byte(name+"\x00")) }

// Strings returns the module's constant data, which has its string literals.
func (f *File) Strings() NameTable { return f.binary.sectionData(".rodata") }

// SymbolNames returns the names of all the module's symbols, and those that the loader uses. A stripped module has
// only the second.
func (f *File) SymbolNames() (all, dynamic NameTable) {
	return f.binary.sectionData(".strtab"), f.binary.sectionData(".dynstr")
}

// IsStub reports whether a frame's Function stands for a stub in a PLT.
func IsStub(function string) bool { return function == pltName }
