package table

import (
	"math"
	"math/bits"
	"strconv"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/model"
)

type eventRow struct {
	Start    int64    `parquet:"start_ns,delta"`
	Duration int64    `parquet:"duration_ns,delta"`
	Thread   int32    `parquet:"thread,delta"`
	Rank     *int32   `parquet:"rank"`
	Kind     string   `parquet:"kind,dict"`
	Track    string   `parquet:"track,dict"`
	Name     string   `parquet:"name,dict"`
	Depth    int32    `parquet:"depth,delta"`
	Value    *float64 `parquet:"value"`
	Cut      bool     `parquet:"cut"`

	value float64
}

var eventKinds = events.KindsOf(
	events.Enter, events.Leave, events.RangeStart, events.TeamBegin, events.TeamEnd, events.VirtualBegin,
	events.VirtualEnd, events.GapBegin, events.Release, events.Create, events.Launch, events.Sample, events.Mark, events.Reading,
	events.Curve, events.Heap, events.Raw,
)

// begin is what a row needs of the event that began it.
type begin struct {
	time model.Nanos
	cut  bool
}

// makeEventRows lists what has a duration at its end, and anything else at once.
func makeEventRows(r *rows[eventRow], batch []events.Event) {
	if r.open == nil {
		r.open = make([][]begin, len(r.tracks)+otherStacks)
	}
	for i := range batch {
		takeEvent(r, &batch[i])
	}
}

// The stacks of open things that follow the tracks' in rows.open.
const (
	virtualStack = iota
	memberStack
	masterStack
	otherStacks
)

// stackOf returns the stack on which an event's begin waits for its end.
func stackOf(r *rows[eventRow], e *events.Event) *[]begin {
	switch {
	case e.Kind <= events.Leave:
		return &r.open[e.Track]
	case e.Kind >= events.VirtualBegin:
		return &r.open[len(r.tracks)+virtualStack]
	case e.Master:
		return &r.open[len(r.tracks)+masterStack]
	}
	return &r.open[len(r.tracks)+memberStack]
}

// addEvent adds the row of something that lasts from one time to another.
func addEvent(r *rows[eventRow], e *events.Event, from, to model.Nanos, kind, name string) *eventRow {
	row := r.add()
	row.Start = int64(from)
	row.Duration = int64(to - from)
	row.Thread = int32(e.Thread)
	row.Rank = r.rank
	row.Kind = kind
	row.Name = name
	row.Cut = e.Cut
	return row
}

// addEnded adds the row of what an event ends.
func addEnded(r *rows[eventRow], e *events.Event, kind, name string) *eventRow {
	stack := stackOf(r, e)
	began := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	row := addEvent(r, e, began.time, e.Time, kind, name)
	row.Cut = row.Cut || began.cut
	return row
}

func (row *eventRow) set(value float64) {
	if !math.IsNaN(value) {
		row.Value = cell(&row.value, value)
	}
}

// setWhole sets a row's value to a whole number, and warns if a double rounds that.
func setWhole(r *rows[eventRow], row *eventRow, value uint64) {
	const mantissa = 53
	row.set(float64(value))
	if bits.Len64(value)-bits.TrailingZeros64(value) > mantissa {
		r.job.Omit("the last digits of values above 2^53")
	}
}

func regionKind(track events.TrackID) string {
	switch track {
	case events.Functions:
		return "function"
	case events.Calls:
		return "call"
	}
	return "annotation"
}

func takeEvent(r *rows[eventRow], e *events.Event) {
	instant := func(kind, name string) *eventRow { return addEvent(r, e, e.Time, e.Time, kind, name) }
	switch e.Kind {
	case events.Enter, events.TeamBegin, events.VirtualBegin:
		stack := stackOf(r, e)
		*stack = append(*stack, begin{e.Time, e.Cut})
	case events.Leave:
		row := addEnded(r, e, regionKind(e.Track), r.region(e.Region))
		row.Track = r.tracks[e.Track]
		row.Depth = e.Depth
	case events.TeamEnd:
		if row := addEnded(r, e, "parallel", r.site(e.Stack).Function); e.Value != 0 {
			setWhole(r, row, e.Value)
		}
	case events.VirtualEnd:
		setWhole(r, addEnded(r, e, "virtual_thread", ""), e.Value)
	case events.RangeStart:
		row := addEvent(r, e, e.Time, e.Until, "range", r.region(e.Region))
		row.Track = r.tracks[e.Track]
		row.Cut = e.Cut || e.Peer == events.NoThread || e.Until == r.end
	case events.GapBegin:
		addEvent(r, e, e.Time, e.Until, "unrecorded", "")
	case events.Mark:
		instant("mark", r.region(e.Region)).Track = r.tracks[e.Track]
	case events.Sample:
		setWhole(r, instant("sample", r.site(e.Stack).Function), e.Value)
	case events.Release:
		instant("release", r.object(e.Object))
	case events.Create:
		instant("create", r.site(e.Stack).Function).set(float64(e.Peer))
	case events.Launch:
		addEvent(r, e, e.Time, e.Until, "launch", r.site(e.Stack).Function).set(float64(e.Peer))
	case events.Reading:
		setWhole(r, instant("counter", r.name(e.Name)), e.Value)
	case events.Curve:
		instant("value", r.region(e.Region)).set(e.Float())
	case events.Heap:
		setWhole(r, instant("heap", ""), e.Value)
	case events.Raw:
		if typed := e.Raw.Typed(); e.Raw.Kind == format.KindTyped {
			setWhole(r, instant("typed", strconv.FormatUint(typed.Type, 10)), typed.Value)
		}
	}
}
