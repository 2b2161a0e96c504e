package tracetest

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// GPU is a process's use of one device. It runs each operation as soon as its stream lets it, so a script gives only lengths.
type GPU struct {
	// Latency is how many milliseconds an operation takes to start after its launch.
	Latency float64
	// Skew is how many milliseconds its records are ahead of the host's clock, and LaunchCost how many a launch takes.
	Skew, LaunchCost float64

	process *process
	context uint64
	streams []*Stream
}

// Stream is a queue of operations on a GPU.
type Stream struct {
	*GPU
	id uint64
	// free is when all that is queued on it will have ended.
	free uint64
}

// GPUEvent is a point in a stream.
type GPUEvent struct{ id, time uint64 }

// OpenGPU makes the thread's process use the device with a UUID from now on.
func (t *Thread) OpenGPU(uuid string) *GPU {
	p := t.process
	p.gpus++
	p.define(format.GPUState{Nanos: t.now, State: uint64(spec.GPUTimed)}.At(t.now))
	p.define(format.GPUDevice{Device: p.gpus - 1, UUID: uuid, Name: "Test GPU"}.At(t.now))
	p.define(format.GPUContext{Context: p.gpus, Device: p.gpus - 1}.At(t.now))
	return &GPU{process: p, context: p.gpus}
}

// NewStream adds a stream, whose number is 7 for the first.
func (g *GPU) NewStream() *Stream {
	p := g.process
	p.gpuStreams++
	p.define(format.GPUStream{Stream: p.gpuStreams, Context: g.context, Number: 6 + p.gpuStreams}.At(0))
	g.streams = append(g.streams, &Stream{GPU: g, id: p.gpuStreams})
	return g.streams[len(g.streams)-1]
}

// SetGPUState says what is recorded from now on, and how many launches were only counted until now.
func (t *Thread) SetGPUState(state spec.GPUState, launches uint64) *Thread {
	t.process.define(format.GPUState{Nanos: t.now, State: uint64(state), Launches: launches}.At(t.now))
	return t
}

// Now is how far the thread's script has got, in nanoseconds.
func (t *Thread) Now() uint64 { return t.now }

// report writes a record as the runtime does, at a time.
func (p *process) report(record Event, now uint64) {
	p.reported = max(p.reported, now)
	p.text.WriteString(record.At(p.reported).Text(spec.DeviceThread) + "\n")
}

func (p *process) nextCall() uint64 {
	p.gpuCalls++
	return p.gpuCalls
}

// gpuCall writes a call that takes no time.
func (t *Thread) gpuCall(call uint64, action spec.GPUAction, in, kernel string) *Thread {
	return t.gpuCallSince(t.now, call, action, in, kernel)
}

func (t *Thread) gpuCallSince(begin, call uint64, action spec.GPUAction, in, kernel string) *Thread {
	event := format.GPUCall{Length: t.now - begin, Call: call, Action: uint64(action), Stack: t.process.stack(in)}
	if kernel != "" {
		event.Kernel = t.process.resourceName(kernel)
	}
	return t.Emit(event)
}

// BeginGPUWait starts a call that waits for a GPU.
func (t *Thread) BeginGPUWait(function, in string) *Thread {
	return t.Emit(format.Begin{Kind: format.WaitGPU, Stack: t.process.stack(in), Name: t.process.resourceName(function), Held: uint64(len(t.held))})
}

// gpuWait writes a call that waits until a time.
func (t *Thread) gpuWait(call uint64, action spec.GPUAction, function, in string, until uint64) *Thread {
	begin := t.now
	t.BeginGPUWait(function, in)
	t.now = max(t.now, until)
	return t.Emit(format.End{}).gpuCallSince(begin, call, action, in, "")
}

// occupy returns the start and length of a stream's next operation.
func (s *Stream) occupy(launched uint64, milliseconds float64) (start, length uint64) {
	start = max(s.free, launched+nanos(s.Latency))
	s.free = start + nanos(milliseconds)
	return start, s.free - start
}

func (s *Stream) runKernel(call, launched uint64, kernel string, milliseconds float64) {
	start, length := s.occupy(launched, milliseconds)
	s.process.report(format.GPUKernel{Start: start + uint64(int64(s.Skew*1e6)), Length: length, Call: call, Stream: s.id, Name: s.process.resourceName(kernel)}, s.free)
}

// Launch queues a kernel.
func (t *Thread) Launch(s *Stream, in, kernel string, milliseconds float64) *Thread {
	call := t.process.nextCall()
	begin := t.now
	s.runKernel(call, begin, kernel, milliseconds)
	return t.Unsampled(s.LaunchCost).gpuCallSince(begin, call, spec.GPULaunch, in, kernel)
}

// LaunchWhenFree queues a kernel in a call that waits for room in the queue, and returns some milliseconds after an event.
func (t *Thread) LaunchWhenFree(s *Stream, in, kernel string, milliseconds float64, room GPUEvent, late float64) *Thread {
	call := t.process.nextCall()
	s.runKernel(call, room.time, kernel, milliseconds)
	return t.gpuWait(call, spec.GPULaunch, "cudaLaunchKernel", in, room.time+nanos(late))
}

// LaunchGraph queues several runs of a kernel with one call.
func (t *Thread) LaunchGraph(s *Stream, in, kernel string, milliseconds ...float64) *Thread {
	call := t.process.nextCall()
	for _, length := range milliseconds {
		s.runKernel(call, t.now, kernel, length)
	}
	return t.gpuCall(call, spec.GPULaunchGraph, in, "")
}

// LaunchLost queues a kernel whose record never comes.
func (t *Thread) LaunchLost(s *Stream, in, kernel string, milliseconds float64) *Thread {
	s.occupy(t.now, milliseconds)
	return t.gpuCall(t.process.nextCall(), spec.GPULaunch, in, kernel)
}

// LaunchUnseen queues a kernel by a call that is not recorded.
func (t *Thread) LaunchUnseen(s *Stream, kernel string, milliseconds float64) *Thread {
	s.runKernel(t.process.nextCall(), t.now, kernel, milliseconds)
	return t
}

// Copy copies a megabyte, and waits until that is done.
func (t *Thread) Copy(s *Stream, in string, from, to spec.GPUMemory, milliseconds float64) *Thread {
	call := t.process.nextCall()
	start, length := s.occupy(t.now, milliseconds)
	t.process.report(format.GPUCopy{Start: start, Length: length, Call: call, Stream: s.id, Bytes: 1 << 20, From: uint64(from), To: uint64(to)}, s.free)
	return t.gpuWait(call, spec.GPUTransfer, "cudaMemcpy", in, s.free)
}

// RecordEvent marks the present end of a stream.
func (t *Thread) RecordEvent(s *Stream) GPUEvent {
	call := t.process.nextCall()
	t.process.report(format.GPUEvent{Call: call, Stream: s.id, Event: call}, t.now)
	t.gpuCall(call, spec.GPURecordEvent, "", "")
	return GPUEvent{call, s.free}
}

// StreamWait makes a stream's later operations wait for an event.
func (t *Thread) StreamWait(s *Stream, event GPUEvent) *Thread {
	call := t.process.nextCall()
	s.HoldBack(event)
	t.process.report(format.GPUAwait{Call: call, Context: s.context, Stream: s.id, Event: event.id}, t.now)
	return t.gpuCall(call, spec.GPUStreamWait, "", "")
}

// HoldBack is StreamWait without a record, as the default stream waits for all others.
func (s *Stream) HoldBack(event GPUEvent) { s.free = max(s.free, event.time) }

func (t *Thread) synchronize(await format.GPUAwait, function, in string, until uint64) *Thread {
	await.Call = t.process.nextCall()
	t.process.report(await, t.now)
	return t.gpuWait(await.Call, spec.GPUSynchronize, function, in, until)
}

// SyncStream waits until a stream is empty.
func (t *Thread) SyncStream(s *Stream, in string) *Thread {
	return t.synchronize(format.GPUAwait{Context: s.context, Stream: s.id}, "cudaStreamSynchronize", in, s.free)
}

// SyncEvent waits for an event.
func (t *Thread) SyncEvent(event GPUEvent, in string) *Thread {
	return t.synchronize(format.GPUAwait{Event: event.id}, "cudaEventSynchronize", in, event.time)
}

func (g *GPU) free() (time uint64) {
	for _, s := range g.streams {
		time = max(time, s.free)
	}
	return time
}

// SyncDevice waits until all streams are empty.
func (t *Thread) SyncDevice(g *GPU, in string) *Thread {
	return t.synchronize(format.GPUAwait{Context: g.context}, "cudaDeviceSynchronize", in, g.free())
}

// FreeGPUMemory waits likewise, but no record says for what.
func (t *Thread) FreeGPUMemory(g *GPU, in string) *Thread {
	return t.gpuWait(t.process.nextCall(), spec.GPUManage, "cudaFree", in, g.free())
}
