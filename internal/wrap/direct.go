package wrap

import (
	"debug/elf"
	"slices"

	"holdup/internal/machinecode"
)

// calledDirectly lists those of the functions that the library calls without the loader, or has inlined.
func (l *library) calledDirectly(functions []elf.Symbol) (names []string) {
	file, err := elf.Open(l.path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	byAddress, inlined := map[uint64]elf.Symbol{}, inlinedFunctions(file)
	for _, function := range functions {
		if byAddress[function.Value] = function; inlined[function.Name] {
			names = append(names, function.Name)
		}
	}
	if text := file.Section(".text"); text != nil {
		code, _ := text.Data() // what cannot be read has no calls
		for branch := range (machinecode.Code{Machine: file.Machine, Address: text.Addr, Bytes: code}).Branches() {
			function, found := byAddress[branch.To]
			if isLoop := branch.IsJump && branch.From-function.Value < function.Size; found && !isLoop {
				names = append(names, function.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
