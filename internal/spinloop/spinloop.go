// Package spinloop tells from machine code whether an address lies in a loop that waits on memory.
//
// It judges the shortest cycle through the address, which in a spin loop is the turn in which nothing has happened. That
// cycle is a spin if it has a pause instruction. Without one, it is run a few times on symbolic values, with memory that
// no other thread changes, and is a spin if all of these hold:
//
//   - It loads from the same addresses in every turn. A search or a pointer chase does not.
//   - It can leave on what it loaded, rather than on a counter. It has few branches, and no loop of work within it.
//   - It stores only to its own stack, or by the locked instruction that it tests.
//   - It carries nothing but counters from one turn to the next. A reduction or a random number generator is work.
//   - It calls only functions that read, pause, yield, tell the time or try a lock. Unoptimised code has many such calls.
//
// Code that cannot be decoded is work.
package spinloop

import (
	"debug/elf"
	"slices"

	"holdup/internal/format/spec"
	"holdup/internal/machinecode"
)

// Module is the file whose code is judged. Addresses are those in the file.
type Module interface {
	// Code returns up to size bytes.
	Code(address, size uint64) machinecode.Code
	// FunctionStart returns where the function around an address begins, or 0.
	FunctionStart(address uint64) uint64
	// Callee describes the function that a call reaches, be it through the PLT. Its name may be empty, and its address is
	// 0 if it lies in another module.
	Callee(target uint64) (name string, address uint64)
	// CalleeIn does the same for a call through a slot in the GOT.
	CalleeIn(slot uint64) (name string, address uint64)
}

type instruction = machinecode.Instruction

// Finder judges the addresses of one module. It serves one goroutine.
type Finder struct {
	module     Module
	machine    elf.Machine
	convention machinecode.Convention
	pages      map[uint64][]byte
	decoded    map[uint64]*instruction
	callees    map[calleeKey]callee
	search     search
}

// NewFinder returns a finder for a module's code.
func NewFinder(module Module, machine elf.Machine) *Finder {
	return &Finder{
		module: module, machine: machine, convention: machinecode.ConventionOf(machine),
		pages: map[uint64][]byte{}, decoded: map[uint64]*instruction{}, callees: map[calleeKey]callee{},
	}
}

// AtSample judges the address of the instruction that a sample interrupted.
func (f *Finder) AtSample(pc uint64) spec.LoopSort {
	in := f.at(pc)
	if sort := f.judge(in); sort != spec.NoLoop {
		return sort
	}
	// The interrupt comes once a slow instruction is over, so the sample has the next one's address.
	switch previous := f.slowInstructionBefore(pc); {
	case previous != nil && previous.Operation == machinecode.Pause && in.Operation != machinecode.Clock:
		return spec.SpinLoop
	case in.IsLocked(), previous != nil && previous.IsLocked(), f.isExclusive(in):
		return spec.AtomicLoop
	}
	return spec.NoLoop
}

// AtCall judges the call that returns to an address. It also reports whether that calls work, as most do.
func (f *Finder) AtCall(returnAddress uint64) (sort spec.LoopSort, callsWork bool) {
	// These are the lengths of a direct call, and of those through memory and registers.
	lengths := []uint64{5, 6, 2, 3}
	if f.machine == elf.EM_AARCH64 {
		lengths = []uint64{4}
	}
	for _, length := range lengths {
		if decoded := f.decode(returnAddress - length); decoded.Flow == machinecode.Call && decoded.Next == returnAddress {
			in := f.at(decoded.Address)
			target := targetOf(nil, in)
			callsWork = target.address != 0 && f.describe(target, 0).has(opaque)
			// Unoptimised code has a frame pointer, and calls a function to pause.
			if !callsWork || f.mayPauseNear(in.Address) || f.machine == elf.EM_X86_64 && f.hasFramePointer(in.Address) {
				sort = f.judge(in)
			}
			return sort, callsWork
		}
	}
	return spec.NoLoop, false
}

func (f *Finder) judge(in *instruction) spec.LoopSort {
	own, pauses := f.cycleThrough(in)
	if own == nil {
		return spec.NoLoop
	}
	// A loop's head may have a shorter way round than that through the pause, and work may have a longer one.
	for _, pause := range pauses {
		if pausing, _ := f.cycleThrough(pause); slices.Contains(pausing, in) {
			return f.judgePausing(pausing, in)
		}
	}
	if f.cannotSpin(own) {
		return f.judgeUpdate(own, in)
	}
	own, turn := f.runFeasible(own)
	switch {
	case own == nil:
		return spec.NoLoop
	case turn.pauses:
		return f.judgePausing(own, in)
	case turn.retries:
		return f.judgeUpdate(own, in)
	case turn.works() || f.enclosesWork(own) || f.wrapsAround(own, turn) || !f.leavesOnLoad(own, turn):
		return spec.NoLoop
	case turn.attempts == 0:
		return spec.SpinLoop
	case turn.yields || turn.waitsBetweenAttempts:
		return spec.AttemptLoop
	}
	return spec.TryLoop
}

// judgePausing judges an instruction of a cycle that pauses.
func (f *Finder) judgePausing(c cycle, in *instruction) spec.LoopSort {
	at := slices.Index(c, in)
	turn := f.run(c)
	switch before := c[(at+len(c)-1)%len(c)]; {
	case before.Operation == machinecode.Pause && in.Operation == machinecode.Clock:
		return spec.NoLoop // On arm64 the same instruction keeps a reading of the clock in order.
	case in.Operation == machinecode.Pause, before.Operation == machinecode.Pause, f.calleeOf(c, at).has(pauses):
		return spec.SpinLoop
	case f.calleeOf(c, at).has(opaque) && turn.deciding&stepBit(at) == 0:
		return spec.NoLoop
	case turn.attempts != 0, turn.callsWork, turn.computes:
		return spec.AttemptLoop
	}
	return spec.SpinLoop
}

// judgeUpdate judges an instruction of a cycle that is no spin, but may repeat a compare-and-swap.
func (f *Finder) judgeUpdate(c cycle, in *instruction) spec.LoopSort {
	const longestUpdate = 32
	at := slices.IndexFunc(c, func(in *instruction) bool { return in.Operation == machinecode.CompareAndSwap })
	if at < 0 || in.Flow == machinecode.Call {
		return spec.NoLoop
	}
	update, _ := f.cycleThrough(c[at])
	if len(update) <= longestUpdate && slices.Contains(update, in) && f.run(update).retries {
		return spec.AtomicLoop
	}
	return spec.NoLoop
}

// enclosesWork reports whether a cycle is only the shortest way through a loop of work that lies within it.
func (f *Finder) enclosesWork(c cycle) bool {
	return slices.ContainsFunc(c.innerLoops(), func(branch *instruction) bool {
		inner, _ := f.cycleThrough(branch)
		return len(inner) < len(c) && f.judge(branch) == spec.NoLoop
	})
}

// wrapsAround reports whether a cycle is the turn in which a search starts again from the beginning of its table, as a hash
// table's does. A branch that no polled value decides then has another way round, on which the address moves.
func (f *Finder) wrapsAround(c cycle, turn *turn) bool {
	const mostLonger = 8
	for at, in := range c {
		if in.Flow != machinecode.Conditional || slices.Contains(turn.exits, at) {
			continue
		}
		other, _ := f.searchCycle(in, []edge{{in, c[(at+1)%len(c)]}})
		if other != nil && len(other) <= len(c)+mostLonger && f.run(other).moves {
			return true
		}
	}
	return false
}

// leavesOnLoad reports whether the values that a cycle polls end its loop.
//
// In `for (i = 0; i < n; i++) if (p->flag) work(i);` the flag only chooses the way round, which shows in that the counter
// advances either way. A bounded spin starts its counter afresh the next time.
func (f *Finder) leavesOnLoad(c cycle, turn *turn) bool {
	if !turn.counted {
		return len(turn.exits) > 0 || turn.exitsOnStack && !turn.calls
	}
	for _, at := range turn.exits {
		rotated := append(slices.Clone(c[at:]), c[:at]...)
		if other := f.runLeaving(rotated); other != nil && f.run(rotated).sharesCounterWith(other) {
			return false
		}
	}
	return len(turn.exits) > 0
}
