package build_test

import (
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/tracetest"
)

func TestIdlePoolGoesToItsMastersSerialCode(t *testing.T) {
	run, main := tracetest.New(64)
	team := main.NewTeam(48)
	for range 5 {
		team.Run("main>step", func(_ int, thread *tracetest.Thread) { thread.Work("step", 10) })
		main.Work("main>serial_part", 4)
	}
	main.Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"serial serial_part": {47 * 20, 47 * 20}})
	equal(t, "note", r.Blame[0].Note, "the other threads wait for a parallel region")
	equal(t, "hung threads and objects", len(r.Hung)+len(r.Objects), 0)
}

func TestImbalanceInARegionsClosingBarrier(t *testing.T) {
	run, main := tracetest.New(64)
	team := main.NewTeam(4)
	for range 10 {
		// The master's serial code is no part of what made it late.
		main.Work("main>serial_part", 3)
		team.Run("main>solve", func(i int, thread *tracetest.Thread) {
			if i == 2 {
				thread.Work("solve>heavy_rows", 6)
			}
			thread.Work("solve", 8)
		})
	}
	main.Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"barrier heavy_rows": {180, 180}, "serial serial_part": {81, 90}})
	equal(t, "regions", r.ParallelRegions, []report.ParallelRegion{{
		Code: report.Code{Function: "solve", File: "/src/app.c", Line: 5}, Instances: 10, Threads: 4,
		Seconds: 0.14, ThreadSeconds: 0.56, Imbalance: 0.18, Barriers: 0.18,
	}})
}

func TestLocksAndBarriersCountTowardsTheirRegion(t *testing.T) {
	run, main := tracetest.New(2)
	team := main.NewTeam(2)
	team.Run("main>first", func(i int, thread *tracetest.Thread) {
		if i == 0 {
			thread.Take("table").Work("first>update", 7).Release("table", "first>update")
		} else {
			thread.Wait(format.WaitCritical, "table", "first>update", 7)
		}
		thread.Work("first", 1)
	})
	team.Run("main>second", func(i int, thread *tracetest.Thread) {
		thread.Work("second>uneven", 5*i).Wait(barrier, team.Name, "second", float64(6-5*i)).Work("second", 20)
	})
	main.Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"critical update": {7, 7}, "barrier uneven": {5, 5}, "barrier second": {2, 2}})
	second, first := r.ParallelRegions[0], r.ParallelRegions[1]
	equal(t, "times", []float64{ms(first.Locks), ms(first.Barriers), ms(second.Imbalance), ms(second.Barriers)}, []float64{7, 0, 5, 7})
	equal(t, "note", r.Blame[1].Note, "thread 2 arrives last in 100% of 1 round")
}

func TestTaskInsideABarrierIsWork(t *testing.T) {
	run, main := tracetest.New(2)
	team := main.NewTeam(2)
	team.Run("main>tasks", func(i int, thread *tracetest.Thread) {
		if i == 0 {
			thread.Work("tasks>generate", 4)
		}
		thread.Begin(tracetest.Wait{Kind: barrier, On: team.Name, In: "tasks"}).Pass(float64(4*i)).
			Begin(tracetest.Wait{}).Work("task_body", 30+5*i).Emit(format.End{}).Pass(float64(5 - 5*i)).Emit(format.End{})
	})
	main.Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"barrier generate": {4, 4}, "barrier task_body": {5, 5}})
	equal(t, "profile", byFunction(r.Profile), map[string]float64{"task_body": 65, "generate": 4})
}

func TestWaitForATaskInABarrierGoesToThatTask(t *testing.T) {
	run, main := tracetest.New(2)
	team := main.NewTeam(2)
	team.Run("main>chain", func(i int, thread *tracetest.Thread) {
		if i == 1 {
			thread.Block(format.WaitSleep, "chain>slow", 20).Wait(barrier, team.Name, "chain", 20).Work("chain", 1)
			return
		}
		thread.Begin(tracetest.Wait{Kind: barrier, On: team.Name, In: "chain"}).Pass(20).
			Begin(tracetest.Wait{}).Block(format.WaitSleep, "slow", 20).Emit(format.End{}).Emit(format.End{}).Work("chain", 1)
	})
	main.Exit()
	wantBlame(t, analyze(t, run), rows{"barrier slow": {40, 40}, "sleep slow": {0, 40}})
}

func TestRunKilledInsideARegion(t *testing.T) {
	run, main := tracetest.New(2)
	team := main.NewTeam(2)
	team.Start("main>step", func(i int, thread *tracetest.Thread) {
		if i == 1 {
			thread.Begin(tracetest.Wait{Kind: format.WaitSleep, In: "libc:invoke_body"}).Die(50)
		}
	})
	r := analyze(t, run)
	wantBlame(t, r, rows{"barrier step": {50, 50}, "sleep step": {0, 50}})
	region := r.ParallelRegions[0]
	equal(t, "hung, threads and imbalance", [3]float64{float64(len(r.Hung)), float64(region.Threads), region.Imbalance / region.ThreadSeconds}, [3]float64{0, 2, 0.5})
}

func TestPoolOfAServerThatListensIsIdle(t *testing.T) {
	run, main := tracetest.New(64)
	main.NewTeam(8).Run("main>answer", func(_ int, thread *tracetest.Thread) { thread.Work("answer", 10) })
	main.Block(format.WaitSocket, "main>listen", 90).Exit()
	wantBlame(t, analyze(t, run), rows{"idle listen": {7 * 90, 0}})
}

func TestWhatOpenMPUsersGetWrong(t *testing.T) {
	loop := func(cores, threads, instances int, each float64) *tracetest.Run {
		run, main := tracetest.New(cores)
		team := main.NewTeam(threads)
		for range instances {
			team.Run("main>step", func(_ int, thread *tracetest.Thread) { thread.Unsampled(each).Sample("step") })
		}
		main.Exit()
		return run
	}
	forgotten, main := tracetest.New(8)
	main.Work("main>step", 100).Exit()
	for want, run := range map[string]*tracetest.Run{
		"":                                     loop(8, 8, 200, 1),
		"-fopenmp":                             forgotten,
		"ran on one thread":                    loop(8, 1, 10, 1),
		"All 4 threads were bound to one":      loop(1, 4, 10, 1),
		"try OMP_NUM_THREADS=8":                loop(8, 12, 10, 1),
		"step, app.c:4 lasts only 2.00 µs, to": loop(8, 8, 200, 0.002),
	} {
		if hints := analyze(t, run).Hints; len(hints) != min(1, len(want)) || !strings.Contains(strings.Join(hints, ""), want) {
			t.Errorf("want a hint with %q, got %q", want, hints)
		}
	}
}

func TestWaitsForTasksGoToWhoQueuedOrFinishedThem(t *testing.T) {
	run, main := tracetest.New(64)
	team := main.NewTeam(3)
	team.Run("main>tasks", func(i int, thread *tracetest.Thread) {
		switch i {
		case 0:
			thread.Work("tasks>generate", 4).Release(team.Name, "tasks>generate").Wait(format.WaitTaskwait, "", "tasks", 10).Work("tasks>merge", 6)
		case 1:
			thread.Begin(tracetest.Wait{Kind: barrier, On: team.Name, In: "tasks"}).Pass(4).
				Begin(tracetest.Wait{}).Work("awaited", 10).Emit(format.End{}).Pass(6).Emit(format.End{})
		case 2:
			thread.Work("tasks>bystander", 20)
		}
	})
	main.Exit()
	r := analyze(t, run)
	equal(t, "first row", [3]any{r.Blame[0].Kind, r.Blame[0].Function, ms(r.Blame[0].Wait)}, [3]any{"taskwait", "awaited", 10.0})
	for _, row := range r.Blame[1:] {
		if row.Kind == "taskwait" || row.Function == "generate" && ms(row.Wait) != 4 {
			t.Errorf("%s %s has %v ms", row.Kind, row.Function, ms(row.Wait))
		}
	}
}
