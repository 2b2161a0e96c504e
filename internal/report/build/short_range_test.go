package build_test

import (
	"strings"
	"testing"

	"holdup/internal/model"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func TestRangeWithTooFewSamplesSaysSo(t *testing.T) {
	const ms = model.Millisecond
	for _, c := range []struct {
		from, to model.Nanos
		want     string
	}{
		{51 * ms, 55 * ms, "No sample fell in this range"},
		{55 * ms, 65 * ms, "Only 1 sample fell in this range"},
		{10 * ms, 100 * ms, ""},
		{0, 0, ""},
	} {
		run, main := tracetest.New(2)
		for range 12 {
			main.Unsampled(10).Sample("main>step")
		}
		main.Exit()
		hints := strings.Join(analyze(t, run, build.Options{From: c.from, To: c.to}).Hints, "\n")
		if !strings.HasPrefix(hints, c.want) || c.want == "" && strings.Contains(hints, "sample") {
			t.Errorf("from %v to %v, the hints are %q", c.from, c.to, hints)
		}
	}
}
