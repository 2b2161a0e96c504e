package build_test

import (
	"context"
	"testing"

	"holdup/internal/analysis/blame"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

var (
	inWrapper  = format.SampleDetail{Flags: spec.SampledInWrapper}
	scheduling = format.SampleDetail{Flags: spec.SampledScheduling}
	inCall     = format.SampleDetail{Flags: spec.SampledInSystemCall, Kernel: 100}
	firstTouch = format.SampleDetail{Kernel: 100, Faults: 500, GrownKib: 2000}
	refault    = format.SampleDetail{Kernel: 100, Faults: 500}
)

func wantFirstCause(t *testing.T, r *report.Report, name string, lost, saving float64) {
	t.Helper()
	cause := r.Causes[0]
	if cause.Saving == nil {
		t.Fatalf("%s has no saving", cause.Name)
	}
	equal(t, "cause", cause.Kind+" "+cause.Function, name)
	equal(t, "its loss and saving", [2]float64{ms(cause.Lost), ms(*cause.Saving)}, [2]float64{lost, saving})
}

// takeTurns has two threads each spend 30 ms in the code of a lock, at which they collide so many times.
func takeTurns(collisions int) *tracetest.Run {
	run, main := tracetest.New(2)
	for _, thread := range []*tracetest.Thread{main, main.Create("worker")} {
		for range collisions {
			thread.Wait(mutex, "stats", "count", 0)
		}
		thread.WorkWith(inWrapper, "count", 30).Work("crunch", 10).Finish()
	}
	return run
}

func TestTakingAContendedLockIsLost(t *testing.T) {
	r := analyze(t, takeTurns(1500))
	wantBlame(t, r, rows{"contention count": {0, 60}})
	equal(t, "note and total", []any{r.Blame[0].Note, ms(r.Wasted)}, []any{"taking and handing over stats", 60.0})
	wantFirstCause(t, r, "contention count", 60, 30)
}

func TestEachCollisionExplainsOnlySoMuchOfALocksTime(t *testing.T) {
	wantBlame(t, analyze(t, takeTurns(0)), rows{})
	wantBlame(t, analyze(t, takeTurns(25)), rows{"contention count": {0, 1}})
}

func TestALocksLinesMakeOneRow(t *testing.T) {
	run, main := tracetest.New(2)
	for _, thread := range []*tracetest.Thread{main, main.Create("worker")} {
		for range 1500 {
			thread.Wait(mutex, "heap", "allocate", 0).Release("heap", "give_back")
		}
		thread.WorkWith(inWrapper, "allocate", 20).Work("give_back>libc:pthread_mutex_unlock", 10).Work("allocate", 10).Finish()
	}
	wantBlame(t, analyze(t, run), rows{"contention allocate": {0, 60}})
}

func TestAnAtomicIsContendedOnlyIfThreadsRepeatItAtOnce(t *testing.T) {
	for name, test := range map[string]struct {
		first, second string
		want          rows
	}{
		"on one line":      {"add>libz:add_up", "add>libz:add_up", rows{"contention add_up": {0, 60}}},
		"on two lines":     {"add>libz:add_up", "add>libz:count", rows{}},
		"a private lock":   {"parse>libc:malloc", "parse>libc:malloc", rows{}},
		"a shared rwlock":  {"get>libc:pthread_rwlock_rdlock", "get>libc:pthread_rwlock_rdlock", rows{"contention get": {0, 60}}},
		"inside a runtime": {"loop>libgomp:GOMP_loop_dynamic_next", "loop>libgomp:GOMP_loop_dynamic_next", rows{"runtime loop": {0, 60}}},
	} {
		t.Run(name, func(t *testing.T) {
			run, main := tracetest.New(2)
			main.Create("worker").Atomic(test.second, 30).Work("crunch", 10).Finish()
			main.Atomic(test.first, 30).Work("crunch", 10).Finish()
			wantBlame(t, analyze(t, run), test.want)
		})
	}
}

func TestFirstFaultsAreKernelTimeButNoLoss(t *testing.T) {
	run, main := tracetest.New(1)
	main.WorkWith(firstTouch, "main>fill", 20).WorkWith(inCall, "main>save>libc:write", 5).Work("main>fill", 10).
		WorkWith(inCall, "main>libc:free>libc:munmap", 2).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{})
	equal(t, "thread", ms(r.Threads[0].Kernel), 27)
	var lines [][]any
	for _, line := range r.Kernel {
		lines = append(lines, []any{line.Function, ms(line.Seconds), ms(line.Faults), line.Call})
	}
	equal(t, "lines", lines, [][]any{{"fill", 20.0, 20.0, ""}, {"save", 5.0, 0.0, "write"}, {"main", 2.0, 0.0, "free"}})
}

func TestAForkedProcessMayFaultInWhatItInherited(t *testing.T) {
	run, main := tracetest.New(1)
	inherited := format.SampleDetail{Kernel: 100, GrownKib: 40 << 10}
	main.WorkWith(inherited, "main", 1).WorkWith(refault, "main>update", 15).Exit()
	wantBlame(t, analyze(t, run), rows{"page-faults update": {0, 5}})
}

func TestFractionsOfKernelTimeAddUp(t *testing.T) {
	run, main := tracetest.New(1)
	main.WorkWith(format.SampleDetail{Kernel: 25}, "main", 40).Exit()
	equal(t, "kernel time", ms(analyze(t, run).Threads[0].Kernel), 10)
}

func TestFaultsGoToTheCodeThatAllocates(t *testing.T) {
	const unmap = ">libc:free>libc:munmap"
	for name, test := range map[string]struct{ faults, frees, allocates, want string }{
		"it frees too":          {faults: "main>step>solve", frees: "main>step" + unmap, want: "step"},
		"a callee frees":        {faults: "main>step>solve", frees: "main>step>clean_up" + unmap, want: "step"},
		"only main is shared":   {faults: "main>solve", frees: "main>clean_up" + unmap, want: "solve"},
		"calloc touches it":     {faults: "main>step>make>libc:calloc", frees: "main>step" + unmap, want: "make"},
		"the heap was recorded": {faults: "main>step>solve", frees: "main>step" + unmap, allocates: "main>step>make", want: "make"},
	} {
		t.Run(name, func(t *testing.T) {
			run, main := tracetest.New(1)
			if test.allocates != "" {
				main.Allocate(test.allocates, 1<<20, 1<<20, 1<<20)
			}
			main.Work("main", 10).WorkWith(refault, test.faults, 30).WorkWith(inCall, test.frees, 10).Exit()
			r := analyze(t, run)
			wantBlame(t, r, rows{"page-faults " + test.want: {0, 40}})
			wantFirstCause(t, r, "page-faults "+test.want, 40, 40)
		})
	}
}

func TestFaultsAlsoCostTheCoresThatWaitForThem(t *testing.T) {
	run, main := tracetest.New(4)
	team := main.NewTeam(4)
	work := func(_ int, thread *tracetest.Thread) { thread.Work("solve", 10) }
	team.Run("main>step", work)
	main.WorkWith(refault, "main>step", 20)
	team.Run("main>step", work)
	main.Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"page-faults step": {60, 80}})
	wantFirstCause(t, r, "page-faults step", 80, 20)
	equal(t, "wasted", ms(r.Wasted), 20)
}

func TestTinyTasks(t *testing.T) {
	run, main := tracetest.New(2)
	main.NewTeam(2).Run("main", func(_ int, thread *tracetest.Thread) {
		thread.Work("descend>libgomp:GOMP_task>libc:malloc", 20).WorkWith(scheduling, "main", 10).Work("descend", 5).
			Work("main>libgomp:GOMP_parallel>libc:memcpy", 5). // a body's tail call
			Tasks("descend", 3000, 2).Tasks("descend", 1000, 50)
	})
	main.Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"runtime descend": {0, 60}})
	wantFirstCause(t, r, "runtime descend", 60, 30)
	task := r.Tasks[0]
	equal(t, "construct", []any{len(r.Tasks), task.Function, task.Count, ms(task.Median), ms(task.Runtime), ms(*task.Saving)},
		[]any{1, "descend", int64(8000), 0.002, 60.0, 30.0})
}

func TestGettingToTheNextTaskIsNoWait(t *testing.T) {
	run, main := tracetest.New(1)
	main.Begin(tracetest.Wait{Kind: format.WaitTaskwait, In: "main"}).Pass(1)
	for _, gap := range []float64{0.001, 0.001, 3, 1} {
		main.Begin(tracetest.Wait{}).Work("task", 1).Emit(format.End{}).Unsampled(gap)
	}
	main.Emit(format.End{}).Exit()
	equal(t, "waiting", ms(analyze(t, run).Wait), 5)
}

func TestWasteNeverExceedsTheCapacityAndIsObserved(t *testing.T) {
	observed := map[string]float64{}
	r, err := build.FromDir(context.Background(), takeTurns(1500).Write(t, t.TempDir()), build.Options{Cores: 1, Exact: true,
		Observe: func(model.Interval) blame.Observer { return &lossObserver{own: map[string]float64{}, all: observed} }})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "lost and observed", [2]float64{ms(r.Lost), ms(observed["contention"])}, [2]float64{30, 30})
}
