package clockfit

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A ring of clocks, with some chords, sends messages that take 2 µs or more for a minute. The clocks
// are up to 50 ms and 100 ppm off.
func TestFitLeavesNoMessageBeforeItsSend(t *testing.T) {
	for seed, clocks := range []int{2, 3, 8, 64, 200} {
		chance := rand.New(rand.NewPCG(uint64(seed), 7))
		errors := make([]Line, clocks)
		for i := 1; i < clocks; i++ {
			errors[i] = Line{1e8 * (chance.Float64() - 0.5), 2e-4 * (chance.Float64() - 0.5)}
		}
		gather := func(lines []Line) *Evidence {
			chance := rand.New(rand.NewPCG(uint64(seed), 8))
			read := func(clock int, time float64) float64 {
				shown := time + errors[clock].At(time)
				return shown + lines[clock].At(shown)
			}
			e := New(clocks)
			for range 60 * clocks {
				from, time := chance.IntN(clocks), 6e10*chance.Float64()
				to := (from + []int{1, clocks - 1, 1, clocks - 1, 7}[chance.IntN(5)]) % clocks
				e.Add(from, read(from, time), to, read(to, time+2000+2e4*chance.ExpFloat64()))
			}
			return e
		}
		lines := gather(make([]Line, clocks)).Fit()
		after := gather(lines)
		uncertainty := after.Uncertainty()
		if after.Violations > 0 || uncertainty > 1e4*float64(clocks) {
			t.Errorf("%d clocks: %d violations of up to %v ns, and %v ns of uncertainty", clocks, after.Violations, after.Worst, uncertainty)
		}
		for i, line := range lines {
			shown := 3e10 + errors[i].At(3e10)
			if wrong := math.Abs(shown + line.At(shown) - 3e10); wrong > uncertainty {
				t.Errorf("%d clocks: clock %d is %v ns off, beyond the uncertainty of %v", clocks, i, wrong, uncertainty)
			}
		}
	}
}

func TestClockWithoutMessagesStaysAndIsUncertain(t *testing.T) {
	e := New(3)
	e.Add(0, 0, 1, 1000)
	e.Add(1, 1000, 0, 1200)
	if lines := e.Fit(); math.Abs(lines[1].At(500)+400) > 1 || math.Abs(lines[2].Offset) > 1000 || !math.IsInf(e.Uncertainty(), 1) {
		t.Errorf("the lines are %v, with an uncertainty of %v", lines, e.Uncertainty())
	}
}
