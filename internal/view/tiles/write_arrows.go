package tiles

import (
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/view/tiles/pyramid"
)

// writeHandOvers draws an arrow for each of a thread's waits that another thread ended through a channel, such as a pipe
// or a socket. It leads from that thread's call to the moment at which the waiter went on. A read that found its data
// waiting leaves no record, and so has no arrow.
func (w *detailWriter) writeHandOvers(timeline *graph.Timeline) {
	trace := w.player.Trace
	if kinds := timeline.Thread.Kinds; !kinds.Has(spec.Idle) && !kinds.Has(spec.Outside) {
		return
	}
	lane := w.newLane(Lane{Kind: messagesLane, Name: "channels"}, pyramid.Instants)
	for span, segments := range timeline.SpansIn(model.Always) {
		for i := range segments {
			segment := &segments[i]
			if segment.Reason == model.Awaited && !segment.Unreleased && trace.Objects[segment.Object].Channel != spec.NoChannel {
				lane.add(0, arrow(segment.Cause, segment.End, span.End))
				break
			}
		}
	}
}

// writeLaunches draws an arrow from the launch of each of a GPU stream's operations to its start.
func (w *detailWriter) writeLaunches(ix *index.Index, stream *model.Thread) {
	if !stream.IsStream() {
		return
	}
	lane := w.newLane(Lane{Kind: messagesLane, Name: "launches"}, pyramid.Instants)
	operations := ix.Operations(stream)
	for operation := range operations.All() {
		if launcher := stream.Process.ThreadNumbered(int(operation.Launcher)); launcher != nil {
			lane.add(0, arrow(launcher.ID, operation.Launched, operation.Begin))
		}
	}
}

// arrow is a record for the lane of the thread that it points to.
func arrow(from model.ThreadID, sent, received model.Nanos) pyramid.Record {
	return pyramid.Record{Interval: instant(received), Label: int32(from)*2 + receivedBit, Value: int64(sent - received)}
}
