package capacity

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
)

// A thread parks when it waits for something to do: on a condition, a queue, a poll or a sleep. Threads that have the same
// role and park in the same stack form a pool. A pool that did next to none of the work was never meant to fill cores, like
// a logger, a JVM's housekeeping or a BLAS that nobody calls. It is a parked pool, and claims no core.
const (
	// leastWork is the share of the work with which a pool counts.
	leastWork = 1.0 / 20
	// mostLeftOut bounds the share of the work that all parked pools have together. Without it, a pipeline of thirty even
	// stages would have no thread that counts.
	mostLeftOut = 1.0 / 5
	// startCost is the CPU time that starting a thread may take. In a server without clients, that alone can be over leastWork.
	startCost = model.Millisecond
)

// Pool is some threads that have the same role, and park in the same stack.
type Pool struct {
	Threads []*model.Thread
	Stack   model.StackID
	// Work is the threads' CPU time outside waits.
	Work model.Nanos

	role role
	// own is Work without the cost of starting the threads.
	own model.Nanos
	// credit is the work of the role's other threads that also park in Stack, such as the one worker that got a long task.
	credit model.Nanos
}

// ownWork is a thread's work without the cost of starting it. A main thread's start is the program's own.
func ownWork(thread *model.Thread) model.Nanos {
	if thread == thread.Process.Threads[0] {
		return thread.Work
	}
	return max(0, thread.Work-min(startCost, thread.Length()/200))
}

// role is what threads have in common that were started for one purpose.
type role struct {
	entry model.StackID
	// name has no digits, so that worker-1 and worker-2 share it.
	name string
}

func roleOf(thread *model.Thread) role {
	return role{thread.Entry, strings.Join(strings.FieldsFunc(thread.Name, unicode.IsDigit), "")}
}

// Parked is a set of threads that belong to parked pools. The nil set is empty.
type Parked map[model.ThreadID]bool

// ParkedOn returns the threads of all the hosts' parked pools.
func ParkedOn(hosts ...Host) Parked {
	parked := Parked{}
	for _, host := range hosts {
		for _, pool := range host.Parked {
			for _, thread := range pool.Threads {
				parked[thread.ID] = true
			}
		}
	}
	return parked
}

// Rests reports whether a thread's waits for work do not count as waiting. A main thread's still do, as its joins do: it
// usually waits for the results of the work that it has handed out.
func (p Parked) Rests(thread *model.Thread) bool {
	return p[thread.ID] && thread != thread.Process.Threads[0]
}

// Covers reports whether a segment is such a wait.
func (p Parked) Covers(thread *model.Thread, segment *model.Segment) bool {
	return p.Rests(thread) && Parks(thread, segment)
}

// Parks reports whether a thread has nothing to do in one of its segments. That is so unless it contends with others, waits
// for a thread's end or for a file, is in a wait that the program has marked as one, or is not recorded.
func Parks(thread *model.Thread, segment *model.Segment) bool {
	switch rule := segment.Kind.Rule(); {
	case rule == spec.Lock:
		// Some programs park a thread on a mutex that is never unlocked, as Redis does its I/O threads. That is not known
		// while the program runs.
		neverEnded := segment.End >= thread.End && (segment.Unreleased || segment.Reason == model.Anyone)
		return neverEnded && thread.Process.Recording.Alive == 0 && segment.Reason != model.Queued && !segment.Holding
	case segment.Kind.IsContended(), AwaitsEnd(segment.Kind), segment.Kind == format.WaitCustom, rule == spec.Device:
		return false
	default:
		return rule != spec.Work && rule != spec.Storage && rule != spec.Unseen
	}
}

// AwaitsEnd reports whether a kind of wait is for a thread or child to end.
func AwaitsEnd(kind format.WaitKind) bool {
	return kind.Rule() == spec.Join || kind.Rule() == spec.Child || kind == format.WaitThreadJoin
}

// parkedPools returns those among one host's threads, the largest first.
func parkedPools(ix *index.Index, threads []*model.Thread) []Pool {
	var total model.Nanos
	for _, thread := range threads {
		total += thread.Work
	}
	enough := model.Nanos(leastWork * float64(total))
	pools := quietPools(ix, threads, enough)
	addCredit(ix, threads, pools, enough)

	slices.SortStableFunc(pools, func(a, b *Pool) int { return cmp.Compare(a.own+a.credit, b.own+b.credit) })
	var parked []Pool
	room := model.Nanos(mostLeftOut * float64(total))
	for _, pool := range pools {
		if room -= pool.own; room < 0 || pool.own+pool.credit >= enough {
			break
		}
		parked = append(parked, *pool)
	}
	slices.SortStableFunc(parked, func(a, b Pool) int { return len(b.Threads) - len(a.Threads) })
	return parked
}

// quietPools gathers the threads that are parked for most of their lives, and have too little work to count by themselves.
func quietPools(ix *index.Index, threads []*model.Thread, enough model.Nanos) (pools []*Pool) {
	type key struct {
		role
		stack model.StackID
	}
	known := map[key]*Pool{}
	relays := sync.OnceValue(func() map[model.ThreadID]bool { return relaysAmong(ix, threads) })
	for _, thread := range threads {
		isRank := thread.Process.World != nil && thread == thread.Process.Threads[0]
		if isRank || thread.IsHelper() || ownWork(thread) >= enough || thread.Work > thread.Length()/2 {
			continue
		}
		stack, mostly := usualParking(ix, thread)
		if !mostly || spinsOn(ix, thread) || relays()[thread.ID] {
			continue
		}
		k := key{roleOf(thread), stack}
		if known[k] == nil {
			known[k] = &Pool{Stack: stack, role: k.role}
			pools = append(pools, known[k])
		}
		known[k].Threads = append(known[k].Threads, thread)
		known[k].Work += thread.Work
		known[k].own += ownWork(thread)
	}
	return pools
}

// spinsOn reports whether a thread spins for most of its life. It fills a core then, however little work it gets. A pool that
// spins only for a moment before it sleeps, as OpenBLAS's does, may do so for most of a short run.
func spinsOn(ix *index.Index, thread *model.Thread) bool {
	const moment = 500 * model.Millisecond
	if thread.Kinds>>format.WaitSpin&1 == 0 {
		return false
	}
	var spun model.Nanos
	for segment, length := range Survey(ix.Timeline(thread)) {
		if segment.Kind == format.WaitSpin {
			spun += length
		}
	}
	return spun > max(moment, thread.Length()/2)
}

// relaysAmong finds the threads that pass each result on: time after time another thread waits for one of them, while that
// itself waits for a third of its own process. However little they do, they are a stage of the work and no housekeeping.
func relaysAmong(ix *index.Index, threads []*model.Thread) map[model.ThreadID]bool {
	const often = 4
	type wait struct {
		count  int
		length model.Nanos
	}
	waitsFor := map[model.ThreadID]model.ThreadID{} // for most of its life
	for _, thread := range threads {
		if !thread.Kinds.Has(spec.Signal) {
			continue
		}
		byCause := map[model.ThreadID]wait{}
		for segment, length := range Survey(ix.Timeline(thread)) {
			if segment.Reason == model.Awaited && segment.Kind.Rule() == spec.Signal && ix.Threads[segment.Cause].Process == thread.Process {
				w := wait{byCause[segment.Cause].count + 1, byCause[segment.Cause].length + length}
				byCause[segment.Cause] = w
				if w.count >= often && w.length > thread.Length()/2 {
					waitsFor[thread.ID] = segment.Cause
				}
			}
		}
	}
	relays := map[model.ThreadID]bool{}
	for waiter, relay := range waitsFor {
		if source, waits := waitsFor[relay]; waits && source != waiter {
			relays[relay] = true
		}
	}
	return relays
}

// usualParking returns the stack in which a thread is parked longest. It also reports whether the thread is parked for most
// of the time in which it could work.
func usualParking(ix *index.Index, thread *model.Thread) (stack model.StackID, mostly bool) {
	byStack := map[model.StackID]model.Nanos{}
	var parked model.Nanos
	able := thread.Length()
	for segment, length := range Survey(ix.Timeline(thread)) {
		if Parks(thread, segment) {
			site := ix.Stacks.Plain(segment.Site)
			parked += length
			if byStack[site] += length; byStack[site] > byStack[stack] {
				stack = site
			}
		} else if AwaitsEnd(segment.Kind) || segment.Reason == model.Unrecorded {
			able -= length
		}
	}
	return stack, parked > 0 && parked > able/2
}

// addCredit gives each pool that has too little work that of its busier members.
func addCredit(ix *index.Index, threads []*model.Thread, pools []*Pool, enough model.Nanos) {
	byRole, poolOf := map[role][]*Pool{}, map[*model.Thread]*Pool{}
	for _, pool := range pools {
		if pool.own < enough {
			byRole[pool.role] = append(byRole[pool.role], pool)
		}
		for _, thread := range pool.Threads {
			poolOf[thread] = pool
		}
	}
	for _, thread := range threads {
		if len(byRole) == 0 {
			return
		}
		var seen *places
		for _, pool := range byRole[roleOf(thread)] {
			if pool == poolOf[thread] || pool.own+pool.credit >= enough {
				continue
			}
			if seen == nil {
				seen = placesOf(ix, ix.Timeline(thread))
			}
			// A forked worker's stacks go on with its parent's functions, so only waking within the process tells.
			wakes := thread.Process == pool.Threads[0].Process && seen.waking[ix.Stacks.Function(pool.Stack)]
			if seen.parking[pool.Stack] || wakes {
				pool.credit += ownWork(thread)
			}
		}
	}
}

// places are the stacks in which a thread parks, and the functions in which it wakes others. The slowest thread at a barrier
// that is made of a condition never parks, but it wakes the others from the function that they park in.
type places struct {
	parking map[model.StackID]bool
	waking  map[model.Function]bool
}

func placesOf(ix *index.Index, t *graph.Timeline) *places {
	seen := &places{map[model.StackID]bool{}, map[model.Function]bool{}}
	for segment := range Survey(t) {
		if Parks(t.Thread, segment) {
			seen.parking[ix.Stacks.Plain(segment.Site)] = true
		}
	}
	for i := range surveyed(t.Releases.Len()) {
		if release := t.Releases.At(i); release.Wakes == 0 && release.Act == model.Wake {
			seen.waking[ix.Stacks.Function(release.Stack)] = true
		}
	}
	return seen
}
