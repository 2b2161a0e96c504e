package events

import (
	"math"

	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/store"
)

const never = model.Nanos(math.MaxInt64)

// sequencer puts one thread's events in time order, and spools them. It implements ingest.Watcher.
//
// The second reading of the stream drives it. Before each event from the stream, it plays all earlier ones from its
// sources, which are mostly tables of the graph.
//
// Something whose end is known at its begin, such as a wait, is cut to the window at once. Anything else, such as a region,
// is kept open. All that is open is ended at the begin of a gap and at the window's end, and begun again after a gap and
// at the window's begin.
type sequencer struct {
	spoolWriter
	spooling *spooling
	thread   *model.Thread
	teams    *teams
	// window is the part of the thread's life that is selected. begun and ended say that its edges have been played.
	window       model.Interval
	begun, ended bool
	// shown says that the present time lies in the window, and in no gap.
	shown bool
	// functions are the open functions, outermost first, and open has all else that is open.
	functions []model.RegionID
	open      []openEvent

	// sources are in the order in which their events come at one time. None has an event before nextDue.
	sources   []*source
	nextDue   model.Nanos
	scheduled scheduled
	waits     waitSource
	transfers transferSource

	// readings has each counter's rise so far.
	readings map[model.NameID]uint64
	// message is reused for each transfer.
	message  Message
	progress *progress.Part
}

// source is a sequence of events that are known before the stream is read.
type source struct {
	// due is the time of the next event, or never. play plays that event, and updates due.
	due  model.Nanos
	play func()
}

func (s *spooling) newSequencer(thread *model.Thread, teams *teams) *sequencer {
	own := &sequencer{
		spoolWriter: s.newSpoolWriter(thread), spooling: s, thread: thread, teams: teams,
		window: s.Within.Within(thread.Interval), nextDue: -1,
		progress: s.options.Bar.Part(s.streamSizes[thread.Process.Stream]/int64(len(thread.Process.Threads)), int64(thread.Length())),
	}
	own.addSources(s.graph.Timeline(thread), s.prepared[thread.ID])
	s.prepared[thread.ID] = nil
	return own
}

func (s *sequencer) addSources(timeline *graph.Timeline, p *prepared) {
	scratch := s.spooling.scratch
	s.addScheduledSource()
	s.addWaitSource(timeline)
	s.addTransferSource(p.transfers)
	addTableSource(s, finish(&p.userMessages, scratch), func(m *userMessage) model.Nanos { return m.time }, s.playUserMessage)
	addTableSource(s, finish(&p.ranges, scratch), func(r *startedRange) model.Nanos { return r.Begin }, s.playRange)
	addTableSource(s, finish(&p.creations, scratch), func(c *creation) model.Nanos { return c.time }, s.playCreation)
	addTableSource(s, finish(&p.launches, scratch), func(l *launch) model.Nanos { return l.time }, s.playLaunch)
	if s.kinds.Has(Sample) {
		addTableSource(s, timeline.Samples, func(sample *model.Sample) model.Nanos { return sample.Time }, s.playSample)
	}
}

// addTableSource plays each record of a table at its time, or at the window's begin if that is later.
func addTableSource[T any](s *sequencer, table store.Cursor[T], timeOf func(*T) model.Nanos, play func(*T)) {
	if table.Len() == 0 {
		return
	}
	records, next := new(table), 0
	own := &source{due: max(timeOf(records.At(0)), s.window.Begin)}
	own.play = func() {
		play(records.At(next))
		next++
		own.due = never
		if next < records.Len() {
			own.due = max(timeOf(records.At(next)), s.window.Begin)
		}
	}
	s.sources = append(s.sources, own)
}

func (s *sequencer) playSample(sample *model.Sample) {
	if sample.Time >= s.window.Begin {
		s.write(&Event{Kind: Sample, Time: sample.Time, Stack: sample.Stack, Value: uint64(sample.CPU)})
	}
}

// advance plays all that is due before a time. It is small enough to be inlined, as mostly nothing is.
func (s *sequencer) advance(now model.Nanos) {
	if now > s.nextDue {
		s.catchUp(now)
	}
}

func (s *sequencer) catchUp(now model.Nanos) {
	s.showProgress(now)
	if now < s.window.Begin || s.ended {
		return
	}
	if !s.begun {
		s.beginWindow()
	}
	s.nextDue = min(s.playSources(min(now, s.window.End+1)), s.window.End)
	if now > s.window.End {
		s.endWindow()
	}
}

func (s *sequencer) showProgress(now model.Nanos) {
	s.progress.Reach(int64(min(now, s.thread.End) - s.thread.Begin))
}

// playSources plays the sources' events before a time, and returns when the next is due.
func (s *sequencer) playSources(before model.Nanos) model.Nanos {
	for {
		first := s.sources[0]
		for _, other := range s.sources[1:] {
			if other.due < first.due {
				first = other
			}
		}
		if first.due >= before {
			return first.due
		}
		first.play()
	}
}

func (s *sequencer) beginWindow() {
	s.begun = true
	s.write(&Event{Kind: ThreadBegin, Time: s.window.Begin, Until: s.waits.nextBegin(), Cut: s.window.Begin > s.thread.Begin})
	if !s.waits.startsInGap() {
		s.show(s.window.Begin)
	}
}

func (s *sequencer) endWindow() {
	s.waits.endPart(s.window.End, true)
	s.hide(s.window.End)
	endedByItself := s.thread.Finished || s.thread.Process.Exited
	s.write(&Event{Kind: ThreadEnd, Time: s.window.End, Cut: s.window.End < s.thread.End || !endedByItself})
	for s.scheduled.due != never {
		s.scheduled.playNext()
	}
	s.ended = true
	s.nextDue = never
}

// End implements ingest.Watcher. It lets go of the thread's buffers, since its process may have thousands more threads.
func (s *sequencer) End() {
	s.catchUp(never)
	s.flush()
	s.sources = nil
	s.scheduled = scheduled{}
	s.waits.timeline = nil
	s.transfers.transferCursor = nil
}
