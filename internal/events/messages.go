package events

import (
	"math"

	"holdup/internal/analysis/usermessages"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
)

var (
	messageKinds = KindsOf(CollectiveBegin, CollectiveEnd, Send, SendDone, Post, Receive)
	nobody       = End{Starter: NoThread, Closer: NoThread}
)

// told is one end of a message that the program told of.
type told struct {
	time model.Nanos
	Message
	kind Kind
}

func toldTime(t *told) model.Nanos { return t.time }

func endOf(transfer *model.Transfer, p *model.Process) End {
	end := End{transfer.Begin, transfer.Closing, p.Threads[transfer.Thread].ID, p.Threads[transfer.Closer].ID}
	if !transfer.Closed {
		end.Closing, end.Closer = model.Interval{Begin: end.Begin, End: end.Begin}, end.Starter
	}
	return end
}

// ShowsAt reports whether an instant of a thread is played. Both sides of a message go by this alone, and so agree.
func (p *Player) ShowsAt(thread model.ThreadID, time model.Nanos) bool {
	if !p.plays(thread) || time < p.Within.Begin || time > p.Within.End {
		return false
	}
	gaps := p.Trace.Threads[thread].Gaps
	return len(gaps) == 0 || model.Covered(gaps, model.Interval{Begin: time - 1, End: time + 1}) < 2
}

func (p *Player) showsBothEnds(m *Message) bool {
	return p.ShowsAt(m.From.Starter, m.From.Begin) && p.ShowsAt(m.To.Closer, m.To.Closing.End)
}

func (p *plans) addMessages(ix *index.Index) {
	if p.options.Kinds&messageKinds != 0 {
		p.addTold(ix)
	}
}

func (p *plans) addTold(ix *index.Index) {
	instant := func(end usermessages.End) End {
		if end.Thread == nil {
			return nobody
		}
		return End{end.Time, model.Interval{Begin: end.Time, End: end.Time}, end.Thread.ID, end.Thread.ID}
	}
	for user := range usermessages.All(ix) {
		m := Message{From: instant(user.Send), To: instant(user.Receive), Bytes: int64(min(user.Bytes, math.MaxInt64>>8)), Tag: int32(user.Tag), Blocking: true}
		m.Whole = p.showsBothEnds(&m)
		add := func(kind Kind, end usermessages.End, task uint64) {
			if m.Peer = int32(min(task, format.MaxRanks)); p.plays(idOf(end.Thread)) {
				put(&p.byThread[end.Thread.ID].told, end.Ordinal, told{end.Time, m, kind})
			}
		}
		add(Send, user.Send, user.To)
		add(Receive, user.Receive, user.From)
	}
}

func (r *recorder) takeTold(t *told) {
	if r.player.ShowsAt(r.thread.ID, t.time) {
		r.write(&Event{Kind: t.kind, Time: t.time, Message: &t.Message})
	}
}

// takeTransfer plays a transfer's start, and announces its end, as far as those are the thread's.
func (r *recorder) takeTransfer(place int, transfer *model.Transfer, partner *model.Partner) {
	process, self := r.thread.Process, r.thread.ID
	own, m := endOf(transfer, process), &r.message
	*m = Message{
		Request: uint64(place) + 1, From: own, To: partnerEnd(partner), Bytes: transfer.Bytes, Group: transfer.Communicator,
		Peer: transfer.Peer, Tag: transfer.Tag, Shape: transfer.Shape, Void: transfer.Void,
		Blocking: transfer.Closed && own.Closer == own.Starter && own.Closing.Begin == own.Begin && transfer.ClosingStack == transfer.Stack,
	}
	first, last, starts, ends := Send, SendDone, true, !m.Blocking
	switch transfer.Role {
	case model.Collective:
		r.takeCollective(m, transfer)
		return
	case model.Receives:
		m.From, m.To, first, last, starts, ends = m.To, m.From, Post, Receive, !m.Blocking, !m.Void
	}
	m.Whole = r.player.showsBothEnds(m)
	if starts && own.Starter == self && r.player.ShowsAt(self, own.Begin) {
		r.write(&Event{Kind: first, Time: own.Begin, Stack: transfer.Stack, Message: m})
	}
	if ends && transfer.Closed && own.Closer == self && r.player.ShowsAt(self, own.Closing.End) {
		r.later.add(Event{Kind: last, Time: own.Closing.End, Stack: transfer.ClosingStack, Message: m}, &own)
	}
}

// takeCollective lets one that nobody saw end last as long as the thread.
func (r *recorder) takeCollective(m *Message, transfer *model.Transfer) {
	own, end := &m.From, never
	if transfer.Closed {
		end = own.Closing.End
	}
	begin := max(own.Begin, r.window.Begin)
	if own.Starter != r.thread.ID || !r.player.ShowsAt(own.Starter, begin) {
		return
	}
	r.write(&Event{Kind: CollectiveBegin, Time: begin, Stack: transfer.Stack, Message: m, Cut: own.Begin < begin})
	r.later.add(Event{Kind: CollectiveEnd, Time: min(end, r.window.End), Stack: transfer.Stack, Message: m, Cut: end > r.window.End}, own)
}
