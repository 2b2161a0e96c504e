package spinloop

import "holdup/internal/machinecode"

// call runs a call in a cycle.
func (m *machine) call(c callee) {
	m.calls = true
	m.pauses = m.pauses || c.has(pauses)
	m.yields = m.yields || c.has(yields)
	m.callsWork = m.callsWork || c.has(opaque)
	var arguments []value
	for _, register := range m.convention.Arguments[:c.arity] {
		arguments = append(arguments, m.get(register))
	}
	result := m.fresh()
	switch {
	case c.has(fillsTime):
		m.fillTime(arguments)
		result = m.constant()
	case c.has(pauses | yields):
		result = m.constant()
	case !c.has(tellsTime):
		result = m.query(c, arguments)
	}
	for _, register := range m.convention.Scratch {
		m.set(register, m.constant())
	}
	for _, register := range m.convention.Returned {
		m.set(register, result)
	}
}

// fillTime stores the time through the arguments, one of which is a pointer.
func (m *machine) fillTime(arguments []value) {
	for _, place := range arguments {
		m.slots[place.symbol] = m.fresh()
		m.slots[symbol{place.id, place.offset + 8}] = m.fresh()
	}
	m.timeOnStack = m.timeOnStack || !arguments[0].onStack && !arguments[1].onStack
}

// query returns the result of a function that depends on its arguments, and perhaps on memory.
func (m *machine) query(c callee, arguments []value) value {
	const longestReferent, field = 16, 4
	inputs := arguments
	var expected value
	for _, argument := range arguments {
		expected = argument
		for offset := int64(0); argument.onStack && (c.has(compares) || !c.has(attempts)) && offset < longestReferent; offset += field {
			place := symbol{argument.id, argument.offset + offset}
			if referent, found := m.slots[place]; found {
				inputs = append(inputs, m.noteRead(place, referent))
				if offset == 0 {
					expected = referent
				}
			}
		}
	}
	result := m.combine(machinecode.Compute, inputs)
	result.literal = false
	if !c.has(loads | opaque) {
		return result
	}
	m.moves = m.moves || result.varies
	result.polled |= stepBit(m.at)
	result.origin, result.loadedAt = result.symbol, m.steps
	if !c.has(attempts) {
		m.queries |= stepBit(m.at)
		return result
	}
	m.attempts |= stepBit(m.at)
	m.retries = m.retries || c.has(compares) && (expected.polled != 0 || expected.ofStack || expected.onStack)
	// C++ returns what it found through the expected value, and Rust a lock's guard through its first argument.
	if len(arguments) > 0 && arguments[len(arguments)-1].onStack {
		m.store(arguments[len(arguments)-1], result)
	}
	return result
}
