package build_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"holdup/internal/excerpt"
	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/symbol"
	"holdup/internal/tracetest"
)

// foldRanks folds each rank by itself, up to so long after its start, as its recorder would. A rank without
// a time has not folded.
func foldRanks(t *testing.T, dirs []string, excerptBytes int, cuts ...time.Duration) {
	t.Helper()
	for rank, length := range cuts {
		dir := dirs[rank]
		streams, _ := format.Streams(dir)
		ranks := excerpt.FindRanks(streams)
		totals, err := build.Fold(t.Context(), build.Folding{Dir: dir, StreamDir: dir, Cut: ranks.Origin + int64(length), Bytes: 1 << 20})
		if err == nil {
			totals.Excerpts = format.Excerpts{Origin: ranks.Origin, Bytes: excerptBytes}
			starts := excerpt.Schedule(length, excerpt.Most)
			err = excerpt.Take(t.Context(), excerpt.Request{Excerpts: totals.Excerpts, Streams: streams, Starts: starts, Dir: dir, Resolver: symbol.NewResolver()})
		}
		if err != nil || !ranks.Partial || totals.Write(dir) != nil {
			t.Fatal(err, ranks)
		}
	}
}

func reportOn(t *testing.T, dir string) *report.Report {
	t.Helper()
	r, err := build.FromDir(t.Context(), dir, build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkSums(t, r)
	return r
}

// wantCloseTo compares an estimate with the report on all events.
func wantCloseTo(t *testing.T, r, whole *report.Report, share float64) {
	t.Helper()
	if !r.Estimated || r.Error > 3*share || !strings.Contains(strings.Join(r.Warnings, "\n"), "is an estimate") {
		t.Errorf("estimated %v, with an error of %v and %q", r.Estimated, r.Error, r.Warnings)
	}
	if math.Abs(r.Wait-whole.Wait) > 1e-4 { // Each cut is placed by clocks that are aligned anew.
		t.Errorf("the ranks waited %v s, not %v", r.Wait, whole.Wait)
	}
	for i, want := range whole.Blame[:2] {
		got := r.Blame[i]
		equal(t, "row", []any{got.Function, got.Kind, got.Ranks}, []any{want.Function, want.Kind, want.Ranks})
		if math.Abs(got.Lost-want.Lost) > share*whole.Lost {
			t.Errorf("%s lost %v s, not %v", got.Function, got.Lost, want.Lost)
		}
	}
}

// twoPhases has three hosts with clocks that are hours apart. First rank 1 is late, and then rank 2.
func twoPhases() *tracetest.Run {
	run, ranks := tracetest.NewJob(3, 1)
	for i, rank := range ranks {
		rank.Skew(float64(i)*7e6, 0)
	}
	for round := range 1000 {
		late, function := 1, "main>assemble"
		if round >= 650 {
			late, function = 2, "main>refine"
		}
		for i, rank := range ranks {
			if rank.Work("main>solve", 1); i == late {
				rank.Work(function, 3).Allreduce("main>reduce", 0.01)
			} else {
				rank.Allreduce("main>reduce", 3.01)
			}
			rank.Allreduce("main>check", 0.01)
		}
	}
	tracetest.Finalize(ranks)
	return run
}

func TestRanksThatFoldAloneAddUpBriefCallsExactly(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	for range 2000 {
		for _, rank := range ranks {
			rank.Unsampled(0.003)
			rank.Allreduce("main>reduce", 0.007)
		}
	}
	tracetest.Finalize(ranks)
	dir := t.TempDir()
	dirs := run.WriteRanks(t, dir)
	foldRanks(t, dirs, 1200, 15*time.Millisecond, 15*time.Millisecond)
	r := reportOn(t, dir)
	equal(t, "folded, waited and lost", [3]float64{ms(r.Folded), ms(r.Wait), ms(r.Lost)}, [3]float64{15, 28, 28})
}

func TestRanksThatFoldAloneKeepTheLateCode(t *testing.T) {
	dir := t.TempDir()
	dirs := twoPhases().WriteRanks(t, dir)
	whole := reportOn(t, dir)
	foldRanks(t, dirs, 1200, 1500*time.Millisecond, 3900*time.Millisecond)
	wantCloseTo(t, reportOn(t, dir), whole, 0.06)

	// Without one rank's excerpts, the others' are of no use.
	for _, paths := range excerpt.List(dirs[1]) {
		if err := os.WriteFile(paths[0], []byte("damaged"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r := reportOn(t, dir)
	if r.Estimated || r.Blame[0].Function != "<unknown>" || !strings.Contains(strings.Join(r.Warnings, "\n"), "not known which code") {
		t.Errorf("with damaged excerpts: %+v and %q", r.Blame, r.Warnings)
	}
}

// foldedLikeWhole has rank 1 late in every round, and wants the same rows and causes from folded ranks as from all events.
func foldedLikeWhole(t *testing.T, late func(*tracetest.Rank)) *report.Report {
	t.Helper()
	run, ranks := tracetest.NewJob(2, 1)
	for range 500 {
		before := ranks[1].Now()
		late(ranks[1])
		ranks[0].Allreduce("main>reduce", float64(ranks[1].Now()-before)/1e6+0.01)
		ranks[1].Allreduce("main>reduce", 0.01)
	}
	tracetest.Finalize(ranks)
	dir := t.TempDir()
	dirs := run.WriteRanks(t, dir)
	whole := reportOn(t, dir)
	foldRanks(t, dirs, 20_000, 1900*time.Millisecond, 1900*time.Millisecond)
	r := reportOn(t, dir)
	wantCloseTo(t, r, whole, 0.06)
	for i, want := range whole.Causes {
		got := r.Causes[i]
		equal(t, "cause", []any{got.Name, got.Kind, got.Ranks}, []any{want.Name, want.Kind, want.Ranks})
		if math.Abs(got.Lost-want.Lost) > 0.06*whole.Lost {
			t.Errorf("the cause %s lost %v s, not %v", got.Name, got.Lost, want.Lost)
		}
	}
	return r
}

func TestFoldedWaitsForAFaultingRankStayPageFaults(t *testing.T) {
	r := foldedLikeWhole(t, func(rank *tracetest.Rank) { rank.WorkWith(refault, "main>grow", 3).Work("main>assemble", 1) })
	equal(t, "the first cause", r.Causes[0].Kind+" "+r.Causes[0].Name, "page-faults grow")
}

func TestFoldedWaitsForAPreemptedRankStayOffCPU(t *testing.T) {
	r := foldedLikeWhole(t, func(rank *tracetest.Rank) { rank.Preempt("main>assemble", 3) })
	equal(t, "the first cause", r.Causes[0].Kind, "off-cpu")
}

func TestFoldedWaitsInMPIKeepTheirCauseAboveTheLeaves(t *testing.T) {
	r := foldedLikeWhole(t, func(rank *tracetest.Rank) {
		for i := range 30 {
			rank.Unsampled(0.05).Sample(fmt.Sprint("main>refine>step", i)).Unsampled(0.05)
		}
		rank.Unsampled(0.5).Sample("main>assemble").Unsampled(0.75).Sample("main>pack").Unsampled(0.25)
	})
	equal(t, "the first cause and row", [2]string{r.Causes[0].Name, r.Blame[0].Function}, [2]string{"refine", "assemble"})
}
