package waste

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// A page fault happens where memory is first touched, but the fix is where it is allocated. Only --memory records that
// place. Without it, the samples in munmap and its like show where the memory is freed, and the allocation is taken to be
// in the innermost function that has led to both:
//
//	step() { p = malloc(n); solve(p); free(p); }    the faults are in solve, and are charged to step

// mostAnchors bounds the stacks that each faulting stack is compared with.
const mostAnchors = 16

// findPageFaults claims the faults that did not raise the peak memory, and a like share of the time for giving memory back.
func (f *finder) findPageFaults() {
	refaults := f.unclaimed(f.inMode(model.Refaulting))
	if len(refaults) == 0 {
		return
	}
	share := float64(f.cpuOf(refaults)) / float64(max(1, f.cpuOf(f.unclaimed(f.inMode(model.Faulting)))))
	unmaps := f.unclaimed(func(stack model.StackID) bool {
		return f.stacks.Mode(stack).Has(model.InKernel) && symbol.ChangesMappings(f.stacks.Leaf(stack).Function)
	})
	slices.SortStableFunc(refaults, f.byCPU)
	slices.SortStableFunc(unmaps, f.byCPU)
	anchors := f.anchors(unmaps)

	// A team's members lack their master's callers, so they take the owner that its stack has found for the same function.
	owners := map[model.Function]model.StackID{}
	for _, stack := range refaults {
		function := f.stacks.Function(stack)
		if owner, found := f.ownerOf(stack, anchors); found && owners[function] == model.UnknownStack {
			owners[function] = owner
		}
	}
	for _, stack := range refaults {
		owner, found := f.ownerOf(stack, anchors)
		if !found {
			owner = cmp.Or(owners[f.stacks.Function(stack)], stack)
		}
		f.claim(stack, Waste{Kind: PageFaults, Share: 1, Owner: f.ownedBy(stack, owner)})
	}
	for _, stack := range unmaps {
		owner := stack
		if at, shared := f.closest(stack, refaults[:min(mostAnchors, len(refaults))]); shared != model.UnknownStack {
			owner = f.table.Of(refaults[at]).Owner
		}
		f.claim(stack, Waste{Kind: PageFaults, Share: share, Owner: f.ownedBy(stack, owner)})
	}
}

// anchors are the stacks that allocate the most, if the heap was sampled, and else those that free the most.
type anchors struct {
	stacks   []model.StackID
	allocate bool
}

func (f *finder) anchors(unmaps []model.StackID) anchors {
	bytes := map[model.StackID]uint64{}
	for _, thread := range f.ix.Threads {
		for note := range f.ix.Timeline(thread).Notes.All() {
			if note.Kind == format.KindAllocate {
				allocation := note.Event().Allocate()
				bytes[model.StackID(allocation.Stack)] += allocation.Weight
			}
		}
	}
	stacks := unmaps
	if len(bytes) > 0 {
		stacks = slices.SortedFunc(maps.Keys(bytes), func(a, b model.StackID) int { return cmp.Or(cmp.Compare(bytes[b], bytes[a]), cmp.Compare(a, b)) })
		most := bytes[stacks[0]]
		stacks = slices.DeleteFunc(stacks, func(stack model.StackID) bool { return bytes[stack] < most/mostAnchors })
	}
	return anchors{stacks[:min(mostAnchors, len(stacks))], len(bytes) > 0}
}

// ownerOf returns the code that has allocated the memory which a stack faults in, and whether the trace shows any.
func (f *finder) ownerOf(faulting model.StackID, anchors anchors) (owner model.StackID, found bool) {
	if f.fillsWhatItAllocates(faulting) {
		return faulting, true
	}
	at, shared := f.closest(faulting, anchors.stacks)
	switch {
	case shared == model.UnknownStack:
		return model.UnknownStack, false
	case anchors.allocate:
		return anchors.stacks[at], true
	}
	// Any two stacks of a thread meet in its outermost function, which says something only if that frees the memory itself.
	return shared, f.stacks.Function(shared) == f.stacks.Function(anchors.stacks[at]) || f.hasOtherCaller(shared)
}

// fillsWhatItAllocates reports whether a fault is inside the call that makes the object, such as calloc or a vector's
// constructor. A line of Python makes its own results.
func (f *finder) fillsWhatItAllocates(stack model.StackID) bool {
	if f.stacks.Site(stack).Python {
		return true
	}
	for frame, system := range f.stacks.Frames(stack) {
		if !system || symbol.MakesMemory(frame.Function) {
			return system
		}
	}
	return false
}

// closest finds the one of some other stacks that has the deepest function in common with a stack; the first wins a tie.
// It returns its place, and its part up to that function, which is UnknownStack if none has any.
func (f *finder) closest(stack model.StackID, others []model.StackID) (at int, shared model.StackID) {
	depths := map[model.Function]int{}
	for part := stack; f.stacks.HasUserFrame(part); part = f.stacks.Caller(part) {
		depths[f.stacks.Function(part)] = f.stacks.Depth(part)
	}
	deepest := 0
	for i, other := range others {
		for part := other; f.stacks.HasUserFrame(part); part = f.stacks.Caller(part) {
			if depth := depths[f.stacks.Function(part)]; depth > deepest {
				at, shared, deepest = i, part, depth
			}
		}
	}
	return at, shared
}

// hasOtherCaller reports whether a stack's function was called by another of the user's.
func (f *finder) hasOtherCaller(stack model.StackID) bool {
	for part := stack; f.stacks.HasUserFrame(part); part = f.stacks.Caller(part) {
		if f.stacks.Function(part) != f.stacks.Function(stack) {
			return true
		}
	}
	return false
}
