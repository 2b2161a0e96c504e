package spinloop

import "holdup/internal/machinecode"

// symbol stands for a number that is not known. Equal symbols are equal numbers.
type symbol struct {
	id     uint64
	offset int64
}

func (s symbol) with(other symbol) symbol {
	const odd = 0x9e3779b97f4a7c15
	mixed := ((s.id+uint64(s.offset))*odd ^ other.id) * odd
	return symbol{id: (mixed ^ mixed>>29 ^ uint64(other.offset)) * odd}
}

// value is the content of a register or a stack slot, and what it was derived from.
type value struct {
	symbol
	// varies says that it differed in the turn before, and onStack that it points into the thread's stack.
	varies, onStack bool
	// literal says that it comes only from constants in the code, and truth is set if it is known to be 0 or 1.
	literal bool
	truth   machinecode.Truth
	// polled has the steps that loaded it, or its address, from memory that other threads can write. ofStack says that it
	// comes from a stack slot which the cycle does not write.
	polled  stepSet
	ofStack bool
	// tested says that it depends on a comparison of polled values with others that do not vary.
	tested bool
	// origin is the address that it was loaded from, and loadedAt the count of steps by then.
	origin   symbol
	loadedAt int
	// computed has the steps that did arithmetic on it which no counter needs.
	computed stepSet
}

// absorb makes a value depend on another.
func (v *value) absorb(other value) {
	v.symbol = v.with(other.symbol)
	v.literal = v.literal && other.literal
	v.polled |= other.polled
	v.computed |= other.computed
	v.ofStack = v.ofStack || other.ofStack
	v.tested = v.tested || other.tested
	if v.loadedAt == 0 {
		v.origin, v.loadedAt = other.origin, other.loadedAt
	}
}

// rereads reports whether two values are different readings of one address.
func (v *value) rereads(other value) bool {
	return v.loadedAt != 0 && other.loadedAt != 0 && v.origin == other.origin && v.loadedAt != other.loadedAt
}
