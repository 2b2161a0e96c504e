package tracetest

import (
	"math/rand/v2"

	"holdup/internal/format"
)

// The runs here have many short waits, whose lengths vary by chance but are the same every time. They serve tests that need
// more than one block, slice or window, and benchmarks.

// brief works for a fraction of a millisecond, with a sample in the middle.
func (t *Thread) brief(stack string, milliseconds float64) {
	t.pass(milliseconds/2, 1).Sample(stack).pass(milliseconds/2, 1)
}

// until returns the milliseconds from the thread's time to a later one, or 0.
func (t *Thread) until(time uint64) float64 { return float64(max(time, t.now)-t.now) / 1e6 }

// LongJob passes a message round a ring and then sums up, in each step. Rank 1 is late for the first, in refine, and the
// last rank for the second, in check. Each host's clock is a little ahead of the one before.
func LongJob(size, perHost, steps int) *Run {
	const latency = 0.002
	run, ranks := NewJob(size, perHost)
	chance := rand.New(rand.NewPCG(1, 1))
	for i, r := range ranks {
		r.Skew(float64(i/perHost)*3, 0)
	}
	sent := make([]uint64, size)
	for range steps {
		for i, r := range ranks {
			r.brief("main>solve", 0.05+0.01*chance.Float64())
			if i == 1 {
				r.brief("main>refine", 0.1*chance.Float64())
			}
			sent[i] = r.now
			r.Send((i+1)%size, 0, "main>halo", latency/2)
		}
		var last uint64
		for i, r := range ranks {
			left := (i + size - 1) % size
			r.Receive(left, 0, "main>halo", r.until(sent[left])+latency)
			if i == size-1 {
				r.brief("main>check", 0.25*chance.Float64())
			}
			last = max(last, r.now)
		}
		for _, r := range ranks {
			r.Allreduce("main>sum", r.until(last)+latency)
		}
	}
	Finalize(ranks)
	return run
}

// LongTeam runs a parallel region in each round, in which the last thread has more to do, in edge. Between regions the
// master works alone, in setup.
func LongTeam(size, rounds int) *Run {
	run, master := New(64)
	chance := rand.New(rand.NewPCG(2, 2))
	team := master.NewTeam(size)
	for range rounds {
		master.brief("main>setup", 0.04*chance.Float64())
		team.Run("main>loop", func(number int, thread *Thread) {
			thread.brief("main>loop>body", 0.05)
			if number == size-1 {
				thread.brief("main>loop>edge", 0.1*chance.Float64())
			}
		})
	}
	master.Exit()
	return run
}

// LongConvoy has threads take one lock in turn. They hold it in insert, and in every fourth round also in rehash.
func LongConvoy(size, rounds int) *Run {
	const wakeUp = 0.002
	run, main := New(64)
	chance := rand.New(rand.NewPCG(3, 3))
	threads := make([]*Thread, size)
	for i := range threads {
		threads[i] = main.Create("worker")
	}
	var free uint64
	for round := range rounds {
		for _, thread := range threads {
			thread.brief("worker>parse", 0.02)
			if thread.now < free {
				thread.Wait(format.WaitMutex, "table", "worker>get", thread.until(free)+wakeUp)
			}
			thread.Take("table").brief("worker>insert", 0.1*chance.Float64())
			if round%4 == 0 {
				thread.brief("worker>rehash", 0.1*chance.Float64())
			}
			free = thread.Release("table", "worker>put").now
		}
	}
	for _, thread := range threads {
		main.Join(thread.Finish())
	}
	main.Exit()
	return run
}
