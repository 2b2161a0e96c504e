package events

import (
	"encoding/binary"
	"sync"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// A spooled event is the time since the one before, a byte with its kind and Cut, and its fields. Numbers are varints.
// The kinds that dense traces consist of have layouts of their own:
//
//	Enter, Leave   region, track, depth
//	WaitBegin      until, a byte each for Wait, Why and Reason, stack, name, object, peer
//	WaitEnd        until. The other fields are those of the last WaitBegin
//	a message's    stack, slot, and the message unless the slot has it from an earlier event
//	Raw            the recorded kind, and its arguments
//	any other      a mask of the fields that are not zero, and those
const (
	cutBit     = 0x80
	fieldCount = 10
)

// spool is one thread's encoded events. Each block has whole ones.
type spool struct {
	Contents
	blocks    []store.Page
	instances []Instances
}

// messageEvent is what an event with a message has apart from that.
type messageEvent struct {
	time  model.Nanos
	stack model.StackID
	kind  Kind
	cut   bool
}

// messageSlot is a place in which a spool's cursor keeps a message from its first event to its second.
type messageSlot int32

const noSlot messageSlot = -1

// spoolWriter encodes a thread's events, which must come in time order. It drops the kinds that are not wanted.
type spoolWriter struct {
	*spool
	usedIDs
	store        *store.Store
	kinds        Kinds
	withoutCalls bool
	// block has the events that are not in the store yet. It goes there once it has blockSize bytes.
	block     []byte
	blockSize int
	// last is the time of the last event.
	last model.Nanos
	// lastInstances has, for each communicator, one more than the place of its last entry in instances.
	lastInstances map[model.ObjectID]int
}

// spareBlocks lets a thread fill the block of one that has ended, and not grow its own.
var spareBlocks = sync.Pool{New: func() any { return new([]byte) }}

func (p *Player) newSpoolWriter(thread *model.Thread) spoolWriter {
	// All threads may have a block in memory at once.
	const allBlocks, smallest, largest = 24 << 20, 1 << 10, 64 << 10
	w := spoolWriter{
		spool: p.spools[thread.ID], store: p.store, kinds: p.options.Kinds, withoutCalls: p.options.WithoutCalls,
		block: *spareBlocks.Get().(*[]byte), blockSize: min(max(allBlocks/len(p.Threads), smallest), largest),
	}
	if !w.kinds.Has(WaitBegin) {
		w.kinds &^= KindsOf(WaitEnd)
	}
	return w
}

// write spools an event that has no Message and is not Raw.
func (w *spoolWriter) write(e *Event) {
	if !w.kinds.Has(e.Kind) {
		return
	}
	switch e.Kind {
	case Enter, Leave:
		w.writeRegionEdge(e.Kind, e.Time, e.Region, e.Track, e.Depth, e.Cut)
	case WaitBegin:
		out := w.start(WaitBegin, e.Time, e.Cut)
		out = binary.AppendUvarint(out, uint64(max(e.Until-w.last, 0)))
		out = append(out, byte(e.Wait), byte(e.Why), byte(e.Reason))
		out = binary.AppendUvarint(out, uint64(e.Stack))
		out = binary.AppendUvarint(out, uint64(e.Name))
		out = binary.AppendUvarint(out, uint64(e.Object))
		w.finish(binary.AppendUvarint(out, uint64(e.Peer+1)))
	case WaitEnd:
		out := w.start(WaitEnd, e.Time, e.Cut)
		w.finish(binary.AppendUvarint(out, uint64(max(e.Until-w.last, 0))))
	default:
		w.noteIDs(e)
		out := w.start(e.Kind, e.Time, e.Cut)
		w.finish(appendFields(out, e, w.last))
	}
}

// writeRegionEdge spools an Enter or a Leave, which must be wanted.
func (w *spoolWriter) writeRegionEdge(kind Kind, time model.Nanos, region model.RegionID, track TrackID, depth int32, cut bool) {
	w.regions.add(region)
	w.tracks.add(track)
	if track != Calls || !w.withoutCalls {
		w.finish(appendRegion(w.start(kind, time, cut), region, track, depth))
	}
}

// writeMessage spools an event with its message, which the cursor will also keep if there is a slot. If the message is
// nil, the event has the one in the slot.
func (w *spoolWriter) writeMessage(e *messageEvent, m *Message, slot messageSlot) {
	if !w.kinds.Has(e.kind) {
		return
	}
	if e.kind == CollectiveBegin {
		w.noteInstance(m.Communicator, m.Tag)
	}
	out := w.start(e.kind, e.time, e.cut)
	out = binary.AppendUvarint(out, uint64(e.stack))
	out = binary.AppendUvarint(out, uint64(slot+1)<<1|bit(m != nil))
	if m != nil {
		out = appendMessage(out, m, w.last)
	}
	w.finish(out)
}

func (w *spoolWriter) writeRaw(time model.Nanos, e *format.Event) {
	if !w.kinds.Has(Raw) {
		return
	}
	w.rawKinds.add(e.Kind)
	out := append(w.start(Raw, time, false), byte(e.Kind))
	args := spec.Events[e.Kind].Args
	for i := range args {
		if args[i].Type.Blob() {
			out = append(binary.AppendUvarint(out, uint64(len(e.Blobs[i]))), e.Blobs[i]...)
		} else {
			out = binary.AppendUvarint(out, e.Numbers[i])
		}
	}
	w.finish(out)
}

// noteInstance adds a collective to the thread's list of them.
func (w *spoolWriter) noteInstance(communicator model.ObjectID, number int32) {
	if at := w.lastInstances[communicator]; at > 0 && w.instances[at-1].End == number {
		w.instances[at-1].End++
		return
	}
	if w.lastInstances == nil {
		w.lastInstances = map[model.ObjectID]int{}
	}
	w.instances = append(w.instances, Instances{communicator, number, number + 1})
	w.lastInstances[communicator] = len(w.instances)
}

// start returns the block with an event's time and kind. The caller appends the fields, and passes the result to finish.
func (w *spoolWriter) start(kind Kind, time model.Nanos, cut bool) []byte {
	w.Counts[kind]++
	passed := max(time-w.last, 0)
	w.last += passed
	return append(binary.AppendUvarint(w.block, uint64(passed)), byte(kind)|byte(bit(cut))*cutBit)
}

func (w *spoolWriter) finish(block []byte) {
	w.block = block
	if len(block) >= w.blockSize {
		w.storeBlock()
	}
}

func (w *spoolWriter) storeBlock() {
	w.blocks = append(w.blocks, w.store.Put(w.block))
	w.block = w.block[:0]
}

// flush brings the spool up to date, and gives the block's memory to other threads. More events may still follow.
func (w *spoolWriter) flush() {
	if len(w.block) > 0 {
		w.storeBlock()
	}
	w.moveTo(&w.Contents)
	if w.block != nil {
		spareBlocks.Put(new(w.block))
		w.block = nil
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func appendRegion(out []byte, region model.RegionID, track TrackID, depth int32) []byte {
	if uint32(region)|uint32(track)|uint32(depth) < 0x80 {
		return append(out, byte(region), byte(track), byte(depth))
	}
	out = binary.AppendUvarint(out, uint64(region))
	out = binary.AppendUvarint(out, uint64(track))
	return binary.AppendUvarint(out, uint64(depth))
}

func appendFields(out []byte, e *Event, time model.Nanos) []byte {
	var until uint64
	if e.Until != 0 {
		until = uint64(max(e.Until-time, 0)) + 1
	}
	at := len(out)
	out = append(out, 0, 0)
	var mask, place uint16
	add := func(field uint64) {
		if field != 0 {
			out = binary.AppendUvarint(out, field)
			mask |= 1 << place
		}
		place++
	}
	add(until)
	add(bit(e.Master))
	add(uint64(e.Stack))
	add(uint64(e.Name))
	add(uint64(e.Object))
	add(uint64(e.Peer<<1 ^ e.Peer>>31))
	add(e.Value)
	add(uint64(e.Region))
	add(uint64(e.Track))
	add(e.Given)
	binary.LittleEndian.PutUint16(out[at:], mask)
	return out
}

// The bits of a spooled message's first byte. Those above them have its shape.
const (
	blockingBit = 1 << iota
	voidBit
	wholeBit
	shapeUnit
)

func appendMessage(out []byte, m *Message, time model.Nanos) []byte {
	out = append(out, byte(bit(m.Blocking)*blockingBit|bit(m.Void)*voidBit|bit(m.Whole)*wholeBit|uint64(m.Shape)*shapeUnit))
	out = binary.AppendUvarint(out, m.Request)
	out = binary.AppendUvarint(out, uint64(m.Bytes))
	out = binary.AppendUvarint(out, uint64(m.Communicator))
	out = binary.AppendUvarint(out, uint64(m.Peer+1))
	out = binary.AppendUvarint(out, uint64(uint32(m.Tag)))
	out = appendEndpoint(out, &m.From, time)
	return appendEndpoint(out, &m.To, time)
}

func appendEndpoint(out []byte, end *Endpoint, time model.Nanos) []byte {
	out = binary.AppendUvarint(out, uint64(end.Starter+1))
	if end.Starter == NoThread {
		return out
	}
	out = binary.AppendVarint(out, int64(end.Closer-end.Starter))
	out = binary.AppendVarint(out, int64(end.Begin-time))
	out = binary.AppendVarint(out, int64(end.Closing.Begin-end.Begin))
	return binary.AppendVarint(out, int64(end.Closing.End-end.Closing.Begin))
}
