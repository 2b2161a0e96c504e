package replay

import (
	"cmp"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// slowestWakeUp keeps a few preempted wake-ups from spoiling a barrier's mean.
const slowestWakeUp = 200 * model.Microsecond

// spanState is what is known of the span that is being written.
type spanState struct {
	*model.Span
	// site is the stack that it waits in, and region that of its parallel region.
	site, region model.StackID
	// late is how long it has waited for late arrivals.
	late model.Nanos
}

// writeSpan writes the steps of a wait or blocked call. Its edges come after its waits for others, and before the rest.
func (w *writer) writeSpan(span *model.Span) {
	s := spanState{Span: span, site: span.Stack}
	if span.Outcome == model.Paused && span.Kind.RunsTasks() {
		w.Tasks = true
	}
	for ; w.nextSegment < w.Segments.Len(); w.nextSegment++ {
		segment := w.Segments.At(w.nextSegment)
		if segment.End > span.End {
			break
		}
		rule := segment.Kind.Rule()
		if rule != spec.Pool {
			s.site, s.region = segment.Site, segment.Region
		}
		if rule == spec.Lock {
			w.noteLock(segment)
		}
		if !segment.HasCause() || rule == spec.Pool {
			w.writeEdges(&s)
		}
		if segment.HasCause() {
			w.awaitCause(&s, segment)
		} else {
			w.writeDelay(&s, segment)
		}
	}
	w.writeEdges(&s)
	if span.Kind == format.WaitInit {
		w.arrive(&s, SyncPoint{Kind: span.Kind, joinsAll: true}, 0)
	}
	w.from = waitAt(s.site)
	w.delay(span.End, 0, 0)
}

// lengthOf is an interval's length in the task list.
func (w *writer) lengthOf(during model.Interval) model.Nanos {
	begin := w.scale.of(during.Begin)
	return w.scale.of(during.End) - begin
}

// inferredEdge returns the one that leads to the present segment, or nil.
func (w *writer) inferredEdge() *model.Edge {
	for ; w.nextInferred < w.Inferred.Len(); w.nextInferred++ {
		if edge := w.Inferred.At(w.nextInferred); edge.Target == int64(w.nextSegment) {
			return edge
		} else if edge.Target > int64(w.nextSegment) {
			break
		}
	}
	return nil
}

func (w *writer) awaitCause(s *spanState, segment *model.Segment) {
	if segment.Reason == model.Late && !segment.FailedPoll {
		s.late += w.lengthOf(segment.Interval) // The span's edges have this dependency.
		return
	}
	what, cause := aThread, segment.Cause
	switch segment.Kind.Rule() {
	case spec.Pool:
		w.region = segment.Stack
	case spec.Lock:
		what = aLock
	case spec.Signal, spec.Idle, spec.Outside:
		what = aSignal
		ensure(w.signals, segment.Object).merge(signal{waited: segment.Length(), waiter: w.Thread})
	}
	if edge := w.inferredEdge(); edge != nil {
		cause = edge.Source
	}
	if step := w.await(what, cause, segment.End); what != aThread {
		step.Object = segment.Object
	}
}

// writeEdges makes the span wait for each of its edges that has not been written yet.
func (w *writer) writeEdges(s *spanState) {
	for first := true; w.nextEdge < w.Edges.Len(); w.nextEdge++ {
		edge := w.Edges.At(w.nextEdge)
		if edge.Target > int64(w.nextSpan) {
			return
		}
		// Nothing can depend on a moment inside the call, so whoever waits for its begin need not wait for this step.
		if !first {
			w.close(w.scale.of(s.End), 0)
		}
		first = false
		if edge.HasArrivals() {
			w.awaitArrivals(s, edge)
		} else {
			w.await(aThread, edge.Source, edge.Time)
		}
	}
}

func (w *writer) awaitArrivals(s *spanState, edge *model.Edge) {
	what, point := someRanks, SyncPoint{Site: s.site, Name: s.Name, Kind: s.Kind}
	switch edge.Class {
	case model.FromBarrier:
		what, point = aBarrier, SyncPoint{Object: s.Object, Site: s.site, Region: s.region, Kind: s.Kind, joinsAll: true}
	case model.FromAllRanks:
		what, point.joinsAll = allRanks, true
	}
	if s.Kind != format.WaitWindow {
		w.arrive(s, point, int(edge.Party))
		w.open.Round = edge.Closed + 1
	}
	if edge.Count > 0 {
		w.await(what, 0, edge.Time)
	}
	w.open.Object, w.open.First, w.open.Count, w.open.Party = edge.Object, edge.First, edge.Count, edge.Party
}

// arrive begins a step at a synchronisation point.
func (w *writer) arrive(s *spanState, point SyncPoint, party int) {
	w.close(w.at, 0)
	w.open.SyncPoint = syncPointID(&w.syncPoints, point)
	sum := &w.syncPoints.rows[w.open.SyncPoint]
	sum.Waited, sum.Party = sum.Waited+s.late, max(sum.Party, party)
	s.late = 0
}

// writeDelay writes a segment that has no cause.
func (w *writer) writeDelay(s *spanState, segment *model.Segment) {
	edge := w.inferredEdge()
	if segment.Kind == format.WaitSpin {
		w.writeSpin(segment, edge)
		return
	}
	if edge != nil {
		w.keepPace(s, segment, edge)
	}
	switch {
	case segment.Reason == model.WakeUp, segment.Waits() && segment.Kind.Rule() == spec.Lock:
		w.handOff(segment)
	case segment.Reason == model.Unexplained:
		w.Unexplained += w.delay(segment.End, 0, 0)
	case segment.Waits():
		w.delay(segment.End, 0, 0)
	default:
		for edge == nil && w.nextMark.time < segment.End {
			if m := w.takeMark(); m.time >= w.now {
				w.block(segment, m.time)
				w.close(w.at, isPoint)
			}
		}
		w.block(segment, segment.End)
	}
}

// keepPace makes a segment last until the thread that it seems to have followed has got as far as it had.
func (w *writer) keepPace(s *spanState, segment *model.Segment, edge *model.Edge) {
	step := w.await(aThread, edge.Source, min(edge.Time, segment.End))
	switch followed := edge.Time - segment.Begin; {
	case edge.Class != model.GuessedPace:
	case segment.Kind == format.WaitPipe:
		w.Piped += followed
		step.flags |= guessed
	case s.Outcome != model.Unfinished && s.Outcome != model.Paused && lastsOut(w.Thread):
		w.Polling += followed
		step.flags |= guessed
	}
}

func (w *writer) block(segment *model.Segment, until model.Nanos) {
	if segment.Reason == model.Unrecorded {
		w.Unrecorded += w.delay(until, 0, 0)
		return
	}
	place := placeID(&w.places, Place{Stack: segment.Stack, Region: w.region, Kind: segment.Kind})
	length := w.delay(until, 0, place)
	w.places.rows[place].Time += length
	if isOutside(segment.Kind) && !w.Thread.Background {
		w.Outside += length
	}
}

// isOutside reports whether a blocked call may be ended by a program that is not traced.
func isOutside(kind format.WaitKind) bool { return kind.Rule() == spec.Idle || kind == format.WaitPipe }

// handOff writes the end of a wait whose cause has come.
func (w *writer) handOff(segment *model.Segment) {
	place := placeID(&w.places, Place{Stack: segment.Stack, Kind: segment.Kind, HandOff: true})
	length := w.delay(segment.End, w.queuedDuring(segment.Interval), place)
	w.places.rows[place].Time += length
	switch rule := segment.Kind.Rule(); {
	case rule == spec.Pool:
		w.region = cmp.Or(segment.Region, w.region)
	case rule == spec.Lock:
		w.open.Object = segment.Object
	case w.open.Awaits == aBarrier:
		usual := ensure(w.leaving, w.open.Object).after(w.open.flags&waited != 0)
		usual.sum += min(length, slowestWakeUp*model.Nanos(max(1, w.scale.weight)))
		usual.count++
	}
}

// lastsOut reports whether a thread ran to its own end, and was not taken away by exit or by its runtime.
func lastsOut(thread *model.Thread) bool {
	return !thread.IsHelper() && (thread.Finished || thread == thread.Process.Last || !thread.Process.Exited)
}

// endsRun reports whether the run lasts as long as a thread, also if nobody was seen to wait for it.
func endsRun(thread *model.Thread) bool {
	return lastsOut(thread) && (!thread.Background || thread == thread.Process.Last)
}
