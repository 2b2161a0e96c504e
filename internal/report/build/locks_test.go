package build_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func TestLockGoesToWhatEachHolderRan(t *testing.T) {
	run, main := tracetest.New(64)
	second, third := main.Create("worker"), main.Create("worker")
	main.Take("lock").Work("main>insert>rehash", 30).Work("main>insert", 10).Release("lock", "main>insert").Work("main>decoy", 60)
	second.Wait(mutex, "lock", "worker>erase", 40).Take("lock").Work("worker>erase", 20).Release("lock", "worker>erase").
		Work("worker>decoy", 40).Finish()
	third.Wait(mutex, "lock", "worker>get", 62).Work("worker>decoy", 38).Finish()
	main.Exit()

	r := analyze(t, run)
	// The last 2 ms are the wake-up, which goes to the releasing stack.
	wantBlame(t, r, rows{"mutex rehash": {60, 60}, "mutex insert": {20, 20}, "mutex erase": {22, 22}})
	equal(t, "note", r.Blame[0].Note, "lock; others wait in erase, app.c:5")
	equal(t, "profile", byFunction(r.Profile), map[string]float64{"decoy": 138, "rehash": 30, "erase": 20, "insert": 10})
}

func TestEveryWaiterInAQueueIsChargedForEveryHold(t *testing.T) {
	const threads = 40
	run, main := tracetest.New(64)
	for turn := range threads {
		stack := []string{"worker>even", "worker>odd"}[turn%2]
		main.Create("worker").Wait(mutex, "lock", "worker", float64(2*turn)).
			Take("lock").Work(stack, 2).Release("lock", "worker").Work("worker", 2*(threads-1-turn)).Finish()
	}
	main.Finish()
	// Hold number n has 39 - n waiters.
	wantBlame(t, analyze(t, run), rows{"mutex even": {2 * 400, 2 * 400}, "mutex odd": {2 * 380, 2 * 380}})
	slowest := analyze(t, run, build.Options{Slowest: 1}).Slowest[0]
	equal(t, "causes", byFunction(slowest.Causes), map[string]float64{"even": 40, "odd": 38})
	equal(t, "ended by", slowest.EndedBy.Number, threads)
}

func TestShortHoldsArePooled(t *testing.T) {
	run, main := tracetest.New(2)
	victim := main.Create("victim")
	for round := range 100 {
		// A sample falls in the middle of a hold in every tenth round, and in the decoy between those.
		main.Take("lock").Unsampled(0.05)
		if round%10 == 0 && round > 0 && round < 90 {
			main.Sample(map[bool]string{true: "main>update>fast", false: "main>update>slow"}[round%40 == 0])
		}
		main.Unsampled(0.05).Release("lock", "main>update").Unsampled(0.15)
		if round%10 == 5 {
			main.Sample("main>decoy")
		}
		main.Unsampled(0.15)
		victim.Wait(mutex, "lock", "victim", 0.1).Unsampled(0.3)
	}
	victim.Finish()
	main.Exit()
	wantBlame(t, analyze(t, run), rows{"mutex slow": {7.5, 7.5}, "mutex fast": {2.5, 2.5}})
}

func TestPoolWithoutSamplesGoesToTheReleasingStack(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("victim").Work("victim", 10).Wait(mutex, "lock", "victim", 0.4).Work("victim", 10).Finish()
	main.Work("main>decoy", 10).Take("lock").Unsampled(0.4).Release("lock", "main>update").Work("main>decoy", 10).Exit()
	wantBlame(t, analyze(t, run), rows{"mutex update": {0.4, 0.4}})
}

func TestWorkOutsideTheLockIsNotBlamed(t *testing.T) {
	// The victim is woken at 10, but has no CPU until the holder has the lock again.
	run, main := tracetest.New(2)
	main.Create("victim").Wait(mutex, "lock", "victim", 40).Work("victim", 10).Finish()
	main.Take("lock").Work("main>update>copy", 10).Release("lock", "main>update").Work("main>decoy", 20).
		Take("lock").Work("main>update>copy", 10).Release("lock", "main>update").Work("main>decoy", 10).Exit()
	wantBlame(t, analyze(t, run), rows{"mutex copy": {20, 20}, "mutex update": {20, 20}})
}

func TestCallOutsideTheLockIsNotBlamed(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("victim").Wait(mutex, "lock", "victim", 30).Work("victim", 10).Finish()
	main.Block(format.WaitFile, "main>load", 20).Take("lock").Work("main>update>copy", 10).Release("lock", "main>update").Work("main", 10).Exit()
	wantBlame(t, analyze(t, run), rows{"mutex copy": {10, 10}, "mutex update": {20, 20}, "file load": {0, 20}})
}

func TestWriterWaitsForTheLongReaderAndNotTheBriefOnes(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("writer").Wait(format.WaitRwlock, "table", "writer", 50).Finish()
	brief := main.Create("reader")
	for range 5 {
		brief.Work("reader", 9).Release("table", "reader>peek")
	}
	brief.Work("reader", 5).Finish()
	main.Take("table").Work("main>scan", 50).Release("table", "main>scan").Exit()
	wantBlame(t, analyze(t, run), rows{"rwlock scan": {50, 50}})
}

func TestWaiterThatMissedItsReleaseStillHasACause(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("victim").Begin(tracetest.Wait{Kind: mutex, On: "lock", In: "victim", Holder: main}).Pass(5).Emit(format.End{}).Finish()
	main.Take("lock").Work("main>update", 5).Exit()
	wantBlame(t, analyze(t, run, build.Options{Cores: 2}), rows{"mutex update": {5, 5}})
}

func TestBlockedHolderIsChargedAtItsCall(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("victim").Wait(mutex, "lock", "victim", 30).Work("victim", 30).Finish()
	main.Take("lock").Block(format.WaitSocket, "main>flush>send_all", 30).Release("lock", "main>flush").Work("main", 30).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"mutex send_all": {30, 30}})
	equal(t, "note", r.Blame[0].Note, "blocked on a socket; lock; others wait in victim, app.c:6")
	equal(t, "idle", ms(r.Idle), 30)
}

func TestChargePassesOnAndKeepsItsKind(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("victim").Wait(mutex, "lock", "victim", 52).Finish()
	main.Create("producer").Work("producer>produce", 40).Release("ready", "producer").Work("producer", 12).Finish()
	main.Take("lock").Wait(semaphore, "ready", "main>consume", 42).Work("main>consume", 10).Release("lock", "main>consume").Exit()
	wantBlame(t, analyze(t, run), rows{
		"mutex produce": {40, 40}, "mutex producer": {2, 2}, "mutex consume": {10, 10},
		"semaphore produce": {40, 40}, "semaphore producer": {2, 2},
	})
}

func TestFutexUnderRustsMutexIsALock(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("victim").Wait(format.WaitFutex, "heap", "victim>std::sys::sync::mutex::futex::Mutex::lock_contended", 20).Finish()
	main.Work("main>update>copy", 20).Release("heap", "main>update>std::sys::sync::mutex::futex::Mutex::wake").Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"mutex copy": {20, 20}})
	equal(t, "name", r.Objects[0].Name, "first contended in victim, app.c:6")
}

func TestLockSharedBetweenProcesses(t *testing.T) {
	run, main := tracetest.New(2)
	child := main.Spawn("child").Take("shared lock").Work("main>hog", 20).Release("shared lock", "main>hog").Exit()
	main.Wait(mutex, "shared lock", "main", 20).Reap(child).Exit()
	wantBlame(t, analyze(t, run), rows{"mutex hog": {20, 20}})
}

func TestObjectsHaveTheirPercentiles(t *testing.T) {
	run, main := tracetest.New(2)
	victim := main.Create("victim")
	for length := 1; length <= 200; length++ {
		victim.Wait(mutex, "lock", "victim", float64(length))
		main.Take("lock").Work("main", length).Release("lock", "main")
	}
	victim.Finish()
	main.Exit()
	equal(t, "objects", analyze(t, run).Objects, []report.Object{
		{Name: "lock", Kind: "mutex", PID: 100, Waits: 200, Wait: 20.1, Median: 0.1, P99: 0.198, Longest: 0.2},
	})
}
