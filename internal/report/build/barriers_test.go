package build_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
)

func TestBarrierGoesToTheExtraWorkNotWhatRanDuringTheWait(t *testing.T) {
	run, main := tracetest.New(64)
	worker := main.Create("worker")
	for range 10 {
		main.Work("main>extra", 6).Work("main>common", 8).Wait(barrier, "step", "main", 0)
		worker.Work("worker>common", 8).Wait(barrier, "step", "worker", 6)
	}
	worker.Finish()
	main.Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"barrier extra": {60, 60}})
	equal(t, "note", r.Blame[0].Note, "thread 1 arrives last in 100% of 10 rounds")
	equal(t, "idleness", byFunction(r.Idleness), map[string]float64{"common": 60})
	equal(t, "waits", r.Objects[0].Waits, 10)
}

func TestBarrierSumsByRoleWhenTheLateThreadChanges(t *testing.T) {
	run, main := tracetest.New(64)
	threads := []*tracetest.Thread{main.Create("worker"), main.Create("worker"), main.Create("worker")}
	for round := range 6 {
		for i, thread := range threads {
			if thread.Work("worker>common", 5); i == round%3 {
				thread.Work("worker>heavy", 4).Wait(barrier, "step", "worker", 0)
			} else {
				thread.Wait(barrier, "step", "worker", 4)
			}
		}
	}
	for _, thread := range threads {
		main.Join(thread.Finish())
	}
	r := analyze(t, run)
	equal(t, "first row", [3]any{r.Blame[0].Kind, r.Blame[0].Function, ms(r.Blame[0].Lost)}, [3]any{"barrier", "heavy", 48.0})
	equal(t, "lost", ms(r.Lost), 48)
}

func TestBarrierExcessIsScaledDownToTheWait(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Work("worker>other", 30).Wait(barrier, "step", "worker", 10).Finish()
	main.Work("main>a", 30).Work("main>b", 10).Wait(barrier, "step", "main", 0).Exit()
	wantBlame(t, analyze(t, run), rows{"barrier a": {7.5, 7.5}, "barrier b": {2.5, 2.5}})
}

func TestBarrierCountsBlockedTimeAndPassesOnWaiting(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("early").Work("early>common", 10).Wait(barrier, "step", "early", 20).Finish()
	main.Create("hog").Take("lock").Work("hog>hold", 12).Release("lock", "hog").Work("hog", 18).Finish()
	main.Wait(mutex, "lock", "main", 12).Block(format.WaitFile, "main>load", 8).Work("main>common", 10).
		Wait(barrier, "step", "main", 0).Exit()
	wantBlame(t, analyze(t, run), rows{
		"barrier hold": {12, 12}, "barrier load": {8, 8}, "mutex hold": {12, 12}, "file load": {0, 8},
	})
}

func TestBarrierLooksBackOnlyToTheLastMeeting(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Work("worker>g", 20).Wait(barrier, "first", "worker>one", 0).Wait(barrier, "second", "worker>two", 5).Finish()
	main.Work("main>f", 20).Wait(barrier, "first", "main>one", 0).Work("main>g", 5).Wait(barrier, "second", "main>two", 0).Exit()
	wantBlame(t, analyze(t, run), rows{"barrier g": {5, 5}})
}

func TestLateStartAtAFirstBarrierGoesToTheCreator(t *testing.T) {
	run, main := tracetest.New(64)
	early := main.Create("worker").Work("worker>common", 10).Wait(barrier, "step", "worker", 30).Finish()
	late := main.Work("main>allocate", 30).Create("worker").Work("worker>common", 10).Wait(barrier, "step", "worker", 0).Finish()
	main.Join(early).Join(late).Exit()
	r := analyze(t, run)
	equal(t, "first row", [3]any{r.Blame[0].Kind, r.Blame[0].Function, ms(r.Blame[0].Lost)}, [3]any{"barrier", "allocate", 30.0})
}

func TestThreadsThatComeInOneTickMakeOneRound(t *testing.T) {
	run, main := tracetest.New(2)
	other := main.Create("worker")
	for round := range 10 {
		late := 5 * (round % 2)
		main.Work("main>solve", 5).Wait(barrier, "gate", "main>sync", float64(late+1))
		other.Work("worker>solve", 5).Work("worker>late", late).Wait(barrier, "gate", "worker>sync", 1)
	}
	other.Finish()
	main.Exit()
	equal(t, "note", analyze(t, run).Blame[0].Note, "thread 2 arrives last in 100% of 10 rounds")
}
