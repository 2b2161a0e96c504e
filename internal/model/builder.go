package model

import (
	"syscall"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// maxNesting bounds the states that a damaged trace can pile up.
const maxNesting = 1 << 16

// builder flattens one thread's nested states into spans.
type builder struct {
	weigher
	now  Nanos
	open []Span // innermost last; its Begin is where it last resumed
	lost bool   // events are missing from now to the next one

	teams   []openRegion // that it is the master of, innermost last
	member  ObjectID     // the team that it last entered as a member
	inTeams bool

	timeouts, woken, releases int
	asleep                    Nanos // in sleeps and timeouts, or waiting for a signal
}

// advance moves to the time of an event.
func (b *builder) advance(now Nanos) {
	now = max(now, b.now)
	if b.lost {
		b.sink.AddSpan(Span{Interval: Interval{b.now, now}, Kind: format.WaitCall})
		b.lost = false
	} else if len(b.open) == 0 || b.open[len(b.open)-1].Kind == format.WaitWork {
		b.work(now - b.now)
	}
	b.now = now
}

func (b *builder) begin(span Span) {
	if len(b.open) == maxNesting {
		return
	}
	if span.Kind == format.WaitFutex && b.stacks.nodes[span.Stack].inLock {
		span.Kind, span.Untracked = format.WaitMutex, true
	}
	if len(b.open) > 0 {
		b.emit(Paused)
	}
	span.Begin, span.Team = b.now, b.team()
	span.Untracked = span.Untracked || span.Kind == format.WaitOrdered
	b.open = append(b.open, span)
}

func (b *builder) end(outcome Outcome, child uint64) {
	if len(b.open) == 0 {
		return
	}
	if child != 0 {
		b.open[len(b.open)-1].Peer = int32(child)
	}
	b.emit(outcome)
	if b.open = b.open[:len(b.open)-1]; len(b.open) > 0 {
		outer := &b.open[len(b.open)-1]
		outer.Begin, outer.Resumed = b.now, true
	}
}

// emit closes the current part of the innermost state.
func (b *builder) emit(outcome Outcome) {
	span := b.open[len(b.open)-1]
	span.End, span.Outcome = b.now, outcome
	switch rule := span.Kind.Rule(); {
	case span.Kind == format.WaitWork:
		return
	case span.Kind == format.WaitSleep, span.Kind == format.WaitSignal:
		b.asleep += span.Length()
	case span.Kind == format.WaitPoll && (outcome == GaveUp || outcome == Unfinished && b.asleep > 0):
		b.asleep += span.Length()
	case rule == spec.Signal && span.Timed && outcome != Done:
		b.timeouts, b.asleep = b.timeouts+1, b.asleep+span.Length()
	case rule == spec.Signal, rule == spec.Barrier:
		b.woken++
	}
	b.sink.AddSpan(span)
}

func (b *builder) endAll(outcome Outcome) {
	for len(b.open) > 0 {
		b.end(outcome, 0)
	}
}

func outcomeOf(code uint64) Outcome {
	switch syscall.Errno(code) {
	case 0, syscall.EOWNERDEAD:
		return Done
	case syscall.ETIMEDOUT, syscall.EINTR:
		return GaveUp
	}
	return Failed
}

// apply takes an event that concerns this thread alone.
func (b *builder) apply(e *Event) {
	switch e.Kind {
	case format.KindBegin:
		begin := e.Begin()
		b.begin(Span{
			Kind: begin.Kind, Stack: e.StackOf(begin.Stack), Object: e.ObjectOf(begin.Object),
			Mutex: e.ObjectOf(begin.Mutex), Peer: int32(begin.Holder), Timed: begin.Timed != 0, Holding: begin.Held > 0,
		})
	case format.KindWithin:
		if within := e.Within(); len(b.open) == 0 {
			b.begin(Span{Kind: within.Kind, Stack: e.StackOf(within.Stack), Object: e.ObjectOf(within.Object)})
		}
	case format.KindEnd:
		end := e.End()
		b.end(outcomeOf(end.Code), end.Child)
	case format.KindRelease:
		release := e.Release()
		b.sink.AddRelease(Release{b.now, e.StackOf(release.Stack), e.ObjectOf(release.Object), int32(release.Wakes), Wake})
		b.releases++
	case format.KindExpired:
		if len(b.open) > 0 {
			b.open[len(b.open)-1].Expired = b.now
		}
	case format.KindTeamBegin, format.KindTeamEnter, format.KindTeamEnd:
		b.applyTeam(e)
	case format.KindSample:
		b.takeSample(e)
	case format.KindHold:
		if lock := e.stream.addresses[e.Hold().Address]; lock != 0 {
			b.thread.Holds = append(b.thread.Holds, lock)
		}
	case format.KindGap:
		b.endAll(Failed)
		b.lost = true
	}
}

func (b *builder) takeSample(e *Event) {
	stored := e.Sample()
	if len(b.open) > 0 && b.open[len(b.open)-1].Kind != format.WaitWork {
		b.read(stored.CPU)
		return
	}
	sample := Sample{Time: b.now, Stack: e.StackOf(stored.Stack)}
	for _, address := range stored.Held {
		if lock := e.stream.addresses[address]; lock != 0 {
			sample.Held |= lockBit(lock)
		}
	}
	b.sample(sample, stored.CPU)
}

// close ends the thread.
func (b *builder) close(end Nanos, outcome Outcome) {
	b.advance(end)
	b.endAll(outcome)
	for len(b.teams) > 0 {
		b.leaveTeam(0)
	}
	b.finish()
	t := b.thread
	t.End = b.now
	t.OnlyTimesOut = b.timeouts > 0 && b.woken == 0
	// A thread may well wake the others once or twice, to stop them.
	t.Background = b.asleep > t.Length()/10*9 && b.woken == 0 && b.releases <= 2 && !b.inTeams
}
