package index

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"holdup/internal/assemble"
	"holdup/internal/clockfit"
	"holdup/internal/model"
)

// Alignment says how well the clocks agree. It is all zero if there is only one.
type Alignment struct {
	// Uncertainty is how far a clock may be from the first. It is unknown if some clock's processes
	// exchanged nothing with the others.
	Uncertainty model.Nanos
	Unknown     bool
	// Violations counts the messages that still seem to arrive before they were sent, by Worst at most.
	Violations int
	Worst      model.Nanos
}

// align corrects the clocks. A collective yields only the orders that bind most at the time, so the
// result is checked against all of the traffic, and refined.
func align(ix *Index, run *assemble.Builder) Alignment {
	const mostFits = 4
	if len(ix.Clocks) < 2 {
		return Alignment{}
	}
	epoch := ix.Clocks[0].Anchor
	evidence := gather(ix, run, epoch)
	for fits := 0; fits == 0 || evidence.Violations > 0 && fits < mostFits; fits++ {
		for i, line := range evidence.Fit() {
			clock := ix.Clocks[i]
			clock.Offset += model.Nanos(math.Round(line.At(float64(clock.At(clock.Anchor) - epoch))))
			clock.Drift += line.Drift * (1 + clock.Drift)
		}
		evidence = gather(ix, run, epoch)
	}
	result := Alignment{Violations: evidence.Violations, Worst: model.Nanos(evidence.Worst)}
	if uncertainty := evidence.Uncertainty(); math.IsInf(uncertainty, 0) {
		result.Unknown = true
	} else {
		result.Uncertainty = model.Nanos(uncertainty)
	}
	return result
}

// reading is a time on one of the clocks.
type reading struct {
	clock int
	time  model.Nanos
}

type witness struct {
	*clockfit.Evidence
	epoch model.Nanos
	// The latest cause and the earliest effect on each clock, within one collective.
	causes, effects map[int]model.Nanos
	turn            int
}

func gather(ix *Index, run *assemble.Builder, epoch model.Nanos) *clockfit.Evidence {
	w := witness{Evidence: clockfit.New(len(ix.Clocks)), epoch: epoch, causes: map[int]model.Nanos{}, effects: map[int]model.Nanos{}}
	for _, world := range ix.Worlds {
		// No runtime lets a rank out of its start before all have come to theirs.
		for _, p := range world.Ranks {
			if start, known := run.InitCall(p); known {
				w.cause(p, p.Translation.Time(start.Begin))
				w.effect(p, p.Translation.Time(start.End))
			}
		}
		w.closeRound()
	}
	m := newMatcher(ix, true)
	defer m.feeds.close()
	for m.feeds.peek() != nil {
		switch side := m.step(); {
		case side.Round != nil && side.Round.Full():
			w.round(side.Round)
		case side.Partner == nil || m.gapped: // With gaps, only the clocks can tell which sides belong together.
		case side.Role == model.Sends:
			w.order(readingOf(side, side.Begin), readingOf(side.Partner, side.Partner.Closing.End))
		default:
			w.order(readingOf(side.Partner, side.Partner.Begin), readingOf(side, side.Closing.End))
		}
	}
	return w.Evidence
}

func readingOf(side *Side, time model.Nanos) reading {
	return reading{side.Process.Translation.Clock.Number, time}
}

func (w *witness) order(cause, effect reading) {
	w.Add(cause.clock, float64(cause.time-w.epoch), effect.clock, float64(effect.time-w.epoch))
}

func (w *witness) cause(p *model.Process, time model.Nanos) {
	if known, ok := w.causes[p.Translation.Clock.Number]; !ok || time > known {
		w.causes[p.Translation.Clock.Number] = time
	}
}

func (w *witness) effect(p *model.Process, time model.Nanos) {
	if known, ok := w.effects[p.Translation.Clock.Number]; !ok || time < known {
		w.effects[p.Translation.Clock.Number] = time
	}
}

func (w *witness) round(round *Round) {
	for _, side := range round.Arrivals {
		isRoot := side == round.Root
		if side.Shape == model.NToN || side.Shape == model.NToOne || side.Shape == model.OneToN && isRoot {
			w.cause(side.Process, side.Begin)
		}
		if side.Closed && (side.Shape == model.NToN || side.Shape == model.OneToN || side.Shape == model.NToOne && isRoot) {
			w.effect(side.Process, side.Closing.End)
		}
	}
	w.closeRound()
}

// closeRound orders every cause before the earliest effect, and the latest cause before every effect.
// All pairs would be too many, so beside those two, one clock takes its turn at being compared with all.
func (w *witness) closeRound() {
	causes, effects := readingsOf(w.causes), readingsOf(w.effects)
	if len(causes) == 0 || len(effects) == 0 {
		return
	}
	byTime := func(a, b reading) int { return cmp.Compare(a.time, b.time) }
	latest, earliest := slices.MaxFunc(causes, byTime), slices.MinFunc(effects, byTime)
	for _, cause := range causes {
		for _, effect := range []reading{earliest, effects[w.turn%len(effects)]} {
			w.order(cause, effect)
		}
	}
	for _, effect := range effects {
		for _, cause := range []reading{latest, causes[w.turn%len(causes)]} {
			w.order(cause, effect)
		}
	}
	w.turn++
}

func readingsOf(times map[int]model.Nanos) (readings []reading) {
	for _, clock := range slices.Sorted(maps.Keys(times)) {
		readings = append(readings, reading{clock, times[clock]})
	}
	clear(times)
	return readings
}
