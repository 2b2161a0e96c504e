package distribute

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"holdup/internal/analysis/blame"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/record/launcher"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/store"
	"holdup/internal/tracetest"
)

func encoded(t *testing.T, r *report.Report, err error) string {
	t.Helper()
	check(t, err)
	data, err := json.Marshal(r)
	check(t, err)
	return string(data)
}

func expectNothingLeft(t *testing.T, dir string) {
	t.Helper()
	if left, _ := filepath.Glob(filepath.Join(dir, ".partial-*")); len(left) > 0 {
		t.Errorf("the ranks left %q", left)
	}
}

func TestAJobReportsWhatOneProcessDoes(t *testing.T) {
	for name, options := range map[string]build.Options{"exact": {}, "estimated": {Allowance: 2000}, "in part": {From: 20 * model.Millisecond}} {
		t.Run(name, func(t *testing.T) {
			dir := tracetest.LongJob(12, 4, 300).Write(t, t.TempDir())
			r, err := build.FromDir(t.Context(), dir, options)
			want := encoded(t, r, err)
			var others sync.WaitGroup
			others.Go(func() { Assist(t.Context(), dir, rank(1), options) })
			others.Go(func() { Assist(t.Context(), dir, rank(2), build.Options{Cores: 1}) }) // another question
			r, err = Lead(t.Context(), dir, rank(0), options)
			others.Wait()
			if got := encoded(t, r, err); got != want {
				t.Errorf("the job reports %s\nand one process %s", got, want)
			}
			expectNothingLeft(t, dir)
		})
	}
}

// slowTask is a sweep's observer, whose Merge holds the report up.
type slowTask func()

func (slowTask) Add(model.Interval, blame.Use) {}
func (hold slowTask) Merge()                   { hold() }

func TestAnInterruptRemovesTheRanksFilesBeforeTheWorkHasStopped(t *testing.T) {
	dir := tracetest.LongJob(2, 2, 10).Write(t, t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	hold := slowTask(func() {
		interrupt()
		for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(poll) {
			if left, _ := filepath.Glob(filepath.Join(dir, ".partial-*")); len(left) == 0 {
				return
			}
		}
		expectNothingLeft(t, dir)
	})
	_, err := Lead(ctx, dir, rank(0), build.Options{Observe: func(model.Interval) blame.Observer { return hold }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// reportWith runs all stages as one rank.
func reportWith(t *testing.T, dir string, e *exchange) string {
	t.Helper()
	defer e.close()
	ix, err := index.New(t.Context(), dir, index.Options{Store: e.store, Exchange: e})
	check(t, err)
	defer func() { _ = ix.Close() }()
	r, err := build.FromIndex(ix, build.Options{Exchange: e})
	return encoded(t, r, err)
}

func TestFirstRankUsesWhatOthersHavePublishedAndDoesTheRest(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = beat / 5
	for name, run := range map[string]*tracetest.Run{"job": tracetest.LongJob(12, 4, 300), "convoy": tracetest.LongConvoy(4, 300)} {
		t.Run(name, func(t *testing.T) {
			dir, prefix := run.Write(t, t.TempDir()), filepath.Join(t.TempDir(), "word")
			r, err := build.FromDir(t.Context(), dir, build.Options{})
			want := encoded(t, r, err)
			expect := func(who string, e *exchange) {
				if got := reportWith(t, dir, e); got != want {
					t.Errorf("%s reports %s\nand one process %s", who, got, want)
				}
			}
			expect("rank 1 by itself", newExchange(prefix, rank(1)))

			leader, alone := newExchange(prefix, rank(0)), newExchange(filepath.Join(prefix, "absent", "word"), rank(0))
			expect("rank 0 after rank 1", leader)
			expect("rank 0 with nowhere to publish", alone)
			if taken, computed := leader.store.Size(), alone.store.Size(); taken > computed/10 {
				t.Errorf("rank 0 has stored %d bytes with help, and %d without", taken, computed)
			}

			// Rank 1 died in every other batch.
			batches, _ := filepath.Glob(prefix + "*")
			for i := 0; i < len(batches); i += 2 {
				check(t, os.Rename(batches[i], batch{path: batches[i]}.claimPath()))
			}
			expect("rank 0 after a dead rank", newExchange(prefix, rank(0)))
		})
	}
}

func TestRanksOfALargeJobTakePartEvenly(t *testing.T) {
	numbers := map[store.Number]int{}
	for number := range 1000 {
		if own, takesPart := numberOf(launcher.Rank{Number: number, Size: 1000}); takesPart {
			numbers[own] = number
		}
	}
	if len(numbers) != 250 || numbers[0] != 0 || numbers[249] != 996 {
		t.Errorf("the ranks that take part are %v", numbers)
	}
}
