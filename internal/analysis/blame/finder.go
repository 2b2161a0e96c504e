package blame

import (
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// mostParts bounds the occurrences that one wait takes over from those that it was followed together with.
const mostParts = 64

// finder watches a sweep for the charges of one row. It goes by what the ledger is given, and so knows none of the rules.
type finder struct {
	*graph.Reader
	*Locator
	target    Target
	found     func(Occurrence)
	preempted model.StackID
	// labels has the accounts that the row has a part of, and charged has one of those for each of their buckets.
	labels  map[accountKey]label
	charged map[bucketKey]label
	shares  map[divisionKey]*division
	// entered is what the ledger has been given for the row since it was last taken.
	entered entered

	// common has the row's share of the waits that are charged together: by the key of shared segments, or by a waiter
	// group's entry.
	common map[any]*store.Cover
	store  *store.Store
	// grouped is each process's latest stretch in which a waiter group's time went to the row.
	grouped map[*processState]model.Interval
}

type accountKey struct {
	cause bucketKey
	kind  Kind
}

// label is what decides, with a stack, under which row the ledger's close charges an account's time.
type label struct {
	kind   Kind
	detail *Detail
}

type divisionKey struct {
	cause bucketKey
	as    label
}

type entered struct {
	cause *bucket
	as    label
	// wait is the row's part of the waiting, and lost all that its buckets lost.
	wait, lost float64
}

func (f *finder) isCharged(b *bucket) bool { return b != nil && f.charged[b.Key].detail != nil }

// division is how a bucket divides.
type division struct {
	// covered is the row's part of it, and isMixed says that other code has a part too.
	covered float64
	isMixed bool
	// functions are all that have a part.
	functions map[model.Function]bool
}

// shareAt returns the row's part of a stack's time in an account. It takes the same steps as the ledger's close.
func (f *finder) shareAt(stack model.StackID, as label) (share float64) {
	count := func(c *Charge) {
		if f.target.HasKind(c.Kind) && f.target.Covers(c.Stack) {
			share += c.Wait
		}
	}
	kept := Charge{Stack: stack, Kind: as.kind.at(stack, f.preempted), Wait: 1, Detail: as.detail}
	if moved, found := kept.takeWaste(f.options.waste, f.Stacks); found {
		count(&moved)
	}
	f.handOvers.relabel(&kept, f.Stacks)
	count(&kept)
	return share
}

func (f *finder) sharesOf(b *bucket, as label) *division {
	key := divisionKey{b.Key, as}
	if f.shares[key] == nil {
		d := &division{functions: map[model.Function]bool{}}
		for _, part := range f.total.divide(f.total.bucket(b.Key)) {
			if part.fraction == 0 {
				continue
			}
			d.functions[f.Stacks.Function(part.stack)] = true
			share := f.shareAt(part.stack, as)
			d.covered += part.fraction * share
			d.isMixed = d.isMixed || share < 1
		}
		f.shares[key] = d
	}
	return f.shares[key]
}

func (f *finder) note(cause *bucket, kind Kind, wait, lost float64) {
	if as, found := f.labels[accountKey{cause.Key, kind}]; found {
		f.entered = entered{cause, as, f.entered.wait + wait*f.sharesOf(cause, as).covered, f.entered.lost + lost}
	}
}

func (f *finder) take() (taken entered) {
	taken, f.entered = f.entered, entered{}
	return taken
}

func (f *finder) commonTo(key any) *store.Cover {
	if f.common[key] == nil {
		f.common[key] = store.NewCover(f.store)
	}
	return f.common[key]
}

// groupCharged follows the charge for a stretch of a waiter group's waiting.
func (f *finder) groupCharged(state *processState, g *waiterGroup, during model.Interval) {
	if e := f.take(); e.wait > 0 {
		f.commonTo(entry{Cause: g.Cause, Kind: g.Kind}).Add(during, e.wait/float64(g.counted)/float64(during.Length()))
		if latest := f.grouped[state]; latest.End >= during.Begin {
			during.Begin = latest.Begin
		}
		f.grouped[state] = during
	}
}

// closed follows the charge for an interval.
func (f *finder) closed(r *runner, a *attributed) {
	switch e := f.take(); {
	case a.isUnattributed():
		if group := f.common[entry{Cause: a.cause.id, Kind: a.kind}]; group != nil {
			for part, share := range group.Read().Parts(a.Interval, mostParts) {
				f.waited(r, part, share)
			}
		}
	case e.wait > 0:
		f.halves(a.culprit, a.Interval, a.cause, e.as, func(part model.Interval, share float64) { f.waited(r, part, share) })
		f.ran(a.culprit, a.Interval, a.cause, e.as, 1)
	case e.lost > 0 && r.thread != nil:
		f.ran(r.id, a.Interval, e.cause, e.as, min(1, e.lost/float64(a.Length())))
	case r.thread != nil && a.role < unrecorded && !a.waits:
		cause := a.cause
		if a.role == working {
			cause = r.process.work
		}
		if f.isCharged(cause) {
			f.ran(r.id, a.Within(f.grouped[r.process]), cause, f.charged[cause.Key], 1)
		}
	}
}

func (f *finder) waited(r *runner, during model.Interval, share float64) {
	if r.thread == nil {
		f.commonTo(*r.key).Add(during, share)
	} else {
		f.found(Occurrence{during, float32(share), r.id, false})
	}
}

// spreadShared gives each thread its part of the segments that were followed once for all.
func (f *finder) spreadShared(part *partition) {
	if len(f.common) == 0 {
		return
	}
	for _, thread := range part.host.Threads {
		f.Timeline(thread).Walk(part.during, func(during model.Interval, segment *model.Segment) bool {
			if isShared(segment, part.parked[thread.ID]) && f.common[sharedKey(segment)] != nil {
				for part, share := range f.common[sharedKey(segment)].Read().Parts(during, mostParts) {
					f.found(Occurrence{part, float32(share), thread.ID, false})
				}
			}
			return true
		})
	}
}

// ran finds the row's code in a stretch that no sample interrupts.
func (f *finder) ran(thread model.ThreadID, during model.Interval, cause *bucket, as label, weight float64) {
	if thread != noThread && cause.isActivity() {
		f.halves(thread, during.Within(f.Threads[thread].Interval), cause, as, func(part model.Interval, share float64) {
			f.found(Occurrence{part, float32(share * weight), thread, true})
		})
	}
}

// halves gives the row's share of each half of such a stretch. The samples at its ends, which helped to divide the
// bucket, say what ran there. Without any, the bucket's division does.
func (f *finder) halves(thread model.ThreadID, during model.Interval, cause *bucket, as label, visit func(model.Interval, float64)) {
	divided := f.sharesOf(cause, as)
	share := divided.covered
	if share == 0 || during.Length() == 0 {
		return
	}
	first, second, sampled := share, share, false
	if thread != noThread && cause.isActivity() && divided.isMixed {
		for sample := range f.Of(thread).SamplesIn(model.Interval{Begin: during.Begin - 1, End: during.End}) {
			if !divided.functions[f.Stacks.Function(sample.Stack)] {
				continue
			}
			second = f.shareAt(sample.Stack, as)
			if !sampled {
				first, sampled = second, true
			}
		}
	}
	middle := during.Begin + during.Length()/2
	if first > 0 {
		visit(model.Interval{Begin: during.Begin, End: middle}, first)
	}
	if second > 0 {
		visit(model.Interval{Begin: middle, End: during.End}, second)
	}
}
