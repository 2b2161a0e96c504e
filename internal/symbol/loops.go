package symbol

import (
	"debug/elf"
	"encoding/binary"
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
	known  map[loopQuestion]loopAnswer
}

type loopQuestion struct {
	address uint64
	isCall  bool
}

type loopAnswer struct {
	sort      spec.LoopSort
	callsWork bool
}

// Loop says what sort of loop an address lies in. It is that of a sampled instruction, or a return address less one.
func (f *File) Loop(address uint64, isCall bool) spec.LoopSort {
	return f.askOfLoop(loopQuestion{address, isCall}).sort
}

func (f *File) askOfLoop(question loopQuestion) loopAnswer {
	l := &f.loops
	l.mu.Lock()
	defer l.mu.Unlock()
	answer, found := l.known[question]
	if found {
		return answer
	}
	if l.finder == nil {
		l.finder = spinloop.NewFinder(&loopModule{f, sync.OnceValue(f.binary.relocations), sync.OnceValue(f.binary.dynamicSymbols)}, f.binary.Machine)
		l.known = map[loopQuestion]loopAnswer{}
	}
	ignorePanic(func() {
		if question.isCall {
			answer.sort, answer.callsWork = l.finder.AtCall(question.address + 1)
		} else {
			answer.sort = l.finder.AtSample(question.address)
		}
	})
	l.known[question] = answer
	return answer
}

// innerAddress is one of the innermost addresses of a stack.
type innerAddress struct {
	pc     uint64
	module *format.Module
	file   *File
	// depth is its place in the stack's definition, and isAlone says that that has no other.
	depth   int
	isAlone bool
}

// loopEvents returns a loop event for each address that may be no work.
//
// A sample's own address is the first of a definition. So is a return address, and nothing tells them apart but the code.
// Where a process has one thread, only a sample's own is judged: compilers and the like have most of all addresses.
func loopEvents(addresses []innerAddress, hasThreads bool) (events []*format.Event) {
	written := map[format.Loop]bool{}
	// One call of work may lie within a function that is known by its name, such as Rust's try_lock.
	const mostCallsOfWork = 2
	callsOfWork := 0
	for _, at := range addresses {
		if at.depth == 0 {
			callsOfWork = 0
		} else if callsOfWork == mostCallsOfWork || !hasThreads {
			continue
		}
		var answer loopAnswer
		loop, address := format.Loop{Module: at.module.ID, PC: at.pc, Call: 1}, at.pc-at.module.Bias
		if hasThreads {
			answer = at.file.askOfLoop(loopQuestion{address, true})
		}
		if answer.callsWork {
			callsOfWork++
		}
		if at.depth == 0 && answer == (loopAnswer{}) && (at.isAlone || hasThreads) {
			loop.Call, answer.sort = 0, at.file.Loop(address, false)
		}
		if loop.Sort = uint64(answer.sort); loop.Sort != 0 && !written[loop] {
			written[loop] = true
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
