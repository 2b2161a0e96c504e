package build_test

import (
	"context"
	"math"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/analysis/blame"
	"holdup/internal/model"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func TestObservedLossesAddUpToEachKindsRows(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		draw := rapid.SampledFrom([]func(*rapid.T) *tracetest.Run{anyRun, anyJob}).Draw(t, "program")
		surplus := map[string]float64{}
		r, err := build.FromDir(context.Background(), draw(t).Write(t, outer.TempDir()), build.Options{NoSavings: true, Exact: true, Observe: func(model.Interval) blame.Observer {
			return &lossObserver{own: map[string]float64{}, all: surplus}
		}})
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range r.Blame {
			surplus[row.Kind] -= row.Lost
		}
		for kind, seconds := range surplus {
			if math.Abs(seconds) > 1e-6 {
				t.Errorf("%v s more of %s are observed than charged", seconds, kind)
			}
		}
	})
}

// lossObserver sums lost seconds by kind.
type lossObserver struct{ own, all map[string]float64 }

func (o *lossObserver) Add(during model.Interval, use blame.Use) {
	for _, loss := range use.Losses {
		o.own[loss.Kind.String()] += loss.Cores * during.Length().Seconds()
	}
}

func (o *lossObserver) Merge() {
	for kind, seconds := range o.own {
		o.all[kind] += seconds
	}
}
