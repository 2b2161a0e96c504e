package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// streamWriter gives each of a process's GPU streams a timeline, after those of its threads. It implements gpu.Output.
//
// Such a timeline is covered by spans. An operation is a span of work. The time before it is a wait of the kind launch,
// but for the parts in which records may be missing, which are unrecorded.
type streamWriter struct {
	*reader
	// timelines has the Number of each stream's, and started those that have had an operation.
	timelines map[int32]int32
	started   map[int32]*Thread
	kinds     map[model.NameID]operationKind
}

// operationKind is what all operations of one name share.
type operationKind struct {
	frame  model.FrameID
	region model.RegionID
	sort   model.OperationSort
}

// finishDevices makes the streams' timelines, once all events are read.
func (r *reader) finishDevices() {
	const harmlessSkew = model.Millisecond
	d := r.devices
	if d == nil || len(r.Threads) == 0 {
		return
	}
	w := &streamWriter{reader: r, timelines: map[int32]int32{}, started: map[int32]*Thread{}, kinds: map[model.NameID]operationKind{}}
	for i, stream := range slices.Sorted(maps.Keys(d.streams)) {
		w.timelines[stream] = int32(r.Threads[len(r.Threads)-1].Number + 1 + i)
	}
	result := d.Finish(d.streams, d.gaps, w)
	for _, stream := range slices.Sorted(maps.Keys(w.started)) {
		r.Threads = append(r.Threads, w.started[stream])
		r.Latest = max(r.Latest, w.started[stream].End)
	}
	result.Facts.Traced, result.Facts.Untimed = true, r.GPU.Untimed
	r.GPU = result.Facts
	if result.Missing > 0 && len(d.gaps) == 0 { // A pause or a loss explains itself.
		r.Warnings = append(r.Warnings, fmt.Sprintf("the GPU's runtime gave no record for %s of its launches, whose time counts as unrecorded", human.Count(result.Missing)))
	}
	if result.Skew > harmlessSkew {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the GPU's clock is up to %s off the host's, so shorter gaps on the GPU may be blamed on the wrong code",
			human.Seconds(result.Skew.Seconds())))
	}
}

// Describe implements gpu.Output.
func (w *streamWriter) Describe(name model.NameID, sort model.OperationSort, launch model.StackID) (model.StackID, model.RegionID, model.OperationSort) {
	stacks := w.tables.Stacks
	kind, known := w.kinds[name]
	if !known {
		text := transferNames[name]
		if name >= 0 {
			text = cmp.Or(symbol.KernelName(w.tables.Names[name]), model.Unknown)
		}
		if symbol.IsCommunicationKernel(text) {
			sort = model.Communication
		}
		region := w.addRegion(model.Region{Track: w.tables.InternName(model.DeviceTrack), Name: text})
		kind = operationKind{stacks.InternFrame(model.Frame{Function: text, Module: model.DeviceModule}), region, sort}
		w.kinds[name] = kind
	}
	return w.inScope(stacks.Push(stacks.Plain(launch), kind.frame), stacks.Scope(launch)), kind.region, kind.sort
}

// Timeline implements gpu.Output.
func (w *streamWriter) Timeline(stream int32) int32 { return w.timelines[stream] }

// AddWait implements gpu.Output.
func (w *streamWriter) AddWait(thread int32, p *model.Prerequisite) {
	w.byNumber[uint32(thread)].sink.AddPrerequisite(p)
}

// AddOperation implements gpu.Output.
func (w *streamWriter) AddOperation(stream int32, o *model.Operation, after []model.Prerequisite, gaps []model.Interval) {
	if model.Covered(w.Pauses, o.Interval) == o.Length() {
		return
	}
	t := w.started[stream]
	if t == nil {
		t = w.start(stream, o)
	}
	waiting := model.Interval{Begin: t.End, End: o.Begin}
	for _, gap := range model.EndingAfter(gaps, t.End) {
		if gap.Begin >= o.Begin {
			break
		}
		if gap = gap.Within(waiting); gap.Begin > t.End {
			t.addStreamSpan(format.WaitLaunch, gap.Begin, o.LaunchStack)
		}
		if gap.Length() > 0 {
			t.addStreamSpan(format.WaitUnrecorded, gap.End, model.UnknownStack)
		}
	}
	t.addStreamSpan(format.WaitLaunch, o.Begin, o.LaunchStack)
	if o.Launcher != 0 {
		t.sink.AddPrerequisite(&model.Prerequisite{Interval: waiting, Time: o.Launched, Source: o.Launcher, Stack: o.LaunchStack})
	}
	for _, p := range after {
		p.Interval = waiting
		t.sink.AddPrerequisite(&p)
	}
	t.addStreamSpan(format.WaitWork, o.End, o.Stack)
	t.sink.AddOperation(o)
}

// start begins a stream's timeline at the launch of its first operation. The launching thread counts as its creator.
func (w *streamWriter) start(stream int32, first *model.Operation) *Thread {
	number, place := int(w.timelines[stream]), w.devices.streams[stream].Device
	device := w.devices.described[place]
	device.Number = int(place)
	// Without a UUID it is not known which processes share the device.
	device.Key = cmp.Or(device.UUID, fmt.Sprintf("%d of process %d", place, w.PID))
	t := &Thread{
		ThreadFacts: model.ThreadFacts{
			Interval: model.Interval{Begin: first.Launched, End: first.Launched}, Number: number, Entry: w.Unknown,
			Name: fmt.Sprintf("GPU %d stream %d", place, w.devices.numbers[stream]), Finished: true, Background: true, TailRunning: 1,
		},
		Attached: first.Launched, Device: device, sink: w.sinkFor(number),
	}
	if first.Launcher != 0 {
		w.Creates = append(w.Creates, Action{Time: first.Launched, By: int(first.Launcher), Target: number, Stack: first.LaunchStack})
	}
	w.started[stream] = t
	return t
}

// addStreamSpan extends a stream's timeline up to a time.
func (t *Thread) addStreamSpan(kind format.WaitKind, until model.Nanos, stack model.StackID) {
	t.lastSpan = model.Span{Interval: model.Interval{Begin: t.End, End: until}, Kind: kind, Stack: stack}
	t.addLastSpan()
	t.End = until
}
