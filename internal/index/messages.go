package index

import (
	"slices"
	"sort"
	"strings"

	"holdup/internal/format"
	"holdup/internal/model"
)

// clockNoise is how far the clocks of one host's processes may seem apart, as each reads its own.
const clockNoise = 20 * model.Microsecond

// postman gives each transfer to the thread that saw it end. It runs a little ahead of the waits, so
// that a wait finds its cause even if the clocks put that after its end.
type postman struct {
	*matcher
	played int
}

func newPostman(ix *Index) *postman {
	p := &postman{matcher: newMatcher(ix, false)}
	p.tolerance = clockNoise + ix.Alignment.Worst
	if p.gapped {
		p.tolerance += ix.Alignment.Uncertainty
	}
	return p
}

// deliver plays the transfers that began by a time.
func (p *postman) deliver(l *linker, now model.Nanos) {
	for next := p.feeds.peek(); next != nil && next.Begin <= now+p.tolerance; next = p.feeds.peek() {
		p.played++
		l.take(p.step())
	}
}

func (l *linker) take(side *Side) {
	rank := l.rankOf(side.Process)
	if side.Round != nil {
		rank.rounds[side.Communicator] = side.Tag + 1
	}
	switch w := l.waiters[side.Process.Threads[side.Closer].ID]; {
	case side.Closed && w != nil && !side.Void:
		w.closing.Add(side.Closing.End, 0, side)
	case !side.Closed && side.ClosingStack == side.Stack && side.Closing.Begin == side.Begin: // It was not freed either.
		rank.open = append(rank.open, side)
	}
}

// need is what a call could not have ended without: that another rank made a call.
type need struct {
	time   model.Nanos
	thread *model.Thread
	stack  model.StackID
	kind   format.WaitKind
}

func startOf(side *Side, kind format.WaitKind) need {
	return need{side.Begin, side.Process.Threads[side.Thread], side.Stack, kind}
}

func (l *linker) endMessage(w *waiter) {
	span := &w.span
	if span.Outcome == model.Unfinished {
		l.endStuck(w)
		return
	}
	if span.Kind == format.WaitTransfer {
		w.finish(Leg{Reason: WakeUp, Stack: span.Stack})
		return
	}
	sides := l.sides[:0]
	for w.closing.Len() > 0 {
		end, side := w.closing.First()
		if end > span.End {
			break
		}
		if w.closing.Drop(); side.Closing.Begin >= span.Begin || end > span.Begin {
			sides = append(sides, side)
		}
	}
	l.sides = sides
	latest, explained := need{time: span.Begin}, true
	for _, side := range sides {
		n, known := needOf(side, span)
		explained = explained && known
		if n.thread != nil && n.thread != w.thread && (n.time > latest.time || n.time == latest.time && latest.kind == format.WaitLateReceiver) {
			latest = n
		}
	}
	rest := Leg{Reason: WakeUp, Kind: format.WaitTransfer, Stack: span.Stack}
	if latest.thread != nil {
		l.addLate(w, latest)
		rest.Stack = latest.stack
	}
	long := span.End-w.from > quickWait
	switch {
	case span.Kind == format.WaitFinalize:
		rest = Leg{Reason: Blocked, Stack: span.Stack}
	case span.Kind == format.WaitWindow && len(sides) == 0:
		rest.Kind = format.WaitWindow
	case long && !explained:
		rest = Leg{Reason: Unexplained}
	case span.Kind == format.WaitCollective && strings.HasPrefix(l.Names[span.Name], "MPI_File_"):
		rest = Leg{Reason: Blocked, Kind: format.WaitFile, Stack: span.Stack}
	case long && span.Peer > 0 && l.Names[span.Name] == "MPI_Parrived":
		rest = partitionWait(w.thread.Process, span)
	case long && len(sides) == 0 && span.Kind == format.WaitMessage && span.Outcome != model.Failed:
		rest, w.polls = Leg{Reason: Anyone}, w.polls+1
		if w.polls == 1 {
			w.pollsFrom = w.timeline.Legs.Len()
		}
	}
	if w.finish(rest); len(sides) > 0 {
		w.polls = 0
	}
	for _, side := range sides {
		l.meet(side, span)
	}
}

// partitionWait explains a wait for one partition of a message. No event says when that was sent, so the wait is
// charged to what the sender did meanwhile.
func partitionWait(receiver *model.Process, span *model.Span) Leg {
	if receiver.World == nil || receiver.World.Process(span.Peer-1) == nil {
		return Leg{Reason: Unexplained}
	}
	sender := receiver.World.Process(span.Peer - 1).Threads[0]
	return Leg{Reason: Awaited, Cause: sender.ID, Stack: sender.Entry, Kind: format.WaitLateSender}
}

// explainPolls makes the polls that failed just before, in the same place, a part of the same wait.
func (w *waiter) explainPolls(leg Leg) {
	legs := &w.timeline.Legs
	for i := w.pollsFrom; w.polls > 0 && i < legs.Len(); i++ {
		if poll := legs.At(i); poll.Reason == Anyone && poll.Site == w.span.Stack {
			poll.Reason, poll.Cause, poll.Stack, poll.Kind, poll.FailedPoll = leg.Reason, leg.Cause, leg.Stack, leg.Kind, true
			legs.Set(i, poll)
		}
	}
}

// addLate begins a wait with the part before the late rank came.
func (l *linker) addLate(w *waiter, n need) {
	leg := Leg{Reason: Late, Cause: n.thread.ID, Stack: n.stack, Kind: n.kind}
	w.explainPolls(leg)
	leg.Met, leg.CauseMet = l.lastMet(w.thread.Process, n.thread.Process)
	if leg.Met > w.span.Begin || leg.CauseMet > n.time { // Other threads of theirs met since.
		leg.Met, leg.CauseMet = w.span.Begin, w.span.Begin
	}
	w.add(n.time, leg)
}

// needOf also reports whether all that the call may have waited for is known.
func needOf(side *Side, span *model.Span) (n need, known bool) {
	switch partner := side.Partner; {
	case side.Round != nil:
		return needInRound(side, span)
	case partner == nil:
		// A send may well end before its receive is posted.
		return need{}, side.Role == model.Sends && side.Process.World.Process(side.Peer) != nil
	case side.Role != model.Sends:
		n = startOf(partner, format.WaitLateSender)
	case partner.Begin < span.End:
		n = startOf(partner, format.WaitLateReceiver)
	default:
		return need{}, true
	}
	// Most networks move a large message only while both sides are inside the library.
	if partner := side.Partner; partner.Closed && stalled(side, span, n.time, partner.Closing.Begin) {
		n.time, n.thread, n.stack = partner.Closing.Begin, partner.Process.Threads[partner.Closer], partner.ClosingStack
	}
	return n, true
}

// stalled reports whether a call, which could have ended from one time on, seems to have waited for a
// later one: it ended soon after that, and the delay is more than moving its bytes explains.
func stalled(side *Side, span *model.Span, could, did model.Nanos) bool {
	const slowestNanosPerByte = 1
	delay := did - max(could, span.Begin)
	return did < span.End && delay > quickWait/4+model.Nanos(side.Bytes)*slowestNanosPerByte && span.End-did < delay
}

func needInRound(side *Side, span *model.Span) (n need, known bool) {
	round, kind := side.Round, format.WaitCollective
	if span.Kind == format.WaitFinalize {
		kind = span.Kind
	}
	last := round.lastArrival(span.End, nil)
	var needed *Side
	switch isRoot := side == round.Root; {
	case side.Shape == model.NToN, side.Shape == model.NToOne && isRoot:
		needed, known = round.Arrivals[len(round.Arrivals)-1], len(round.Arrivals) == round.Group.Size()
	case side.Shape == model.OneToN:
		needed, known = round.Root, round.Root != nil
	case side.Shape == model.Scan:
		own, _ := round.Group.Place(int32(side.Process.Rank))
		needed = round.lastArrival(span.End, func(other *Side) bool {
			place, _ := round.Group.Place(int32(other.Process.Rank))
			return place < own
		})
	case side.Shape == model.UnknownShape:
		needed = last
	}
	if needed != nil {
		n = startOf(needed, kind)
	}
	// A tree makes a rank wait for more than the operation itself requires.
	if last != nil && last.Begin > n.time && stalled(side, span, n.time, last.Begin) {
		n = startOf(last, kind)
	}
	return n, known || side.Shape != model.NToN && round.Group.Traced == round.Group.Size()
}

// lastArrival returns the last that came by a time, of those that count if that is given.
func (r *Round) lastArrival(by model.Nanos, counts func(*Side) bool) *Side {
	came := sort.Search(len(r.Arrivals), func(i int) bool { return r.Arrivals[i].Begin > by })
	for _, side := range slices.Backward(r.Arrivals[:came]) {
		if counts == nil || counts(side) {
			return side
		}
	}
	return nil
}
