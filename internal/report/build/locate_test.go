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
