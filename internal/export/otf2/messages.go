package otf2

import (
	"holdup/internal/events"
	"holdup/internal/model"
)

// communicator is a comm's id, and the rank that each exported process has in it.
type communicator struct {
	id    uint64
	ranks map[*model.Process]uint64
}

func (w *threadWriter) communicator(id model.ObjectID) communicator {
	return w.communicators.Get(id, func() communicator {
		definition := w.trace.Objects[id].Communicator
		ranks := w.ranksIn.Get(definition, func() map[*model.Process]uint64 {
			ranks := map[*model.Process]uint64{}
			for rank, p := range w.members(definition) {
				ranks[p.Process] = uint64(rank)
			}
			return ranks
		})
		return communicator{w.comms.id(comm{object: id}), ranks}
	})
}

// hasRequest reports whether an endpoint is written as two events with a request. If the export lacks one of those, the
// other is written as a blocking call's.
func (w *threadWriter) hasRequest(m *events.Message, endpoint *events.Endpoint) bool {
	return !m.Blocking && endpoint.Closing.End > endpoint.Begin && w.player.ShowsAt(endpoint.Starter, endpoint.Begin) && w.player.ShowsAt(endpoint.Closer, endpoint.Closing.End)
}

// message writes an event of a whole message. Readers match sends and receives by counting, so a lone endpoint would shift
// all that follow.
func (w *threadWriter) message(e *events.Event) {
	m := e.Message
	if !m.Whole {
		w.omit(loneMessages)
		return
	}
	switch e.Kind {
	case events.Send:
		w.transfer(e.Time, m, m.To.Closer, w.hasRequest(m, &m.From), recordSend, recordIsend)
	case events.Receive:
		w.transfer(e.Time, m, m.From.Starter, w.hasRequest(m, &m.To), recordReceive, recordIrecv)
	case events.SendDone:
		if w.hasRequest(m, &m.From) {
			w.short(e.Time, recordIsendComplete, m.Request)
		}
	case events.Post:
		if w.hasRequest(m, &m.To) {
			w.short(e.Time, recordIrecvRequest, m.Request)
		}
	}
}

func (w *threadWriter) transfer(time model.Nanos, m *events.Message, partner model.ThreadID, hasRequest bool, alone, requested byte) {
	c := w.communicator(m.Communicator)
	peer, tag := c.ranks[w.trace.Threads[partner].Process], uint64(uint32(m.Tag))
	if hasRequest {
		w.event(time, requested, peer, c.id, tag, uint64(m.Bytes), m.Request)
	} else {
		w.event(time, alone, peer, c.id, tag, uint64(m.Bytes))
	}
}

func (w *threadWriter) beginCollective(e *events.Event) {
	m := e.Message
	switch {
	case !w.instances.has(m.Communicator, m.Tag):
		w.omit(partialCollectives)
	case m.Blocking:
		w.operations[m.Request] = w.call.of(m)
		w.event(e.Time, recordCollectiveBegin)
	default:
		w.operations[m.Request] = w.call.of(m)
		w.event(e.Time, recordCollectiveRequest, m.Request)
	}
}

// endCollective writes the end of a collective whose begin was written. Its received bytes are 0, as the trace does not have
// them.
func (w *threadWriter) endCollective(e *events.Event) {
	m := e.Message
	op, begun := w.operations[m.Request]
	if !begun {
		return
	}
	delete(w.operations, m.Request)
	c, root := w.communicator(m.Communicator), uint64(undefined)
	if op.isRooted() {
		if rank, exported := c.ranks[w.process.World.Process(m.Peer)]; exported {
			root = rank
		}
	}
	if m.Blocking {
		w.tagged(e.Time, recordCollectiveEnd, byte(op), c.id, root, uint64(m.Bytes), 0)
	} else {
		w.tagged(e.Time, recordCollectiveComplete, byte(op), c.id, root, uint64(m.Bytes), 0, m.Request)
	}
}
