package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// LongestTick is the longest that a running thread goes between samples, outside a system call.
const LongestTick = 10 * model.Millisecond

// SampleWeights is the state that shares a thread's working time among its samples, by its CPU clock.
//
// The working time between two samples is split at its middle, since giving all of it to the later one would favour
// the end of every burst of work. But a long system call delays its own sample, so the CPU time beyond one tick
// goes to the later one.
type SampleWeights struct {
	// Latest is the last sample, if Sampled. It goes to the sink once the next one has fixed its weight.
	Latest  model.Sample
	Sampled bool
	// Preempted says that the thread has been preempted since Latest.
	Preempted bool
	// RecentSpans counts its spans since the last sample event.
	RecentSpans uint64
	// CPUClock is the last reading of the thread's CPU clock, and Unread is the working time since then.
	CPUClock uint64
	Unread   model.Nanos
	// Working is the working time from Latest to that reading, and Running is the part of it on a CPU.
	Working, Running model.Nanos
}

// applyPreempted takes the time off the CPU for preemption, unless the thread also slept more often than its recorded
// waits explain. It was then blocked in a page fault or an untraced call, which may have taken far longer.
func (t *Thread) applyPreempted(sleeps uint64) {
	const sleepsPerWait = 2 // A woken thread may find its lock taken again.
	if sleeps > sleepsPerWait*t.RecentSpans {
		return
	}
	t.Preempted = true
	t.reader.tables.Stacks.StandIn(model.Preempted) // Blame needs it, and cannot add to the stacks.
}

func (t *Thread) applySample(e *format.Event) {
	r, stored := t.reader, e.Sample()
	mode := t.takeMode(stored.Stack)
	t.RecentSpans = 0
	if wait := t.innermostWait(); t.Paused || wait != nil && wait.Kind != format.WaitWork {
		t.readCPUClock(stored.CPU)
		t.Preempted = t.Preempted && t.Working-t.Running > LongestTick/20 // Otherwise the preemption was within the wait.
		return
	}
	sample := model.Sample{Time: t.Now, Stack: r.inScope(r.tables.Stacks.InMode(r.StackOf(stored.Stack), mode), t.currentScope())}
	for _, address := range stored.Held {
		if lock := r.objectAt[address]; lock != 0 {
			sample.Held |= r.Objects[lock].LockBit()
		}
	}
	t.addSample(sample, stored.CPU)
}

// readCPUClock takes a reading of the CPU clock. Waits use some CPU too, so at most the working time counts.
func (t *Thread) readCPUClock(clock uint64) {
	t.Working += t.Unread
	if clock > t.CPUClock {
		t.Running += model.Nanos(min(clock-t.CPUClock, uint64(t.Unread)))
	}
	t.CPUClock = clock
	t.Unread = 0
}

// takeWork returns the working time since the latest sample, and starts to count anew.
func (t *Thread) takeWork() (cpu, offCPU model.Nanos) {
	cpu, offCPU = t.Running, t.Working-t.Running
	t.Working, t.Running = 0, 0
	return cpu, offCPU
}

func (t *Thread) addWeight(sample *model.Sample, cpu, offCPU model.Nanos) {
	sample.CPU += cpu
	sample.OffCPU += offCPU
	t.Work += cpu
}

// addSample splits the working time since the latest sample between that one and a new one.
func (t *Thread) addSample(sample model.Sample, clock uint64) {
	t.readCPUClock(clock)
	cpu, offCPU := t.takeWork()
	var earlierCPU, earlierOffCPU model.Nanos
	if t.Sampled {
		earlierCPU, earlierOffCPU = min(cpu, LongestTick)/2, offCPU/2
		if t.Preempted {
			earlierOffCPU = 0 // Only the later sample says what that time was.
		}
		t.addWeight(&t.Latest, earlierCPU, earlierOffCPU)
		t.sink.AddSample(&t.Latest)
	}
	t.addWeight(&sample, cpu-earlierCPU, offCPU-earlierOffCPU)
	sample.Running = share(cpu, cpu+offCPU)
	sample.Earlier = share(earlierCPU, cpu)
	sample.Preempted, t.Preempted = t.Preempted, false
	t.Latest = sample
	t.Sampled = true
}

// finishSamples gives the working time after the last sample to that one, as far as it can stand for it.
func (t *Thread) finishSamples() {
	// A thread that died without a last reading ran for at most one tick, or it would have been sampled.
	t.readCPUClock(t.CPUClock + uint64(LongestTick))
	cpu, offCPU := t.takeWork()
	var near model.Nanos
	if t.Sampled {
		near = min(cpu, 2*LongestTick)
		t.addWeight(&t.Latest, near, offCPU)
		t.sink.AddSample(&t.Latest)
	}
	t.Unsampled = cpu - near
	t.Work += t.Unsampled
	t.TailRunning = share(cpu, cpu+offCPU)
}

func share(part, whole model.Nanos) float32 {
	if whole == 0 {
		return 1
	}
	return float32(float64(part) / float64(whole))
}
