package model

// longestTick is the longest that a running thread goes between samples, outside a system call.
const longestTick = 10 * Millisecond

// Weights share a thread's working time among its samples, by its CPU clock.
//
// Each stretch between two samples is split at its middle. Giving all of it to the later one would
// favour the end of every burst of work. But a long system call puts off its own sample, so what
// goes beyond a tick belongs to the later one.
type Weights struct {
	Latest  Sample // held back until the next one fixes its weight
	Sampled bool
	// LatestInLibcLock says that it contends for one of libc's own locks.
	LatestInLibcLock bool
	Clock            uint64 // the CPU clock at its last reading
	Unread           Nanos  // working time since that reading
	// Working and Running are the read working time since the latest sample, and its part on a CPU.
	Working, Running Nanos
}

func (b *ThreadDigest) work(length Nanos) { b.Unread += length }

// read takes a reading of the CPU clock. Waits use some CPU too, but work never uses more than it lasts.
func (b *ThreadDigest) read(clock uint64) {
	b.Working += b.Unread
	if clock > b.Clock {
		b.Running += Nanos(min(clock-b.Clock, uint64(b.Unread)))
	}
	b.Clock, b.Unread = clock, 0
}

// take ends the stretch since the latest sample.
func (b *ThreadDigest) take() (cpu, offCPU Nanos) {
	cpu, offCPU = b.Running, b.Working-b.Running
	b.Working, b.Running = 0, 0
	return cpu, offCPU
}

// give adds to a sample's weight, and returns the CPU time that counts as work. What is burnt on libc's
// own locks does not: its wake-up calls mostly return at once, so they would pass for a busy core.
func (b *ThreadDigest) give(sample *Sample, inLibcLock bool, cpu, offCPU Nanos) Nanos {
	if inLibcLock {
		b.InLibcLocks += cpu + offCPU
		cpu, offCPU = 0, cpu+offCPU
	}
	sample.CPU, sample.OffCPU = sample.CPU+cpu, sample.OffCPU+offCPU
	b.Work += cpu
	return cpu
}

func share(part, whole Nanos) float32 {
	if whole == 0 {
		return 1
	}
	return float32(float64(part) / float64(whole))
}

func (b *ThreadDigest) sample(sample Sample, clock uint64, inLibcLock bool) {
	b.read(clock)
	cpu, offCPU := b.take()
	var earlierCPU, earlierOffCPU, work Nanos
	if b.Sampled {
		earlierCPU, earlierOffCPU = min(cpu, longestTick)/2, offCPU/2
		work = b.give(&b.Latest, b.LatestInLibcLock, earlierCPU, earlierOffCPU)
		b.sink.AddSample(b.Latest)
	}
	work += b.give(&sample, inLibcLock, cpu-earlierCPU, offCPU-earlierOffCPU)
	sample.Running = share(work, cpu+offCPU)
	b.Latest, b.LatestInLibcLock, b.Sampled = sample, inLibcLock, true
}

func (b *ThreadDigest) finish() {
	// A thread that died unread cannot have run for more than a tick, or it would have been sampled.
	b.read(b.Clock + uint64(longestTick))
	cpu, offCPU := b.take()
	var near, work Nanos
	if b.Sampled {
		near = min(cpu, 2*longestTick)
		work = b.give(&b.Latest, b.LatestInLibcLock, near, offCPU)
		b.sink.AddSample(b.Latest)
	}
	b.Unsampled = cpu - near
	b.Work += b.Unsampled
	b.TailRunning = share(work+b.Unsampled, cpu+offCPU)
}
