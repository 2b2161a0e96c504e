package model

import (
	"slices"
	"testing"

	"holdup/internal/testenv"

	"pgregory.net/rapid"
)

func init() { testenv.SeedProperties(100) }

func TestMergedPercentilesAreWithinABucketOfTheTruth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.Int64Range(0, 1e13), 1, 200).Draw(t, "lengths")
		percent := rapid.IntRange(1, 100).Draw(t, "percent")
		truth := Nanos(slices.Sorted(slices.Values(lengths))[(len(lengths)*percent+99)/100-1])
		for decimal, tolerance := range map[bool]Nanos{false: truth / 32, true: truth / 200} {
			halves := [2]Histogram{{Decimal: decimal}, {Decimal: decimal}}
			for i, length := range lengths {
				halves[i%2].Add(Nanos(length), 1)
			}
			halves[0].Merge(&halves[1])
			for _, got := range []Nanos{halves[0].Percentile(float64(percent)), halves[0].RoundedPercentile(float64(percent))} {
				if got < truth-tolerance || got > truth+tolerance {
					t.Fatalf("with Decimal %v, got %d for %d", decimal, got, truth)
				}
			}
		}
	})
}

func TestADecimalHistogramRoundsToThreeDigits(t *testing.T) {
	for length, want := range map[Nanos]Nanos{7: 7, 999: 999, 1004: 1000, 9995: 10_000, 123_456: 123_000, 123_500: 124_000} {
		h := Histogram{Decimal: true}
		h.Add(length, 1)
		h.Add(Second, 1)
		if got := h.RoundedPercentile(50); got != want {
			t.Errorf("%d rounds to %d, want %d", length, got, want)
		}
	}
}
