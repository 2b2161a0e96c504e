package index

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// maxSuspects bounds the absent ranks that a stuck call looks at, as thousands of calls may each lack thousands.
const maxSuspects = 32

// Absent lists the world ranks that a call which never ended was waiting for, in order.
type Absent struct {
	Ranks []int
	// Any says that a message from any rank would have done.
	Any bool
}

// absences remembers what thousands of stuck ranks would each work out again.
type absences struct {
	fromRounds map[roundCall]*Absent
	// underway counts the messages in each channel, whatever their tags, after so many transfers.
	underway map[channel]int
	played   int
}

// roundCall is a round as the ranks in one blocking function see it. With no name, it is a non-blocking one.
type roundCall struct {
	roundKey
	name model.NameID
}

// Speaker is the thread that says where a rank was at the end: one that is stuck in a call of its
// runtime, or else the main thread.
func Speaker(p *model.Process) *model.Thread {
	for _, thread := range p.Threads {
		if span, ok := FinalWait(thread); ok && span.Kind.Rule() == spec.Message {
			return thread
		}
	}
	return p.Threads[0]
}

// LastStack is where a thread was last seen.
func LastStack(thread *model.Thread) model.StackID {
	timeline := Of(thread)
	last := model.Sample{Stack: thread.Entry}
	if count := timeline.Samples.Len(); count > 0 {
		last = timeline.Samples.At(count - 1)
	}
	if count := timeline.Spans.Len(); count > 0 && timeline.Spans.At(count-1).End >= last.Time {
		return timeline.Spans.At(count - 1).Stack
	}
	return last.Stack
}

// endStuck charges a call that never ended to what the rank that it lacked did meanwhile.
func (l *linker) endStuck(w *waiter) {
	p := w.thread.Process
	if p.World == nil {
		w.finish(Leg{Reason: Anyone})
		return
	}
	absent := l.absentFor(p, &w.span)
	l.Absent[w.thread] = absent
	var cause *model.Thread
	for _, rank := range absent.Ranks[:min(len(absent.Ranks), maxSuspects)] {
		// Of several, one that is not stuck itself is the nearest to the root.
		if other := p.World.Process(int32(rank)); other != nil {
			speaker := Speaker(other)
			if span, stuck := FinalWait(speaker); cause == nil || !stuck || span.Kind.Rule() != spec.Message {
				cause = speaker
			}
		}
	}
	switch {
	case cause != nil:
		leg := Leg{Reason: Awaited, Cause: cause.ID, Stack: LastStack(cause), Kind: w.span.Kind}
		w.explainPolls(leg)
		w.finish(leg)
	case len(absent.Ranks) > 0:
		w.finish(Leg{Reason: Unexplained})
	default:
		w.explainPolls(Leg{Reason: Anyone, Kind: w.span.Kind})
		w.finish(Leg{Reason: Anyone})
	}
}

// StuckSince is when a thread's final wait began. If that is a loop of tests, it may have begun in earlier spans.
func StuckSince(thread *model.Thread, final model.Span) model.Nanos {
	since, legs := final.Begin, &Of(thread).Legs
	for i := legs.Len() - 1; i >= 0; i-- {
		switch leg := legs.At(i); {
		case leg.Begin >= final.Begin:
		case leg.Site != final.Stack || leg.Reason == Late || !leg.FailedPoll && leg.Length() > quickWait:
			return since
		case leg.FailedPoll:
			since = leg.Begin
		}
	}
	return since
}

func (l *linker) absentFor(p *model.Process, span *model.Span) *Absent {
	group := l.Objects[span.Object].Communicator
	switch {
	case group != nil && (span.Kind == format.WaitCollective || span.Kind == format.WaitFinalize):
		return l.absentFrom(roundCall{roundKey{span.Object, l.rankOf(p).rounds[span.Object]}, span.Name}, group)
	case span.Peer > 0:
		return &Absent{Ranks: []int{int(span.Peer - 1)}}
	case span.Kind != format.WaitMessage:
		return &Absent{}
	case group != nil:
		return &Absent{Any: true}
	}
	return l.absentForRequests(p)
}

// absentForRequests goes by all of a rank's open requests, as a call that never ended does not say which it had.
func (l *linker) absentForRequests(p *model.Process) *Absent {
	absent, posted := &Absent{}, map[channel]int{}
	var peers []int
	for _, side := range l.rankOf(p).open {
		switch {
		case side.Round != nil:
			absent.Ranks = append(absent.Ranks, l.absentFrom(roundCall{roundKey: roundKey{side.Communicator, side.Tag}}, side.Round.Group).Ranks...)
		case side.Peer == model.NoPeer:
			absent.Any = true
		case side.Role == model.Sends && side.Partner == nil && !l.awaits(side):
			absent.Ranks = append(absent.Ranks, int(side.Peer))
		case side.Role == model.Receives:
			at := channel{side.Communicator, side.Peer, int32(p.Rank), 0}
			if posted[at]++; posted[at] > l.underway(at) {
				absent.Ranks = append(absent.Ranks, int(side.Peer))
			}
			peers = append(peers, int(side.Peer))
		}
	}
	if len(absent.Ranks) == 0 && !absent.Any {
		absent.Ranks = peers // Each has a message under way, but it may have the wrong tag.
	}
	slices.Sort(absent.Ranks)
	absent.Ranks = slices.Compact(absent.Ranks)
	return absent
}

// awaits reports whether a send's peer has posted a receive that may be for it.
func (l *linker) awaits(send *Side) bool {
	peer := send.Process.World.Process(send.Peer)
	return peer != nil && slices.ContainsFunc(l.rankOf(peer).open, func(side *Side) bool {
		return side.Role == model.Receives && side.Communicator == send.Communicator && (side.Peer == model.NoPeer || int(side.Peer) == send.Process.Rank)
	})
}

func (l *linker) underway(untagged channel) int {
	if a := &l.absences; a.underway == nil || a.played != l.postman.played {
		a.underway, a.played = map[channel]int{}, l.postman.played
		for at, q := range l.postman.channels {
			at.tag = 0
			for side := q.first; side != nil && side.Role == model.Sends; side = side.next {
				a.underway[at]++
			}
		}
	}
	return l.absences.underway[untagged]
}

// absentFrom lists the members that had not begun a round. A call is written only when it ends, so
// one that is stuck in the round has only the rounds before it. One that is stuck in another function is absent.
func (l *linker) absentFrom(round roundCall, group *model.Communicator) *Absent {
	if absent := l.absences.fromRounds[round]; absent != nil {
		return absent
	}
	absent := &Absent{}
	for _, rank := range group.Members() {
		if p := group.World.Process(rank); p != nil {
			begun := l.rankOf(p).rounds[round.group]
			if span, stuck := FinalWait(Speaker(p)); stuck && span.Object == round.group && span.Name == round.name {
				begun++
			}
			if begun > round.number {
				continue
			}
		}
		absent.Ranks = append(absent.Ranks, int(rank))
	}
	slices.Sort(absent.Ranks)
	l.absences.fromRounds[round] = absent
	return absent
}
