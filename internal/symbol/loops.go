package symbol

import (
	"debug/elf"
	"encoding/binary"
	"maps"
	"slices"
	"sync"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/machinecode"
	"holdup/internal/spinloop"
)

// LoopDepth is how many of a stack's innermost addresses are searched for a spin loop.
const LoopDepth = 6

// loopFinder judges a file's addresses, each once, however many processes have run them.
type loopFinder struct {
	mu     sync.Mutex
	finder *spinloop.Finder
	known  map[loopQuestion]spec.LoopSort
}

type loopQuestion struct {
	address uint64
	isCall  bool
}

// Loop says what sort of loop an address lies in. It is that of a sampled instruction, or a return address less one.
func (f *File) Loop(address uint64, isCall bool) (sort spec.LoopSort) {
	l, question := &f.loops, loopQuestion{address, isCall}
	l.mu.Lock()
	defer l.mu.Unlock()
	if sort, found := l.known[question]; found {
		return sort
	}
	if l.finder == nil {
		l.finder = spinloop.NewFinder(&loopModule{f, sync.OnceValue(f.binary.relocations), sync.OnceValue(f.binary.dynamicSymbols)}, f.binary.Machine)
		l.known = map[loopQuestion]spec.LoopSort{}
	}
	ignorePanic(func() {
		if isCall {
			sort = l.finder.AtCall(address + 1)
		} else {
			sort = l.finder.AtSample(address)
		}
	})
	l.known[question] = sort
	return sort
}

func (c *moduleCode) addNearLeaf(pc uint64, isFirst bool) {
	if c.file != nil {
		c.nearLeaf[pc] = c.nearLeaf[pc] || isFirst
	}
}

// loops returns a loop event for each address that may be no work. A stack does not say whether it is a sample's, so its
// first address is judged in both ways.
func (c moduleCode) loops() (events []*format.Event) {
	for _, pc := range slices.Sorted(maps.Keys(c.nearLeaf)) {
		loop := format.Loop{Module: c.module.ID, PC: pc, Call: 1, Sort: uint64(c.file.Loop(pc-c.module.Bias, true))}
		if loop.Sort == 0 && c.nearLeaf[pc] {
			loop.Call, loop.Sort = 0, uint64(c.file.Loop(pc-c.module.Bias, false))
		}
		if loop.Sort != 0 {
			events = append(events, loop.At(0))
		}
	}
	return events
}

// loopModule implements spinloop.Module.
type loopModule struct {
	file        *File
	relocations func() relocations
	imports     func() *symbolSection
}

func (m *loopModule) Code(address, size uint64) machinecode.Code {
	return m.file.binary.code(address, size)
}

func (m *loopModule) FunctionStart(address uint64) uint64 {
	if function, found := m.file.unwindRanges().find(address); found {
		return function.start
	}
	if symbol := m.file.functionSymbol(address); symbol != nil {
		return symbol.Value
	}
	return 0
}

func (m *loopModule) Callee(target uint64) (name string, address uint64) {
	if m.file.binary.isPLT(target) {
		return m.CalleeIn(m.file.binary.slotOfStub(target))
	}
	if symbol := m.file.functionSymbol(target); symbol != nil {
		name = m.file.sourceName(symbol.Name)
	}
	return name, target
}

func (m *loopModule) CalleeIn(slot uint64) (name string, address uint64) {
	for relocation := range m.relocations().all {
		if relocation.Off != slot {
			continue
		}
		if number, table := elf.R_SYM64(relocation.Info), m.imports(); number != 0 && table != nil && number < table.count() {
			symbol := table.symbol(number)
			if symbol.Section != elf.SHN_UNDEF && elf.ST_TYPE(symbol.Info) == elf.STT_FUNC {
				address = symbol.Value
			}
			return m.file.sourceName(symbol.Name), address
		}
		// Only a slot that the loader fills is sure to keep its function.
		if got := m.file.binary.Section(".got"); got != nil && slot-got.Addr < got.Size && !m.file.binary.isPLT(uint64(relocation.Addend)) {
			return m.Callee(uint64(relocation.Addend))
		}
	}
	return "", 0
}

func (im *image) dynamicSymbols() *symbolSection { return readSymbolSection(im, elf.SHT_DYNSYM) }

// relocations are the contents of the sections that tell the loader what to put where.
type relocations [2][]byte

func (im *image) relocations() relocations {
	return relocations{im.sectionData(".rela.plt"), im.sectionData(".rela.dyn")}
}

func (r relocations) all(yield func(elf.Rela64) bool) {
	const size = 24
	word := binary.LittleEndian.Uint64
	for _, data := range r {
		for ; len(data) >= size; data = data[size:] {
			if !yield(elf.Rela64{Off: word(data), Info: word(data[8:]), Addend: int64(word(data[16:]))}) {
				return
			}
		}
	}
}
