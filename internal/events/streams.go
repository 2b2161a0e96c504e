package events

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/store"
)

// spoolStreams plays a process's GPU streams. They have no events of their own to read again, so the graph drives their
// sequencers. Each operation is a region on the track "gpu", and the time between two is a wait.
func (s *spooling) spoolStreams(process *model.Process) error {
	streams := s.playedStreams(process)
	if len(streams) > 0 && s.options.Kinds == KindsOf(Raw) {
		return s.spoolDeviceRecords(streams[0])
	}
	for _, stream := range streams {
		own := s.newSequencer(stream, nil)
		operations, next := s.graph.Operations(stream), 0
		for span := range s.graph.Timeline(stream).Spans.All() {
			if span.Kind == format.WaitWork {
				edge := ingest.RegionEdge{Time: span.Begin, Region: operations.At(next).Region, Form: model.AsAnnotation, Own: true}
				next++
				own.Open(edge)
				edge.Time = span.End
				own.Shut(edge)
			}
			own.SpanEnds()
		}
		own.End()
	}
	return nil
}

func (s *spooling) playedStreams(process *model.Process) []*model.Thread {
	_, streams := model.SplitStreams(process.Threads)
	return slices.DeleteFunc(streams, func(stream *model.Thread) bool { return !s.plays(stream.ID) })
}

// spoolDeviceRecords gives one stream all that the runtime has reported, at the times when that was collected.
func (s *spooling) spoolDeviceRecords(stream *model.Thread) error {
	w := s.newSpoolWriter(stream)
	defer w.flush()
	return ingest.EachDeviceRecord(s.ctx, stream.Process, s.resolver, func(now model.Nanos, e *format.Event) {
		if s.wantedRaw[e.Kind] && now >= s.Within.Begin && now <= s.Within.End {
			w.writeRaw(now, e)
		}
	})
}

// launch is a thread's queueing an operation, which started on a stream at a later time.
type launch struct {
	time, start model.Nanos
	stream      model.ThreadID
	launcher    model.ThreadID
	stack       model.StackID
}

var launchLayout = store.Layout{Times: 2}

// prepareLaunches gives each of a process's threads its launches, from the operations of all streams.
func (s *spooling) prepareLaunches(process *model.Process) {
	const runLength = 1 << 14
	if !s.options.Kinds.Has(Launch) {
		return
	}
	launches := store.NewSorter[launch](s.scratch, launchLayout, runLength)
	for _, stream := range s.playedStreams(process) {
		operations := s.graph.Operations(stream)
		for o := range operations.All() {
			launcher := process.ThreadNumbered(int(o.Launcher))
			if launcher != nil && s.ShowsAt(launcher.ID, o.Launched) && s.ShowsAt(stream.ID, o.Begin) {
				launches.Add(launch{o.Launched, o.Begin, stream.ID, launcher.ID, o.LaunchStack})
			}
		}
	}
	for each := range launches.All() {
		s.prepared[each.launcher].launches.Append(each)
	}
}

func (s *sequencer) playLaunch(l *launch) {
	s.writeIfShown(&Event{Kind: Launch, Time: l.time, Until: l.start, Peer: l.stream, Stack: l.stack})
}
