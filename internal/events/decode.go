package events

import (
	"encoding/binary"
	"math/bits"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// head reads a reel. It has always read the time of its next event.
type head struct {
	store  *store.Store
	blocks []store.Page
	thread model.ThreadID
	place  int32 // among those that are merged
	time   model.Nanos
	data   []byte
	at     int
	room   []byte
}

func (h *head) number() uint64 {
	first := h.data[h.at]
	if h.at++; first < 0x80 {
		return uint64(first)
	}
	return h.longNumber(first)
}

func (h *head) longNumber(first byte) uint64 {
	number := uint64(first & 0x7f)
	for shift := uint(7); ; shift += 7 {
		next := h.data[h.at]
		h.at++
		if number |= uint64(next&0x7f) << (shift & 63); next < 0x80 {
			return number
		}
	}
}

func (h *head) signed() model.Nanos { return model.Nanos(format.DecodeSigned(h.number())) }

// advance reports whether there is another event.
func (h *head) advance() bool {
	for h.at == len(h.data) {
		if len(h.blocks) == 0 {
			h.data, h.at, h.room = nil, 0, nil
			return false
		}
		h.data, h.at, h.blocks = h.store.Get(h.blocks[0], &h.room), 0, h.blocks[1:]
	}
	h.time += model.Nanos(h.number())
	return true
}

// read adds the next event to a batch that has room.
func (h *head) read(b *batch) {
	b.events = b.events[:len(b.events)+1]
	e, code := &b.events[len(b.events)-1], h.data[h.at]
	h.at++
	*e = Event{}
	switch e.Time, e.Thread, e.Kind, e.Cut = h.time, h.thread, Kind(code&^cutBit), code&cutBit != 0; e.Kind {
	case Enter, Leave:
		if small := h.data[h.at : h.at+3]; small[0]|small[1]|small[2] < 0x80 {
			e.Region, e.Track, e.Depth, h.at = model.RegionID(small[0]), TrackID(small[1]), int32(small[2]), h.at+3
		} else {
			e.Region, e.Track, e.Depth = model.RegionID(h.number()), TrackID(h.number()), int32(h.number())
		}
	case Raw:
		e.Raw = extend(&b.raw)
		h.readRaw(e.Raw, b)
	case CollectiveBegin, CollectiveEnd, Send, SendDone, Post, Receive:
		h.readFields(e)
		e.Message = extend(&b.messages)
		h.readMessage(e.Message)
	default:
		h.readFields(e)
	}
}

func (h *head) readFields(e *Event) {
	var f [fieldCount]uint64
	mask := binary.LittleEndian.Uint16(h.data[h.at:])
	for h.at += 2; mask != 0; mask &= mask - 1 {
		f[bits.TrailingZeros16(mask)] = h.number()
	}
	if f[0] != 0 {
		e.Until = h.time + model.Nanos(f[0]-1)
	}
	e.Wait, e.Why, e.Reason, e.Master = format.WaitKind(f[1]), format.WaitKind(f[1]>>8), model.Reason(f[1]>>16), f[1]>>24 != 0
	e.Stack, e.Name, e.Object, e.Peer = model.StackID(f[2]), model.NameID(f[3]), model.ObjectID(f[4]), model.ThreadID(format.DecodeSigned(f[5]))
	e.Value, e.Region, e.Track, e.Given = f[6], model.RegionID(f[7]), TrackID(f[8]), f[9]
}

func (h *head) readMessage(m *Message) {
	m.Request, m.Bytes, m.Group = h.number(), int64(h.number()), model.ObjectID(h.number())
	m.Peer, m.Tag = int32(h.number())-1, int32(h.number())
	small := h.number()
	m.Blocking, m.Void, m.Whole, m.Shape = small&1 != 0, small&2 != 0, small&4 != 0, model.Shape(small>>3)
	m.From, m.To = h.readEnd(), h.readEnd()
}

func (h *head) readEnd() (end End) {
	if end.Starter = model.ThreadID(h.number()) - 1; end.Starter == NoThread {
		return nobody
	}
	end.Closer, end.Begin = end.Starter+model.ThreadID(h.signed()), h.time+h.signed()
	end.Closing.Begin = end.Begin + h.signed()
	end.Closing.End = end.Closing.Begin + h.signed()
	return end
}

func (h *head) readRaw(e *format.Event, b *batch) {
	*e = format.Event{Kind: format.Kind(h.data[h.at]), Ticks: uint64(h.time)}
	h.at++
	args := spec.Events[e.Kind].Args
	for i := range args {
		if e.Numbers[i] = h.number(); args[i].Type.Blob() {
			from, size := len(b.blobs), int(e.Numbers[i])
			b.blobs, h.at = append(b.blobs, h.data[h.at:h.at+size]...), h.at+size
			e.Blobs[i] = b.blobs[from:len(b.blobs):len(b.blobs)]
		}
	}
}
