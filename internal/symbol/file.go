package symbol

import (
	"debug/elf"
	"fmt"
	"regexp"
	"sync"
)

// pltName stands for every stub through which a call reaches another module.
const pltName = "<plt>"

// Frame is one level of a call stack. File and Line are zero without debug information.
type Frame struct {
	Function, File string
	Line           int
}

// File names the addresses of one module. It is safe for concurrent use.
type File struct {
	module string
	binary *image

	symbols      func() symbolTable
	miniSymbols  func() symbolTable // those that a stripped file has beside its exports
	unwindRanges func() unwindIndex
	debugInfo    func() *debugInfo // nil if there is none
	sourceNames  sync.Map          // by symbol
	chunkSlots   func() map[uint64]bool
	dynamicLoops sync.Map // by a function's start
	loops        loopFinder
}

func newFile(module string, binary *image, search debugSearch) *File {
	// Reports show no lines of system code, and its debug files are large.
	system := systemModule().MatchString(module)
	debugImage := sync.OnceValue(func() *image {
		if !system && !binary.hasDWARF() {
			if separate := search.forBinary(binary); separate != nil {
				return separate
			}
		}
		return binary
	})
	return &File{
		module:       module,
		binary:       binary,
		symbols:      sync.OnceValue(func() symbolTable { return readSymbols(debugImage(), binary) }),
		miniSymbols:  sync.OnceValue(func() symbolTable { return readMiniDebugInfo(binary) }),
		unwindRanges: sync.OnceValue(func() unwindIndex { return indexUnwindRanges(binary) }),
		chunkSlots:   sync.OnceValue(binary.chunkSlots),
		debugInfo: sync.OnceValue(func() *debugInfo {
			if system {
				return nil
			}
			return readDebugInfo(binary, debugImage(), search)
		}),
	}
}

// Frames names an ELF virtual address: the caller has removed the load bias, and subtracted 1 from
// a return address. The innermost frame is first, inlined ones included. The result is never empty.
func (f *File) Frames(address uint64) []Frame {
	var frames []Frame
	if info := f.debugInfo(); info != nil {
		frames = info.frames(address)
	}
	if len(frames) == 0 {
		return []Frame{{Function: f.functionAt(address)}}
	}
	outermost := &frames[len(frames)-1]
	if outermost.Function == "" {
		outermost.Function = f.functionAt(address)
	} else if !isQualified(outermost.Function) {
		// DWARF that was cut down to line tables has no scopes, but the symbol has.
		if symbol := f.functionSymbol(address); symbol != nil && isMangled(symbol.Name) {
			outermost.Function = f.sourceName(symbol.Name)
		}
	}
	return frames
}

// Name is the module's base name.
func (f *File) Name() string { return f.module }

// symbolTables yields the main table, and then MiniDebugInfo if that can add to it. Unpacking that takes a while.
func (f *File) symbolTables(yield func(symbolTable) bool) {
	if yield(f.symbols()) && !f.symbols().whole {
		yield(f.miniSymbols())
	}
}

// findSymbol looks in one index of each table, and returns nil if none has the address.
func (f *File) findSymbol(address uint64, indexOf func(symbolTable) symbolIndex) *elf.Symbol {
	for table := range f.symbolTables {
		if symbol := findSymbol(indexOf(table), address); symbol != nil {
			return symbol
		}
	}
	return nil
}

func (f *File) functionSymbol(address uint64) *elf.Symbol {
	return f.findSymbol(address, func(table symbolTable) symbolIndex { return table.functions })
}

// functionAt names code without DWARF.
func (f *File) functionAt(address uint64) string {
	if symbol := f.functionSymbol(address); symbol != nil {
		return f.sourceName(symbol.Name)
	}
	if f.binary.isPLT(address) {
		return pltName
	}
	if unwindRange, ok := f.unwindRanges().find(address); ok {
		address = unwindRange.start
		// Assembly often leaves out sizes, and then the unwind range supplies one.
		if symbol := f.functionSymbol(address); symbol != nil && symbol.Size == 0 {
			return f.sourceName(symbol.Name)
		}
	}
	return fmt.Sprintf("%s+%#x", f.module, address)
}

func (f *File) sourceName(symbol string) string {
	name, ok := f.sourceNames.Load(symbol)
	if !ok {
		name = sourceName(symbol)
		f.sourceNames.Store(symbol, name)
	}
	return name.(string)
}

// Variable names the global that covers a data address, or returns "". A place within one is
// "pool.lock" or "locks[3]" where DWARF tells, and "pool+0x28" otherwise.
func (f *File) Variable(address uint64) string {
	symbol := f.findSymbol(address, func(table symbolTable) symbolIndex { return table.variables })
	if symbol == nil {
		return ""
	}
	name, offset := f.sourceName(symbol.Name), address-symbol.Value
	if info := f.debugInfo(); info != nil {
		var path string
		path, offset = info.memberPath(symbol.Value, offset)
		name += path
	}
	if offset != 0 {
		name += fmt.Sprintf("+%#x", offset)
	}
	return name
}

var unnamedFunction = regexp.MustCompile(`.\+0x[0-9a-f]+$`)

// Unnamed reports whether a Function has the form module+0xOFFSET of code without a symbol.
func Unnamed(function string) bool { return unnamedFunction.MatchString(function) }
