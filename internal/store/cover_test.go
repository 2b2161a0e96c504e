package store_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/testenv"
)

func init() { testenv.SeedProperties(100) }

func TestCoverAgreesWithAWeightForEachNanosecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := store.New(0)
		defer func() { _ = s.Close() }()
		cover, weights := store.NewCover(s), make([]float64, 1000)
		var begin, covered model.Nanos
		for range rapid.IntRange(0, 200).Draw(t, "patches") {
			begin += model.Nanos(rapid.IntRange(0, 4).Draw(t, "gap"))
			end, weight := begin+model.Nanos(rapid.IntRange(0, 5).Draw(t, "length")), rapid.SampledFrom([]float64{0.5, 1}).Draw(t, "weight")
			cover.Add(model.Interval{Begin: begin, End: end}, weight)
			for at := max(begin, covered); at < end; at++ {
				weights[at], covered = weight, end
			}
		}
		from := rapid.IntRange(0, 500).Draw(t, "from")
		to := rapid.IntRange(from, 1000).Draw(t, "to")
		var want, parts float64
		for _, weight := range weights[from:to] {
			want += weight
		}
		within := model.Interval{Begin: model.Nanos(from), End: model.Nanos(to)}
		for part, weight := range cover.Read().Parts(within, rapid.IntRange(1, 50).Draw(t, "most")) {
			parts += weight * float64(part.Length())
		}
		if sum := cover.Read().Until(within.End) - cover.Read().Until(within.Begin); sum != want || math.Abs(parts-want) > 1e-9 {
			t.Errorf("the sum is %v and that of the parts %v, not %v", sum, parts, want)
		}
	})
}
