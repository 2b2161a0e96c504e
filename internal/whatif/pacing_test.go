package whatif_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
)

func TestAMonitorDoesNotHoldTheRunBack(t *testing.T) {
	run, main := tracetest.New(64)
	monitor := main.Create("monitor")
	for range 10 {
		monitor.Block(format.WaitSleep, "monitor", 10)
	}
	main.Work("main>solve", 100).Join(monitor.Finish()).Exit()
	tr := try(t, run)
	tr.wantCaveats(tr.want(cut("solve", 50), 50), "polling")
}

func TestADeadlineDoes(t *testing.T) {
	run, main := tracetest.New(64)
	first, second := main.Create("worker").Work("worker>solve", 100).Finish(), main.Create("worker").Work("worker>solve", 100).Finish()
	main.Block(format.WaitSleep, "main", 100).Join(first).Join(second).Exit()
	tr := try(t, run)
	tr.wantCaveats(tr.want(cut("solve", 50), 100), "unseen-cause")
}

func TestASleeperThatNobodyJoinsDoesNot(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("reminder").Block(format.WaitSleep, "reminder", 90).Finish()
	main.Work("main>solve", 100).Exit()
	try(t, run).want(cut("solve", 50), 50)
}

func TestAnEventLoopEndsWhenItIsToldTo(t *testing.T) {
	run, main := tracetest.New(64)
	loop := main.Create("loop").Block(format.WaitPoll, "loop", 100).Work("loop>tidy", 1).Finish()
	main.Work("main>solve", 100).Join(loop).Exit()
	tr := try(t, run)
	tr.wantCaveats(tr.want(cut("solve", 50), 51), "polling")
}

func TestARuntimesThreadDoesNotHoldTheJobBack(t *testing.T) {
	tr := job(t, 1, func(ranks []*tracetest.Rank) {
		progress := ranks[0].Stuck(format.WaitInit, "MPI_Init", "main", -1).Create("libc:progress")
		progress.Block(format.WaitPoll, "libc:progress", 90).Unsampled(10).Finish()
		ranks[0].Emit(format.End{}).Work("main>solve", 100)
	})
	tr.wantCaveats(tr.want(cut("solve", 50), 52))
}

func TestAWrapperEndsWithItsChild(t *testing.T) {
	for _, kind := range []format.WaitKind{format.WaitSignal, format.WaitPoll, format.WaitPipe} {
		run, main := tracetest.New(64)
		main.Spawn("solver").Work("solver>solve", 100).Exit()
		main.Block(kind, "main", 101).Exit()
		tr := try(t, run)
		tr.wantCaveats(tr.want(cut("solve", 50), 51))
	}
}

func TestAWrapperThatWasKilledWithItsChild(t *testing.T) {
	run, main := tracetest.New(64)
	main.Spawn("solver").Work("solver>solve", 100).Sample("solver>solve")
	main.Begin(tracetest.Wait{Kind: format.WaitSignal, In: "main"}).Die(100)
	try(t, run).want(cut("solve", 50), 50)
}

func TestAPipeKeepsPaceOnlyWithAnotherProcess(t *testing.T) {
	for _, traced := range []bool{false, true} {
		run, main := tracetest.New(64)
		main.Create("worker").Work("worker>solve", 100).Finish()
		want, caveat := 140.0, "outside"
		if traced {
			want, caveat = 90, "pipes"
			main.Spawn("producer").Work("producer>solve", 120).Exit()
		}
		main.Block(format.WaitPipe, "main", 100).Work("main>use", 40).Exit()
		tr := try(t, run)
		tr.wantCaveats(tr.want(cut("solve", 50), want), "unseen-cause", caveat)
	}
}
