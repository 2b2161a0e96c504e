package format

import "holdup/internal/format/spec"

// Wait is a begin that is directly followed by an end without an error or a child, and possibly by a message. Most
// waits are such, and most repeat an earlier one's arguments, so a reader can take them in one step from a cache.
type Wait struct {
	Begin    *Event
	EndTicks uint64
	// Message is a send or receive at EndTicks, or nil.
	Message *Event
	// Slot is below spec.AgainSlots. Within one reading of a stream, the waits of a slot with the same BeginVersion have
	// the same arguments in Begin, and likewise for Message. No version is 0.
	Slot                         uint64
	BeginVersion, MessageVersion uint64

	end Event
}

// Events visits the events that the wait stands for.
func (w *Wait) Events(thread uint32, visit func(thread uint32, event *Event)) {
	visit(thread, w.Begin)
	w.end.Kind, w.end.Ticks = KindEnd, w.EndTicks
	visit(thread, &w.end)
	if w.Message != nil {
		visit(thread, w.Message)
	}
}

// repeatable is the event that an again of one slot repeats.
type repeatable struct {
	Event
	// version rises whenever the event's kind or arguments change.
	version uint64
	// chunk is the number of the chunk that last set it. An again may only repeat an event of its own chunk.
	chunk uint64
}

func (r *repeatable) set(event *Event, chunk uint64) {
	if r.Kind != event.Kind || r.Numbers != event.Numbers {
		r.Kind, r.Numbers = event.Kind, event.Numbers
		r.version++
	}
	r.chunk = chunk
}

// readBegin takes the begin in r.event, which ends at a place. If a plain end follows, it visits both as a Wait. It
// returns the place after what it has visited.
func (r *eventReader) readBegin(thread uint32, body []byte, at int) (next int) {
	event := &r.event
	begin := event.Begin()
	if begin.Kind == WaitWork {
		r.Event(thread, event)
		return at
	}
	slot := (begin.Stack + begin.Holder) % spec.AgainSlots
	r.begins[slot].set(event, r.chunk)
	if r.hasPlainEnd && at < len(body) && Kind(body[at]) == KindEnd {
		length, args := varint(body, at+1)
		if args > 0 && args+1 < len(body) && body[args]|body[args+1] == 0 {
			event.Ticks += length
			r.visitWait(thread, slot, event.Ticks-length, nil)
			return args + 2
		}
	}
	r.Event(thread, event)
	return at
}

// readAgain visits the wait that the again in r.event stands for, and reports whether it is sound. That wait does not
// begin before lastTicks.
func (r *eventReader) readAgain(thread uint32, lastTicks uint64) bool {
	again, end := r.event.Again(), r.event.Ticks
	slot := again.Slot % spec.AgainSlots
	var message *repeatable
	if again.Slot&spec.AgainSlots != 0 {
		message = &r.messages[slot]
	}
	if r.begins[slot].chunk != r.chunk || message != nil && message.chunk != r.chunk {
		r.stream.damaged("%v", errBadEvent)
		return false
	}
	r.visitWait(thread, slot, end-min(again.Length, end-min(end, lastTicks)), message)
	return true
}

// visitWait visits a slot's wait, which ends at the time of r.event.
func (r *eventReader) visitWait(thread uint32, slot, beginTicks uint64, message *repeatable) {
	w, begin := &r.wait, &r.begins[slot]
	begin.Ticks = beginTicks
	w.Begin, w.BeginVersion = &begin.Event, begin.version
	w.EndTicks = r.event.Ticks
	w.Slot = slot
	w.Message = nil
	if message != nil {
		message.Ticks = w.EndTicks
		w.Message, w.MessageVersion = &message.Event, message.version
	}
	r.Wait(thread, w)
}
