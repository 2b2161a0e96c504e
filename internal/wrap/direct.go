package wrap

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
)

// calledDirectly lists those of the functions that the library calls without the loader, or has inlined.
func (l *library) calledDirectly(functions []elf.Symbol) (names []string) {
	file, err := elf.Open(l.path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	byAddress, inlined := map[uint64]elf.Symbol{}, l.debug().inlined
	for _, function := range functions {
		if byAddress[function.Value] = function; inlined[function.Name] {
			names = append(names, function.Name)
		}
	}
	if text := file.Section(".text"); text != nil && file.Machine == elf.EM_X86_64 {
		code, _ := text.Data() // what cannot be read has no calls
		names = append(names, directCalls(code, text.Addr, byAddress)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// directCalls needs no disassembler, as other bytes almost never spell the exact distance to a function's start.
func directCalls(code []byte, start uint64, functions map[uint64]elf.Symbol) (names []string) {
	const call, jump, size = 0xe8, 0xe9, 5
	for _, opcode := range []byte{call, jump} {
		for at := 0; ; at++ {
			next := bytes.IndexByte(code[at:], opcode)
			if at += next; next < 0 || at+size > len(code) {
				break
			}
			here := start + uint64(at)
			function, found := functions[here+size+uint64(int32(binary.LittleEndian.Uint32(code[at+1:])))]
			if isLoop := opcode == jump && here-function.Value < function.Size; found && !isLoop {
				names = append(names, function.Name)
			}
		}
	}
	return names
}
