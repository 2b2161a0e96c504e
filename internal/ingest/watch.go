package ingest

import (
	"context"
	"slices"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// Watcher follows one thread through a second reading of its stream. It gets global ids and times.
type Watcher interface {
	// Event is called for each event of a wanted kind, before the calls that the event leads to. An event counts
	// unless it lies in a pause, or after its thread's end.
	Event(now model.Nanos, event *format.Event, counts bool)
	// Open and Shut are called when a region opens and closes.
	Open(RegionEdge)
	Shut(RegionEdge)
	// Calls replaces Open and Shut for a run of functions' plain calls and returns.
	Calls([]PlainCall)
	// SpanEnds is called once for each span that the first pass made.
	SpanEnds()
	// Pause says that the next span is a pause, and begins now.
	Pause()
	// End is called at the thread's end.
	End()
}

// RegionEdge is the opening or closing of a region.
type RegionEdge struct {
	Time   model.Nanos
	Region model.RegionID
	Depth  int32
	Form   model.Form
	// Own says that the region is really called or returns here, and is not just cut by a gap or the thread's end.
	Own bool
}

// PlainCall is a function's call, or the return of the innermost function.
type PlainCall struct {
	Time   model.Nanos
	Region model.RegionID
}

// Return is the Region of a PlainCall that is a return.
const Return model.RegionID = -1

// KindFilter says which kinds of event are wanted.
type KindFilter [256]bool

// Watch reads a process's stream again, and reports to each thread's watcher. watcherOf may return nil to skip a thread.
func Watch(ctx context.Context, p *model.Process, resolver *symbol.Resolver, wanted *KindFilter, watcherOf func(*model.Thread) Watcher) error {
	r, err := reopen(ctx, p, resolver)
	if err != nil {
		return err
	}
	defer r.closeFile()
	shared := &watchState{translation: &p.Translation, wanted: wanted}
	err = r.readEvents(func(number int) Sink {
		if thread := p.ThreadNumbered(number); thread != nil {
			if watcher := watcherOf(thread); watcher != nil {
				return &watch{Watcher: watcher, watchState: shared}
			}
		}
		return Discard{}
	})
	if err == nil {
		r.close(p.LocalEnd)
	}
	return err
}

// watch is the sink of a thread that is watched.
type watch struct {
	Discard
	Watcher
	*watchState
}

// watchState is what the watches of one reading share.
type watchState struct {
	translation *model.Translation
	wanted      *KindFilter
	// These are reused for each call of a watcher.
	event format.Event
	calls []PlainCall
}

func (w *watch) AddSpan(*model.Span) { w.SpanEnds() }

// showEvent passes on an event that the thread has advanced to, if it is wanted.
func (w *watch) showEvent(t *Thread, e *format.Event) {
	if !w.wanted[e.Kind] {
		return
	}
	w.event = *e
	model.Renumber(e.Kind, &w.event.Numbers, t.reader)
	w.translation.Args(e.Kind, &w.event.Numbers)
	now := max(t.Now, t.reader.timeOf(e.Ticks))
	w.Event(w.translation.Time(now), &w.event, !t.Paused && !t.Finished)
}

// wantsEventsOf reports whether any of a wait's events is wanted as such.
func (w *watch) wantsEventsOf(wait *format.Wait) bool {
	return w.wanted[format.KindBegin] || w.wanted[format.KindEnd] || wait.Message != nil && w.wanted[wait.Message.Kind]
}

// showWait reports a whole wait that lies in no other. Its call has a region, which is 0 if it is no call of a runtime.
func (w *watch) showWait(call model.RegionID, during model.Interval) {
	if call == 0 {
		w.SpanEnds()
		return
	}
	edge := RegionEdge{Time: w.translation.Time(during.Begin), Region: w.translation.RegionOf(uint64(call)), Form: model.AsCall, Own: true}
	w.Open(edge)
	w.SpanEnds()
	edge.Time = w.translation.Time(during.End)
	w.Shut(edge)
}

// takeCalls takes a run of enters and leaves. It goes through them one by one only if they are wanted as events.
func (w *watch) takeCalls(t *Thread, edges []format.CallEdge) {
	if !w.wanted[format.KindEnter] && !w.wanted[format.KindLeave] {
		if !t.Finished {
			t.takeCalls(edges)
		}
		return
	}
	for i, edge := range edges {
		e := format.Event{Kind: format.KindLeave, Ticks: edge.Ticks}
		if edge.Region != format.Returns {
			e.Kind = format.KindEnter
			e.Numbers[0] = edge.Region
		}
		if !t.Finished {
			t.advance(t.reader.timeOf(edge.Ticks))
		}
		w.showEvent(t, &e)
		if !t.Finished {
			t.takeCalls(edges[i : i+1])
		}
	}
}

// showPlainCalls is takePlainCalls for a watched thread, which needs its open visits but no totals.
func (w *watch) showPlainCalls(t *Thread, edges []format.CallEdge) (taken int) {
	line, recent := &t.reader.clock.Line, t.reader.recentCalls
	totals := t.usage.Regions
	visits, depth := t.Functions.Visits[:cap(t.Functions.Visits)], len(t.Functions.Visits)
	now, until := t.Now, t.plainUntil()
	toElapsed := t.Elapsed.Time - t.Now
	calls := slices.Grow(w.calls[:0], len(edges))[:len(edges)]
	for ; taken < len(edges); taken++ {
		edge := &edges[taken]
		nanos, onLine := line.At(edge.Ticks)
		if !onLine || model.Nanos(nanos) < now || model.Nanos(nanos) >= until {
			break
		}
		region := Return
		if edge.Region != format.Returns {
			slot, known := recent.find(pathBelow(visits, depth), edge.Region)
			if !known || depth == len(visits) {
				break
			}
			v, total := &visits[depth], &totals[slot.region]
			v.reset(slot.region, slot.path, slot.path == slot.caller, total.open == 0)
			v.Start.Time = model.Nanos(nanos) + toElapsed
			v.Breaks = t.Breaks
			total.open++
			region = w.translation.RegionOf(uint64(slot.region))
			depth++
		} else {
			if depth == 0 || visits[depth-1].Counters != 0 {
				break
			}
			depth--
			totals[visits[depth].Region].open--
		}
		now = model.Nanos(nanos)
		calls[taken] = PlainCall{w.translation.Time(now), region}
	}
	t.endPlainCalls(now, depth)
	w.calls = calls
	w.Calls(calls[:taken])
	return taken
}

// edge describes the opening or closing of a stack's innermost visit.
func (w *watch) edge(t *Thread, stack *RegionStack, own bool) RegionEdge {
	depth, form := len(stack.Visits)-1, model.AsAnnotation
	switch stack {
	case &t.Functions:
		form = model.AsFunction
	case &t.Calls:
		form = model.AsCall
	}
	region := w.translation.RegionOf(uint64(stack.Visits[depth].Region))
	return RegionEdge{Time: w.translation.Time(t.Now), Region: region, Depth: int32(depth), Form: form, Own: own}
}
