// Package clocks aligns the clocks of a job's hosts, by what must have happened in order: a message arrives after it was
// sent, and nobody leaves a collective before the ranks that it needs have come.
package clocks

import (
	"context"
	"math"

	"holdup/internal/graph"
	"holdup/internal/link/message"
	"holdup/internal/model"
)

// Start returns the call in which a rank started its runtime, on its own clock, and whether that is known.
type Start func(*model.Process) (model.Interval, bool)

// Align corrects the clocks of a trace that is not settled yet. A collective yields only the orders that bind most at the
// time, so the result is checked against all of the traffic, and refined.
func Align(ctx context.Context, trace *model.Trace, traffic *message.Traffic, startOf Start) graph.Alignment {
	const mostFits = 4
	// Linux lets no clock be tuned by more. A line that is steeper comes from contradictory evidence, and could overflow times.
	const mostDrift = 0.1
	epoch := trace.Clocks[0].Anchor
	evidence := gather(ctx, trace, traffic, startOf)
	for fits := 0; fits == 0 || evidence.Violations > 0 && fits < mostFits; fits++ {
		for i, line := range evidence.Fit() {
			clock := trace.Clocks[i]
			drift := clock.Drift + line.Drift*(1+clock.Drift)
			if math.Abs(drift) > mostDrift {
				continue
			}
			clock.Offset += model.Nanos(math.Round(line.At(float64(clock.At(clock.Anchor) - epoch))))
			clock.Drift = drift
		}
		evidence = gather(ctx, trace, traffic, startOf)
	}
	alignment := graph.Alignment{Violations: evidence.Violations, Worst: model.Nanos(evidence.Worst)}
	if uncertainty := evidence.Uncertainty(); math.IsInf(uncertainty, 0) {
		alignment.Unknown = true
	} else {
		alignment.Uncertainty = model.Nanos(uncertainty)
	}
	return alignment
}
