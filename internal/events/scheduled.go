package events

import (
	"holdup/internal/eventqueue"
	"holdup/internal/model"
)

// scheduled is the source of the events that are known ahead of their time: the ends of messages and ranges, and the
// arrows that end waits.
type scheduled struct {
	source
	writer *spoolWriter
	// queue has places in entries, and free lists the places that are not in use.
	queue   eventqueue.Queue[int32]
	entries []scheduledEntry
	free    []int32
}

// scheduledEntry is a message's event if isMessage, and otherwise event.
type scheduledEntry struct {
	isMessage bool
	// isSpooled says that an earlier event has the message in the spool already, in the slot with the entry's place.
	isSpooled bool
	// callBegin is the begin of the call that a message's event lies in, or else 0.
	callBegin model.Nanos
	messageEvent
	message Message
	event   Event
}

func (s *sequencer) addScheduledSource() {
	s.scheduled = scheduled{writer: &s.spoolWriter}
	s.scheduled.source = source{due: never, play: s.scheduled.playNext}
	s.sources = append(s.sources, &s.scheduled.source)
}

// add schedules an event that has no message.
func (s *scheduled) add(e *Event) {
	entry := &s.entries[s.enqueue(e.Time, 0)]
	entry.isMessage = false
	entry.event = *e
}

// addMessage schedules a message's event. If the caller is about to spool the message with an earlier event, it must
// give that the slot which is returned.
func (s *scheduled) addMessage(e *messageEvent, m *Message, callBegin model.Nanos, isSpooled bool) messageSlot {
	place := s.enqueue(e.time, callBegin)
	entry := &s.entries[place]
	entry.isMessage = true
	entry.isSpooled = isSpooled
	entry.messageEvent = *e
	if !isSpooled {
		entry.message = *m
	}
	return messageSlot(place)
}

// enqueue returns the place of a new entry. At one time, the events of a call that only begins then come last.
func (s *scheduled) enqueue(time, callBegin model.Nanos) (place int32) {
	if last := len(s.free) - 1; last >= 0 {
		place = s.free[last]
		s.free = s.free[:last]
	} else {
		place = int32(len(s.entries))
		s.entries = append(s.entries, scheduledEntry{})
	}
	s.entries[place].callBegin = callBegin
	s.queue.Add(time, int32(bit(callBegin == time)), place)
	s.due = min(s.due, time)
	return place
}

func (s *scheduled) playNext() {
	_, place := s.queue.First()
	switch entry := &s.entries[place]; {
	case !entry.isMessage:
		s.writer.write(&entry.event)
	case entry.isSpooled:
		s.writer.writeMessage(&entry.messageEvent, nil, messageSlot(place))
	default:
		s.writer.writeMessage(&entry.messageEvent, &entry.message, noSlot)
	}
	s.free = append(s.free, place)
	s.queue.Drop()
	s.due = never
	if s.queue.Len() > 0 {
		s.due, _ = s.queue.First()
	}
}

// playInside plays what is due by a wait's end, except for the events of a later call that begins at that very time.
func (s *scheduled) playInside(wait model.Interval) {
	for s.due <= wait.End {
		if _, place := s.queue.First(); s.entries[place].callBegin == wait.End && wait.Length() > 0 {
			return
		}
		s.playNext()
	}
}
