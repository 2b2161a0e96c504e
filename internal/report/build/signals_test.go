package build_test

import (
	"syscall"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func TestConditionWaitsForItsMutexFromTheSignalOn(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("consumer").Begin(tracetest.Wait{Kind: condition, On: "ready", In: "consumer", Mutex: "lock"}).
		Pass(31).Emit(format.End{}).Finish()
	main.Work("main>produce", 20).Take("lock").Release("ready", "main>push").Work("main>push>log", 10).
		Release("lock", "main>push").Work("main>decoy", 1).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"condition produce": {20, 20}, "mutex log": {10, 10}, "condition push": {1, 1}})
	equal(t, "objects", []string{r.Objects[0].Name, r.Objects[1].Name}, []string{"ready", "lock"})
}

func TestConditionWaitsForItsMutexAfterATimeoutToo(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("ticker").Begin(tracetest.Wait{Kind: condition, On: "stop", In: "ticker", Mutex: "lock", Timed: true}).
		Pass(3).Emit(format.Expired{}).Pass(57).Emit(format.End{Code: uint64(syscall.ETIMEDOUT)}).Finish()
	main.Take("lock").Work("main>hog", 60).Release("lock", "main>hog").Exit()
	wantBlame(t, analyze(t, run, build.Options{Cores: 2}), rows{"mutex hog": {57, 57}, "serial hog": {0, 3}})
}

func TestEachSignalEndsOneWait(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("consumer").Wait(condition, "ready", "consumer", 11).Work("consumer", 9).Finish()
	main.Create("consumer").Wait(condition, "ready", "consumer", 16).Work("consumer", 4).Finish()
	main.Work("main>first", 10).Release("ready", "main>a").Work("main>second", 5).Release("ready", "main>b").Work("main", 5).Exit()
	wantBlame(t, analyze(t, run), rows{
		"condition first": {20, 20}, "condition second": {5, 5}, "condition a": {1, 1}, "condition b": {1, 1},
	})
}

func TestBroadcastEndsAllWaits(t *testing.T) {
	run, main := tracetest.New(64)
	for range 3 {
		main.Create("consumer").Wait(condition, "ready", "consumer", 12).Finish()
	}
	main.Work("main>produce", 10).Broadcast("ready", "main>wake").Work("main>decoy", 1).Broadcast("ready", "main>again").Work("main", 1).Exit()
	wantBlame(t, analyze(t, run), rows{"condition produce": {30, 30}, "condition wake": {6, 6}})
}

func TestWakeUpIsNeverPassedOn(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("consumer").Wait(semaphore, "ready", "consumer", 15).Work("consumer", 15).Finish()
	main.Work("main>produce", 10).Release("ready", "main>post").Block(format.WaitFile, "main>read_next", 5).Work("main", 15).Exit()
	wantBlame(t, analyze(t, run), rows{"semaphore produce": {10, 10}, "semaphore post": {5, 5}, "file read_next": {0, 5}})
}

func TestRetriedTimeoutsAreOneWait(t *testing.T) {
	run, main := tracetest.New(64)
	consumer := main.Create("consumer")
	main.Create("bystander").Work("bystander", 25).Finish()
	consumer.TimeOut(condition, "ready", "consumer", 10).TimeOut(condition, "ready", "consumer", 10).
		Wait(condition, "ready", "consumer", 5).Finish()
	main.Work("main>produce", 25).Release("ready", "main").Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"condition produce": {25, 25}})
	equal(t, "waits", [2]float64{float64(r.Objects[0].Waits), ms(r.Objects[0].Longest)}, [2]float64{1, 25})
}

func TestThreadThatOnlyTimesOutIsBlocked(t *testing.T) {
	run, main := tracetest.New(64)
	monitor := main.Create("monitor")
	for range 4 {
		monitor.TimeOut(condition, "stop", "monitor", 10)
	}
	monitor.Begin(tracetest.Wait{Kind: condition, On: "stop", In: "monitor", Timed: true})
	main.Create("worker").Work("worker", 45).Finish()
	main.Work("main", 45).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{})
	equal(t, "cores and blocked time", [2]float64{r.Cores, ms(r.Threads[1].Blocked)}, [2]float64{2, 45})
}

func TestYieldLoopGoesToTheWorkingThreadsElseTheBlockedCalls(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("spinner").Wait(format.WaitYield, "", "spinner", 30).Work("spinner", 10).Finish()
	main.Create("worker").Work("worker>left", 20).Block(format.WaitFile, "worker>load", 10).Work("worker", 10).Finish()
	main.Work("main>right", 20).Block(format.WaitFile, "main>store", 10).Work("main", 10).Exit()
	wantBlame(t, analyze(t, run), rows{
		"yield left": {10, 10}, "yield right": {10, 10}, "yield load": {5, 5}, "yield store": {5, 5},
		"file load": {0, 10}, "file store": {0, 10},
	})
}

func TestThreadsThatOnlyYieldToEachOtherAreNamed(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Wait(format.WaitYield, "", "worker>poll_queue", 30).Finish()
	main.Wait(format.WaitYield, "", "main>poll_flag", 30).Exit()
	wantBlame(t, analyze(t, run), rows{"yield poll_queue": {30, 30}, "yield poll_flag": {30, 30}})
}

func TestPipelineLosesItsCoresToTheSlowestStage(t *testing.T) {
	run, shell := tracetest.New(64)
	cat := shell.Spawn("cat").Block(format.WaitPipe, "main>copy", 50).Exit()
	gzip := shell.Spawn("gzip").Work("main>deflate", 50).Exit()
	shell.Reap(cat).Reap(gzip).Exit()
	wantBlame(t, analyze(t, run), rows{"serial deflate": {0, 50}, "child copy": {50, 0}})
}

func TestWaitThatNeverEndsGoesToTheWorkingThreads(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("helper").Begin(tracetest.Wait{Kind: condition, On: "jobs", In: "helper"})
	main.Work("main>serve", 20).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"condition serve": {20, 20}})
	equal(t, "note", r.Blame[0].Note, "ran while other threads waited in helper, app.c:6, and nobody woke them")
}

func TestWaitWithNoReleaseIsUnexplained(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("consumer").Wait(semaphore, "ready", "consumer", 20).Finish()
	main.Work("main>innocent", 20).Exit()
	wantBlame(t, analyze(t, run), rows{"unexplained consumer": {20, 20}})
}

func TestJoinGoesToTheJoinedThread(t *testing.T) {
	run, main := tracetest.New(64)
	quick, slow := main.Create("worker").Work("worker>quick", 20).Finish(), main.Create("worker").Work("worker>slow", 50).Finish()
	main.Join(slow).Join(quick).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"join slow": {50, 30}})
	equal(t, "cores", r.Cores, 2)
}

func TestWaitForAChildFollowsItsChildren(t *testing.T) {
	run, main := tracetest.New(64)
	short := main.Spawn("cc").Work("main>parse", 20).Exit()
	driver := main.Spawn("driver")
	driver.Reap(driver.Spawn("ld").Work("main>link", 50).Exit()).Exit()
	main.Reap(short).Reap(driver).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"child link": {80, 30}, "child parse": {20, 0}})
	equal(t, "complete", r.Complete, true)
}

func TestTimeBeforeAThreadBeganGoesToItsCreator(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("consumer").Wait(semaphore, "ready", "consumer", 30).Finish()
	worker := main.Work("main>plan", 20).Create("worker").Work("worker>produce", 10).Release("ready", "worker").Finish()
	main.Join(worker).Exit()
	wantBlame(t, analyze(t, run), rows{"semaphore plan": {20, 20}, "semaphore produce": {10, 5}, "join produce": {10, 5}})
}

func TestSlowestWaitsAreExplained(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("victim").Wait(mutex, "lock", "victim", 5).Wait(mutex, "lock", "victim", 40).Wait(mutex, "lock", "victim", 9).Finish()
	main.Take("lock").Work("main>put", 5).Release("lock", "main>put").
		Take("lock").Work("main>put>grow", 30).Work("main>put", 10).Release("lock", "main>put").
		Take("lock").Work("main>put", 9).Release("lock", "main>put").Exit()
	slowest := analyze(t, run, build.Options{Slowest: 2}).Slowest
	equal(t, "lengths", []float64{ms(slowest[0].Start), ms(slowest[0].Seconds), ms(slowest[1].Seconds)}, []float64{5, 40, 9})
	equal(t, "causes", byFunction(slowest[0].Causes), map[string]float64{"grow": 30, "put": 10})
	equal(t, "ended by", slowest[0].EndedBy.Number, 1)
}
