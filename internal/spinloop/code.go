package spinloop

import (
	"bytes"
	"debug/elf"
	"slices"

	"holdup/internal/machinecode"
)

const pageSize = 4096

// bytesAt returns the code from an address on, which is at least one instruction unless the file ends.
func (f *Finder) bytesAt(address uint64) []byte {
	offset := address % pageSize
	page, known := f.pages[address-offset]
	if !known {
		page = f.module.Code(address-offset, pageSize+machinecode.LongestInstruction).Bytes
		f.pages[address-offset] = page
	}
	if offset >= uint64(len(page)) { // A segment may begin within a page.
		return f.module.Code(address, machinecode.LongestInstruction).Bytes
	}
	return page[offset:]
}

func (f *Finder) decode(address uint64) (in instruction) {
	return machinecode.Code{Machine: f.machine, Address: address, Bytes: f.bytesAt(address)}.Decode()
}

// at returns the instruction at an address. There is one copy of each, so pointers can be compared.
func (f *Finder) at(address uint64) *instruction {
	in := f.decoded[address]
	if in == nil {
		in = new(f.decode(address))
		f.decoded[address] = in
	}
	return in
}

// mayPauseNear reports whether the bytes of a pause instruction lie near an address. Few do, and that shortens most searches.
func (f *Finder) mayPauseNear(address uint64) bool {
	const near = 256
	pauses := []string{"\xf3\x90"}
	if f.machine == elf.EM_AARCH64 {
		pauses = []string{"\x3f\x20\x03\xd5", "\x5f\x20\x03\xd5", "\xdf\x3f\x03\xd5", "\xff\x30\x03\xd5"} // yield, wfe, isb, sb
	}
	for at := address - min(address, near); at < address+near; at += near / 2 {
		code := f.bytesAt(at)
		if slices.ContainsFunc(pauses, func(pause string) bool { return bytes.Contains(code[:min(len(code), near)], []byte(pause)) }) {
			return true
		}
	}
	return false
}

// slowInstructionBefore returns the pause or locked instruction that ends at an address, or nil.
func (f *Finder) slowInstructionBefore(address uint64) *instruction {
	isSlow := func(in *instruction) bool { return in.IsLocked() || in.Operation == machinecode.Pause }
	if f.machine == elf.EM_AARCH64 {
		if in := f.at(address - 4); isSlow(in) {
			return in
		}
		return nil
	}
	// Such an instruction has the prefix of a lock or a pause, or the opcode of an exchange.
	const longest, marks = 12, "\xf0\xf3\x86\x87"
	for length := uint64(2); length <= min(longest, address); length++ {
		if code := f.bytesAt(address - length); len(code) == 0 || bytes.IndexByte([]byte(marks), code[0]) < 0 {
			continue
		}
		// x86 code cannot be read backwards, so these bytes may be the end of something else.
		if in := f.decode(address - length); in.Next == address && isSlow(&in) {
			if previous := f.decodeUpTo(address); previous.Next == address && isSlow(&previous) {
				return &previous
			}
		}
	}
	return nil
}

// decodeUpTo decodes from the start of a function, and returns the last instruction that begins before an address.
func (f *Finder) decodeUpTo(address uint64) (last instruction) {
	const longestFunction = 1 << 18
	start := f.module.FunctionStart(address)
	for at := start; start != 0 && at != 0 && at < address && address-start < longestFunction; at = last.Next {
		last = f.decode(at)
	}
	return last
}

// isExclusive reports whether an instruction leads straight to an arm64 store-conditional.
func (f *Finder) isExclusive(in *instruction) bool {
	const longestUpdate = 5
	for i := 0; f.machine == elf.EM_AARCH64 && i < longestUpdate && (in.Flow == machinecode.Onward || in.Flow == machinecode.Conditional); i++ {
		if in = f.at(in.Next); in.Operation == machinecode.StoreExclusive {
			return true
		}
	}
	return false
}

// hasFramePointer reports whether the frame register points into the stack in the function around an address.
func (f *Finder) hasFramePointer(address uint64) bool {
	const prologue = "\x55\x48\x89\xe5" // push %rbp; mov %rsp,%rbp
	if f.machine == elf.EM_AARCH64 {
		return true
	}
	start := f.module.FunctionStart(address)
	code := f.bytesAt(start)
	return start != 0 && bytes.Contains(code[:min(len(code), 2*len(prologue))], []byte(prologue))
}
