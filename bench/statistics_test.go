package main

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func expect[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(spread{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSummarize(t *testing.T) {
	infinite := math.Inf(1)
	for _, c := range []struct {
		values []float64
		want   spread
	}{
		{[]float64{7}, spread{7, 7, 7}},
		{[]float64{4, 1, 3, 2}, spread{1.75, 2.5, 3.25}},
		{[]float64{900, 8, 7, 6, 5, 4, 3, 2, 1}, spread{3, 5, 7}},
		{[]float64{1, infinite, infinite}, spread{infinite, infinite, infinite}},
	} {
		got, ok := summarize(c.values)
		expect(t, true, ok)
		expect(t, c.want, got)
	}
}

func TestNoSummaryOfAbsentValues(t *testing.T) {
	for _, values := range [][]float64{nil, {1, absent}} {
		_, ok := summarize(values)
		expect(t, false, ok)
	}
}

func TestRatiosAreTakenWithinARound(t *testing.T) {
	var r result
	// The ratio of the two medians would be 3.
	for _, pair := range [][2]float64{{1, 2}, {2, 6}, {4, 8}} {
		r.rounds = append(r.rounds, round{
			untracedName: {size: 1, printed: pair[0]}, holdupName: {size: 1, printed: pair[1]},
		})
	}
	got, _ := r.summarize(printedPer(1, "s"), times(untracedName), holdupName)
	expect(t, 2.0, got.median)
}

func TestShareOfTheBestPeer(t *testing.T) {
	share := func(r round) float64 { return shareOfBestPeersAdded(printedPer(1, "ns"), r, holdupName) }
	r := round{
		untracedName: {size: 100, printed: 1000}, holdupName: {size: 100, printed: 1500},
		uftraceName: {size: 1, printed: 110}, eztraceName: {size: 1, printed: 510},
	}
	expect(t, 0.05, share(r))
	delete(r, uftraceName)
	expect(t, 0.01, share(r))
	delete(r, eztraceName)
	expect(t, true, math.IsNaN(share(r)))
}
