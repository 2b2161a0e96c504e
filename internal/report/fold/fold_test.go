package fold

import (
	"encoding/json"
	"math"
	"testing"

	"holdup/internal/model"
	"holdup/internal/report"
)

// stored returns totals as a later fold reads them.
func stored(t *testing.T, r *report.Report) *report.Report {
	t.Helper()
	encoded, err := Encode(Totals(r, nil), 1<<20)
	read := &report.Report{}
	if err != nil || json.Unmarshal(encoded, read) != nil {
		t.Fatal(err, string(encoded))
	}
	return read
}

func withWaits(count int, length model.Nanos) *report.Report {
	lengths := &model.Histogram{}
	lengths.Add(length, int64(count))
	seconds := length.Seconds()
	return &report.Report{Objects: []report.Object{{
		Name: "lock", Waits: count, Wait: float64(count) * seconds, Median: seconds, P99: seconds, Longest: seconds, Histogram: lengths,
	}}}
}

func TestPercentilesAreThoseOfAllWaits(t *testing.T) {
	for _, hasHistogram := range []bool{true, false} {
		earlier, r := stored(t, withWaits(900, model.Microsecond)), withWaits(100, model.Second)
		if !hasHistogram {
			earlier.Objects[0].Histogram = nil // as holdup 0.1 stored it
		}
		Follow(r, earlier)
		r.Finish()
		if o := r.Objects[0]; o.Waits != 1000 || math.Abs(o.Median/1e-6-1) > 1.0/32 || math.Abs(o.P99-1) > 1.0/32 || o.Histogram != nil {
			t.Errorf("with a histogram %v: %+v", hasHistogram, o)
		}
	}
}

func TestAnEstimateStaysOne(t *testing.T) {
	r := &report.Report{Lost: 3}
	Follow(r, stored(t, &report.Report{Lost: 1, Estimated: true, Error: 0.1}))
	if !r.Estimated || math.Abs(r.Error-0.025) > 1e-9 {
		t.Errorf("estimated %v, with an error of %v", r.Estimated, r.Error)
	}
}

func TestNotesQuoteTheSumOfTheirFigures(t *testing.T) {
	barrier := func(wait float64, arrivals map[string]int) report.Blame {
		return report.Blame{Kind: "barrier", Wait: wait, Note: "in sort", Figures: report.NoteFigures{LastArrivals: arrivals}}
	}
	late := func(wait float64, rank int) report.Blame {
		return report.Blame{Kind: "collective", Wait: wait, Ranks: []int{rank}, Figures: report.NoteFigures{Lateness: &report.Lateness{Seconds: wait + 1, Median: 1}}}
	}
	for want, rows := range map[string][2]report.Blame{
		"in sort; thread 2 arrives last in 70% of 100 rounds": {
			barrier(2, map[string]int{"thread 1": 30, "thread 2": 10}), barrier(1, map[string]int{"thread 2": 60}),
		},
		"rank 1: 7.00 s against a median of 2.00 s": {late(2, 1), late(3, 1)},
		"the late rank varies":                      {late(2, 1), late(3, 0)},
	} {
		r := &report.Report{Blame: rows[:1]}
		Follow(r, stored(t, &report.Report{Blame: rows[1:]}))
		if r.Finish(); len(r.Blame) != 1 || r.Blame[0].Note != want {
			t.Errorf("got %+v, want the note %q", r.Blame, want)
		}
	}
}

func TestCausesAddUp(t *testing.T) {
	row := func(function string, lost float64) report.Blame {
		return report.Blame{Code: report.Code{Function: function}, Kind: "serial", Lost: lost}
	}
	withCause := func(lost float64) *report.Report {
		return &report.Report{Lost: lost, Blame: []report.Blame{row("step", lost)}, Causes: report.CausesOf([]report.Blame{row("plan", lost)})}
	}
	r := withCause(1)
	Follow(r, stored(t, withCause(2)))
	Follow(r, &report.Report{Lost: 4, Blame: []report.Blame{row("read", 4)}}) // as holdup 0.1 stored it
	r.Finish()
	if len(r.Causes) != 2 || r.Causes[0].Name != "read" || r.Causes[0].Lost != 4 || r.Causes[1].Name != "plan" || r.Causes[1].Lost != 3 {
		t.Errorf("the causes are %+v", r.Causes)
	}
}
