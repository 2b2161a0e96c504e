package format

import (
	"encoding/binary"

	"holdup/internal/format/spec"
)

// position is how far a thread has been read.
type position struct {
	next  uint32
	ticks uint64
}

// eventReader has what is too big to make anew for each chunk.
type eventReader struct {
	stream     *Stream
	signatures signatures
	visit      func(thread uint32, event *Event)
	positions  map[uint32]position
	event      Event
	// waits are those that an again may repeat, and known has a bit for each that this chunk has set.
	waits [spec.AgainSlots]Event
	known uint32
}

// Events visits all other events. Each thread's are in order; threads alternate a chunk at a time.
func (s *Stream) Events(visit func(thread uint32, event *Event)) {
	r := &eventReader{stream: s, signatures: s.header.signatures(), visit: visit, positions: map[uint32]position{}}
	s.chunks(spec.RoleEvents, r.read)
	if s.header.StopCode != 0 {
		return // the statuses went stale when recording stopped
	}
	s.chunks(spec.RoleStatus, func(c chunk) {
		var status StatusRecord
		if _, err := binary.Decode(c.body, binary.LittleEndian, &status); err == nil && status.Thread != 0 {
			status.events(r.positions[status.Thread].ticks, visit)
		}
	})
}

func (r *eventReader) read(c chunk) {
	at := r.positions[c.Thread]
	if c.Sequence != at.next {
		r.stream.damaged("some of a thread's events are missing")
		r.visit(c.Thread, Gap{}.At(at.ticks))
	}
	if c.Ticks < at.ticks {
		r.stream.damaged("a thread's time runs backwards")
	}
	r.event.Ticks, r.known = c.Ticks, 0
	used, ticks := r.visitAll(c.Thread, c.body, at.ticks)
	if err := c.endsAt(used); err != nil {
		r.stream.damaged("%v", err)
		r.visit(c.Thread, Gap{}.At(ticks))
	}
	r.positions[c.Thread] = position{c.Sequence + 1, ticks}
}

// visitAll is where a report spends its time. It returns the size of the sound events, and the time of the last.
func (r *eventReader) visitAll(thread uint32, body []byte, ticks uint64) (used int, last uint64) {
	event, visit := &r.event, r.visit
	for used < len(body) {
		code := body[used]
		switch {
		case code >= spec.ShortLeave && code < spec.ShortEnter:
			event.Kind, event.Ticks, event.Numbers, used = KindLeave, event.Ticks+shortTicks(code), [spec.MaxArgs]uint64{}, used+1
		case code >= spec.ShortEnter && used+1 < len(body) && body[used+1] < 0x80:
			event.Kind, event.Ticks, event.Numbers = KindEnter, event.Ticks+shortTicks(code), [spec.MaxArgs]uint64{}
			event.Numbers[0], used = uint64(body[used+1]), used+2
		default:
			next := r.signatures.next(body, used, event)
			if next == 0 {
				return used, ticks
			}
			if used = next; int(event.Kind) >= len(currentSignatures) || event.Kind == KindAgain && !r.repeat(thread, ticks) {
				continue
			}
			if event.Kind == KindBegin {
				r.remember()
			}
		}
		ticks = event.Ticks
		visit(thread, event)
	}
	return used, ticks
}

func (r *eventReader) remember() {
	if begin := r.event.Begin(); begin.Kind != WaitWork {
		slot := (begin.Stack + begin.Holder) % spec.AgainSlots
		r.waits[slot].Kind, r.waits[slot].Numbers, r.known = KindBegin, r.event.Numbers, r.known|1<<slot
	}
}

// repeat visits the begin that an again stands for, and turns it into its end.
func (r *eventReader) repeat(thread uint32, lastTicks uint64) bool {
	event, again := &r.event, r.event.Again()
	slot := again.Slot % spec.AgainSlots
	if r.known>>slot&1 == 0 {
		r.stream.damaged("%v", errBadEvent)
		return false
	}
	r.waits[slot].Ticks = event.Ticks - min(again.Length, event.Ticks-min(event.Ticks, lastTicks))
	r.visit(thread, &r.waits[slot])
	event.Kind, event.Numbers = KindEnd, [spec.MaxArgs]uint64{}
	return true
}

// events turns a status into the last events of its thread.
func (s *StatusRecord) events(lastTicks uint64, visit func(uint32, *Event)) {
	for _, address := range s.Held[:min(s.HeldCount, spec.MaxHeld)] {
		visit(s.Thread, Hold{Address: address}.At(lastTicks))
	}
	if s.Kind != 0 {
		begin := Begin{
			Kind: waitKindOf(uint64(s.Kind)), Object: uint64(s.Object), Stack: uint64(s.Stack),
			Timed: uint64(s.Timed), Holder: uint64(s.Holder), Mutex: uint64(s.Mutex), Held: uint64(s.HeldCount), Name: uint64(s.Name),
		}
		visit(s.Thread, begin.At(max(s.Ticks, lastTicks)))
	}
	if s.Seen > max(s.Ticks, lastTicks) {
		visit(s.Thread, Spinning{}.At(s.Seen))
	}
}
