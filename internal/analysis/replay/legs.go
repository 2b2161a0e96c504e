package replay

import (
	"cmp"

	"holdup/internal/analysis/pacing"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// slowestWakeUp keeps a few preempted wake-ups from spoiling a barrier's mean.
const slowestWakeUp = 200 * model.Microsecond

func (s *scribe) endLeg() {
	leg := &s.leg
	if leg.Kind.Rule() == spec.Lock {
		s.x.noteLock(leg)
	}
	if leg.HasCause() {
		s.awaitCause()
		return
	}
	if leg.End >= s.span.End {
		s.awaitUnwaited()
	}
	s.keepPace()
	switch {
	case leg.Reason == index.WakeUp, leg.Waits() && leg.Kind.Rule() == spec.Lock:
		s.handOff()
	case leg.Reason == index.Unexplained:
		s.x.Unexplained += s.delay(s.x.now, 0, 0)
	default:
		s.block(s.x.now)
	}
}

func (s *scribe) awaitCause() {
	leg, x := &s.leg, s.x
	cause, rule := x.scribes[leg.Cause], leg.Kind.Rule()
	switch {
	case leg.Reason == index.Late && s.unmet:
		s.late += leg.Length()
	case leg.Reason == index.Late && rule == spec.Message && !leg.FailedPoll:
		s.late += leg.Length()
		// A receive may be posted during a send that had no need of it.
		if leg.Kind != format.WaitLateReceiver || leg.Length() > pacing.Brief {
			s.needs = append(s.needs, x.cueAt(cause, x.now, leg.Stack))
		}
	case leg.Kind == format.WaitPool:
		s.awaitFork(cause, leg.Stack)
		s.region = leg.Stack
	case rule == spec.Lock:
		s.await(x.cueAt(cause, x.now, leg.Stack), lockEdge, leg.Object)
	case rule == spec.Signal:
		x.noteSignal(s.thread, leg)
		s.await(x.cueAt(cause, x.now, leg.Stack), signalEdge, leg.Object)
	default:
		s.await(x.cueAt(cause, x.now, leg.Stack), plainEdge, 0)
	}
}

func (s *scribe) awaitFork(master *scribe, site model.StackID) {
	s.await(s.x.cueAt(master, s.x.now, site), plainEdge, 0)
	if master.stage == working {
		master.open.Forks = true
	}
}

// awaitUnwaited adds what the call needed even if that was there in time.
func (s *scribe) awaitUnwaited() {
	if s.settled {
		return
	}
	s.settled = true
	switch rule := s.span.Kind.Rule(); {
	case rule == spec.Message:
		s.awaitTransfers()
	case (rule == spec.Join || rule == spec.Child) && s.span.Outcome == model.Done:
		target, end := s.x.guesser.Target(s.thread, &s.span)
		if other := s.x.scribeOf(target); other != nil && end <= s.span.Begin {
			s.await(s.x.cueAt(other, end, model.UnknownStack), plainEdge, 0)
		}
	}
}

// keepPace makes a leg without a cause last until a thread that worked meanwhile has got as far as it had.
func (s *scribe) keepPace() {
	if child := s.x.scribeOf(s.pace.Child); child != nil {
		s.await(s.x.cueAt(child, s.pace.ChildEnd, model.UnknownStack), plainEdge, 0)
		return
	}
	var other *scribe
	var until model.Nanos
	if s.pace.Own {
		other, until = s.inProcess.crew.busySince(s.leg.Begin, s.x.now, nil)
	}
	if s.pace.Others {
		if foreign, end := s.onHost.crew.busySince(s.leg.Begin, s.x.now, s.thread.Process); end > until {
			other, until = foreign, end
		}
	}
	if other == nil {
		return
	}
	s.await(s.x.cueAt(other, until, model.UnknownStack), plainEdge, 0)
	switch followed := until - s.leg.Begin; {
	case s.leg.Kind == format.WaitPipe:
		s.x.Piped += followed
	case s.span.Outcome != model.Unfinished && s.span.Outcome != model.Paused && lastsOut(s.thread):
		s.x.Polling += followed
	}
}

func (s *scribe) block(until model.Nanos) {
	leg := &s.leg
	if leg.Reason == index.Unrecorded {
		s.x.Unrecorded += s.delay(until, 0, 0)
		return
	}
	if leg.Waits() {
		s.delay(until, 0, 0)
		return
	}
	place := s.x.placeOf(Place{Stack: leg.Stack, Region: s.region, Kind: leg.Kind})
	length := s.delay(until, 0, place)
	if s.x.Places[place].Time += length; (leg.Kind.Rule() == spec.Idle || leg.Kind == format.WaitPipe) && !s.thread.Background {
		s.x.Outside += length
	}
}

func (s *scribe) handOff() {
	leg := &s.leg
	place := s.x.placeOf(Place{Stack: leg.Stack, Kind: leg.Kind, HandOff: true})
	length := s.delay(s.x.now, s.queued(), place)
	s.x.Places[place].Time += length
	switch {
	case leg.Kind == format.WaitPool:
		s.region = cmp.Or(leg.Region, s.region)
	case leg.Kind.Rule() == spec.Lock:
		s.open.Object = leg.Object
	case s.open.Edge == barrierEdge:
		leaving := s.x.scripts[s.open.After.script].leaving(s.open.Waited)
		leaving.sum, leaving.count = leaving.sum+min(length, slowestWakeUp), leaving.count+1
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
