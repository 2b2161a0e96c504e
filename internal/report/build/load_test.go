package build_test

import (
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/tracetest"
)

func hasHint(r *report.Report, text string) bool {
	return slices.ContainsFunc(r.Hints, func(hint string) bool { return strings.Contains(hint, text) })
}

func TestWaitingAtABarrierForAPreemptedThreadIsNotBlamedOnItsCode(t *testing.T) {
	for _, cores := range []int{2, 64} {
		run, main := tracetest.New(cores)
		worker := main.Create("worker")
		for range 10 {
			main.Preempt("main>even", 4).Work("main>extra", 2).Wait(barrier, "step", "main", 0)
			worker.Work("worker>even", 2).Wait(barrier, "step", "worker", 6)
		}
		worker.Finish()
		main.Exit()
		r := analyze(t, run)
		equal(t, "the rows", len(r.Blame), 2)
		first, second := r.Blame[0], r.Blame[1]
		equal(t, "first", [4]any{first.Kind, first.Function, ms(first.Wait), first.Saving == nil}, [4]any{"off-cpu", "<preempted>", 40.0, true})
		equal(t, "second", [3]any{second.Kind, second.Function, ms(second.Wait)}, [3]any{"barrier", "extra", 20.0})
		equal(t, "a hint of other programs", hasHint(r, "preempted, by other programs"), true)
	}
}

func TestWaitingForAPreemptedHolderIsOffCPUButForABlockedOneIsNot(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("holder").Take("lock").Preempt("holder>update", 8).Share("holder>page_in", 10, 0.1).Release("lock", "holder").Finish()
	main.Wait(mutex, "lock", "main", 20).Exit()
	waits := map[string]float64{}
	for _, row := range analyze(t, run).Blame {
		if row.Kind == "mutex" {
			waits["mutex"] += ms(row.Wait)
		} else if row.Wait > 0 {
			waits[row.Kind+" "+row.Function] += ms(row.Wait)
		}
	}
	equal(t, "waits", waits, map[string]float64{"off-cpu <preempted>": 8, "mutex": 12})
}

func TestYieldingForAThreadThatHasNoCoreIsOffCPU(t *testing.T) {
	run, main := tracetest.New(3)
	late, yielder := main.Create("late"), main.Create("yielder")
	late.Preempt("late>step", 0).Wait(barrier, "step", "late", 10).Finish()
	yielder.Work("yielder>step", 2).Wait(format.WaitYield, "", "yielder", 10).Finish()
	main.Work("main>step", 2).Wait(barrier, "step", "main", 10).Exit()
	wantBlame(t, analyze(t, run), rows{"off-cpu <preempted>": {30, 30}})
}

func TestThreadThatWasAlsoBlockedIsNotCalledPreempted(t *testing.T) {
	run, main := tracetest.New(1)
	main.Work("main>page_in", 1).Pass(100).Emit(format.Preempted{Sleeps: 1}).Work("main>page_in", 1).Exit()
	wantBlame(t, analyze(t, run), rows{"off-cpu page_in": {0, 100}})
}

func TestMoreThreadsThanCoresIsSaid(t *testing.T) {
	for threads, want := range map[int]bool{2: false, 8: true} {
		run, main := tracetest.New(2)
		var workers []*tracetest.Thread
		for range threads {
			workers = append(workers, main.Create("worker").Share("worker>solve", 100, 2/float64(threads)).Finish())
		}
		for _, worker := range workers {
			main.Join(worker)
		}
		equal(t, "the hint", hasHint(analyze(t, run), "8 threads shared 2 cores, and spent 600 ms waiting"), want)
	}
}

func TestTheProbesStartIsNotBlamedOnTheProgram(t *testing.T) {
	run, main := tracetest.New(1)
	for range 100 {
		main.Reap(main.SpawnSlowly("./step", 0.5, 0.2).Exit())
	}
	main.Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{"child <holdup>": {40, 0}, "child <startup>": {30, 0}})
	equal(t, "the estimate in ms", int(ms(r.Overhead)), 42)
	equal(t, "the hint", hasHint(r, "mostly to start in 101 processes"), true)
}

func TestEfficiencyThatDisagreesWithTheLostTimeIsExplained(t *testing.T) {
	for share, want := range map[float64]string{1: "", 0.5: "Efficiency counts only waiting. The lost time also includes off-cpu (50% of the core time)."} {
		run, ranks := tracetest.NewJob(2, 2)
		for _, rank := range ranks {
			rank.Share("main>solve", 100, share)
			rank.Allreduce("main", 0)
		}
		equal(t, "note", finalized(t, run, ranks).Efficiency.Note, want)
	}
}
