package build_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func wantPath(t *testing.T, r *report.Report, want map[string]float64) {
	t.Helper()
	var costs []report.Cost
	for _, row := range r.CriticalPath {
		costs = append(costs, row.Cost)
	}
	equal(t, "critical path", byFunction(costs), want)
}

func switching() *tracetest.Run {
	run, main := tracetest.New(64)
	main.Work("main>setup", 5)
	worker := main.Create("worker")
	main.Push("app", "first").Work("main>assemble", 30).Pop("app").Wait(barrier, "step", "main", 0)
	worker.Work("worker>hot", 25).Wait(barrier, "step", "worker", 5)
	main.Work("main>hot", 15).Wait(barrier, "step", "main", 5)
	worker.Work("worker>factor", 20).Wait(barrier, "step", "worker", 0).Block(format.WaitFile, "worker>save", 7).Finish()
	main.Join(worker).Exit()
	return run
}

func TestPathFollowsTheLastArrivalAndSkipsTheHottestFunction(t *testing.T) {
	r := analyze(t, switching())
	equal(t, "hottest", r.Profile[0].Function, "hot")
	wantPath(t, r, map[string]float64{"setup": 5, "assemble": 30, "factor": 20, "save": 7})
	equal(t, "blocked", ms(r.CriticalPath[2].Blocked), 7)
	equal(t, "regions", r.PathRegions, []report.PathRegion{{Name: "first", Track: "app", Seconds: 0.03}})
	equal(t, "threads", []float64{ms(r.PathThreads[0].Seconds), ms(r.PathThreads[1].Seconds)}, []float64{35, 27})
}

func TestPathOfAPartIsThatOfTheWholeRun(t *testing.T) {
	r := analyze(t, switching(), build.Options{From: 20 * model.Millisecond, To: 45 * model.Millisecond})
	wantPath(t, r, map[string]float64{"assemble": 15, "factor": 10})
}

func TestPathPassesThroughEachHolderOfALock(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("first").Take("lock").Work("first>a", 10).Release("lock", "first").Work("first>after", 5).Finish()
	main.Create("second").Wait(mutex, "lock", "second", 11).Take("lock").Work("second>b", 9).Release("lock", "second").Finish()
	main.Work("main>before", 2).Wait(mutex, "lock", "main", 18).Work("main>c", 4).Exit()
	r := analyze(t, run)
	wantPath(t, r, map[string]float64{"a": 10, "first": 1, "b": 9, "c": 4})
	equal(t, "hand-over", ms(r.CriticalPath[3].HandOver), 1)
}

func TestPathEntersChildProcesses(t *testing.T) {
	run, main := tracetest.New(64)
	quick, slow := main.Work("main>plan", 3).Spawn("quick"), main.Spawn("slow")
	main.Reap(quick.Work("main>little", 4).Exit()).Reap(slow.Work("main>much", 9).Exit()).Work("main>link", 2).Exit()
	wantPath(t, analyze(t, run), map[string]float64{"plan": 3, "much": 9, "link": 2})
}

func TestPathChangesRanksAtLateMessages(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main>decoy", 10).Receive(1, 0, "main>fetch", 9).Work("main>unpack", 6)
	ranks[1].Work("main>pack", 18).Send(0, 0, "main>put", 1).Work("main>decoy", 2)
	wantPath(t, finalized(t, run, ranks), map[string]float64{report.Starting: 1, report.Ending: 1, "pack": 18, "put": 1, "unpack": 6})
}

func TestPathTakesTheWorkingThreadForTheCauseOfAYieldLoop(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>early", 10).Work("worker>produce", 20).Finish()
	main.Work("main>own", 10).Wait(format.WaitYield, "", "main>spin", 21).Exit()
	wantPath(t, analyze(t, run), map[string]float64{"own": 10, "produce": 20, "spin": 1})
}

func TestPathPassesThroughAWrapperThatWaitsForASignal(t *testing.T) {
	run, main := tracetest.New(64)
	main.Spawn("solver").Work("solver>solve", 40).Exit()
	main.Block(format.WaitSignal, "main>await", 41).Exit()
	wantPath(t, analyze(t, run), map[string]float64{"solve": 40, "await": 1})
}

func TestPathFollowsAPipeOnlyToAnotherProcess(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>decoy", 45).Finish()
	main.Spawn("producer").Work("producer>make", 30).Block(format.WaitFile, "producer>tidy", 20).Exit()
	main.Block(format.WaitPipe, "main>fetch", 32).Work("main>use", 20).Exit()
	wantPath(t, analyze(t, run), map[string]float64{"make": 30, "fetch": 2, "use": 20})
}

func TestPathTellsPollingFromADeadline(t *testing.T) {
	for sleeps, want := range map[int]map[string]float64{1: {"watch": 100}, 10: {"solve": 100}} {
		run, main := tracetest.New(64)
		first, second := main.Create("worker").Work("worker>solve", 100).Finish(), main.Create("worker").Finish()
		for range sleeps {
			main.Block(format.WaitSleep, "main>watch", 100/float64(sleeps))
		}
		main.Join(first).Join(second).Exit()
		wantPath(t, analyze(t, run), want)
	}
}

func TestPathNamesWhatWasNotRecorded(t *testing.T) {
	run, main := tracetest.New(64)
	main.Work("main>solve", 10).Sample("main>solve").Emit(format.Gap{}).Pass(30).Sample("main>solve").Work("main>solve", 10).Exit()
	wantPath(t, analyze(t, run), map[string]float64{"solve": 20, report.Unrecorded: 30})
}

func TestPathOfADeadlockEndsInItsWaits(t *testing.T) {
	run, main := tracetest.New(64)
	other := main.Create("other")
	other.Take("b").Work("other>prepare", 5).Begin(tracetest.Wait{Kind: mutex, On: "a", In: "other>grab"}).Die(20)
	main.Take("a").Work("main>prepare", 5).Begin(tracetest.Wait{Kind: mutex, On: "b", In: "main>grab"}).Die(20)
	wantPath(t, analyze(t, run), map[string]float64{"prepare": 5, "grab": 20})
}

func TestPathKeepsUnsampledWorkBehindAPipeWithItsOwnThread(t *testing.T) {
	run, main := tracetest.New(64)
	producer := main.Spawn("producer")
	producer.Create("filler").Unsampled(30).Finish()
	producer.Block(format.WaitFile, "main>tidy", 40).Exit()
	main.Block(format.WaitPipe, "main>fetch", 32).Work("main>use", 20).Exit()
	wantPath(t, analyze(t, run), map[string]float64{"filler": 30, "fetch": 2, "use": 20})
}

func TestPathSaysHowMuchOfItIsGuessed(t *testing.T) {
	run, main := tracetest.New(64)
	main.Work("main>prepare", 60)
	main.Create("worker").Work("worker>solve", 40).Finish()
	main.Block(format.WaitYield, "main>spin", 40).Exit()
	r := analyze(t, run)
	equal(t, "guessed", ms(r.PathGuessed), 40)
	wantText(t, r, "40% of that path is a guess")
	equal(t, "guessed of a run without guesses", analyze(t, forkJoin(64, 4, 20, 50, 10)).PathGuessed, 0)
}
