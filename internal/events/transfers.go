package events

import (
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

var messageKinds = KindsOf(CollectiveBegin, CollectiveEnd, Send, SendDone, Post, Receive)

// transferCursor reads the transfers that one thread starts or completes, and the partner that the graph has for each.
type transferCursor struct {
	transfers store.Cursor[model.Transfer]
	partners  store.Cursor[model.Partner]
	// places has each transfer's place among its process's. It is empty if the thread has them all.
	places store.Cursor[int64]
}

// prepareTransfers gives each selected thread of a process its transfers. Mostly one thread makes all of a rank's calls,
// and reads the graph's tables as they are.
func (s *spooling) prepareTransfers(process *model.Process) {
	if s.options.Kinds&messageKinds == 0 {
		return
	}
	var callers []*model.Thread
	for _, thread := range process.Threads {
		if thread.HasTransfers {
			callers = append(callers, thread)
		}
	}
	all := &transferCursor{transfers: s.graph.Transfers(process), partners: s.graph.Partners(process)}
	if len(callers) > 1 {
		s.splitTransfers(process, all)
	} else if len(callers) == 1 && s.plays(callers[0].ID) {
		s.prepared[callers[0].ID].transfers = all
	}
}

// splitTransfers copies a process's transfers to tables by thread, so that no thread has to read past the others'.
func (s *spooling) splitTransfers(process *model.Process, all *transferCursor) {
	type tables struct {
		transfers store.Builder[model.Transfer]
		partners  store.Builder[model.Partner]
		places    store.Builder[int64]
	}
	byThread := make([]*tables, len(process.Threads))
	for i, thread := range process.Threads {
		if thread.HasTransfers && s.plays(thread.ID) {
			byThread[i] = &tables{
				store.NewBuilder[model.Transfer](s.scratch, graph.TransferLayout),
				store.NewBuilder[model.Partner](s.scratch, graph.PartnerLayout),
				store.NewBuilder[int64](s.scratch, store.Instants(0)),
			}
		}
	}
	add := func(own *tables, place int) {
		if own != nil {
			own.transfers.Append(*all.transfers.At(place))
			own.partners.Append(*all.partners.At(place))
			own.places.Append(int64(place))
		}
	}
	for place := range all.transfers.Len() {
		transfer := all.transfers.At(place)
		add(byThread[transfer.Thread], place)
		if transfer.Closed && transfer.Closer != transfer.Thread {
			add(byThread[transfer.Closer], place)
		}
	}
	for i, own := range byThread {
		if own != nil {
			s.prepared[process.Threads[i].ID].transfers = &transferCursor{
				finish(&own.transfers, s.scratch), finish(&own.partners, s.scratch), finish(&own.places, s.scratch),
			}
		}
	}
}

// transferSource plays a thread's transfers, in the order of their begins.
type transferSource struct {
	source
	*transferCursor
	sequencer *sequencer
	// next is the place of the next transfer. That begins at begin, or never if there is none.
	next  int
	begin model.Nanos
}

// addTransferSource starts to play transfers. The cursor may be nil.
func (s *sequencer) addTransferSource(cursor *transferCursor) {
	t := &s.transfers
	*t = transferSource{transferCursor: cursor, sequencer: s, begin: never}
	if cursor != nil {
		t.play = t.playNext
		t.seek()
		s.sources = append(s.sources, &t.source)
	}
}

// seek passes over probes, and over transfers that ended before the selection.
func (t *transferSource) seek() {
	t.begin = never
	for ; t.next < t.transfers.Len(); t.next++ {
		transfer := t.transfers.At(t.next)
		end := transfer.Begin
		if transfer.Closed {
			end = transfer.Closing.End
		}
		if transfer.Role != model.Probes && end >= t.sequencer.spooling.Within.Begin {
			t.begin = transfer.Begin
			break
		}
	}
	t.due = max(t.begin, t.sequencer.window.Begin)
}

func (t *transferSource) playNext() {
	place := int64(t.next)
	if t.places.Len() > 0 {
		place = *t.places.At(t.next)
	}
	t.sequencer.playTransfer(uint64(place)+1, t.transfers.At(t.next), t.partners.At(t.next))
	t.next++
	t.seek()
}

// playUpTo plays the transfers that begin by a time which lies in the selection, or before it.
func (t *transferSource) playUpTo(time model.Nanos) {
	for t.begin <= time && t.begin != never {
		t.playNext()
	}
}

// playTransfer plays a transfer's start and schedules its end, as far as those are the thread's own.
func (s *sequencer) playTransfer(request uint64, transfer *model.Transfer, partner *model.Partner) {
	m := &s.message
	own, other := &m.From, &m.To
	if transfer.Role == model.Receives {
		own, other = other, own
	}
	threads := s.thread.Process.Threads
	*own = unclosedEndpoint(threads[transfer.Thread].ID, transfer.Begin)
	if transfer.Closed {
		own.Closing, own.Closer = transfer.Closing, threads[transfer.Closer].ID
	}
	*other = partnerEndpoint(partner)
	m.Request = request
	m.Bytes = transfer.Bytes
	m.Communicator = transfer.Communicator
	m.Peer = transfer.Peer
	m.Tag = transfer.Tag
	m.Shape = transfer.Shape
	m.Void = transfer.Void
	m.Blocking = transfer.Closed && own.Closer == own.Starter && own.Closing.Begin == own.Begin && transfer.ClosingStack == transfer.Stack
	if transfer.Role == model.Collective {
		m.Whole = false
		s.playCollective(m, transfer)
		return
	}
	m.Whole = s.spooling.showsBothEndpoints(m)

	start := messageEvent{kind: Send, time: own.Begin, stack: transfer.Stack}
	end := messageEvent{kind: SendDone, time: own.Closing.End, stack: transfer.ClosingStack}
	hasStart, hasEnd := true, !m.Blocking
	if transfer.Role == model.Receives {
		start.kind, end.kind = Post, Receive
		hasStart, hasEnd = !m.Blocking, !m.Void
	}
	self := s.thread.ID
	hasStart = hasStart && own.Starter == self && s.spooling.ShowsAt(self, start.time)
	hasEnd = hasEnd && transfer.Closed && own.Closer == self && s.spooling.ShowsAt(self, end.time)
	switch {
	case hasStart && hasEnd:
		s.playStartAndEnd(&start, &end, m, own.Closing.Begin)
	case hasStart:
		s.writeMessage(&start, m, noSlot)
	case hasEnd:
		s.playStartAndEnd(nil, &end, m, own.Closing.Begin)
	}
}

// playCollective plays a collective's begin, and schedules its end. One that nobody saw end lasts as long as the thread.
func (s *sequencer) playCollective(m *Message, transfer *model.Transfer) {
	own := &m.From
	begin, end := max(own.Begin, s.window.Begin), never
	if transfer.Closed {
		end = own.Closing.End
	}
	if own.Starter != s.thread.ID || !s.spooling.ShowsAt(own.Starter, begin) {
		return
	}
	s.playStartAndEnd(
		&messageEvent{kind: CollectiveBegin, time: begin, stack: transfer.Stack, cut: own.Begin < begin},
		&messageEvent{kind: CollectiveEnd, time: min(end, s.window.End), stack: transfer.Stack, cut: end > s.window.End},
		m, own.Closing.Begin)
}

// playStartAndEnd plays a message's start, which may be nil, and schedules its end, which lies in a call that begins at
// callBegin. The message is spooled only with the first of the two that is wanted.
func (s *sequencer) playStartAndEnd(start, end *messageEvent, m *Message, callBegin model.Nanos) {
	hasStart := start != nil && s.kinds.Has(start.kind)
	slot := noSlot
	if s.kinds.Has(end.kind) {
		slot = s.scheduled.addMessage(end, m, callBegin, hasStart)
	}
	if hasStart {
		s.writeMessage(start, m, slot)
	}
}

func partnerEndpoint(partner *model.Partner) Endpoint {
	switch {
	case !partner.Found:
		return unknownEndpoint
	case !partner.Closed:
		return unclosedEndpoint(partner.Starter, partner.Begin)
	}
	return Endpoint{Begin: partner.Begin, Closing: partner.Closing, Starter: partner.Starter, Closer: partner.Closer}
}

// showsBothEndpoints reports whether a message's send and its receive are both played.
func (p *Player) showsBothEndpoints(m *Message) bool {
	return p.ShowsAt(m.From.Starter, m.From.Begin) && p.ShowsAt(m.To.Closer, m.To.Closing.End)
}
