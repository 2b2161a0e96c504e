package main

import (
	"math"
	"slices"
)

// spread is a median between its quartiles.
type spread struct{ lower, median, upper float64 }

// summarize returns false if there are no values, or if one is absent.
func summarize(values []float64) (spread, bool) {
	if len(values) == 0 || slices.ContainsFunc(values, math.IsNaN) {
		return spread{}, false
	}
	sorted := slices.Sorted(slices.Values(values))
	return spread{quantile(sorted, 0.25), quantile(sorted, 0.5), quantile(sorted, 0.75)}, true
}

// quantile interpolates between the two nearest values.
func quantile(sorted []float64, q float64) float64 {
	whole, fraction := math.Modf(q * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	if fraction == 0 || below == above {
		return below // the arithmetic would lose an infinite value
	}
	return below + fraction*(above-below)
}

func (r result) summarize(f figure, compare comparison, tracer string) (spread, bool) {
	var values []float64
	for _, each := range r.rounds {
		values = append(values, compare(f, each, tracer))
	}
	return summarize(values)
}
