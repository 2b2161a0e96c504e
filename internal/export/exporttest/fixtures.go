package exporttest

import (
	"math"
	"slices"
	"testing"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/tracetest"
	recordings "holdup/internal/tracetest/recorded"
)

// Write puts the fixture's trace in a temporary directory.
func (f Fixture) Write(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	switch f {
	case Hostile:
		return hostile().Write(t, dir)
	case Paused:
		return paused().Write(t, dir)
	case GPU:
		return onGPU().Write(t, dir)
	case Empty:
		return (&tracetest.Run{Manifest: format.Manifest{Command: []string{"./app"}, End: 1}}).Write(t, dir)
	case Cut:
		f = MPI
	}
	return recordings.Write(t, string(f))
}

// Select chooses the fixture's part of its trace.
func (f Fixture) Select(ix *index.Index) (part events.Selection, _ error) {
	if f != Cut {
		return part, nil
	}
	var middles []model.Nanos
	for span := range ix.Timeline(ix.Worlds[0].Process(1).Threads[0]).Spans.All() {
		if ix.Names[span.Name] == "MPI_Recv" {
			middles = append(middles, span.Begin+span.Length()/2)
		}
	}
	part.Within = model.Interval{Begin: middles[1], End: middles[3]}
	part.Threads = slices.DeleteFunc(slices.Clone(ix.Threads), func(thread *model.Thread) bool { return thread.Process.Rank > 1 })
	return part, nil
}

func hostile() *tracetest.Run {
	run, main := tracetest.New(64)
	var workers []*tracetest.Thread
	for i, name := range HostileNames {
		worker := main.Create("worker")
		worker.Emit(format.NumberLabel{Number: uint64(i + 1), Label: name}).Push(name, name).Enter(name).Work("worker>"+name, 1)
		worker.Wait(format.WaitMutex, name, "worker>"+name, 2).Mark("holdup", name).Value("holdup", name, float64(i)).Leave().Pop(name)
		workers = append(workers, worker.Finish())
		main.Take(name).StartRange("roctx", name, uint64(i)).Work("main>"+name, 2).Release(name, "main>"+name).StopRange("roctx", uint64(i))
	}
	for _, value := range []float64{math.NaN(), math.Inf(1), -1.5e300} {
		main.Pass(1).Value("holdup", "wild", value)
	}
	for _, worker := range workers {
		main.Join(worker)
	}
	main.Exit()
	return run
}

// paused has regions, a range and a wait that go on through its pause, from 10 to 20 ms, and some that begin or end in it.
func paused() *tracetest.Run {
	run, main := tracetest.New(64)
	main.Define(format.Window{Nanos: uint64(10 * model.Millisecond), Paused: spec.PausedByUser}.At(0))
	main.Define(format.Window{Nanos: uint64(20 * model.Millisecond)}.At(0))
	main.Pass(1).Enter("main").Push("holdup", "through").StartRange("roctx", "across", 1).Take("lock").Mark("holdup", "before")
	worker := main.Create("worker").Work("worker", 4).Wait(format.WaitMutex, "lock", "worker>get", 22).Leaf("after", 2).Finish()
	main.Enter("ends inside").Work("main", 12).Leave().Leaf("hidden", 2).Mark("holdup", "hidden").Enter("begins inside").Work("main", 11)
	main.Release("lock", "main>put").Leave().StopRange("roctx", 1).Pop("holdup").Join(worker).Leave().Exit()
	return run
}

func onGPU() *tracetest.Run {
	run, main := tracetest.New(64)
	first := main.OpenGPU("GPU-a").NewStream()
	second := first.NewStream()
	first.Latency = 0.01
	for range 3 {
		main.Work("main>prepare", 4).Push("nvtx", "step").Launch(first, "main>forward", "gemm", 5).Launch(first, "main>forward", "relu", 1)
		main.StreamWait(second, main.RecordEvent(first)).Launch(second, "main>backward", "reduce", 2).Pop("nvtx")
		main.Work("main>log", 2).SyncStream(second, "main>item")
	}
	main.Exit()
	return run
}
