package build_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

// forkJoin runs workers between serial parts of main.
func forkJoin(cores, workers, before, during, after int) *tracetest.Run {
	run, main := tracetest.New(cores)
	main.Work("main>read_input", before)
	var threads []*tracetest.Thread
	for range workers {
		threads = append(threads, main.Create("worker").Work("worker>solve", during).Finish())
	}
	for _, thread := range threads {
		main.Join(thread)
	}
	main.Work("main>write_output", after).Exit()
	return run
}

func TestEightPerfectWorkersOnSixtyFourCoresLoseNothing(t *testing.T) {
	r := analyze(t, forkJoin(64, 8, 0, 100, 0))
	equal(t, "cores, usable and lost", [3]float64{r.Cores, r.UsableCores, r.Lost}, [3]float64{8, 64, 0})
}

func TestSerialCodeLosesTheOtherCores(t *testing.T) {
	r := analyze(t, forkJoin(64, 48, 20, 50, 10))
	wantBlame(t, r, rows{"serial read_input": {0, 47 * 20}, "serial write_output": {0, 47 * 10}, "join solve": {50, 0}})
	equal(t, "notes", []string{r.Blame[0].Note, r.Blame[1].Note}, []string{"before the first thread starts", "after the last thread ends"})
}

func TestCapacityFollowsAffinityQuotaAndOverride(t *testing.T) {
	run := forkJoin(4, 8, 10, 50, 0)
	equal(t, "affinity", ms(analyze(t, run).Lost), 30)
	run.Manifest.Quota = 2.5
	equal(t, "quota", ms(analyze(t, run).Lost), 15)
	equal(t, "override", ms(analyze(t, run, build.Options{Cores: 64}).Lost), 63*10+56*50)
}

func TestBriefBurstOfThreadsDoesNotWiden(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker", 200).Finish()
	for range 40 {
		main.Create("helper").Work("helper", 19).Finish()
	}
	main.Work("main", 200).Exit()
	r := analyze(t, run)
	equal(t, "cores and lost", [2]float64{r.Cores, r.Lost}, [2]float64{2, 0})
}

func TestStragglerLosesTheOtherCores(t *testing.T) {
	run, main := tracetest.New(64)
	quick, slow := main.Create("worker").Work("worker", 5).Finish(), main.Create("worker").Work("worker>slow", 100).Finish()
	main.Join(quick).Join(slow).Exit()
	wantBlame(t, analyze(t, run), rows{"join slow": {95, 95}, "join worker": {5, 0}})
}

func TestWorkersThatNapOnceStillCount(t *testing.T) {
	run, main := tracetest.New(64)
	for range 7 {
		main.Create("worker").Block(format.WaitSleep, "worker", 1).Wait(mutex, "lock", "worker", 99).Finish()
	}
	main.Take("lock").Work("main", 100).Release("lock", "main").Exit()
	equal(t, "width", analyze(t, run).Width, 8)
}

func TestThreadsForSignalsAndTicksHideNoLoss(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("signals").Begin(tracetest.Wait{Kind: format.WaitSignal, In: "signals"})
	main.Create("ticker").TimeOut(format.WaitPoll, "", "ticker", 50).TimeOut(format.WaitPoll, "", "ticker", 50)
	quick, slow := main.Create("worker").Work("worker", 20).Finish(), main.Create("worker").Work("worker>slow", 100).Finish()
	main.Join(quick).Join(slow).Exit()
	r := analyze(t, run)
	equal(t, "lost and idle", [2]float64{ms(r.Lost), ms(r.Idle)}, [2]float64{80, 0})
}

func TestOneWorkerThatMainJoinsIsOneThread(t *testing.T) {
	run, main := tracetest.New(64)
	worker := main.Create("worker").Work("worker", 100).Finish()
	main.Unsampled(0.1).Join(worker).Exit()
	equal(t, "width", analyze(t, run).Width, 1)
}

func TestIdleCoresGoToLocksFirstThenOtherWaitersThenFiles(t *testing.T) {
	script := func(cores int) *tracetest.Run {
		run, main := tracetest.New(cores)
		main.Create("a").Wait(mutex, "lock", "a", 10).Finish()
		main.Create("b").Wait(semaphore, "ready", "b", 10).Finish()
		main.Create("c").Block(format.WaitFile, "c>load", 10).Finish()
		main.Create("d").Block(format.WaitPipe, "d>drain", 10).Finish()
		main.Take("lock").Work("main>hog", 10).Release("lock", "main").Release("ready", "main").Exit()
		return run
	}
	wantBlame(t, analyze(t, script(2)), rows{"mutex hog": {10, 10}, "semaphore hog": {10, 0}})
	wantBlame(t, analyze(t, script(3)), rows{"mutex hog": {10, 10}, "semaphore hog": {10, 10}})
	wantBlame(t, analyze(t, script(64)), rows{"mutex hog": {10, 10}, "semaphore hog": {10, 10}, "file load": {0, 10}, "serial hog": {0, 10}})
}

func TestBlockedCallsTakeTheCoresWhenNobodyWorks(t *testing.T) {
	run, main := tracetest.New(64)
	main.Block(format.WaitSleep, "main>back_off", 10)
	for range 3 {
		main.Create("worker").Work("worker", 20).Finish()
	}
	main.Work("main", 20).Exit()
	wantBlame(t, analyze(t, run), rows{"sleep back_off": {0, 40}})
}

func TestLightlyLoadedServerShowsItsLockAndItsIdleTimeApart(t *testing.T) {
	run, main := tracetest.New(64)
	first, second := main.Create("worker"), main.Create("worker")
	for range 13 {
		main.Create("worker").Begin(tracetest.Wait{Kind: condition, On: "queue", In: "worker"})
	}
	main.Block(format.WaitPoll, "main>listen", 80).Release("queue", "main").Release("queue", "main").Block(format.WaitPoll, "main>listen", 20)
	first.Wait(condition, "queue", "worker", 80).Take("table").Work("worker>update", 10).Release("table", "worker>update").
		Begin(tracetest.Wait{Kind: condition, On: "queue", In: "worker"})
	second.Wait(condition, "queue", "worker", 80).Wait(mutex, "table", "worker>update", 10).Work("worker>update", 10).
		Begin(tracetest.Wait{Kind: condition, On: "queue", In: "worker"})
	r := analyze(t, run)
	wantBlame(t, r, rows{"mutex update": {10, 10}, "idle listen": {15 * 80, 0}, "idle update": {13*20 + 10, 0}})
	equal(t, "idle", ms(r.Idle), 16*100-20-10)
}

func TestWorkWithoutCPUIsOffCPU(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Share("worker>draw", 40, 0.25).Finish()
	main.Work("main", 40).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"off-cpu draw": {0, 30}})
	equal(t, "states", [2]float64{ms(r.Threads[1].Work), ms(r.Threads[1].OffCPU)}, [2]float64{10, 30})
	equal(t, "profile", byFunction(r.Profile), map[string]float64{"main": 40, "draw": 10})
	equal(t, "hints", len(r.Hints), 1)
}

func TestLockInsideLibcIsNotWork(t *testing.T) {
	run, main := tracetest.New(2)
	for _, thread := range []*tracetest.Thread{main, main.Create("worker")} {
		thread.Work("draw>libc:rand>libc:__lll_lock_wake_private", 30).Work("draw", 10).Finish()
	}
	r := analyze(t, run)
	equal(t, "lost and hints", [2]float64{ms(r.Lost), float64(len(r.Hints))}, [2]float64{60, 0})
	equal(t, "row", [2]string{r.Blame[0].Kind, r.Blame[0].Note}, [2]string{"contention", "threads contend for a lock inside rand"})
}

func TestMoreThreadsThanCoresLoseNothingAsTheyTakeTurns(t *testing.T) {
	run, main := tracetest.New(2)
	threads := []*tracetest.Thread{main, main.Create("worker"), main.Create("worker"), main.Create("worker")}
	for _, thread := range threads {
		for range 5 {
			thread.Share("worker", 4, 0.625).Share("worker", 4, 0.375)
		}
		thread.Finish()
	}
	equal(t, "lost", ms(analyze(t, run).Lost), 0)
}

func TestShortSerialStretchesAreKeptApartFromTheParallelCode(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Work("worker", 1).Finish()
	main.Work("main>parallel", 1)
	for round := range 20 {
		if main.Unsampled(0.1); round%10 == 5 {
			main.Sample("main>serial")
		}
		main.Unsampled(0.1).Create("worker").Work("worker", 2).Finish()
		main.Work("main>parallel", 2)
	}
	wantBlame(t, analyze(t, run), rows{"serial serial": {0, 4}})
}

func TestShortThreadsWithoutSamplesShareTheProfileOfThoseWith(t *testing.T) {
	run, main := tracetest.New(2)
	for i := range 8 {
		worker := main.Create("worker")
		if i%4 == 0 {
			worker.Work("worker>compute", 1)
		} else {
			worker.Unsampled(1)
		}
		main.Join(worker.Finish())
	}
	equal(t, "profile", byFunction(analyze(t, run).Profile), map[string]float64{"compute": 8})
}

func TestFromAndToCutOutAPart(t *testing.T) {
	r := analyze(t, forkJoin(64, 4, 20, 50, 10), build.Options{From: 15e6, To: 72e6})
	wantBlame(t, r, rows{"serial read_input": {0, 15}, "serial write_output": {0, 6}, "join solve": {50, 0}})
	equal(t, "profile", byFunction(r.Profile), map[string]float64{"read_input": 5, "solve": 200, "write_output": 2})
	equal(t, "wall", ms(r.Wall), 57)
}

func TestBusyMachineIsHintedAtOnlyWhenItMatters(t *testing.T) {
	for share, want := range map[float64][]string{
		0.98: {},
		0.5:  {"Threads that had work were off the CPU for 50% of the core time. If other programs were using the cores, run again on a quiet machine"},
	} {
		run, main := tracetest.New(2)
		worker := main.Create("worker").Share("worker", 40, share).Finish()
		main.Share("main", 40, share).Join(worker).Exit()
		equal(t, "hints", analyze(t, run).Hints, want)
	}
}
