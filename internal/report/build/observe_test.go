package build_test

import (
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
		r, err := build.FromDir(draw(t).Write(t, outer.TempDir()), build.Options{NoSavings: true, Observe: func(during model.Interval, use blame.Use) {
			for _, loss := range use.Losses {
				surplus[loss.Kind.String()] += loss.Cores * during.Length().Seconds()
			}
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
