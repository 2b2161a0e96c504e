package perfetto

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"

	"holdup/internal/export/lanes"
)

// suffix is the encoded rest of a packet after its time, which is the same for all calls of one function on one lane.
type suffix struct {
	lane   *lanes.Lane
	fields wire
}

// Calls implements lanes.Canvas. It caches each function's suffix by the id of its name, and that of an end under 0.
func (s *sequence) Calls(lane *lanes.Lane, calls []lanes.Call) {
	w := s.out
	for _, call := range calls {
		id := 0
		if call.Name != nil {
			id = call.Name.ID
		}
		if id >= len(s.suffixes) {
			s.suffixes = append(s.suffixes, make([]suffix, id+1-len(s.suffixes))...)
		}
		t, isNew := &s.suffixes[id], false
		if t.lane != lane {
			t.lane = lane
			t.fields = s.appendSuffix(t.fields[:0], lane, call.Name)
			isNew = true
		}
		start := len(w) + 2
		w = append(w, tracePacket<<3|byte(protowire.BytesType), 0, packetTimestamp<<3)
		w = append(binary.AppendUvarint(w, uint64(call.Time)), t.fields...)
		if isNew {
			w = s.appendPending(w)
		}
		w = w.close(start)
	}
	s.out = w
}

func (s *sequence) appendSuffix(w wire, lane *lanes.Lane, name *lanes.Text) wire {
	w, event := w.number(packetSequence, s.id).open(packetEvent)
	if name == nil {
		return w.number(eventType, sliceEnd).number(eventTrack, uint64(lane.ID)).close(event)
	}
	w = w.number(eventType, sliceBegin).number(eventTrack, uint64(lane.ID))
	w = w.number(eventName, s.text(internedName, name)).number(eventCategory, s.category(lanes.Region))
	return w.close(event).number(packetFlags, stateNeeded)
}
