package format

import (
	"encoding/binary"
	"math"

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
	calls      func(thread uint32, edges []CallEdge)
	edges      [512]CallEdge
	positions  map[uint32]position
	event      Event
	// waits are those that an again may repeat, and known has a bit for each that this chunk has set.
	waits [spec.AgainSlots]Event
	known uint32
	// messages are what last came right after an again of each, and have the next as many bits.
	messages [spec.AgainSlots]Event
}

// CallEdge is an enter of a region, or a leave.
type CallEdge struct{ Ticks, Region uint64 }

// Returns is the Region of a leave.
const Returns = math.MaxUint64

// Events visits all other events. Each thread's are in order; threads alternate a chunk at a time.
func (s *Stream) Events(visit func(thread uint32, event *Event)) {
	var event Event
	s.EventsAndCalls(visit, func(thread uint32, edges []CallEdge) {
		for _, edge := range edges {
			if event.Kind, event.Ticks, event.Numbers[0] = KindEnter, edge.Ticks, edge.Region; edge.Region == Returns {
				event.Kind, event.Numbers[0] = KindLeave, 0
			}
			visit(thread, &event)
		}
	})
}

// EventsAndCalls is Events, but hands over enters and leaves in runs, since a stream may have billions.
func (s *Stream) EventsAndCalls(visit func(thread uint32, event *Event), calls func(thread uint32, edges []CallEdge)) {
	r := &eventReader{stream: s, signatures: s.header.signatures(), visit: visit, calls: calls, positions: map[uint32]position{}}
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

// visitAll returns the size of the sound events, and the time of the last.
func (r *eventReader) visitAll(thread uint32, body []byte, ticks uint64) (used int, last uint64) {
	const none = spec.AgainSlots
	event, repeated := &r.event, uint64(none)
	for used < len(body) {
		if code := Kind(body[used]); code >= spec.ShortLeave || code == KindEnter || code == KindLeave {
			var count int
			if used, count = r.readCalls(body, used); count == 0 {
				break
			}
			ticks, repeated = event.Ticks, none
			r.calls(thread, r.edges[:count])
			continue
		}
		next := r.signatures.next(body, used, event)
		if next == 0 {
			break
		}
		slot := repeated
		switch used, repeated = next, none; {
		case int(event.Kind) >= len(currentSignatures):
			continue
		case event.Kind == KindAgain:
			if slot = event.Again().Slot % spec.AgainSlots; !r.repeat(thread, ticks) {
				continue
			}
			repeated = slot
		case event.Kind == KindBegin:
			r.remember()
		case slot != none && (event.Kind == KindSend || event.Kind == KindReceive):
			r.messages[slot].Kind, r.messages[slot].Numbers, r.known = event.Kind, event.Numbers, r.known|1<<(spec.AgainSlots+slot)
		}
		ticks = event.Ticks
		r.visit(thread, event)
	}
	return used, ticks
}

// readCalls fills edges from a run of enters and leaves, and returns the place after it.
func (r *eventReader) readCalls(body []byte, at int) (next, count int) {
	ticks := r.event.Ticks
	for ; count < len(r.edges) && at < len(body); count++ {
		code, edge := body[at], &r.edges[count]
		if code >= spec.ShortLeave && at+2 < len(body) {
			// Whether a call comes next or a return is hard to predict, so neither takes a branch.
			first, second := uint64(body[at+1]), uint64(body[at+2])
			enters := uint64(code) / (spec.ShortEnter - spec.ShortLeave) & 1
			if long := enters & (first >> 7); long&(second>>7) == 0 {
				ticks += shortTicks(code)
				edge.Ticks, edge.Region, at = ticks, first&0x7f|second<<7&-long|(enters-1), at+1+int(enters+long)
				continue
			}
		}
		if code < spec.ShortLeave && Kind(code) != KindEnter && Kind(code) != KindLeave {
			break
		}
		r.event.Ticks = ticks
		after := r.signatures.next(body, at, &r.event)
		if after == 0 {
			break
		}
		if at, ticks, edge.Region = after, r.event.Ticks, min(r.event.Numbers[0], Returns-1); r.event.Kind == KindLeave {
			edge.Region = Returns
		}
		edge.Ticks = ticks
	}
	r.event.Ticks = ticks
	return at, count
}

func (r *eventReader) remember() {
	if begin := r.event.Begin(); begin.Kind != WaitWork {
		slot := (begin.Stack + begin.Holder) % spec.AgainSlots
		r.waits[slot].Kind, r.waits[slot].Numbers, r.known = KindBegin, r.event.Numbers, r.known|1<<slot
	}
}

// repeat visits the begin that an again stands for, and turns it into the last of its events.
func (r *eventReader) repeat(thread uint32, lastTicks uint64) bool {
	event, again := &r.event, r.event.Again()
	slot := again.Slot % spec.AgainSlots
	withMessage := again.Slot&spec.AgainSlots != 0
	if r.known>>slot&1 == 0 || withMessage && r.known>>(spec.AgainSlots+slot)&1 == 0 {
		r.stream.damaged("%v", errBadEvent)
		return false
	}
	r.waits[slot].Ticks = event.Ticks - min(again.Length, event.Ticks-min(event.Ticks, lastTicks))
	r.visit(thread, &r.waits[slot])
	event.Kind, event.Numbers = KindEnd, [spec.MaxArgs]uint64{}
	if withMessage {
		r.visit(thread, event)
		event.Kind, event.Numbers = r.messages[slot].Kind, r.messages[slot].Numbers
	}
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
