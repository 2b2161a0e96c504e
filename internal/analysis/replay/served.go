package replay

import (
	"holdup/internal/analysis/serving"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// UnderLoad returns a view of a server's recording in which the next request is always there already. Its replays begin
// with the first request, and their length is the time until the last is answered. So the ratio of two lengths is that of
// the throughputs, whatever the clients did and however long the server ran on. Only the recording itself is closed.
func (r *Recording) UnderLoad(load *serving.Load) *Recording {
	view := *r
	view.load = load
	view.Outside, view.Polling = 0, 0
	for _, thread := range load.Threads {
		view.addCaveatsOf(thread)
		for sample := range r.ix.Timeline(thread.Thread).SamplesIn(load.Interval) {
			view.heldUnderLoad.add(sample.Held, float64(sample.CPU+sample.OffCPU))
		}
	}
	view.unchanged = 1 // There is no recorded length to scale to, so run need not replay for that.
	view.length = max(1, view.Unscaled())
	view.unchanged = view.length
	return &view
}

// Length is what a replay without changes gives: the run's length, or under load the time that its requests take.
func (r *Recording) Length() model.Nanos { return r.length }

// Throughput is how many times as many requests a second are answered, if under load they take another length of time.
func (r *Recording) Throughput(length model.Nanos) float64 {
	const most = 1000 // A cut may take away all work.
	return min(most, float64(r.length)/float64(max(1, length)))
}

func (r *Recording) awaitsRequests(place Place) bool {
	return r.load != nil && !place.HandOff && place.Kind.Rule() == spec.Idle && r.load.AwaitsRequests(place.Stack)
}

// addCaveatsOf counts how long a serving thread polled or waited for the outside with a request under way, as for a database.
func (r *Recording) addCaveatsOf(thread serving.Thread) {
	t, during := r.ix.Timeline(thread.Thread), model.Interval{Begin: r.load.Begin, End: thread.Done}
	for i := range t.Segments.Longer(graph.QuickWait, during) {
		if s := t.Segments.At(i); s.Reason == model.Blocked && isOutside(s.Kind) && !r.load.AwaitsRequests(s.Site) {
			r.Outside += s.Within(during).Length()
		}
	}
	for edge := range t.Inferred.All() {
		if s := t.Segments.At(int(edge.Target)); edge.Class == model.GuessedPace && s.Kind != format.WaitPipe && !r.load.AwaitsRequests(s.Site) {
			r.Polling += s.Within(during).Length()
		}
	}
}

// skipToLoad takes all actors to the first request, as recorded.
func (s *simulation) skipToLoad() {
	from := s.scale.of(s.load.Begin)
	for i := range s.actors {
		a := &s.actors[i]
		var before model.Nanos
		for s.begin(a) && a.step.End <= from {
			before = a.step.End
		}
		for k := range a.lanes {
			a.lanes[k].now = from
		}
		a.history.add(from, a.lanes)
		if a.step == nil {
			continue
		}
		rest, past := *a.step, max(0, from-max(before, a.step.Met))
		rest.Delay, rest.Work = max(0, rest.Delay-past), max(0, rest.Work-max(0, past-rest.Delay))
		a.step, a.phase, a.recorded = &rest, toWait, max(0, rest.Met-from)
	}
}

// servingTime is how long a variant took from the first request until all serving threads were done.
func (s *simulation) servingTime(variant int) model.Nanos {
	from, length := s.scale.of(s.load.Begin), s.variants[variant].longestHeld()
	for _, thread := range s.load.Threads {
		s.actors[thread.ID].history.at(s.scale.of(thread.Done), s.met)
		length = max(length, s.met[variant]-from)
	}
	return length
}

// longestHeld is how long the busiest exclusive lock is held for all requests, which cannot take less. A replay would not find
// that: where a lock was free at once the trace has no edge, so under a higher load its holds would overlap.
func (p *plan) longestHeld() (longest model.Nanos) {
	before, after := p.holds(nil), p.holds(p.cuts)
	var removed model.LockSet
	for id, isUnlocked := range p.Unlocked {
		if isUnlocked {
			removed |= p.ix.Objects[id].LockBit
		}
	}
	for id, lock := range p.Locks {
		if object := &p.ix.Objects[id]; lock.Kind != format.WaitRwlock && !removed.Has(object) && before.of(object) > 0 {
			remaining := float64(after.of(object)) / float64(before.of(object))
			longest = max(longest, model.Nanos(remaining*float64(min(p.heldUnderLoad.of(object), p.load.Length()))))
		}
	}
	return longest
}

// waitForTurn sets met as lookUp does, except in the variants in which nobody waits for the step's object.
func (s *simulation) waitForTurn(a *actor) bool {
	return s.waitUnless(a, func(v *variant) bool { return v.Unawaited[a.step.Object] })
}
