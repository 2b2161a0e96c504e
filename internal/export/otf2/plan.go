package otf2

import (
	"cmp"
	"math"
	"slices"

	"holdup/internal/events"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// plan has those of a thread's events that must agree with another thread's, and so are worked out before any is written.
type plan struct {
	// hasCreation says that its creator's location has its creation, and joined that some location has the wait for its end.
	hasCreation, joined bool
	lifecycle           []lifecycleStep
	locks               store.Table[lockStep]
}

// lifecycleStep is the creation of another thread, or the end of a wait for it.
type lifecycleStep struct {
	time  model.Nanos
	code  byte
	other *model.Thread
}

func planThreads(g *graph.Graph, player *events.Player, l *layout, s *store.Store) []plan {
	plans := make([]plan, len(l.threads))
	for _, p := range l.processes {
		own := plans[p.first:][:len(p.threads)]
		planLocks(g, p.threads, own, player.Within, s)
		planLifecycles(g, player, l, p, plans)
		for i := range p.threads {
			slices.SortStableFunc(own[i].lifecycle, func(a, b lifecycleStep) int { return cmp.Compare(a.time, b.time) })
		}
	}
	return plans
}

// planLifecycles plans the creations and joins among a process's threads.
func planLifecycles(g *graph.Graph, player *events.Player, l *layout, p *process, plans []plan) {
	add := func(thread *model.Thread, step lifecycleStep) bool {
		if !player.ShowsAt(thread.ID, step.time) || step.time < thread.Begin || step.time > thread.End {
			return false
		}
		own := &plans[l.places[thread.ID]]
		own.lifecycle = append(own.lifecycle, step)
		return true
	}
	for _, thread := range p.threads {
		// To readers, a team's threads come from its fork.
		inPool := player.Of(thread.ID).Counts[events.TeamBegin] > int64(g.Recorded[thread.ID].Parallels.Len())
		if creator := thread.Creator; creator != nil && creator.Process == p.Process && !inPool {
			plans[l.places[thread.ID]].hasCreation = add(creator, lifecycleStep{thread.Created, recordThreadCreate, thread})
		}
	}
	handles := model.HandlesOf(p.Process)
	for _, thread := range p.threads {
		if !thread.Kinds.Has(spec.Join) {
			continue
		}
		for span := range g.Timeline(thread).Spans.All() {
			if span.Kind.Rule() != spec.Join || span.Outcome != model.Done {
				continue
			}
			if other := handles.At(span.Object, span.Begin); other != nil && l.places[other.ID] != undefined {
				if theirs := &plans[l.places[other.ID]]; theirs.hasCreation && !theirs.joined {
					theirs.joined = add(thread, lifecycleStep{span.End, recordThreadWait, other})
				}
			}
		}
	}
}

// writePlanned writes the thread's planned events up to a time, and notes when the next is due.
func (w *threadWriter) writePlanned(until model.Nanos) {
	const never = math.MaxInt64
	for {
		lifecycleDue, lock := model.Nanos(never), lockStep{time: never}
		if len(w.plan.lifecycle) > 0 {
			lifecycleDue = w.plan.lifecycle[0].time
		}
		if w.locksDone < w.locks.Len() {
			lock = *w.locks.At(w.locksDone)
		}
		w.due = min(lifecycleDue, lock.time)
		if w.due > until {
			return
		}
		w.advance(w.due)
		if lifecycleDue == w.due {
			step := w.plan.lifecycle[0]
			w.event(step.time, step.code, w.contingent(), uint64(step.other.Number))
			w.plan.lifecycle = w.plan.lifecycle[1:]
		} else {
			w.writeLock(lock)
			w.locksDone++
		}
	}
}

// contingent returns the comm of the threads that create and join each other, which OTF2 calls a thread contingent.
func (w *threadWriter) contingent() uint64 { return w.comms.id(comm{threadsOf: w.process}) }

func (w *threadWriter) beginThread(time model.Nanos) {
	if w.plan.hasCreation {
		w.event(time, recordThreadBegin, w.contingent(), uint64(w.thread.Number))
	}
}

func (w *threadWriter) endThread(time model.Nanos) {
	switch {
	case w.plan.joined:
		w.event(time, recordThreadEnd, w.contingent(), uint64(w.thread.Number))
	case w.plan.hasCreation:
		w.event(time, recordThreadEnd, w.contingent(), undefined)
	}
}
