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
	stacks *Stacks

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
func (w *weigher) take() (cpu, offCPU Nanos) {
	cpu, offCPU = w.running, w.working-w.running
	w.working, w.running = 0, 0
	return cpu, offCPU
}

// give adds to a sample's weight, and returns the CPU time that counts as work. What is burnt on libc's
// own locks does not: its wake-up calls mostly return at once, so they would pass for a busy core.
func (w *weigher) give(sample *Sample, cpu, offCPU Nanos) Nanos {
	if w.stacks.InLibcLock(sample.Stack) {
		w.thread.InLibcLocks += cpu + offCPU
		cpu, offCPU = 0, cpu+offCPU
	}
	sample.CPU, sample.OffCPU = sample.CPU+cpu, sample.OffCPU+offCPU
	w.thread.Work += cpu
	return cpu
}

func share(part, whole Nanos) float32 {
	if whole == 0 {
		return 1
	}
	return float32(float64(part) / float64(whole))
}

func (w *weigher) sample(sample Sample, clock uint64) {
	w.read(clock)
	cpu, offCPU := w.take()
	var earlierCPU, earlierOffCPU, work Nanos
	if w.sampled {
		earlierCPU, earlierOffCPU = min(cpu, longestTick)/2, offCPU/2
		work = w.give(&w.latest, earlierCPU, earlierOffCPU)
		w.sink.AddSample(w.latest)
	}
	work += w.give(&sample, cpu-earlierCPU, offCPU-earlierOffCPU)
	sample.Running = share(work, cpu+offCPU)
	w.latest, w.sampled = sample, true
}

func (w *weigher) finish() {
	// A thread that died unread cannot have run for more than a tick, or it would have been sampled.
	w.read(w.clock + uint64(longestTick))
	cpu, offCPU := w.take()
	var near, work Nanos
	if w.sampled {
		near = min(cpu, 2*longestTick)
		work = w.give(&w.latest, near, offCPU)
		w.sink.AddSample(w.latest)
	}
	w.thread.Unsampled = cpu - near
	w.thread.Work += w.thread.Unsampled
	w.thread.TailRunning = share(work+w.thread.Unsampled, cpu+offCPU)
}
