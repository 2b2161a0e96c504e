package tiles

import (
	"fmt"
	"slices"
	"strings"

	"holdup/internal/events"
	"holdup/internal/model"
	"holdup/internal/view/tiles/pyramid"
)

// track has one thread's regions and ranges of one track.
type track struct {
	regions, ranges       *laneWriter
	hasRegions, hasRanges bool
	// entered is when each open region began, by depth.
	entered []model.Nanos
}

// reading is the last one of a counter.
type reading struct {
	lane *laneWriter
	// scale turns the counter's own unit into the lane's.
	scale float64
	time  model.Nanos
	total uint64
	known bool
}

// threadEvents sorts one thread's events into lanes.
type threadEvents struct {
	*detailWriter
	tracks                       []track
	readings                     map[model.NameID]*reading
	markLane, virtuals, messages *laneWriter
	resumed                      model.Nanos
}

func (w *detailWriter) writeEvents(thread *model.Thread) {
	if w.player.Of(thread.ID) == nil {
		return
	}
	t := threadEvents{
		detailWriter: w, readings: map[model.NameID]*reading{},
		markLane: w.newLane(Lane{Kind: marksLane}, pyramid.Instants), virtuals: w.newLane(Lane{Kind: virtualLane}, pyramid.Slices),
		messages: w.newLane(Lane{Kind: messagesLane}, pyramid.Instants),
	}
	for batch := range w.player.Play(thread) {
		for i := range batch {
			t.add(&batch[i])
		}
	}
}

func (t *threadEvents) add(e *events.Event) {
	switch e.Kind {
	case events.Enter:
		*grown(&grown(&t.tracks, int(e.Track)).entered, min(int(e.Depth), maxDepth)) = e.Time
	case events.Leave:
		t.leave(e)
	case events.RangeStart:
		t.startRange(e)
	case events.Mark:
		t.addNamed(t.markLane, 0, instant(e.Time), t.regionLabel(&t.marks, e.Region, markMatch))
	case events.VirtualBegin:
		t.resumed = e.Time
	case events.VirtualEnd:
		label := t.labels.id(regionMatch, Label{Name: fmt.Sprint("virtual thread ", e.Value)})
		t.addNamed(t.virtuals, 0, model.Interval{Begin: t.resumed, End: e.Time}, label)
	case events.Send:
		t.addMessage(e, e.Message.To.Closer, e.Message.To.Closing.End, 0)
	case events.Receive:
		t.addMessage(e, e.Message.From.Starter, e.Message.From.Begin, receivedBit)
	case events.Reading:
		t.addReading(e)
	case events.GapBegin:
		for _, last := range t.readings {
			last.known = false
		}
	}
}

func instant(time model.Nanos) model.Interval { return model.Interval{Begin: time, End: time} }

func (t *threadEvents) leave(e *events.Event) {
	track := &t.tracks[e.Track]
	if !track.hasRegions {
		track.regions, track.hasRegions = t.newLane(Lane{Kind: regionsLane, Name: t.player.Tracks[e.Track]}, pyramid.Slices), true
	}
	during := model.Interval{Begin: track.entered[min(int(e.Depth), maxDepth)], End: e.Time}
	t.addNamed(track.regions, int(e.Depth), during, t.regionLabel(&t.regions, e.Region, regionMatch))
}

// startRange puts a range in the first row that is free.
func (t *threadEvents) startRange(e *events.Event) {
	track := grown(&t.tracks, int(e.Track))
	if !track.hasRanges {
		track.ranges, track.hasRanges = t.newLane(Lane{Kind: rangesLane, Name: t.player.Tracks[e.Track]}, pyramid.Slices), true
	}
	if track.ranges == nil {
		return
	}
	depth := slices.IndexFunc(track.ranges.rows, func(row *pyramid.Writer) bool { return row.End() <= e.Time })
	if depth < 0 {
		depth = len(track.ranges.rows)
	}
	t.addNamed(track.ranges, depth, model.Interval{Begin: e.Time, End: e.Until}, t.regionLabel(&t.regions, e.Region, regionMatch))
}

func (w *detailWriter) regionLabel(known *[]int32, region model.RegionID, kind string) int32 {
	id := grown(known, int(region))
	if trace := w.player.Trace; *id == 0 {
		label := Label{Name: trace.RegionName(region)}
		if trace.Regions[region].Name == "" {
			label.Detail, kind = trace.RegionFrame(region).Module, functionMatch
		}
		*id = w.labels.id(kind, label)
	}
	return *id
}

// A message's Label is the other thread, doubled, with receivedBit. Its Value is how much later that saw it, and Extra its bytes.
const receivedBit = 1

func (t *threadEvents) addMessage(e *events.Event, other model.ThreadID, otherTime model.Nanos, received int32) {
	if other != events.NoThread {
		t.messages.add(0, pyramid.Record{Interval: instant(e.Time), Label: int32(other)*2 + received, Value: int64(otherTime - e.Time), Extra: e.Message.Bytes})
	}
}

// addReading draws how fast a counter rose since its last reading.
func (t *threadEvents) addReading(e *events.Event) {
	last := t.readings[e.Name]
	if last == nil {
		lane, scale := Lane{Kind: counterLane, Name: t.player.Trace.Names[e.Name], Unit: "per second"}, 1.0
		if strings.HasSuffix(lane.Name, "-clock") { // It counts nanoseconds.
			lane.Unit, scale = "s per second", 1e-9
		}
		last = &reading{lane: t.newLane(lane, pyramid.Values), scale: scale}
		t.readings[e.Name] = last
	}
	if during := (model.Interval{Begin: last.time, End: e.Time}); last.known {
		if during.Length() == 0 {
			return
		}
		last.lane.add(0, pyramid.Record{Interval: during, Value: pyramid.ValueOf(last.scale * float64(e.Value-last.total) / during.Length().Seconds())})
	}
	last.time, last.total, last.known = e.Time, e.Value, true
}
