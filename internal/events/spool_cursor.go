package events

import (
	"encoding/binary"
	"math/bits"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// spoolCursor decodes one thread's spool.
type spoolCursor struct {
	// data is the present block, which may lie in buffer. The next event's kind is at the place at, and its time has been read.
	data []byte
	at   int
	time model.Nanos

	thread model.ThreadID
	// priority orders the threads that are merged, at equal times.
	priority int32
	// wait is the last WaitBegin, and slots has the messages that have a second event to come.
	wait  Event
	slots []Message

	store *store.Store
	// blocks are those after the present one.
	blocks []store.Page
	buffer []byte
}

// number reads an unsigned varint. It is small enough to be inlined.
func (c *spoolCursor) number() uint64 {
	var number uint64
	for shift := uint(0); ; shift += 7 {
		next := c.data[c.at]
		c.at++
		number |= uint64(next&0x7f) << (shift & 63)
		if next < 0x80 {
			return number
		}
	}
}

func (c *spoolCursor) signed() int64 { return format.DecodeSigned(c.number()) }

// advance reads the next event's time, and reports whether there is one.
func (c *spoolCursor) advance() bool {
	for c.at == len(c.data) {
		if len(c.blocks) == 0 {
			return false
		}
		c.data = c.store.Get(c.blocks[0], &c.buffer)
		c.at = 0
		c.blocks = c.blocks[1:]
	}
	c.time += model.Nanos(c.number())
	return true
}

// read adds the next event to a batch that has room.
func (c *spoolCursor) read(b *batch) {
	e := extend(&b.events)
	code := c.data[c.at]
	c.at++
	kind := Kind(code &^ cutBit)
	if kind == WaitEnd {
		*e = c.wait
	} else {
		*e = Event{}
	}
	e.Time = c.time
	e.Thread = c.thread
	e.Kind = kind
	e.Cut = code&cutBit != 0
	switch kind {
	case Enter, Leave:
		e.Region = model.RegionID(c.number())
		e.Track = TrackID(c.number())
		e.Depth = int32(c.number())
	case WaitBegin:
		c.readWait(e)
	case WaitEnd:
		e.Until = c.time + model.Nanos(c.number())
	case CollectiveBegin, CollectiveEnd, Send, SendDone, Post, Receive:
		e.Stack = model.StackID(c.number())
		e.Message = extend(&b.messages)
		c.readSlotAndMessage(e.Message)
	case Raw:
		e.Raw = extend(&b.raw)
		c.readRaw(e.Raw, b)
	default:
		c.readFields(e)
	}
}

func (c *spoolCursor) readWait(e *Event) {
	e.Until = c.time + model.Nanos(c.number())
	e.Wait = format.WaitKind(c.data[c.at])
	e.Why = format.WaitKind(c.data[c.at+1])
	e.Reason = model.Reason(c.data[c.at+2])
	c.at += 3
	e.Stack = model.StackID(c.number())
	e.Name = model.NameID(c.number())
	e.Object = model.ObjectID(c.number())
	e.Peer = model.ThreadID(c.number()) - 1
	c.wait = *e
}

func (c *spoolCursor) readFields(e *Event) {
	var fields [fieldCount]uint64
	mask := binary.LittleEndian.Uint16(c.data[c.at:])
	c.at += 2
	for ; mask != 0; mask &= mask - 1 {
		fields[bits.TrailingZeros16(mask)] = c.number()
	}
	if fields[0] != 0 {
		e.Until = c.time + model.Nanos(fields[0]-1)
	}
	e.Master = fields[1] != 0
	e.Stack = model.StackID(fields[2])
	e.Name = model.NameID(fields[3])
	e.Object = model.ObjectID(fields[4])
	e.Peer = model.ThreadID(format.DecodeSigned(fields[5]))
	e.Value = fields[6]
	e.Region = model.RegionID(fields[7])
	e.Track = TrackID(fields[8])
	e.Given = fields[9]
}

func (c *spoolCursor) readSlotAndMessage(m *Message) {
	number := c.number()
	slot, hasMessage := messageSlot(number>>1)-1, number&1 != 0
	if !hasMessage {
		*m = c.slots[slot]
		return
	}
	c.readMessage(m)
	if slot != noSlot {
		for len(c.slots) <= int(slot) {
			c.slots = append(c.slots, Message{})
		}
		c.slots[slot] = *m
	}
}

func (c *spoolCursor) readMessage(m *Message) {
	flags := c.data[c.at]
	c.at++
	m.Blocking = flags&blockingBit != 0
	m.Void = flags&voidBit != 0
	m.Whole = flags&wholeBit != 0
	m.Shape = model.Shape(flags / shapeUnit)
	m.Request = c.number()
	m.Bytes = int64(c.number())
	m.Communicator = model.ObjectID(c.number())
	m.Peer = int32(c.number()) - 1
	m.Tag = int32(c.number())
	c.readEndpoint(&m.From)
	c.readEndpoint(&m.To)
}

func (c *spoolCursor) readEndpoint(end *Endpoint) {
	end.Starter = model.ThreadID(c.number()) - 1
	if end.Starter == NoThread {
		*end = unknownEndpoint
		return
	}
	end.Closer = end.Starter + model.ThreadID(c.signed())
	end.Begin = c.time + model.Nanos(c.signed())
	end.Closing.Begin = end.Begin + model.Nanos(c.signed())
	end.Closing.End = end.Closing.Begin + model.Nanos(c.signed())
}

// readRaw copies an event's blobs to the batch, which outlasts the block.
func (c *spoolCursor) readRaw(e *format.Event, b *batch) {
	*e = format.Event{}
	e.Kind = format.Kind(c.data[c.at])
	e.Ticks = uint64(c.time)
	c.at++
	args := spec.Events[e.Kind].Args
	for i := range args {
		e.Numbers[i] = c.number()
		if args[i].Type.Blob() {
			from, size := len(b.blobs), int(e.Numbers[i])
			b.blobs = append(b.blobs, c.data[c.at:c.at+size]...)
			c.at += size
			e.Blobs[i] = b.blobs[from:len(b.blobs):len(b.blobs)]
		}
	}
}
