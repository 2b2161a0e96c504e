package spinloop

import (
	"slices"

	"holdup/internal/machinecode"
)

const (
	// longestCycle leaves room for unoptimised code. It must not exceed the bits of a stepSet.
	longestCycle = 64
	// mostSearched bounds the instructions that are looked at for one address.
	mostSearched = 192
	// Nor does the search follow a way with more branches than any spin loop has, or more stores outside the stack. Those
	// of a spin loop keep the state of a back-off, or statistics.
	mostBranches, mostStores = 6, 3
)

// cycle is the instructions of one way round a loop, in the order in which they run.
type cycle []*instruction

// edge is a step from one instruction to the next.
type edge struct{ from, to *instruction }

// stepSet is a set of places in a cycle.
type stepSet uint64

func stepBit(at int) stepSet { return 1 << at }

// search is the state of a breadth-first search, which is kept to spare allocations.
type search struct {
	queue []visit
	seen  map[*instruction]bool
}

type visit struct {
	*instruction
	// from is the place of the visit before. The others count on the way from the first.
	from, depth, branches, stores int
	// lastTarget is that of the last branch. Those of an unrolled loop share theirs, and count as one.
	lastTarget uint64
}

// cycleThrough returns the shortest cycle that begins with an instruction, or nil. It also returns the pause instructions
// that can be reached from there.
func (f *Finder) cycleThrough(first *instruction) (c cycle, pauses []*instruction) {
	return f.searchCycle(first, nil)
}

// runLeaving runs the shortest cycle that takes the other way at a cycle's first instruction, or returns nil.
func (f *Finder) runLeaving(c cycle) *turn {
	staying := edge{c[0], c[1%len(c)]}
	other, _ := f.searchCycle(c[0], []edge{staying})
	_, turn := f.runFeasible(other, staying)
	return turn
}

// runFeasible runs a cycle. If a constant shows that the code cannot go that way, it takes the next shortest, which may be nil.
func (f *Finder) runFeasible(c cycle, avoided ...edge) (cycle, *turn) {
	const mostTries = 5
	for c != nil && len(avoided) < mostTries {
		turn := f.run(c)
		if turn.wrongTurn == nil {
			return c, turn
		}
		avoided = append(avoided, *turn.wrongTurn)
		c, _ = f.searchCycle(c[0], avoided)
	}
	return nil, nil
}

func (f *Finder) searchCycle(first *instruction, avoided []edge) (found cycle, pauses []*instruction) {
	s := &f.search
	if s.seen == nil {
		s.seen = map[*instruction]bool{}
	}
	clear(s.seen)
	s.queue = append(s.queue[:0], visit{instruction: first, from: -1})
	wantsPauses := f.mayPauseNear(first.Address)
	for at := 0; at < len(s.queue) && at < mostSearched && (found == nil || wantsPauses); at++ {
		here := s.queue[at]
		if !f.passes(&here) {
			continue
		}
		if here.Operation == machinecode.Pause {
			pauses = append(pauses, here.instruction)
		}
		for _, address := range successors(here.instruction) {
			if address == 0 {
				continue
			}
			switch next := f.at(address); {
			case slices.Contains(avoided, edge{here.instruction, next}):
			case next == first:
				if found == nil {
					found = s.pathTo(at)
				}
			case !s.seen[next]:
				s.seen[next] = true
				s.queue = append(s.queue, visit{next, at, here.depth, here.branches, here.stores, here.lastTarget})
			}
		}
	}
	return found, pauses
}

// passes counts a visit's own instruction, and reports whether a spin loop could go on after it.
func (f *Finder) passes(v *visit) bool {
	v.depth++
	if v.Flow == machinecode.Conditional && v.Target != v.lastTarget {
		v.branches++
		v.lastTarget = v.Target
	} else if f.storesOutsideStack(v.instruction) {
		v.stores++
	}
	return !v.MovesBase && v.depth <= longestCycle && v.branches <= mostBranches && v.stores <= mostStores
}

// storesOutsideStack goes only by the base register, so it may be wrong either way.
func (f *Finder) storesOutsideStack(in *instruction) bool {
	return in.Stores && in.Memory.Base != f.convention.Stack && in.Memory.Base != f.convention.Frame
}

func (s *search) pathTo(at int) (path cycle) {
	for ; at >= 0; at = s.queue[at].from {
		path = append(path, s.queue[at].instruction)
	}
	slices.Reverse(path)
	return path
}

// successors returns the addresses that can run next within a function. Unused ones are 0.
func successors(in *instruction) [2]uint64 {
	switch in.Flow {
	case machinecode.Onward, machinecode.Call:
		return [2]uint64{in.Next}
	case machinecode.Jump:
		return [2]uint64{in.Target}
	case machinecode.Conditional:
		return [2]uint64{in.Next, in.Target}
	}
	return [2]uint64{}
}

// cannotSpin spares most working loops a run. One with a call may pause there, and one with a locked instruction may store
// through a pointer to its stack.
func (f *Finder) cannotSpin(c cycle) bool {
	needsRun := func(in *instruction) bool { return in.Flow == machinecode.Call || in.IsLocked() }
	return slices.ContainsFunc(c, f.storesOutsideStack) && !slices.ContainsFunc(c, needsRun)
}

// innerLoops returns the branches at which a cycle could also go back, round a loop that lies within it.
func (c cycle) innerLoops() (branches []*instruction) {
	for at, in := range c {
		isOnCycle := func(address uint64) bool {
			return slices.ContainsFunc(c[1:at+1], func(earlier *instruction) bool { return earlier.Address == address })
		}
		if in.Flow == machinecode.Conditional && (isOnCycle(in.Next) || isOnCycle(in.Target)) {
			branches = append(branches, in)
		}
	}
	return branches
}
