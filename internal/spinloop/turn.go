package spinloop

import (
	"cmp"

	"holdup/internal/machinecode"
)

// A cycle is run several times. Values that stay the same have settled by the turn firstJudged, and the last turn shows
// what is computed from the results of the one before.
const firstJudged, turns = 3, 5

// turn is what one way round a cycle does, once its values have settled.
type turn struct {
	// exits are the branches that a polled value decides, and deciding the steps that polled those values.
	exits    []int
	deciding stepSet
	// exitsOnStack says that a branch goes by a slot which only another thread could change.
	exitsOnStack bool
	// choices counts the branches that no constant decides. An unrolled loop's tests of one address count as one.
	choices int
	// skipsLoop says that a branch goes by constants alone, as the first test of an inner loop does.
	skipsLoop bool
	// counted says that a branch goes by a value that varies.
	counted bool
	// attempts are the locked instructions and the calls that try a lock, and queries the other calls that load.
	attempts, queries stepSet
	// waitsBetweenAttempts says that an exit depends on no attempt, as in a test-and-test-and-set lock.
	waitsBetweenAttempts bool
	// retries says that it compares two readings of one address, as a compare-and-swap does that updates a value.
	retries bool
	// stores counts those outside the stack, without the attempts.
	stores int
	// moves says that it loads from an address that varies, and computes that it carries more than counters.
	moves, computes                  bool
	pauses, yields, calls, callsWork bool
	// wrongTurn is a branch whose way in the cycle makes a later one go the other way, or nil. Then the cycle cannot run.
	wrongTurn *edge
	// counters are the registers and stack slots that vary, at the start of the cycle.
	counters map[symbol]bool
}

func (t *turn) works() bool {
	// A spin loop tests a flag or two, and a bound. With more, it is the way past all the work of a large loop.
	mostChoices := 3
	if t.calls {
		mostChoices++
	}
	return t.choices > mostChoices || t.skipsLoop || t.stores > 0 || t.moves || t.computes || t.callsWork || (t.attempts|t.queries)&^t.deciding != 0
}

func (t *turn) sharesCounterWith(other *turn) bool {
	for place := range t.counters {
		if other.counters[place] {
			return true
		}
	}
	return false
}

// machine runs a cycle on symbolic values.
type machine struct {
	*Finder
	turn
	cycle     cycle
	registers [machinecode.RegisterCount]value
	slots     map[symbol]value
	// settled has the symbols that were checked for change in this turn, and earlier those of the turn before.
	settled, earlier []symbol
	// lastChoice is the last branch that no constant decided.
	lastChoice *edge
	// lastPolled is the address that decided it, if any did.
	lastPolled symbol
	// round counts the turns, at is the place in the cycle, and steps counts all steps so far.
	round, at, steps int
	// timeOnStack says that the time has been stored in an unknown place, so that any stack slot may have it.
	timeOnStack bool
	// written has the registers and slots that this turn has written so far.
	written map[symbol]bool
}

func (f *Finder) run(c cycle) *turn {
	m := &machine{Finder: f, cycle: c, slots: map[symbol]value{}, written: map[symbol]bool{}}
	for register := 1; register < len(m.registers); register++ {
		m.registers[register].symbol = placeOf(machinecode.Register(register))
	}
	m.registers[f.convention.Stack].onStack = true
	m.registers[f.convention.Frame].onStack = f.hasFramePointer(c[0].Address)
	for m.round = range turns {
		m.turn = turn{counters: map[symbol]bool{}}
		clear(m.written)
		m.settled, m.earlier = m.earlier[:0], m.settled
		for m.at = range c {
			m.steps++
			m.step(c[m.at])
		}
	}
	return &m.turn
}

// placeOf returns the symbol that names a register, which is also that of its first value.
func placeOf(register machinecode.Register) symbol {
	return symbol{id: 1}.with(symbol{id: uint64(register)})
}

func (m *machine) get(register machinecode.Register) value {
	return m.noteRead(placeOf(register), m.registers[register])
}

func (m *machine) noteRead(place symbol, v value) value {
	if v.varies && !m.written[place] {
		m.counters[place] = true
	}
	return v
}

func (m *machine) set(register machinecode.Register, v value) {
	if register != 0 {
		m.registers[register] = v
		m.written[placeOf(register)] = true
	}
}

// constant returns a value that is the same whenever this step makes it, and fresh one that never is.
func (m *machine) constant() value { return value{symbol: symbol{id: m.cycle[m.at].Address}} }

func (m *machine) fresh() value {
	return value{symbol: m.constant().with(symbol{id: uint64(m.steps)}), varies: true}
}

// settle finds out whether a value differs from the one that took its place in the turn before.
func (m *machine) settle(v value) value {
	v.varies = len(m.settled) >= len(m.earlier) || v.symbol != m.earlier[len(m.settled)]
	m.settled = append(m.settled, v.symbol)
	return v
}

func (m *machine) addressOf(operand machinecode.Operand) value {
	address := m.get(operand.Base)
	if operand.Index != 0 {
		address.absorb(m.get(operand.Index))
	}
	address.offset += operand.Offset
	address.truth = machinecode.NoTruth
	return m.settle(address)
}

func (m *machine) load(address value) value {
	m.moves = m.moves || address.varies
	if v, found := m.slots[address.symbol]; found {
		return m.noteRead(address.symbol, v)
	}
	if address.onStack && m.timeOnStack {
		return m.fresh()
	}
	v := value{symbol: address.with(symbol{}), varies: address.varies, ofStack: address.onStack}
	if !address.onStack {
		v.polled, v.origin, v.loadedAt = address.polled|stepBit(m.at), address.symbol, m.steps
	}
	return v
}

func (m *machine) store(address, v value) {
	if !address.onStack || address.varies {
		m.stores++
		return
	}
	// Unoptimised code keeps an atomic's memory order there, and branches on it. A counter starts from 0.
	v.literal = v.literal && v.truth == machinecode.False
	m.slots[address.symbol] = v
	m.written[address.symbol] = true
}

func (m *machine) step(in *instruction) {
	switch {
	case in.Flow == machinecode.Call:
		m.call(m.calleeOf(m.cycle, m.at))
	case in.Flow == machinecode.Conditional:
		m.branch(in, m.registers[in.Sources[0]])
	case in.IsLocked():
		m.locked(in)
	case in.Operation == machinecode.Pause:
		m.pauses = true
	case in.Operation == machinecode.Clock:
		m.deliver(in, m.fresh())
	case in.Operation == machinecode.Move:
		m.move(in)
	case in.Operation == machinecode.AddressOf:
		m.deliver(in, m.addressOf(in.Memory))
	case in.Operation != machinecode.Nothing:
		inputs := m.inputsOf(in)
		result := m.combine(in.Operation, inputs)
		if in.Truth == machinecode.Same && len(inputs) > 0 {
			result.truth = inputs[0].truth
		}
		m.deliver(in, result)
	}
}

func (m *machine) inputsOf(in *instruction) (inputs []value) {
	for _, source := range in.Sources {
		if source != 0 {
			inputs = append(inputs, m.get(source))
		}
	}
	if in.Loads {
		inputs = append(inputs, m.load(m.addressOf(in.Memory)))
	}
	return inputs
}

func (m *machine) deliver(in *instruction, result value) {
	if in.Stores {
		m.store(m.addressOf(in.Memory), result)
	}
	for _, register := range in.Results {
		m.set(register, result)
	}
}

func (m *machine) move(in *instruction) {
	address := m.addressOf(in.Memory)
	for i := range 1 + min(int(in.PairStride), 1) {
		moved := m.constant()
		moved.literal, moved.truth = true, in.Truth
		if in.Loads {
			moved = m.load(address)
		} else if in.Sources[i] != 0 {
			moved = m.get(in.Sources[i])
		}
		if in.Stores {
			m.store(address, moved)
		}
		m.set(in.Results[i], moved)
		address.offset += int64(in.PairStride)
	}
}

// combine returns the result of an operation on some values.
func (m *machine) combine(operation machinecode.Operation, inputs []value) value {
	result := m.constant()
	result.literal = len(inputs) > 0
	var varying, polled int
	for _, input := range inputs {
		m.retries = m.retries || operation == machinecode.Compare && result.rereads(input)
		result.absorb(input)
		if input.varies {
			varying++
		} else if input.polled != 0 {
			polled++
		}
	}
	result = m.settle(result)
	if operation == machinecode.Compare {
		// This is how arm64 spells out a compare-and-swap. See locked for what it says to expect a slot.
		m.retries = m.retries || result.ofStack && result.polled != 0 && m.isExclusive(m.cycle[m.at])
		// arm64 compares only if an earlier comparison has come out right, which may be that of the counter.
		in := m.cycle[m.at]
		if in.Sources[1] == machinecode.Flags && inputs[1].varies {
			varying--
		}
		result.tested = result.tested || polled > 0 && varying == 0
		return result
	}
	isCounting := operation == machinecode.Select || operation == machinecode.Count && varying+polled <= 1
	if result.varies && !isCounting && m.round >= firstJudged {
		m.computes = m.computes || result.computed&stepBit(m.at) != 0
		result.computed |= stepBit(m.at)
	}
	return result
}

func (m *machine) branch(in *instruction, condition value) {
	way := edge{in, m.cycle[(m.at+1)%len(m.cycle)]}
	if condition.truth == machinecode.NoTruth || in.Truth == machinecode.NoTruth {
		m.lastChoice = &way
		m.skipsLoop = m.skipsLoop || condition.literal && condition.truth == machinecode.NoTruth
		if condition.loadedAt == 0 || condition.origin != m.lastPolled {
			m.choices++
		}
		m.lastPolled = condition.origin
	} else if isTaken := condition.truth == in.Truth; isTaken != (way.to.Address == in.Target) {
		m.wrongTurn = cmp.Or(m.lastChoice, &way)
	}
	m.counted = m.counted || condition.varies
	m.exitsOnStack = m.exitsOnStack || condition.ofStack && !condition.varies
	if condition.tested || condition.polled != 0 && !condition.varies {
		m.exits = append(m.exits, m.at)
		m.deciding |= condition.polled
		m.waitsBetweenAttempts = m.waitsBetweenAttempts || !m.isAttempt(condition.polled)
	}
}

// isAttempt reports whether any of some steps tries a lock.
func (m *machine) isAttempt(steps stepSet) bool {
	for at, in := range m.cycle {
		if steps&stepBit(at) != 0 && (in.IsLocked() || m.calleeOf(m.cycle, at).has(attempts) || m.isExclusive(in)) {
			return true
		}
	}
	return false
}

func (m *machine) locked(in *instruction) {
	address := m.addressOf(in.Memory)
	address.onStack = false // Whatever is changed atomically is shared.
	old := m.load(address)
	switch in.Operation {
	case machinecode.Update:
		m.stores++
		old = m.fresh()
	case machinecode.StoreExclusive:
		m.retries = m.retries || old.rereads(m.get(in.Sources[0]))
		m.deciding |= stepBit(m.at) // The load before it gives the outcome.
		old = m.constant()
	case machinecode.CompareAndSwap:
		// A lock expects a constant. A slot that this cycle leaves alone is set on the way on which the swap fails.
		expected := m.get(in.Sources[0])
		m.retries = m.retries || old.rereads(expected) || expected.ofStack
	}
	m.attempts |= stepBit(m.at)
	for _, register := range in.Results {
		m.set(register, old)
	}
}
