package waste

import (
	"cmp"
	"iter"
	"slices"

	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/symbol"
)

// costliestCollision is the most CPU time in a lock's code that one wait or wake-up can explain: the system calls, and the
// cache misses of the turns around it that found the lock free. A lock that is hardly ever waited for is only used often.
const costliestCollision = 20 * model.Microsecond

// InLockCode reports whether a sample's stack may be inside the call that takes or releases a lock, if its site is one
// that does. It goes by the callee, because a site is a whole macro, or without debug information a whole function.
func InLockCode(stacks *model.Stacks, stack model.StackID) bool {
	if stacks.Mode(stack).Has(model.InWrapper|model.Atomic) || stacks.InLock(stack) {
		return true
	}
	callee := stacks.Callee(stack)
	return callee != "" && (symbol.IsLockCall(callee) || stacks.Site(stack).Line > 0 && symbol.Unnamed(callee))
}

// findLockContention claims the samples in the code of locks that threads often waited for, and in libc's private locks.
func (f *finder) findLockContention() {
	for _, stack := range f.unclaimed(f.stacks.InLibcLock) {
		f.claim(stack, Waste{Kind: Contention, Share: 1, Owner: stack})
	}
	inLocks := f.unclaimed(func(stack model.StackID) bool { return InLockCode(f.stacks, stack) })
	if len(inLocks) == 0 {
		return
	}
	cpu := map[model.Frame]model.Nanos{}
	for _, stack := range inLocks {
		cpu[f.stacks.Site(stack)] += f.cpu[stack]
	}
	// One change mends all of a lock's lines, so they go to the one with the most time, and make one row.
	slices.SortStableFunc(inLocks, func(a, b model.StackID) int {
		return cmp.Or(cmp.Compare(cpu[f.stacks.Site(b)], cpu[f.stacks.Site(a)]), f.byCPU(a, b))
	})
	sites, owners := f.lockSites(), map[model.ObjectID]model.StackID{}
	for _, stack := range inLocks {
		at := f.stacks.Site(stack)
		if site := sites[at]; site != nil {
			share := min(1, site.collisions*float64(costliestCollision)/float64(max(1, cpu[at])))
			owners[site.lock] = cmp.Or(owners[site.lock], stack)
			f.claim(stack, Waste{Kind: Contention, Share: share, Owner: f.ownedBy(stack, owners[site.lock]), Lock: site.lock, Waiter: site.waiter})
		}
	}
}

// lockSite is a line that waited for locks, or woke their waiters.
type lockSite struct {
	collisions float64
	// lock has the most of those, and waiter is a stack that waited for it.
	lock   model.ObjectID
	most   float64
	waiter model.StackID
}

// lockUse is a lock with a stack that takes or releases it.
type lockUse struct {
	stack model.StackID
	lock  model.ObjectID
}

func (f *finder) lockSites() map[model.Frame]*lockSite {
	var uses []lockUse // in the order in which they were first seen, so that ties always fall the same way
	counts, waiters := map[lockUse]float64{}, map[model.ObjectID]model.StackID{}
	count := func(use lockUse, weight float64) {
		if counts[use] == 0 {
			uses = append(uses, use)
		}
		counts[use] += weight
	}
	for _, thread := range f.ix.Threads {
		if !thread.Kinds.Has(spec.Lock) {
			continue
		}
		for span, weight := range someOf(&f.ix.Timeline(thread).Spans) {
			if span.Kind.Rule() == spec.Lock && span.Object != 0 {
				count(lockUse{span.Stack, span.Object}, weight)
				waiters[span.Object] = span.Stack
			}
		}
	}
	for i := 0; i < len(f.ix.Threads) && len(waiters) > 0; i++ {
		for release, weight := range someOf(&f.ix.Timeline(f.ix.Threads[i]).Releases) {
			if _, isLock := waiters[release.Object]; isLock {
				count(lockUse{release.Stack, release.Object}, weight)
			}
		}
	}

	sites := map[model.Frame]*lockSite{}
	for _, use := range uses {
		at := f.stacks.Site(use.stack)
		if sites[at] == nil {
			sites[at] = &lockSite{}
		}
		site := sites[at]
		site.collisions += counts[use]
		if counts[use] > site.most {
			site.lock, site.most, site.waiter = use.lock, counts[use], waiters[use.lock]
		}
	}
	return sites
}

// someOf yields records with the number that each stands for: all of a short table, and evenly spaced runs of a long one.
// A hot lock has millions.
func someOf[T any](records *store.Cursor[T]) iter.Seq2[*T, float64] {
	const run, mostRuns = 128, 64
	return func(yield func(*T, float64) bool) {
		every := records.Len()/(run*mostRuns) + 1
		for first := 0; first < records.Len(); first += every * run {
			end := min(first+run, records.Len())
			weight := float64(min(every*run, records.Len()-first)) / float64(end-first)
			for i := first; i < end; i++ {
				if !yield(records.At(i), weight) {
					return
				}
			}
		}
	}
}
