package paraver

import (
	"math"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/model"
)

// regionEvent is how a region begins and ends. As in Extrae's stacked types, a 0 of the same type ends the innermost.
type regionEvent struct{ enter, leave pairs }

func (w *writer) regionEventOf(e *events.Event) *regionEvent {
	name, event := w.trace.RegionName(e.Region), &regionEvent{}
	add := func(t *eventType, value int64) {
		event.enter.add(t, value)
		event.leave.add(t, 0)
	}
	if e.Track == events.Functions {
		frame := w.trace.RegionFrame(e.Region)
		frame.Function = name
		at := w.userFunction.placeOf(frame)
		add(w.userFunction.function, at.function)
		add(w.userFunction.line, at.line)
		return event
	}
	var known call
	if e.Track == events.Calls {
		known = w.call(name)
	}
	if known.eventType == nil {
		known.eventType = w.declare(firstTrackType+uint64(e.Track), "Region ("+w.player.Tracks[e.Track]+")", newNames())
		known.value = known.values.id(name)
	}
	add(known.eventType, known.value)
	return event
}

func (w *writer) takeRegion(r *row, e *events.Event) {
	if user := w.userTracks[e.Track]; user != nil {
		w.takeUserRegion(r, e, user)
		return
	}
	if w.regions[e.Region] == nil {
		w.regions[e.Region] = w.regionEventOf(e)
	}
	if e.Kind == events.Enter {
		w.events(&w.regions[e.Region].enter)
	} else {
		w.events(&w.regions[e.Region].leave)
	}
}

func (w *writer) takeAnnotation(r *row, e *events.Event) {
	switch e.Kind {
	case events.Mark:
		w.event(w.mark, w.mark.values.id(w.trace.RegionName(e.Region)))
	case events.RangeStart, events.RangeStop:
		edge := w.rangeStart
		if e.Kind == events.RangeStop {
			edge = w.rangeStop
		}
		w.event(edge, edge.values.id(w.trace.RegionName(e.Region)))
		w.event(w.rangeID, int64(e.Value))
	case events.VirtualBegin, events.VirtualEnd:
		r.virtual = e.Value
		r.inVirtual = e.Kind == events.VirtualBegin
		w.event(w.virtual, valueIf(r.inVirtual, int64(e.Value)))
	case events.Release:
		w.event(w.release, w.objects.Get(e.Object, func() int64 { return w.release.values.id(w.trace.ObjectName(e.Object)) }))
	case events.Sample:
		w.events(w.sampleStacks.Get(e.Stack, func() *pairs { return w.stackPairs(w.sampled, e.Stack, mostLevels) }))
	case events.Heap:
		w.event(w.heap, int64(e.Value))
	case events.Curve:
		w.takeCurve(e.Region, e.Float())
	}
}

func (w *writer) takeCurve(region model.RegionID, value float64) {
	const decimals, scale = 6, 1e6
	scaled := math.Round(value * scale)
	if !(math.Abs(scaled) < math.MaxInt64) {
		w.job.Omit("values that are not finite or beyond 9e12")
		return
	}
	if math.Abs(scaled-value*scale) > math.Abs(value*scale)/1000 {
		w.job.Omit("the digits of small values past six decimals")
	}
	w.event(w.curves.Get(region, func() *eventType {
		name := w.trace.RegionName(region)
		t := w.declare(firstCurveType+uint64(w.curveNames.id(name)), name, newValues(0))
		t.decimals = decimals
		return t
	}), int64(scaled))
}

// syncCall is a value of ioCall that Extrae lacks.
const syncCall = 100

// ioCalls has Extrae's value for each operation.
var ioCalls = [...]int64{1, 2, syncCall, 11, 14}

func (w *writer) takeRecorded(r *row, raw *format.Event) {
	switch raw.Kind {
	case format.KindTyped:
		w.takeTyped(r, raw.Typed())
	case format.KindCallers:
		stack := model.StackID(raw.Callers().Stack)
		w.events(w.callerStacks.Get(stack, func() *pairs { return w.stackPairs(w.callers, stack, mostLevels) }))
	case format.KindReading:
		w.read(w.counter(model.NameID(raw.Reading().Counter)), int64(raw.Reading().Delta))
	case format.KindIO:
		// The call is only known at its end, and the lines before that are written.
		if call := raw.IO(); call.Operation < uint64(len(ioCalls)) {
			w.event(w.ioCall, ioCalls[call.Operation])
			w.event(w.ioFile, w.ioFile.values.id(w.trace.Names[call.File]))
			w.event(w.ioBytes, int64(call.Bytes))
			w.event(w.ioTime, int64(call.Nanos))
			w.event(w.ioCall, 0)
		}
	}
}
