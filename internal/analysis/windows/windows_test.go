package windows_test

import (
	"math"
	"testing"

	"holdup/internal/analysis/windows"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

func TestWindowsCoverADenseRunEvenlyAndTakeItsQuietPartWhole(t *testing.T) {
	run, main := tracetest.New(2)
	main.Work("main>read", 1000)
	for range 20_000 {
		main.Unsampled(0.025).Block(format.WaitSleep, "main>nap", 0.025)
	}
	main.Exit()
	ix, err := index.Open(t.Context(), run.Write(t, t.TempDir()), index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ix.Close() }()
	whole, quiet := model.Interval{End: ix.Length}, model.Interval{End: model.Second}
	if windows.Choose(ix, whole, windows.Allowance(ix.Length)) != nil || windows.Choose(ix, quiet, 3000) != nil {
		t.Error("a run with few enough waits has windows")
	}

	plan := windows.Choose(ix, whole, 3000)
	var reached model.Nanos
	for i, w := range plan {
		if w.Stratum.Begin != reached || w.Within(w.Stratum) != w.Interval || (w.Weight() == 1) != (i == 0) {
			t.Errorf("window %d is %+v, after %d", i, w, reached)
		}
		reached = w.Stratum.End
	}
	if reached != ix.Length || plan[0].End < 990*model.Millisecond || len(plan) < 17 || math.Abs(plan.Share()-0.525) > 0.01 {
		t.Errorf("%d windows cover %v of the time up to %d, and the first is %+v", len(plan), plan.Share(), reached, plan[0])
	}
}
