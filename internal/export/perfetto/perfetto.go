// Package perfetto writes Perfetto's protobuf of track events. Each core writes a sequence of packets of its own.
package perfetto

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"holdup/internal/export"
	"holdup/internal/export/lanes"
	"holdup/internal/model"
)

// Format is the export.
var Format = export.Format{Name: "perfetto", Extensions: []string{".pftrace", ".perfetto-trace", ".perfetto"}, IsBinary: true, Write: write}

func write(job *export.Job) error {
	scene, err := lanes.Open(job)
	if err != nil {
		return err
	}
	return scene.PaintByThread(func(number int) lanes.Canvas { return newSequence(uint64(number+1), job.Index.Stacks) })
}

// sequence is a lanes.Canvas that writes one sequence of packets, which share their interned names.
type sequence struct {
	interner
	id  uint64
	out wire
	// suffixes are indexed by the id of a function's name.
	suffixes []suffix
}

func newSequence(id uint64, stacks *model.Stacks) *sequence {
	s := &sequence{id: id, interner: newInterner(stacks)}
	w, packet := s.out.open(tracePacket)
	s.out = w.number(packetSequence, id).number(packetFlags, stateCleared).close(packet)
	return s
}

func (s *sequence) Drawn() *[]byte { return (*[]byte)(&s.out) }

func (s *sequence) Declare(lane *lanes.Lane, _ model.Nanos) {
	w, packet := s.out.open(tracePacket)
	w, track := w.number(packetSequence, s.id).open(packetDescriptor)
	w = w.number(trackUUID, uint64(lane.ID))
	var inner int
	switch lane.Type {
	case lanes.Process:
		w, inner = w.open(trackProcess)
		w = w.number(processPID, uint64(lane.PID)).text(processName, lane.Name).text(processLabel, lane.Source.Host)
		for _, word := range lane.Source.Command {
			w = w.text(processCommand, word)
		}
		w = w.close(inner)
	case lanes.Thread:
		w, inner = w.open(trackThread)
		w = w.number(threadPID, uint64(lane.PID)).number(threadTID, uint64(lane.TID)).text(threadName, lane.Name).close(inner)
	default:
		w = w.number(trackParent, uint64(lane.Parent.ID)).text(trackName, lane.Name)
		if lane.Type == lanes.Levels {
			w, inner = w.open(trackCounter)
			w = w.close(inner)
		}
	}
	s.out = w.close(track).close(packet)
}

// event opens a packet and the event in it, and returns the places to close them with.
func (s *sequence) event(lane *lanes.Lane, time model.Nanos, sort uint64) (w wire, packet, event int) {
	w, packet = s.out.open(tracePacket)
	w, event = w.number(packetTimestamp, uint64(time)).number(packetSequence, s.id).open(packetEvent)
	return w.number(eventType, sort).number(eventTrack, uint64(lane.ID)), packet, event
}

var detailFields = [...]protowire.Number{lanes.Unsigned: detailUnsigned, lanes.Signed: detailSigned, lanes.Address: detailAddress}

// item writes a begin or an instant. If flow is not 0, that is the field for the arrow's id.
func (s *sequence) item(lane *lanes.Lane, time model.Nanos, sort uint64, item *lanes.Item, flow protowire.Number, arrow uint64) {
	w, packet, event := s.event(lane, time, sort)
	w = w.number(eventName, s.text(internedName, item.Name)).number(eventCategory, s.category(item.Category))
	if item.Stack != model.UnknownStack {
		w = w.number(eventStack, s.callstack(item.Stack))
	}
	for i := range item.Details {
		var start int
		w, start = w.open(eventDetail)
		d := &item.Details[i]
		w = w.number(detailKey, s.text(internedKey, d.Key))
		switch d.Form {
		case lanes.String:
			w = w.number(detailWords, s.text(internedWords, d.Text))
		case lanes.Real:
			w = w.fixed(detailReal, d.Bits)
		default:
			w = w.number(detailFields[d.Form], d.Bits)
		}
		w = w.close(start)
	}
	if flow != 0 {
		w = w.fixed(flow, arrow)
	}
	s.out = s.appendPending(w.close(event)).number(packetFlags, stateNeeded).close(packet)
}

func (s *sequence) Begin(lane *lanes.Lane, time model.Nanos, item *lanes.Item) {
	s.item(lane, time, sliceBegin, item, 0, 0)
}

func (s *sequence) End(lane *lanes.Lane, time model.Nanos) {
	w, packet, event := s.event(lane, time, sliceEnd)
	s.out = w.close(event).close(packet)
}

func (s *sequence) Instant(lane *lanes.Lane, time model.Nanos, item *lanes.Item) {
	s.item(lane, time, instant, item, 0, 0)
}

// Arrow writes a flow between two instants. A flow into the wait's own slice, which begins before its cause, would be
// dropped or reversed.
func (s *sequence) Arrow(a *lanes.Arrow) {
	s.item(a.From.Lane, a.From.Time, instant, &a.From.Item, eventFlow, a.ID)
	s.item(a.To.Lane, a.To.Time, instant, &a.To.Item, eventFlowEnd, a.ID)
}

func (s *sequence) Level(lane *lanes.Lane, time model.Nanos, value float64) {
	w, packet, event := s.event(lane, time, counter)
	s.out = w.fixed(eventValue, math.Float64bits(value)).close(event).close(packet)
}
