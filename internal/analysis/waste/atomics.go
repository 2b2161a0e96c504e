package waste

import (
	"holdup/internal/model"
	"holdup/internal/symbol"
)

const (
	// Threads that are sampled on one line within the same stretch of this length are taken to run it at once.
	atomicStretch = 100 * model.Millisecond
	// fewestAtomicSamples keeps two chance samples from making a row.
	fewestAtomicSamples = 8
)

// atomics counts the samples at atomic instructions, by process, line and stretch of time.
type atomics map[atomicKey]atomicCount

type atomicKey struct {
	process model.ProcessID
	site    model.Frame
	stretch model.Nanos
}

type atomicCount struct{ samples, threads int }

// add takes a sample, into counts that are of its thread alone.
func (a atomics) add(thread *model.Thread, site model.Frame, time model.Nanos) {
	key := atomicKey{thread.Process.ID, site, time / atomicStretch}
	a[key] = atomicCount{a[key].samples + 1, 1}
}

func (a atomics) merge(other atomics) {
	for key, count := range other {
		a[key] = atomicCount{a[key].samples + count.samples, a[key].threads + count.threads}
	}
}

// findAtomicContention claims the samples at atomic instructions, on the lines that several threads run at once.
func (f *finder) findAtomicContention() {
	all, together := map[model.Frame]int{}, map[model.Frame]int{}
	for key, count := range f.atomics {
		all[key.site] += count.samples
		if count.threads > 1 {
			together[key.site] += count.samples
		}
	}
	inLibcLocks := map[model.Frame]bool{}
	for _, stack := range f.sampled {
		if f.stacks.InLibcLock(stack) {
			inLibcLocks[f.stacks.Site(stack)] = true
		}
	}
	for _, stack := range f.unclaimed(f.inMode(model.Atomic)) {
		site := f.stacks.Site(stack)
		if together[site] >= fewestAtomicSamples && (inLibcLocks[site] || !f.takesPrivateLock(stack)) {
			f.claim(stack, Waste{Kind: Contention, Share: float64(together[site]) / float64(all[site]), Owner: stack})
		}
	}
}

// takesPrivateLock reports whether an atomic instruction is in libc or an allocator, where it mostly takes a lock that is
// the thread's own, such as its arena's. Those show their contention by waiting. The readers of an rwlock never wait.
func (f *finder) takesPrivateLock(stack model.StackID) bool {
	return symbol.IsLibcOrAllocator(f.stacks.Leaf(stack).Module) && !symbol.IsReadWriteLockCall(f.stacks.Callee(stack))
}
