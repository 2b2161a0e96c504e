package events

import (
	"encoding/binary"

	"holdup/internal/ingest"
	"holdup/internal/model"
)

// Most large traces consist of the enters and leaves of functions. So runs of those have loops of their own, into and out
// of the spool.

// playFunctionEdge plays one function's enter or leave.
func (s *sequencer) playFunctionEdge(call ingest.PlainCall, cut bool) {
	s.advance(call.Time)
	kind, region, depth := Enter, call.Region, len(s.functions)
	if region == ingest.Return {
		depth--
		kind, region = Leave, s.functions[depth]
		s.functions = s.functions[:depth]
	} else {
		s.functions = append(s.functions, region)
	}
	if s.shown && s.kinds.Has(kind) {
		s.writeRegionEdge(kind, call.Time, region, Functions, int32(depth), cut)
	}
}

// Calls implements ingest.Watcher.
func (s *sequencer) Calls(calls []ingest.PlainCall) {
	for len(calls) > 0 {
		s.playFunctionEdge(calls[0], false)
		calls = calls[1:]
		if s.shown && s.kinds.Has(Enter) && s.kinds.Has(Leave) {
			calls = s.playFunctionEdges(calls)
		}
	}
	s.showProgress(s.last)
}

// playFunctionEdges is a faster playFunctionEdge for many. It stops when a source is due or the block is full, and returns
// the rest.
func (s *sequencer) playFunctionEdges(calls []ingest.PlainCall) []ingest.PlainCall {
	block, last, open := s.block, s.last, s.functions
	taken := 0
	for ; taken < len(calls) && calls[taken].Time <= s.nextDue && calls[taken].Time >= last && len(block) < s.blockSize; taken++ {
		kind, region, depth := Enter, calls[taken].Region, len(open)
		if region == ingest.Return {
			depth--
			kind, region = Leave, open[depth]
			open = open[:depth]
		} else {
			open = append(open, region)
			s.regions.add(region)
		}
		passed := uint64(calls[taken].Time - last)
		last = calls[taken].Time
		if passed|uint64(region)|uint64(depth) < 0x80 {
			block = append(block, byte(passed), byte(kind), byte(region), byte(Functions), byte(depth))
		} else {
			block = appendRegion(append(binary.AppendUvarint(block, passed), byte(kind)), region, Functions, int32(depth))
		}
	}
	enters := (taken + len(open) - len(s.functions)) / 2
	s.Counts[Enter] += int64(enters)
	s.Counts[Leave] += int64(taken - enters)
	s.block = block
	s.last = last
	s.functions = open
	return calls[taken:]
}

// readShortEdges is a faster read and advance for a run of enters and leaves. It stops at any other event, at a number that
// has more than one byte, and before a block's last event.
func (c *spoolCursor) readShortEdges(b *batch) {
	const size = 5 // with the next event's time
	data, time := c.data[c.at:], c.time
	room, count := b.events[:BatchLength], len(b.events)
	for ; len(data) >= size && count < len(room); data, count = data[size:], count+1 {
		kind := Kind(data[0])
		if kind != Enter && kind != Leave || data[1]|data[2]|data[3]|data[4] >= 0x80 {
			break
		}
		e := &room[count]
		*e = Event{}
		e.Time = time
		e.Thread = c.thread
		e.Kind = kind
		e.Region = model.RegionID(data[1])
		e.Track = TrackID(data[2])
		e.Depth = int32(data[3])
		time += model.Nanos(data[4])
	}
	c.at = len(c.data) - len(data)
	c.time = time
	b.events = room[:count]
}
