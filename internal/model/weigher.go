package model

// longestTick is the longest that a running thread goes between samples, outside a system call.
const longestTick = 10 * Millisecond

// weigher shares a thread's working time among its samples, by its CPU clock.
//
// Each stretch between two samples is split at its middle. Giving all of it to the later one would
// favour the end of every burst of work. But a long system call puts off its own sample, so what
// goes beyond a tick belongs to the later one.
type weigher struct {
	thread *Thread
	sink   Sink

	latest  Sample // held back until the next one fixes its weight
	sampled bool
	clock   uint64 // the CPU clock at its last reading
	unread  Nanos  // working time since that reading
	// working and running are the read working time since the latest sample, and its part on a CPU.
	working, running Nanos
}

func (w *weigher) work(length Nanos) { w.unread += length }

// read takes a reading of the CPU clock. Waits use some CPU too, but work never uses more than it lasts.
func (w *weigher) read(clock uint64) {
	w.working += w.unread
	if clock > w.clock {
		w.running += Nanos(min(clock-w.clock, uint64(w.unread)))
	}
	w.clock, w.unread = clock, 0
}

// take ends the stretch since the latest sample.
func (w *weigher) take() (cpu, offCPU Nanos, running float32) {
	cpu, offCPU, running = w.running, w.working-w.running, 1
	if w.working > 0 {
		running = float32(float64(w.running) / float64(w.working))
	}
	w.thread.Work += cpu
	w.working, w.running = 0, 0
	return cpu, offCPU, running
}

func (w *weigher) sample(sample Sample, clock uint64) {
	w.read(clock)
	sample.CPU, sample.OffCPU, sample.Running = w.take()
	if w.sampled {
		cpu, offCPU := min(sample.CPU, longestTick)/2, sample.OffCPU/2
		w.latest.CPU, w.latest.OffCPU = w.latest.CPU+cpu, w.latest.OffCPU+offCPU
		sample.CPU, sample.OffCPU = sample.CPU-cpu, sample.OffCPU-offCPU
		w.sink.AddSample(w.latest)
	}
	w.latest, w.sampled = sample, true
}

func (w *weigher) finish() {
	// A thread that died unread cannot have run for more than a tick, or it would have been sampled.
	w.read(w.clock + uint64(longestTick))
	cpu, offCPU, running := w.take()
	w.thread.TailRunning, w.thread.Unsampled = running, cpu
	if w.sampled {
		near := min(cpu, 2*longestTick)
		w.thread.Unsampled -= near
		w.latest.CPU, w.latest.OffCPU = w.latest.CPU+near, w.latest.OffCPU+offCPU
		w.sink.AddSample(w.latest)
	}
}
