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

// plan has those of a thread's events that must agree with another thread's.
type plan struct {
	// announced says that its creator's location has its creation, and joined that another has the wait for its end.
	announced, joined bool
	kin               []kinStep
	locks             store.Table[lockStep]
}

// kinStep creates another thread, or has waited for it.
type kinStep struct {
	time  model.Nanos
	code  byte
	other *model.Thread
}

func planThreads(g *graph.Graph, player *events.Player, l *layout, s *store.Store) []plan {
	plans := make([]plan, len(l.threads))
	for _, p := range l.processes {
		own := plans[p.first:][:len(p.threads)]
		planLocks(g, p.threads, own, player.Within, s)
		planKin(g, player, l, p, plans)
		for i := range p.threads {
			slices.SortStableFunc(own[i].kin, func(a, b kinStep) int { return cmp.Compare(a.time, b.time) })
		}
	}
	return plans
}

func planKin(g *graph.Graph, player *events.Player, l *layout, p *process, plans []plan) {
	add := func(thread *model.Thread, step kinStep) bool {
		if !player.ShowsAt(thread.ID, step.time) || step.time < thread.Begin || step.time > thread.End {
			return false
		}
		own := &plans[l.places[thread.ID]]
		own.kin = append(own.kin, step)
		return true
	}
	for _, thread := range p.threads {
		// To readers, a team's threads come from its fork.
		inPool := player.Of(thread.ID).Counts[events.TeamBegin] > int64(g.Recorded[thread.ID].Parallels.Len())
		if creator := thread.Creator; creator != nil && creator.Process == p.Process && !inPool {
			plans[l.places[thread.ID]].announced = add(creator, kinStep{thread.Created, recordThreadCreate, thread})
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
				if theirs := &plans[l.places[other.ID]]; theirs.announced && !theirs.joined {
					theirs.joined = add(thread, kinStep{span.End, recordThreadWait, other})
				}
			}
		}
	}
}

// writePlanned writes the thread's planned events up to a time, and notes when the next is due.
func (w *threadWriter) writePlanned(until model.Nanos) {
	const never = math.MaxInt64
	for {
		kinDue, lock := model.Nanos(never), lockStep{time: never}
		if len(w.plan.kin) > 0 {
			kinDue = w.plan.kin[0].time
		}
		if w.locksDone < w.locks.Len() {
			lock = *w.locks.At(w.locksDone)
		}
		if w.due = min(kinDue, lock.time); w.due > until {
			return
		}
		w.advance(w.due)
		if kinDue == w.due {
			step := w.plan.kin[0]
			w.event(step.time, step.code, w.contingent(), uint64(step.other.Number))
			w.plan.kin = w.plan.kin[1:]
		} else {
			w.writeLock(lock)
			w.locksDone++
		}
	}
}

func (w *threadWriter) contingent() uint64 { return w.comms.id(comm{threadsOf: w.process}) }

func (w *threadWriter) beginThread(time model.Nanos) {
	if w.plan.announced {
		w.event(time, recordThreadBegin, w.contingent(), uint64(w.thread.Number))
	}
}

func (w *threadWriter) endThread(time model.Nanos) {
	switch {
	case w.plan.joined:
		w.event(time, recordThreadEnd, w.contingent(), uint64(w.thread.Number))
	case w.plan.announced:
		w.event(time, recordThreadEnd, w.contingent(), undefined)
	}
}
