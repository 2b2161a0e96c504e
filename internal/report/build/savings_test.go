package build_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func savings(r *report.Report) map[string]float64 {
	saved := map[string]float64{}
	for _, row := range r.Blame {
		if row.Saving != nil {
			saved[row.Kind+" "+row.Function] = ms(*row.Saving)
		}
	}
	return saved
}

func TestEachKindHasItsFix(t *testing.T) {
	run, main := tracetest.New(2)
	main.Block(format.WaitSleep, "main>retry", 10).Work("main>read_input", 40)
	other := main.Create("worker")
	main.Work("main>refine", 20).Work("main>coarsen", 10).Wait(barrier, "step", "main", 0)
	other.Wait(barrier, "step", "worker", 30)
	main.Take("lock").Work("main>insert", 20).Release("lock", "main>insert")
	other.Wait(mutex, "lock", "worker>get", 20).Work("worker>use", 20)
	main.Join(other.Finish()).Exit()
	equal(t, "savings", savings(analyze(t, run)), map[string]float64{
		"sleep retry": 10, "serial read_input": 20, "barrier refine": 10, "barrier coarsen": 5, "mutex insert": 20, "join use": 10,
	})
	for _, options := range []build.Options{{NoSavings: true}, {From: model.Millisecond}} {
		equal(t, "savings", savings(analyze(t, run, options)), map[string]float64{})
	}
}

func TestCommunicationIsSerialisationTimesTransfer(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main>solve", 40).Send(1, 0, "main", 20)
	ranks[1].Receive(0, 0, "main", 60).Work("main>solve", 40)
	tracetest.Finalize(ranks)
	e := analyze(t, run).Efficiency
	equal(t, "factors", []float64{ms(e.Communication), ms(*e.Serialisation), ms(*e.Transfer)}, []float64{400, 500, 800})
}

func TestAFunctionsRowsDoNotEachClaimAllItsCalls(t *testing.T) {
	run, main := tracetest.New(1)
	main.Block(format.WaitSleep, "main>load", 10).Block(format.WaitFile, "main>load", 30).Work("main>solve", 10).Exit()
	equal(t, "savings", savings(analyze(t, run)), map[string]float64{"sleep load": 10, format.WaitFile.String() + " load": 30})
}

func TestRowsShareAFunctionsWakeUps(t *testing.T) {
	run, main := tracetest.New(2)
	other := main.Create("worker")
	main.Work("main>step", 10).Release("ready", "main>step").Wait(format.WaitCondition, "done", "main>step", 60).Work("main>step", 10)
	other.Wait(format.WaitSemaphore, "ready", "worker>step", 30).Work("worker>help", 20).Release("done", "worker>step")
	main.Join(other.Finish()).Exit()
	// Each of the two wake-ups takes 20 ms.
	equal(t, "savings", savings(analyze(t, run)), map[string]float64{"condition step": 26.667, "semaphore step": 13.333, "condition help": 10, "serial step": 5})
}

func TestACollectiveDoesNotClaimTheWaitsBeforeIt(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main>solve", 100).Send(1, 0, "main", 0).Work("main>pack", 10).Allreduce("main>residual", 0)
	ranks[1].Work("main>prepare", 10).Receive(0, 0, "main", 90).Allreduce("main>residual", 10)
	tracetest.Finalize(ranks)
	equal(t, "savings", savings(analyze(t, run)), map[string]float64{"late-sender solve": 45, "collective pack": 5})
}

// A persistent collective is recorded as a non-blocking one is.
func TestANonBlockingCollectiveHasItsSaving(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	for range 3 {
		for i, rank := range ranks {
			rank.Work("main>solve", 10).Work("main>late", 30*i).Call(format.WaitTransfer, "MPI_Iallreduce", "main>start", 0, rank.Round(0, 0, 1))
			rank.Await("main>end", float64(30*(1-i)+1), format.Complete{Request: 1})
		}
	}
	tracetest.Finalize(ranks)
	r := analyze(t, run)
	equal(t, "the saving, which is half of what the two ranks lose", savings(r)["collective late"], ms(r.Blame[0].Lost/2))
}
