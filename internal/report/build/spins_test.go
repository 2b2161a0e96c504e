package build_test

import (
	"slices"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/report"
	"holdup/internal/tracetest"
)

func TestSpinGoesToTheCodeThatRanMeanwhile(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>both", 10).Work("worker>extra", 30).Work("worker>both", 10).Finish()
	main.Work("main>both", 10).Spin("main>meet", 30).Work("main>both", 10).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"spin extra": {30, 30}})
	equal(t, "the profile", byFunction(r.Profile), map[string]float64{"both": 40, "extra": 30})
	equal(t, "the note", r.Blame[0].Note, "others spin in meet, app.c:4")
	equal(t, "the saving", ms(*r.Blame[0].Saving), 15)
	equal(t, "what leads the path", r.CriticalPath[0].Function, "extra")
}

func TestSamplesInWhatASpinLoopCallsSpinToo(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>extra", 30).Finish()
	main.LoopAround("main>meet", spec.SpinLoop).Work("main>meet>libc:sched_getcpu", 10).Work("main>meet>is_ready", 10)
	main.Work("main>other>is_ready", 10).Exit()
	wantBlame(t, analyze(t, run), rows{"spin extra": {20, 20}})
}

func TestAttemptsSpinOnlyBesideASampleThatSurelyDoes(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>unlocked", 20).Work("worker>holder", 9).Work("worker>unlocked", 11).Finish()
	main.Loop("main>try", spec.AttemptLoop).Work("main>try", 20).Spin("main>relax", 1).Work("main>try", 19).Exit()
	wantBlame(t, analyze(t, run), rows{"spin holder": {9, 9}})
}

func TestBareAttemptsOfTheOnlyThreadAreWork(t *testing.T) {
	run, main := tracetest.New(64)
	main.Loop("main>lock", spec.TryLoop).Work("main>lock", 20).Exit()
	equal(t, "the profile", byFunction(analyze(t, run).Profile), map[string]float64{"lock": 20})
}

func TestAThreadThatSpinsOnClaimsItsCoreHoweverLittleItWorks(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("helper").Spin("helper>meet", 990).Work("helper", 10).Finish()
	main.Create("blas").Spin("blas>server", 100).Block(condition, "blas>server", 900).Finish()
	main.Work("main>forces", 1000).Exit()
	wantBlame(t, analyzeAsUsual(t, run), rows{"spin forces": {990, 990}})
}

// A sample stands for its share of the time even if the thread records something every few microseconds.
func TestSpinsBetweenManyRecordedWaitsKeepTheirShare(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>extra", 80).Finish()
	main.Loop("main>meet", spec.SpinLoop)
	for i := range 40 {
		main.Sample([]string{"main>own", "main>meet", "main>meet", "main>meet"}[i%4])
		for range 10 {
			main.Unsampled(0.1).Block(format.WaitFile, "main>log", 0.1)
		}
	}
	main.Exit()
	thread := analyze(t, run).Threads[0]
	equal(t, "work, waiting and blocked time", [3]float64{ms(thread.Work), ms(thread.Wait), ms(thread.Blocked)}, [3]float64{10, 30, 40})
}

func TestASpinEndsWithTheTaskThatItIsIn(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>extra", 40).Finish()
	main.Begin(tracetest.Wait{Kind: format.WaitTaskwait, In: "main>join"}).Pass(10)
	main.Begin(tracetest.Wait{Kind: format.WaitWork}).Spin("task>meet", 10).Emit(format.End{})
	main.Pass(10).Emit(format.End{}).Work("main>own", 10).Exit()
	wantBlame(t, analyze(t, run), rows{"taskwait extra": {20, 20}, "spin extra": {10, 10}})
}

func TestTestsThatFoundNothingCountAsCalls(t *testing.T) {
	run, ranks := tracetest.NewJob(1, 1)
	ranks[0].Work("main>update", 10).Tests("MPI_Test", 5000).Work("main>update", 10).Tests("MPI_Test", 1000)
	ranks[0].Call(format.WaitFinalize, "MPI_Finalize", "main", 1).Exit()
	r := analyze(t, run)
	at := slices.IndexFunc(r.MPI.Calls, func(call report.Call) bool { return call.Name == "MPI_Test" })
	equal(t, "the calls among the ranks'", r.MPI.Calls[at].Calls, 6000)
	at = slices.IndexFunc(r.Regions, func(region report.Region) bool { return region.Name == "MPI_Test" })
	equal(t, "the calls among the regions", r.Regions[at].Calls, 6000)
}

func TestLockHeldAcrossASpinIsNoHandOver(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("loader").Work("loader>decode", 50).Finish()
	main.Create("worker").Work("worker>decode", 20).Wait(mutex, "cache", "worker>get", 30).Finish()
	main.Spin("main>meet", 20).Take("cache").Spin("main>meet", 30).Release("cache", "main>fill").Exit()
	wantBlame(t, analyze(t, run), rows{"spin decode": {50, 50}, "mutex decode": {30, 30}})
}
