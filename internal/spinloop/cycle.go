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
	from, depth int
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
	s.queue = append(s.queue[:0], visit{first, -1, 1})
	for at := 0; at < len(s.queue) && at < mostSearched; at++ {
		here := s.queue[at]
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
			case !s.seen[next] && here.depth < longestCycle:
				s.seen[next] = true
				s.queue = append(s.queue, visit{next, at, here.depth + 1})
			}
		}
	}
	return found, pauses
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

// cannotSpin spares most working loops a run, and the look at their callees.
func (c cycle) cannotSpin(f *Finder) bool {
	mayUseStack := slices.ContainsFunc(c, func(in *instruction) bool {
		return in.Flow == machinecode.Call || in.IsLocked()
	})
	return slices.ContainsFunc(c, func(in *instruction) bool {
		base := in.Memory.Base
		return in.MovesBase || in.Stores && !mayUseStack && base != f.convention.Stack && base != f.convention.Frame
	})
}
