package events

import (
	"math"

	"holdup/internal/analysis/usermessages"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
)

// userMessage is the send or the receive of a message that the program declared through Extrae's API.
type userMessage struct {
	time    model.Nanos
	message Message
	kind    Kind
}

// prepareUserMessages gives each selected thread its endpoints of those. They are no edges of the graph, as nobody waits
// for them.
func (s *spooling) prepareUserMessages(ix *index.Index) {
	if s.options.Kinds&messageKinds == 0 {
		return
	}
	for user := range usermessages.All(ix) {
		m := Message{
			From: userEndpoint(user.Send), To: userEndpoint(user.Receive),
			Bytes: int64(min(user.Bytes, math.MaxInt64>>8)), Tag: int32(user.Tag), Blocking: true,
		}
		m.Whole = s.showsBothEndpoints(&m)
		add := func(kind Kind, end usermessages.End, peer uint64) {
			if s.plays(idOf(end.Thread)) {
				m.Peer = int32(min(peer, format.MaxRanks))
				setAt(&s.prepared[end.Thread.ID].userMessages, end.Ordinal, userMessage{end.Time, m, kind})
			}
		}
		add(Send, user.Send, user.To)
		add(Receive, user.Receive, user.From)
	}
}

func userEndpoint(end usermessages.End) Endpoint {
	if end.Thread == nil {
		return unknownEndpoint
	}
	return unclosedEndpoint(end.Thread.ID, end.Time)
}

func (s *sequencer) playUserMessage(user *userMessage) {
	if s.spooling.ShowsAt(s.thread.ID, user.time) {
		s.writeMessage(&messageEvent{kind: user.kind, time: user.time}, &user.message, noSlot)
	}
}
