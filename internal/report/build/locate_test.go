package build_test

import (
	"cmp"
	"context"
	"math"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func TestAllWaitingOfAKindIsLocatedOnce(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		draw := rapid.SampledFrom([]func(*rapid.T) *tracetest.Run{anyRun, anyJob}).Draw(t, "program")
		ix, err := index.Open(context.Background(), draw(t).Write(t, outer.TempDir()), index.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = ix.Close() }()
		r, err := build.FromIndex(ix, build.Options{})
		if err != nil {
			t.Fatal(err)
		}
		hosts, run := capacity.Analyze(ix, 0), model.Interval{End: ix.Length}
		locator := blame.NewLocator(ix, hosts, blame.Options{Within: run, Counted: run.Within(ix.Session())})
		if len(r.Blame) == 0 {
			return
		}
		kind := rapid.SampledFrom(r.Blame).Draw(t, "row").Kind
		var charged, located float64
		for _, row := range r.Blame {
			if row.Kind != kind {
				continue
			}
			charged += row.Wait
			sought := blame.Row{Function: model.Function{Name: row.Function, Module: row.Module}, Kind: kind}
			err = cmp.Or(err, locator.Locate(ix, hosts, sought.Target(ix.Stacks), func(s blame.Occurrence) {
				if !s.Cause {
					located += float64(s.Share) * s.Length().Seconds()
				}
			}))
		}
		// A share is a float32, so the error grows with the waits, and those of a job that hangs last for minutes.
		if err != nil || math.Abs(located-charged) > 1e-7*max(1, charged) {
			t.Errorf("of %v s of %s, %v are located: %v", charged, kind, located, err)
		}
	})
}

// waitingByRow locates each blame row that has waiting, and returns the milliseconds of waiting that it finds.
func waitingByRow(t *testing.T, run *tracetest.Run) map[string]float64 {
	t.Helper()
	ix, err := index.Open(t.Context(), run.Write(t, t.TempDir()), index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ix.Close() }()
	hosts, whole := capacity.Analyze(ix, 0), model.Interval{End: ix.Length}
	locator, located := blame.NewLocator(ix, hosts, blame.Options{Within: whole, Counted: whole}), map[string]float64{}
	for _, row := range analyzeAsUsual(t, run).Blame {
		var seconds float64
		sought := blame.Row{Function: model.Function{Name: row.Function, Module: row.Module}, Kind: row.Kind}
		if err := locator.Locate(ix, hosts, sought.Target(ix.Stacks), func(s blame.Occurrence) {
			if !s.Cause {
				seconds += float64(s.Share) * s.Length().Seconds()
			}
		}); err != nil {
			t.Fatal(err)
		}
		if row.Wait > 0 {
			located[row.Kind+" "+row.Function] = ms(seconds)
		}
	}
	return located
}

func TestWaitsForPageFaultsAreLocated(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Wait(semaphore, "ready", "worker", 30).Work("worker>solve", 30).Finish()
	main.WorkWith(refault, "main>step", 20).Work("main>step", 10).Release("ready", "main").Work("main>solve", 30).Exit()
	equal(t, "the waiting", waitingByRow(t, run), map[string]float64{"page-faults step": 20, "semaphore step": 10})
}

func TestHandOversAreLocated(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker").Wait(mutex, "stats", "count", 6)
	main.Take("stats").Work("update", 2).Release("stats", "update").Work("crunch", 4)
	for _, thread := range []*tracetest.Thread{main, worker} {
		for range 1500 {
			thread.Wait(mutex, "stats", "count", 0)
		}
		thread.WorkWith(inWrapper, "count", 30).Finish()
	}
	equal(t, "the waiting", waitingByRow(t, run), map[string]float64{"contention count": 4, "mutex update": 2})
}
