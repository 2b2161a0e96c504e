package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// A loop makes the same few calls again and again, such as MPI_Send from one line. Their events differ only in their
// times, so what the general path made of one is cached, and the next ones are taken in one step.

// repeatedWait caches the result of the last wait of one format.Wait slot.
type repeatedWait struct {
	// It holds for the begin with this version, in this thread, while that has the same regions open.
	version       uint64
	thread        *Thread
	regionChanges uint64

	span model.Span
	// region and path are those of a runtime's call. The region is 0 for any other wait.
	region model.RegionID
	path   model.PathID

	// step is the result of the message with this version, if that is not 0.
	messageVersion uint64
	step           model.Step
	isWildcard     bool
}

// takeWait takes a whole wait, and its message if it has one.
func (r *reader) takeWait(number uint32, w *format.Wait) {
	t := r.current
	if t.Number != int(number) || !t.isPlain() || t.watch != nil && t.watch.wantsEventsOf(w) {
		w.Events(number, r.takeEvent)
		return
	}
	cached := &r.repeatedWaits[w.Slot]
	begin := max(t.Now, r.timeOf(w.Begin.Ticks))
	end := max(begin, r.timeOf(w.EndTicks))
	switch {
	case end >= t.plainUntil():
		w.Events(number, r.takeEvent)
	case cached.version != w.BeginVersion || cached.thread != t || cached.regionChanges != t.regionChanges:
		t.learnWait(cached, w, begin, end)
	default:
		t.repeatWait(cached, begin, end)
		if w.Message != nil && t.watch == nil {
			t.repeatMessage(cached, w)
		}
	}
}

// isPlain reports whether the thread is simply working, at a time that counts, with nothing that a wait would have to
// interrupt.
func (t *Thread) isPlain() bool {
	return len(t.Waits) == 0 && !t.Finished && !t.Lost && !t.Paused && t.Now >= t.usage.Part.Begin && t.ReadAt <= t.Now
}

// learnWait takes a wait by the general path, and caches the result.
func (t *Thread) learnWait(cached *repeatedWait, w *format.Wait, begin, end model.Nanos) {
	t.advance(begin)
	t.applyBegin(w.Begin)
	wait := t.innermostWait()
	cached.version = w.BeginVersion
	cached.thread = t
	cached.regionChanges = t.regionChanges
	cached.span = *wait
	cached.region = 0
	cached.messageVersion = 0
	if wait.Name != 0 {
		call := &t.Calls.Visits[0]
		cached.region, cached.path = call.Region, call.Path
		if !call.Outermost {
			cached.version = 0
		}
	}
	if wait.Kind == format.WaitInit || wait.Kind == format.WaitFinalize {
		cached.version = 0 // they also change the summary
	}
	t.advance(end)
	t.endInnermostWait(model.Done, 0)
	if w.Message != nil {
		t.applyStep(w.Message)
	}
}

// repeatWait does what advance, beginWait and endWait would do for a cached wait.
func (t *Thread) repeatWait(cached *repeatedWait, begin, end model.Nanos) {
	spent := model.Elapsed{Time: end - begin}
	if model.IsBlocked(cached.span.Kind) {
		spent.Blocked = spent.Time
	} else {
		spent.Wait = spent.Time
	}
	t.Unread += begin - t.Now
	t.Elapsed.Time += begin - t.Now
	t.Elapsed.Add(spent)
	t.Now = end
	t.Uncounted = false
	if cached.region != 0 {
		total, path := &t.usage.Regions[cached.region], &t.usage.Paths[cached.path]
		total.Calls++
		total.Self += spent.Time
		total.Add(spent)
		total.addLength(spent.Time)
		path.Calls++
		path.Time += spent.Time
		path.Wait += spent.Wait
	}
	t.lastSpan = cached.span
	t.lastSpan.Interval = model.Interval{Begin: begin, End: end}
	t.lastSpan.Team = t.team()
	if t.watch != nil {
		t.watch.showWait(cached.region, t.lastSpan.Interval)
	} else {
		t.addLastSpan()
	}
}

// repeatMessage does what applyStep would do for the message of a wait that has just been repeated.
func (t *Thread) repeatMessage(cached *repeatedWait, w *format.Wait) {
	t.HasTransfers = true
	step := &cached.step
	if cached.messageVersion != w.MessageVersion {
		cached.messageVersion = w.MessageVersion
		cached.isWildcard = t.makeStep(step, w.Message)
	}
	step.Begin = t.lastSpan.Begin
	step.Closing = t.lastSpan.Interval
	if cached.isWildcard {
		t.Wildcards++
	}
	t.sink.AddStep(step)
}
