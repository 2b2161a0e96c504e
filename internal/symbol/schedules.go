package symbol

import (
	"bytes"
	"debug/elf"
	"regexp"
	"sync"

	"holdup/internal/machinecode"
)

// nextChunk matches the calls by which a thread asks an OpenMP runtime for whatever iterations are left.
var nextChunk = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(GOMP_loop_\w*(dynamic|guided|runtime)_next|__kmpc_dispatch_next_\w+)$`)
})

// HasDynamicLoop reports whether the function around an address has a loop that goes to whichever thread is free.
// Looking at the code afterwards costs the program nothing, where wrapping those calls would cost every loop.
func (f *File) HasDynamicLoop(address uint64) bool {
	const longestFunction = 1 << 20
	slots := f.chunkSlots()
	if len(slots) == 0 {
		return false
	}
	function, _ := f.unwindRanges().find(address)
	if function.end <= address || function.start > address {
		return false
	}
	return remember(&f.dynamicLoops, function.start, func(start uint64) bool {
		code := f.binary.code(start, min(function.end-start, longestFunction))
		for branch := range code.Branches() {
			if f.binary.isPLT(branch.To) && slots[f.binary.slotOfStub(branch.To)] {
				return true
			}
		}
		for slot := range code.Slots() {
			if slots[slot] {
				return true
			}
		}
		return false
	})
}

// slotOfStub returns the place in the GOT that a stub jumps through, or 0.
func (im *image) slotOfStub(stub uint64) uint64 {
	const stubSize = 16
	for slot := range im.code(stub, stubSize).Slots() {
		return slot
	}
	return 0
}

func (im *image) code(address, size uint64) machinecode.Code {
	code := machinecode.Code{Machine: im.Machine, Address: address}
	for _, segment := range im.Progs {
		if offset := address - segment.Vaddr; segment.Type == elf.PT_LOAD && offset < segment.Filesz {
			content := make([]byte, size)
			read, _ := segment.ReadAt(content, int64(offset))
			code.Bytes = content[:read]
		}
	}
	return code
}

// chunkSlots finds the places in the GOT of the imports that nextChunk matches.
func (im *image) chunkSlots() map[uint64]bool {
	if names := im.sectionData(".dynstr"); !bytes.Contains(names, []byte("GOMP_loop_")) && !bytes.Contains(names, []byte("__kmpc_dispatch_next")) {
		return nil
	}
	var symbols []elf.Symbol
	ignorePanic(func() { symbols, _ = im.DynamicSymbols() })
	wanted, slots := map[uint32]bool{}, map[uint64]bool{}
	for i, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF && nextChunk().MatchString(symbol.Name) {
			wanted[uint32(i+1)] = true // The list leaves out the null symbol.
		}
	}
	for relocation := range im.relocations().all {
		if wanted[elf.R_SYM64(relocation.Info)] {
			slots[relocation.Off] = true
		}
	}
	return slots
}
