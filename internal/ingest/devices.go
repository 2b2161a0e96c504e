package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/human"
	"holdup/internal/ingest/gpu"
	"holdup/internal/model"
)

// devices has what the first pass collects of a process's GPUs. Package gpu puts it together once all is read.
type devices struct {
	*gpu.Collector
	streams map[int32]gpu.Stream
	// numbers has what the vendor calls each stream, and described each device by the process's number for it.
	numbers   map[int32]uint64
	described map[int32]model.Device
	// gaps are the times in which calls were not recorded.
	gaps []model.Interval
}

// findDevices reads the definitions that are about GPUs. A process without any pays nothing more.
func (r *reader) findDevices() {
	d := &devices{streams: map[int32]gpu.Stream{}, numbers: map[int32]uint64{}, described: map[int32]model.Device{}}
	deviceOf := map[int32]int32{} // by context
	var states []format.GPUState
	var lost uint64
	for i := range r.Notes {
		switch note := &r.Notes[i]; note.Kind {
		case format.KindGPUDevice:
			device := note.GPUDevice()
			d.described[int32(device.Device)] = model.Device{UUID: device.UUID, Name: device.Name}
		case format.KindGPUContext:
			deviceOf[int32(note.GPUContext().Context)] = int32(note.GPUContext().Device)
		case format.KindGPUStream:
			stream := note.GPUStream()
			d.streams[int32(stream.Stream)] = gpu.Stream{Context: int32(stream.Context)}
			d.numbers[int32(stream.Stream)] = stream.Number
		case format.KindGPUState:
			states = append(states, note.GPUState())
		case format.KindGPULost:
			lost += note.GPULost().Records
			d.gaps = append(d.gaps, model.Interval{Begin: boundedTime(note.GPULost().From), End: boundedTime(note.GPULost().To)})
		}
	}
	delete(d.streams, 0)
	if len(states)+len(d.streams) == 0 {
		return
	}
	for id, stream := range d.streams {
		d.streams[id] = gpu.Stream{Context: stream.Context, Device: deviceOf[stream.Context]}
	}
	if lost > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the GPU's runtime dropped %s, whose time counts as unrecorded", human.Plural(int(min(lost, 1<<62)), "record")))
	}
	r.GPU.Traced = true
	d.gaps = model.Union(slices.Concat(d.gaps, r.Pauses, r.untimedIntervals(states)))
	d.Collector = gpu.NewCollector()
	r.devices = d
}

func (r *reader) closeDevices() error {
	if r.devices == nil {
		return nil
	}
	return r.devices.Close()
}

// untimedIntervals returns when the probe timed no operations, and counts the launches of those times.
func (r *reader) untimedIntervals(states []format.GPUState) (untimed []model.Interval) {
	slices.SortStableFunc(states, func(a, b format.GPUState) int { return cmp.Compare(a.Nanos, b.Nanos) })
	for i, change := range states {
		r.GPU.Untimed += int64(min(change.Launches, 1<<40))
		if state := spec.GPUState(change.State); state == spec.GPUCounted || state == spec.GPUUnrecorded {
			during := model.Interval{Begin: boundedTime(change.Nanos), End: model.Forever}
			if i+1 < len(states) {
				during.End = boundedTime(states[i+1].Nanos)
			}
			untimed = append(untimed, during)
		}
	}
	return untimed
}

// gpuCallName returns the name of the region for a call that waits for a GPU. Most calls are waits only when they are slow,
// so their regions must not pass for a count of all.
func gpuCallName(function string) string {
	if strings.Contains(function, "Synchronize") {
		return function
	}
	return function + " (slow calls)"
}

// applyGPUCall takes a call of a GPU's runtime.
func (t *Thread) applyGPUCall(e *format.Event) {
	r, stored := t.reader, e.GPUCall()
	stack := t.stackHere(stored.Stack) // A second reading must make the same scoped stacks.
	if r.devices == nil || t.Paused {
		return
	}
	call := gpu.Call{
		Number: callNumber(stored.Call), Interval: model.Interval{Begin: r.timeOf(e.Ticks - min(stored.Length, e.Ticks)), End: t.Now},
		Stack: stack, Kernel: r.NameOf(stored.Kernel), Thread: int32(t.Number), Action: spec.GPUAction(stored.Action),
		Waited: t.lastSpan.Kind == format.WaitGPU && t.lastSpan.End == t.Now,
	}
	switch {
	case call.Waited:
		call.Begin = t.lastSpan.Begin
		t.lastSpan.Kind = format.WaitWork // A wait belongs to one call only.
	case call.Action == spec.GPULaunch, call.Action == spec.GPULaunchGraph, call.Action == spec.GPUTransfer:
		// The replay ends a step of the thread at a release, so that the stream can wait for that very instant.
		call.Begin = min(max(call.Begin, t.lastSpan.End, t.lastRelease), t.Now)
		t.addRelease(call.Begin, stack, 0, 0, model.Wake)
	}
	t.Releases++ // It hands out work, and so is no background thread.
	r.devices.AddCall(call)
}

func callNumber(call uint64) int64 { return int64(boundedTime(call)) }

// takeDeviceEvent takes an event that a GPU's runtime has reported after the fact.
func (r *reader) takeDeviceEvent(e *format.Event) {
	if r.onDeviceRecord != nil {
		r.onDeviceRecord(e)
	}
	d := r.devices
	if d == nil {
		return
	}
	switch e.Kind {
	case format.KindGPUKernel:
		k := e.GPUKernel()
		r.addRun(e, gpu.Run{Call: callNumber(k.Call), Stream: int32(k.Stream), Name: r.NameOf(k.Name)}, k.Start, k.Length)
	case format.KindGPUCopy:
		c := e.GPUCopy()
		from, to := spec.GPUMemory(c.From), spec.GPUMemory(c.To)
		r.addRun(e, gpu.Run{
			Call: callNumber(c.Call), Stream: int32(c.Stream), Sort: model.Copy, Bytes: int64(min(c.Bytes, maxBytes)),
			Name: copyName(from, to), Pageable: from == spec.PageableMemory || to == spec.PageableMemory,
		}, c.Start, c.Length)
	case format.KindGPUSet:
		s := e.GPUSet()
		r.addRun(e, gpu.Run{
			Call: callNumber(s.Call), Stream: int32(s.Stream), Sort: model.Set, Bytes: int64(min(s.Bytes, maxBytes)), Name: memset,
		}, s.Start, s.Length)
	case format.KindGPUEvent:
		event := e.GPUEvent()
		d.AddOrdering(gpu.Ordering{Call: callNumber(event.Call), Event: event.Event, Stream: int32(event.Stream), Records: true})
	case format.KindGPUAwait:
		await := e.GPUAwait()
		d.AddOrdering(gpu.Ordering{Call: callNumber(await.Call), Event: await.Event, Stream: int32(await.Stream), Context: int32(await.Context)})
	}
}

// addRun drops an operation whose times cannot be true, as CUPTI gives now and then. Its launch then lacks a record.
func (r *reader) addRun(e *format.Event, run gpu.Run, start, length uint64) {
	run.Begin = boundedTime(start)
	run.End = run.Begin + boundedTime(length)
	if _, known := r.devices.streams[run.Stream]; !known || run.Begin < r.Started || run.End > r.timeOf(e.Ticks)+model.Second {
		return
	}
	r.devices.AddRun(run)
}

// Copies and sets have no names in the stream. Their ids count down from -1, since a name that was added to the tables
// during the reading would give the later ones other ids than a second reading does.
const (
	memset model.NameID = -1 - iota
	copyToDevice
	copyFromDevice
	copyOnDevice
	otherCopy
)

var transferNames = map[model.NameID]string{
	memset: "memset", copyToDevice: "memcpy to GPU", copyFromDevice: "memcpy from GPU", copyOnDevice: "memcpy GPU to GPU", otherCopy: "memcpy",
}

func copyName(from, to spec.GPUMemory) model.NameID {
	onHost := func(memory spec.GPUMemory) bool { return memory == spec.PageableMemory || memory == spec.PinnedMemory }
	switch {
	case onHost(from) && !onHost(to):
		return copyToDevice
	case onHost(to) && !onHost(from):
		return copyFromDevice
	case from == spec.DeviceMemory && to == spec.DeviceMemory:
		return copyOnDevice
	}
	return otherCopy
}
