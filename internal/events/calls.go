package events

import (
	"encoding/binary"

	"holdup/internal/ingest"
	"holdup/internal/model"
)

// Most large traces are enters and leaves of functions, so runs of those have loops of their own into and out of the spool.

// call takes a function's enter or leave.
func (r *recorder) call(call ingest.PlainCall, cut bool) {
	r.reach(call.Time)
	kind, region, depth := Enter, call.Region, len(r.functions)
	if region == ingest.Return {
		depth--
		kind, region, r.functions = Leave, r.functions[depth], r.functions[:depth]
	} else {
		r.functions = append(r.functions, region)
	}
	if r.shown && r.kinds.Has(kind) {
		r.writeEdge(kind, call.Time, region, Functions, int32(depth), cut)
	}
}

// Calls implements ingest.Watcher.
func (r *recorder) Calls(calls []ingest.PlainCall) {
	for len(calls) > 0 {
		if r.call(calls[0], false); r.shown && r.kinds.Has(Enter) && r.kinds.Has(Leave) {
			calls = r.quietCalls(calls[1:])
		} else {
			calls = calls[1:]
		}
	}
	r.showProgress(r.last)
}

// quietCalls does what call does until something else is due or the block is full, and returns the rest.
func (r *recorder) quietCalls(calls []ingest.PlainCall) []ingest.PlainCall {
	block, last, open := r.block, r.last, r.functions
	taken := 0
	for ; taken < len(calls) && calls[taken].Time <= r.quiet && calls[taken].Time >= last && len(block) < r.blockSize; taken++ {
		kind, region, depth := Enter, calls[taken].Region, len(open)
		if region == ingest.Return {
			depth--
			kind, region, open = Leave, open[depth], open[:depth]
		} else {
			open = append(open, region)
			r.regions.add(region)
		}
		passed := uint64(calls[taken].Time - last)
		if last = calls[taken].Time; passed|uint64(region)|uint64(depth) < 0x80 {
			block = append(block, byte(passed), byte(kind), byte(region), byte(Functions), byte(depth))
		} else {
			block = appendEdge(append(binary.AppendUvarint(block, passed), byte(kind)), region, Functions, int32(depth))
		}
	}
	enters := (taken + len(open) - len(r.functions)) / 2
	r.Counts[Enter], r.Counts[Leave] = r.Counts[Enter]+int64(enters), r.Counts[Leave]+int64(taken-enters)
	r.block, r.last, r.functions = block, last, open
	return calls[taken:]
}

// readShortEdges does what read and advance do, for as long as each number is one byte, and another event follows.
func (h *head) readShortEdges(b *batch) {
	const size = 5 // with the next event's time
	data, time, events, count := h.data[h.at:], h.time, b.events[:BatchLength], len(b.events)
	for ; len(data) >= size && count < len(events); data, count = data[size:], count+1 {
		kind := Kind(data[0])
		if kind != Enter && kind != Leave || data[1]|data[2]|data[3]|data[4] >= 0x80 {
			break
		}
		e := &events[count]
		*e = Event{}
		e.Time, e.Thread, e.Kind, e.Region, e.Track, e.Depth = time, h.thread, kind, model.RegionID(data[1]), TrackID(data[2]), int32(data[3])
		time += model.Nanos(data[4])
	}
	h.at, h.time, b.events = len(h.data)-len(data), time, events[:count]
}
