package events

import (
	"holdup/internal/format"
	"holdup/internal/ingest"
	"holdup/internal/model"
)

// spoolStreams plays a process's GPU streams. They have no events of their own to read again, so the graph drives their
// sequencers. Each operation is a region on the track "gpu", and the time between two is a wait.
func (s *spooling) spoolStreams(process *model.Process) {
	for _, stream := range process.Threads {
		if !stream.IsStream() || !s.plays(stream.ID) {
			continue
		}
		own := s.newSequencer(stream, nil)
		operations, next := s.graph.Operations(stream), 0
		for span := range s.graph.Timeline(stream).Spans.All() {
			if span.Kind != format.WaitWork {
				own.SpanEnds()
				continue
			}
			edge := ingest.RegionEdge{Time: span.Begin, Region: operations.At(next).Region, Form: model.AsAnnotation, Own: true}
			next++
			own.Open(edge)
			edge.Time = span.End
			own.Shut(edge)
			own.SpanEnds()
		}
		own.End()
	}
}
