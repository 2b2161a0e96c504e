package build_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func deadlocked(timed bool) *tracetest.Run {
	run, main := tracetest.New(4)
	run.Manifest.Signal = int(syscall.SIGINT)
	other := main.Create("worker").Take("b").Work("worker", 5)
	main.Take("a").Work("main", 5).Begin(tracetest.Wait{Kind: mutex, On: "b", In: "main>transfer"}).Die(100)
	other.Begin(tracetest.Wait{Kind: mutex, On: "a", In: "worker>audit", Timed: timed}).Die(100)
	return run
}

func TestDeadlockNamesItsCycle(t *testing.T) {
	r := analyze(t, deadlocked(false))
	var got [][4]any
	for _, stuck := range r.Deadlocks[0].Threads {
		got = append(got, [4]any{stuck.Thread.Number, stuck.Object, stuck.Code.Function, stuck.Holder.Number})
	}
	equal(t, "cycle", got, [][4]any{{1, "b", "transfer", 2}, {2, "a", "audit", 1}})
	wantBlame(t, r, rows{"mutex transfer": {100, 100}, "mutex audit": {100, 100}})
	equal(t, "complete", r.Complete, false)
}

func TestCycleWithATimedWaitIsNoDeadlock(t *testing.T) {
	r := analyze(t, deadlocked(true))
	equal(t, "deadlocks and hung threads", len(r.Deadlocks)+len(r.Hung), 0)
}

func TestSignalledWaitThatCannotRetakeItsMutexIsADeadlock(t *testing.T) {
	run, main := tracetest.New(4)
	worker := main.Create("worker").Begin(tracetest.Wait{Kind: condition, On: "ready", In: "worker", Mutex: "lock"})
	main.Take("lock").Work("main", 5).Release("ready", "main").Begin(tracetest.Wait{Kind: format.WaitJoin, On: "heap thread 2", In: "main"}).Die(50)
	worker.Die(55)
	cycle := analyze(t, run).Deadlocks[0].Threads
	equal(t, "cycle", [3]string{cycle[0].Kind, cycle[1].Kind, cycle[1].Object}, [3]string{"join", "mutex", "lock"})
}

func TestInterruptedTickerIsNoHang(t *testing.T) {
	run, main := tracetest.New(4)
	worker := main.Create("worker")
	for range 4 {
		main.Block(format.WaitSleep, "main", 20).Release("jobs", "main")
		worker.Wait(semaphore, "jobs", "worker", 20)
	}
	main.Begin(tracetest.Wait{Kind: format.WaitSleep, In: "main"}).Die(5)
	worker.Begin(tracetest.Wait{Kind: semaphore, On: "jobs", In: "worker"})
	equal(t, "hung threads", len(analyze(t, run).Hung), 0)
}

func TestIdleServerIsNoHang(t *testing.T) {
	tick := func(thread *tracetest.Thread, kind format.WaitKind) {
		for range 4 {
			thread.TimeOut(kind, "", "loop", 20)
		}
		thread.Begin(tracetest.Wait{Kind: kind, In: "loop"}).Die(5)
	}
	forJobs := tracetest.Wait{Kind: semaphore, On: "jobs", In: "take"}
	for name, c := range map[string]struct {
		script func(main, other *tracetest.Thread)
		hung   int
	}{
		"main polls":    {func(main, other *tracetest.Thread) { other.Begin(forJobs); tick(main, format.WaitPoll) }, 0},
		"main sleeps":   {func(main, other *tracetest.Thread) { other.Begin(forJobs); tick(main, format.WaitSleep) }, 0},
		"another polls": {func(main, other *tracetest.Thread) { main.Begin(forJobs); tick(other, format.WaitPoll) }, 0},
		"main joins a ticker": {func(main, other *tracetest.Thread) {
			main.Begin(tracetest.Wait{Kind: format.WaitJoin, On: "heap thread 2", In: "main"})
			tick(other, format.WaitSleep)
		}, 0},
		"only a heartbeat is left": {func(main, other *tracetest.Thread) { main.Begin(forJobs); tick(other, format.WaitSleep) }, 1},
	} {
		run, main := tracetest.New(4)
		c.script(main, main.Create("other"))
		equal(t, "hung threads when "+name, len(analyze(t, run).Hung), c.hung)
	}
}

func TestLockLeftByAnEndedThreadIsAHang(t *testing.T) {
	run, main := tracetest.New(4)
	careless := main.Create("worker").Work("worker", 1).Finish()
	main.Join(careless).Begin(tracetest.Wait{Kind: mutex, On: "lock", In: "main", Holder: careless}).Die(50)
	hung := analyze(t, run).Hung
	equal(t, "holder", [3]any{len(hung), hung[0].Holder.Number, hung[0].HolderEnded}, [3]any{1, 2, true})
}

func TestWhatIsMissingIsSaid(t *testing.T) {
	for want, script := range map[string]func(*tracetest.Run, *tracetest.Thread){
		"/bin/static ran untraced (once)": func(_ *tracetest.Run, main *tracetest.Thread) {
			main.Emit(format.Exec{PID: 7, Path: "/bin/static"})
		},
		"a child, cc, was cut short by SIGSEGV": func(_ *tracetest.Run, main *tracetest.Thread) {
			main.Reap(main.Spawn("cc").Work("main", 1)).Emit(format.Killed{PID: 1000, Signal: uint64(syscall.SIGSEGV)})
		},
		"Tracing may be why": func(_ *tracetest.Run, main *tracetest.Thread) {
			main.Reap(main.Spawn("cc").Work("main", 1)).Emit(format.Killed{PID: 1000, Signal: uint64(syscall.SIGSYS)})
		},
		"so that time is ignored":      func(run *tracetest.Run, _ *tracetest.Thread) { run.Manifest.End = 1e12 },
		"a forked child left no trace": func(_ *tracetest.Run, main *tracetest.Thread) { main.Emit(format.Fork{PID: 7}) },
		"found the disk or its quota full": func(_ *tracetest.Run, main *tracetest.Thread) {
			main.Emit(format.Stop{Code: uint64(syscall.ENOSPC)})
		},
		"ran without being sampled": func(_ *tracetest.Run, main *tracetest.Thread) { main.Unsampled(500) },
		"streams are missing":       func(run *tracetest.Run, _ *tracetest.Thread) { run.Manifest.Streams = []string{"gone"} },
		"some code has no names: rebuilt": func(_ *tracetest.Run, main *tracetest.Thread) {
			main.Emit(format.Named{Problem: "rebuilt"})
		},
	} {
		run, main := tracetest.New(2)
		script(run, main.Work("main", 5))
		main.Exit()
		if r := analyze(t, run); r.Complete || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], want) {
			t.Errorf("want one warning with %q, got %q", want, r.Warnings)
		}
	}
}

func TestFailedExecIsNoLoss(t *testing.T) {
	run, main := tracetest.New(2)
	main.Emit(format.Exec{PID: 100, Path: "/none"}).Emit(format.ExecFailed{PID: 100}).Work("main", 5).Exit()
	equal(t, "warnings", analyze(t, run).Warnings, []string{})
}

func TestMissingEventsAreNeitherWorkNorLoss(t *testing.T) {
	run, main := tracetest.New(1)
	main.Work("main", 5).Sample("main").Emit(format.Gap{}).Pass(30).Sample("main").Work("main", 5).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{})
	equal(t, "work, unrecorded and counted", []float64{ms(r.Threads[0].Work), ms(r.Threads[0].Unrecorded), ms(r.CoreSeconds)}, []float64{10, 30, 10})
}

func TestNewerFormatIsRefusedByName(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, format.ManifestName), []byte(`{"format": 99, "command": {}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := build.FromDir(context.Background(), dir, build.Options{})
	if _, ok := errors.AsType[*format.NewerError](err); !ok || !strings.Contains(err.Error(), "format 99") {
		t.Errorf("got %v", err)
	}
}

func TestCallersSplitAFunctionByItsPaths(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("victim").Wait(mutex, "lock", "victim", 30).Work("victim>put", 5).Finish()
	main.Take("lock").Work("main>load>put>grow", 20).Work("main>put", 10).Release("lock", "main").Work("main", 5).Exit()
	got := map[string][2]float64{}
	for _, path := range analyze(t, run, build.Options{Callers: "put"}).Callers {
		got[path.Frames[1].Function] = [2]float64{ms(path.Lost), ms(path.CPU)}
	}
	equal(t, "paths", got, map[string][2]float64{"load": {20, 20}, "main": {10, 10}, "victim": {0, 5}})

	_, err := build.FromDir(context.Background(), run.Write(t, t.TempDir()), build.Options{Callers: "Gro"})
	if err == nil || !strings.Contains(err.Error(), `["grow"]`) {
		t.Errorf("a wrong name gives %v", err)
	}
}
