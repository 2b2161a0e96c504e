package format

import (
	"encoding/binary"
	"math"
	"sync"

	"holdup/internal/format/spec"
)

// position is how far a thread has been read.
type position struct {
	next  uint32
	ticks uint64
}

// Visitor gets a stream's events, with the two commonest patterns in a form that is quicker to take.
type Visitor struct {
	// Event gets the events that are in neither pattern.
	Event func(thread uint32, event *Event)
	// Calls gets the enters and leaves, in runs, since a stream may have billions.
	Calls func(thread uint32, edges []CallEdge)
	Wait  func(thread uint32, wait *Wait)
}

// eventReader is the state of one reading of a stream's events.
type eventReader struct {
	Visitor
	stream     *Stream
	signatures signatures
	// hasPlainEnd says that the stream's end events have just the two numbers that readBegin expects.
	hasPlainEnd bool
	positions   map[uint32]position
	// chunk counts the chunks so far.
	chunk uint64

	event Event
	wait  Wait
	edges [512]CallEdge
	// begins has each slot's last begin, and messages the last send or receive that came right after an again of it.
	begins, messages [spec.AgainSlots]repeatable
}

// eventReaders are reused, since one is several times as large as a small rank's stream.
var eventReaders = sync.Pool{New: func() any { return new(eventReader) }}

// CallEdge is an enter of a region, or a leave.
type CallEdge struct{ Ticks, Region uint64 }

// Returns is the Region of a leave.
const Returns = math.MaxUint64

// Events visits all events but the definitions. Each thread's are in order; threads alternate a chunk at a time.
func (s *Stream) Events(visit func(thread uint32, event *Event)) {
	var event Event
	s.Visit(Visitor{
		Event: visit,
		Wait:  func(thread uint32, wait *Wait) { wait.Events(thread, visit) },
		Calls: func(thread uint32, edges []CallEdge) {
			for _, edge := range edges {
				event.Kind, event.Numbers[0] = KindEnter, edge.Region
				if edge.Region == Returns {
					event.Kind, event.Numbers[0] = KindLeave, 0
				}
				event.Ticks = edge.Ticks
				visit(thread, &event)
			}
		},
	})
}

// Visit is Events for a Visitor.
func (s *Stream) Visit(visitor Visitor) {
	r := eventReaders.Get().(*eventReader)
	defer func() {
		*r = eventReader{}
		eventReaders.Put(r)
	}()
	r.Visitor = visitor
	r.stream = s
	r.signatures = s.header.signatures()
	r.hasPlainEnd = int(KindEnd) < len(r.signatures) && r.signatures[KindEnd] == "nn"
	r.positions = map[uint32]position{}
	s.chunks(spec.RoleEvents, r.read)
	if s.header.StopCode != 0 {
		return // the statuses went stale when recording stopped
	}
	s.chunks(spec.RoleStatus, func(c chunk) {
		var status StatusRecord
		if _, err := binary.Decode(c.body, binary.LittleEndian, &status); err == nil && status.Thread != 0 {
			status.events(r.positions[status.Thread].ticks, visitor.Event)
		}
	})
}

func (r *eventReader) read(c chunk) {
	at := r.positions[c.Thread]
	if c.Sequence != at.next {
		r.stream.damaged("some of a thread's events are missing")
		r.Event(c.Thread, Gap{}.At(at.ticks))
	}
	if c.Ticks < at.ticks {
		r.stream.damaged("a thread's time runs backwards")
	}
	r.event.Ticks = c.Ticks
	r.chunk++
	used, ticks := r.visitAll(c.Thread, c.body, at.ticks)
	if err := c.endsAt(used); err != nil {
		r.stream.damaged("%v", err)
		r.Event(c.Thread, Gap{}.At(ticks))
	}
	r.positions[c.Thread] = position{c.Sequence + 1, ticks}
}

// visitAll returns the size of the sound events, and the time of the last.
func (r *eventReader) visitAll(thread uint32, body []byte, ticks uint64) (used int, last uint64) {
	const none = spec.AgainSlots
	event := &r.event
	repeated := uint64(none) // the slot of the last event, if that was an again
	var values running
	for used < len(body) {
		if code := Kind(body[used]); code >= spec.ShortLeave || code == KindEnter || code == KindLeave {
			var count int
			if used, count = r.readCalls(body, used); count == 0 {
				break
			}
			ticks, repeated = event.Ticks, none
			r.Calls(thread, r.edges[:count])
			continue
		}
		next := r.signatures.next(body, used, event)
		if next == 0 {
			break
		}
		slot := repeated
		used, repeated = next, none
		switch {
		case event.Kind == KindAgain:
			if !r.readAgain(thread, ticks) {
				continue
			}
			repeated = event.Again().Slot % spec.AgainSlots
		case event.Kind == KindBegin:
			used = r.readBegin(thread, body, used)
		case int(event.Kind) >= len(currentSignatures):
			continue
		default:
			if slot != none && (event.Kind == KindSend || event.Kind == KindReceive) {
				r.messages[slot].set(event, r.chunk)
			}
			values.restore(event)
			r.Event(thread, event)
		}
		ticks = event.Ticks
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
