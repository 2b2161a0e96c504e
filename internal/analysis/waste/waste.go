// Package waste finds CPU time that is not the program's work: contention, page faults and a runtime's overhead.
//
// It judges the stacks of samples. A stack's id carries a model.Mode, such as "in a page fault", so the judgement is a
// table by stack. Blame counts the time in those stacks as lost, and the replay removes it with their fix. Each kind has
// a file here, whose rule looks at the whole run: one sample in a lock's code is no contention, unless threads also
// waited for that lock.
package waste

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// Kind is a way to use a core without doing the program's work.
type Kind uint8

// The kinds.
const (
	Contention Kind = iota // taking and handing over a contended lock, or an atomic operation that threads repeat
	PageFaults             // giving memory back to the kernel, and faulting it in again
	Runtime                // making and scheduling tasks, teams and chunks
	KindCount
)

var kindNames = [KindCount]string{"contention", "page-faults", "runtime"}

func (k Kind) String() string { return kindNames[k] }

// KindNames lists the kinds.
func KindNames() []string { return kindNames[:] }

// KindNamed returns the kind with a name, and whether there is one.
func KindNamed(name string) (kind Kind, known bool) {
	at := slices.Index(kindNames[:], name)
	return Kind(at), at >= 0
}

// Waste describes the samples of one stack.
type Waste struct {
	Kind Kind
	// Share is how much of their time is wasted, from 0 to 1.
	Share float64
	// Owner is the code to charge, which is where the fix belongs.
	Owner model.StackID
	// Lock is the contended lock, if the probe has seen it. Waiter is then a stack that waited for it.
	Lock   model.ObjectID
	Waiter model.StackID
}

// Table has the waste of a run, by stack. A nil table has none.
type Table struct {
	// places has one more than each stack's place in wastes, or 0.
	places []int32
	wastes []Waste
}

// Of returns nil if a stack's samples are work.
func (t *Table) Of(stack model.StackID) *Waste {
	if t == nil || t.places[stack] == 0 {
		return nil
	}
	return &t.wastes[t.places[stack]-1]
}

// finder has what the rules share.
type finder struct {
	ix     *index.Index
	stacks *model.Stacks
	// sampled lists the stacks that have samples, in the order of their ids, and cpu has their time.
	sampled []model.StackID
	cpu     map[model.StackID]model.Nanos
	atomics atomics
	table   *Table
}

// Find judges all samples of a run, once for each index. It returns nil if all of them are work.
func Find(ix *index.Index) *Table { return index.Derive(ix, judge) }

func judge(ix *index.Index) *Table {
	f := &finder{ix: ix, stacks: ix.Stacks, cpu: map[model.StackID]model.Nanos{}, atomics: atomics{}}
	f.sumSamples()
	// The first rule to claim a stack has it.
	f.findPageFaults()
	f.findLockContention()
	f.findRuntime()
	f.findAtomicContention()
	return f.table
}

func (f *finder) sumSamples() {
	type sums struct {
		cpu     map[model.StackID]model.Nanos
		atomics atomics
	}
	_ = stage.Run(f.ix.Context(), len(f.ix.Threads), func(i int) sums { // ix.Err tells of a failure
		thread, own := f.ix.Threads[i], sums{map[model.StackID]model.Nanos{}, atomics{}}
		if f.ix.Recorded[i].Samples.Len() == 0 {
			return own
		}
		for sample := range f.ix.Timeline(thread).Samples.All() {
			own.cpu[sample.Stack] += sample.CPU
			if f.stacks.Mode(sample.Stack).Has(model.Atomic) {
				own.atomics.add(thread, f.stacks.Site(sample.Stack), sample.Time)
			}
		}
		return own
	}, func(_ int, own sums) {
		for stack, cpu := range own.cpu {
			f.cpu[stack] += cpu
		}
		f.atomics.merge(own.atomics)
	})
	f.sampled = slices.Sorted(maps.Keys(f.cpu))
}

// unclaimed returns the sampled stacks that pass a test, of those that no rule has claimed yet.
func (f *finder) unclaimed(test func(model.StackID) bool) (stacks []model.StackID) {
	for _, stack := range f.sampled {
		if f.table.Of(stack) == nil && test(stack) {
			stacks = append(stacks, stack)
		}
	}
	return stacks
}

func (f *finder) claim(stack model.StackID, waste Waste) {
	if waste.Share <= 0 {
		return
	}
	if f.table == nil {
		f.table = &Table{places: make([]int32, f.stacks.Len())}
	}
	f.table.wastes = append(f.table.wastes, waste)
	f.table.places[stack] = int32(len(f.table.wastes))
}

func (f *finder) inMode(bits model.Mode) func(model.StackID) bool {
	return func(stack model.StackID) bool { return f.stacks.Mode(stack).Has(bits) }
}

func (f *finder) cpuOf(stacks []model.StackID) (total model.Nanos) {
	for _, stack := range stacks {
		total += f.cpu[stack]
	}
	return total
}

func (f *finder) byCPU(a, b model.StackID) int { return cmp.Compare(f.cpu[b], f.cpu[a]) }

// ownedBy keeps a stack, with its line and regions, if it is in its owner's function anyway.
func (f *finder) ownedBy(stack, owner model.StackID) model.StackID {
	if f.stacks.Function(stack) == f.stacks.Function(owner) {
		return stack
	}
	return owner
}
