package build_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"strings"
	"testing"

	"holdup/internal/analysis/blame"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

func longRuns() map[string]*tracetest.Run {
	return map[string]*tracetest.Run{
		"job": tracetest.LongJob(6, 3, 3000), "team": tracetest.LongTeam(4, 6000), "convoy": tracetest.LongConvoy(4, 6000),
	}
}

func reportFrom(t *testing.T, ix *index.Index, options build.Options) *report.Report {
	t.Helper()
	r, err := build.FromIndex(ix, options)
	if err != nil {
		t.Fatal(err)
	}
	checkSums(t, r)
	return r
}

func indexOf(t testing.TB, dir string) *index.Index {
	t.Helper()
	ix, err := index.Open(t.Context(), dir, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ix.Close() })
	return ix
}

func TestAnEstimateHasTheLeadingRowsAndTheExactTotals(t *testing.T) {
	const allowance = 2500
	for name, run := range longRuns() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ix := indexOf(t, run.Write(t, t.TempDir()))
			exact, estimate := reportFrom(t, ix, build.Options{Allowance: allowance, Exact: true}), reportFrom(t, ix, build.Options{Allowance: allowance})
			equal(t, "estimated", []bool{exact.Estimated, reportFrom(t, ix, build.Options{NoSavings: true}).Estimated, estimate.Estimated}, []bool{false, false, true})
			equal(t, "threads", estimate.Threads, exact.Threads)
			equal(t, "objects", estimate.Objects, exact.Objects)
			equal(t, "regions", estimate.ParallelRegions, exact.ParallelRegions)
			equal(t, "ranks", estimate.MPI, exact.MPI)
			equal(t, "totals", []float64{ms(estimate.Wait), ms(estimate.Lost)}, []float64{ms(exact.Wait), ms(exact.Lost)})
			if estimate.Analysed > 0.4 || estimate.Error <= 0 || estimate.Error > 0.03 {
				t.Errorf("%v of the run is analysed, with an error of %v", estimate.Analysed, estimate.Error)
			}
			for i, want := range exact.Blame[:2] {
				got := estimate.Blame[i]
				if got.Function != want.Function || got.Kind != want.Kind || math.Abs(got.Lost-want.Lost) > 0.03*exact.Lost {
					t.Errorf("row %d is %s %s with %v s, not %s %s with %v s", i, got.Kind, got.Function, got.Lost, want.Kind, want.Function, want.Lost)
				}
				if math.Abs(*got.Saving-*want.Saving) > 0.03*exact.Wall {
					t.Errorf("fixing row %d saves %v s, not %v s", i, *got.Saving, *want.Saving)
				}
			}
			var printed strings.Builder
			if err := text.Write(&printed, estimate, text.Options{}); err != nil || !strings.Contains(printed.String(), "--exact") {
				t.Errorf("the text does not say that it is an estimate (%v):\n%s", err, &printed)
			}
		})
	}
}

// The stall is too short to be taken whole, and most places for it lie between two windows.
func TestAStallThatNoWindowSawIsFoundByTakingMore(t *testing.T) {
	const size, steps, step, late, latency, stall = 8, 2000, 0.05, 0.002, 0.001, 0.4
	run, ranks := tracetest.NewJob(size, size)
	for at := range steps {
		delay, stack := late, "main>refine"
		if at == steps/3 {
			delay, stack = stall, "main>checkpoint"
		}
		ranks[0].Unsampled(step).Sample(stack).Unsampled(delay).Sample(stack)
		ranks[0].Allreduce("main>sum", latency)
		for _, r := range ranks[1:] {
			r.Unsampled(step)
			r.Allreduce("main>sum", delay+latency)
		}
	}
	tracetest.Finalize(ranks)
	ix := indexOf(t, run.Write(t, t.TempDir()))
	exact, estimate := reportFrom(t, ix, build.Options{NoSavings: true}), reportFrom(t, ix, build.Options{NoSavings: true, Allowance: 3000})
	equal(t, "blame", estimate.Blame, exact.Blame)
}

// A few windows would see each stall whole or not at all.
func TestAnEstimateThatWouldBePoorIsNotGiven(t *testing.T) {
	run, main := tracetest.New(2)
	other := main.Create("worker")
	for round := range 10_000 {
		late := 0.05
		other.Unsampled(0.025).Sample("worker>solve").Unsampled(0.025)
		if round%997 == 0 {
			other.Work("worker>checkpoint", 3)
			late += 3
		}
		main.Wait(barrier, "gate", "main>sync", late+0.001)
		other.Wait(barrier, "gate", "worker>sync", 0.001)
	}
	other.Finish()
	main.Exit()
	ix := indexOf(t, run.Write(t, t.TempDir()))
	exact, usual := reportFrom(t, ix, build.Options{Exact: true}), reportFrom(t, ix, build.Options{Allowance: 1000})
	for i, want := range exact.Blame[:2] {
		if got := usual.Blame[i]; got.Function != want.Function || math.Abs(got.Lost-want.Lost) > 0.03*exact.Lost || usual.Error > 0.03 {
			t.Errorf("row %d is %s with %v s and an error of %v, not %s with %v s", i, got.Function, got.Lost, usual.Error, want.Function, want.Lost)
		}
	}
}

func TestAJobThatIsLinkedInWindowsKeepsItsTotalsAndItsPath(t *testing.T) {
	run := tracetest.LongJob(6, 3, 6000)
	exact, sparse := analyze(t, run, build.Options{Exact: true}), analyze(t, run, build.Options{Allowance: 40_000})
	equal(t, "estimated", sparse.Estimated, true)
	equal(t, "threads", sparse.Threads, exact.Threads)
	equal(t, "totals", []any{ms(sparse.Lost), ms(sparse.MPI.MPI), sparse.MPI.Matrix}, []any{ms(exact.Lost), ms(exact.MPI.MPI), exact.MPI.Matrix})
	near := func(what string, got, want, all float64) {
		if math.Abs(got-want) > 0.03*all {
			t.Errorf("%s is %v, not %v", what, got, want)
		}
	}
	near("the time for late senders", sparse.MPI.LateSender, exact.MPI.LateSender, exact.MPI.MPI)
	if sparse.MPI.LateSender == exact.MPI.LateSender {
		t.Error("every call was linked")
	}
	for i := range 2 {
		equal(t, "the functions", []string{sparse.Blame[i].Function, sparse.CriticalPath[i].Function}, []string{exact.Blame[i].Function, exact.CriticalPath[i].Function})
		near("a row's loss", sparse.Blame[i].Lost, exact.Blame[i].Lost, exact.Lost)
		near("its saving", *sparse.Blame[i].Saving, *exact.Blame[i].Saving, exact.Wall)
		near("a part of the path", sparse.CriticalPath[i].Seconds, exact.CriticalPath[i].Seconds, exact.Wall)
	}
}

func TestSlicesOfALongRunAddUpAsTheWholeDoes(t *testing.T) {
	ix := indexOf(t, tracetest.LongJob(4, 4, 12_000).Write(t, t.TempDir())) // two slices
	encoded := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		data, err := json.Marshal(reportFrom(t, ix, build.Options{}))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	equal(t, "the report on one core and on eight", encoded(1), encoded(8))

	var parts float64
	for i := range model.Nanos(3) { // each is one slice
		parts += reportFrom(t, ix, build.Options{From: ix.Length / 3 * i, To: ix.Length / 3 * (i + 1)}).Lost
	}
	equal(t, "the lost time", ms(parts), ms(reportFrom(t, ix, build.Options{NoSavings: true}).Lost))
}

func TestACancelledReportIsAnError(t *testing.T) {
	ix := indexOf(t, tracetest.LongTeam(2, 100).Write(t, t.TempDir()))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := build.FromIndex(ix.With(ctx), build.Options{Exact: true, Observe: func(model.Interval) blame.Observer {
		cancel()
		return &lossObserver{own: map[string]float64{}, all: map[string]float64{}}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Each worker's wait is explained by all that the server did before it, which is too much to go through for every one.
func TestAServerOfThousandsIsBlamedFromRandomParts(t *testing.T) {
	const workers, answers = 700, 40
	run, ranks := tracetest.NewJob(workers+1, workers+1)
	server := ranks[0]
	for worker := 1; worker <= workers; worker++ {
		for answer := range answers {
			stack := "main>encode"
			if answer%4 == 0 {
				stack = "main>lookup"
			}
			server.Unsampled(0.005).Sample(stack).Unsampled(0.005).Block(format.WaitSleep, "main>throttle", 0.01)
		}
		server.Send(worker, 0, "main>reply", 0)
		ranks[worker].Receive(0, 0, "main>ask", float64(worker)*answers*0.02)
	}
	for _, r := range ranks {
		r.Exit()
	}
	r := analyze(t, run, build.Options{NoSavings: true})
	for i, want := range []struct {
		function string
		share    float64
	}{{"throttle", 0.5}, {"encode", 0.375}, {"lookup", 0.125}} {
		if got := r.Blame[i]; got.Function != want.function || math.Abs(got.Wait/r.Wait-want.share) > 0.01 {
			t.Errorf("row %d is %s with %v of the waiting, not %s with %v", i, got.Function, got.Wait/r.Wait, want.function, want.share)
		}
	}
}

func TestCalibrationScalesTheUnexplainedTime(t *testing.T) {
	r := blame.Result{Lost: 4, Unexplained: 1, Worked: 6, Charges: []blame.Charge{{Kind: blame.Unexplained, Lost: 1, Detail: &blame.Detail{}}}}
	r.Calibrate(0, 8)
	equal(t, "lost, unexplained and its charge", [3]float64{r.Lost, r.Unexplained, r.Charges[0].Lost}, [3]float64{2, 0.5, 0.5})
}
