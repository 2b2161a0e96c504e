package clockfit

import (
	"cmp"
	"math"
	"slices"
)

const (
	// What is believed of a clock where the evidence leaves it free.
	usualDrift, usualOffset = 2e-5, 1e8
	// maxOrders bounds the work of one fit. The tightest are kept, and the caller checks the rest again.
	maxOrders = 1 << 16
	// resolution is the least contradiction that is worth removing.
	resolution = 20
)

// Line is what to add to a clock: Offset at the time 0, and Drift more for each nanosecond.
type Line struct{ Offset, Drift float64 }

// At is the correction at a time.
func (l Line) At(time float64) float64 { return l.Offset + l.Drift*time }

// Fit returns a line for each clock that keeps the evidence in order, or else contradicts it least.
//
// That is a linear program, solved by a barrier method: first for the least slack that every order
// needs, and once none does, for the middle of all solutions. Fitting one clock at a time is not
// enough, since drifts that suit each pair need not add up around a ring.
func (e *Evidence) Fit() []Line {
	lines := make([]Line, e.clocks)
	if len(e.links) == 0 {
		return lines
	}
	middle, half := (e.first+e.last)/2, max(1, (e.last-e.first)/2)
	p := e.program(middle, half)
	slack := &p.values[len(p.values)-1]
	*slack = 2*e.Worst + resolution
	for p.penalty = float64(len(p.orders)) / *slack; *slack > 0 && float64(len(p.orders))/p.penalty > resolution/2; p.penalty *= 5 {
		p.minimise()
	}
	*slack, p.penalty = max(0, *slack), 0
	p.minimise()
	for clock := range lines {
		drift := p.values[2*clock+1] / half
		lines[clock] = Line{p.values[2*clock] - drift*middle, drift}
	}
	e.centre(lines)
	first := lines[0]
	for clock, line := range lines {
		lines[clock] = Line{(line.Offset - first.Offset) / (1 + first.Drift), (line.Drift - first.Drift) / (1 + first.Drift)}
	}
	return lines
}

func (e *Evidence) program(middle, half float64) *program {
	e.compact()
	p := &program{values: make([]float64, 2*e.clocks+1)}
	p.regularisation = append(slices.Repeat([]float64{math.Pow(usualOffset, -2), math.Pow(usualDrift*half, -2)}, e.clocks), 0)
	for _, l := range e.links {
		for _, at := range l.points {
			p.orders = append(p.orders, order{2 * l.from, 2 * l.to, (at.time - middle) / half, (at.time + at.delay - middle) / half, at.delay})
		}
	}
	slices.SortStableFunc(p.orders, func(a, b order) int { return cmp.Compare(a.delay, b.delay) })
	p.orders = p.orders[:min(len(p.orders), maxOrders)]
	return p
}

// centre places each clock between its fastest messages in and out. The barrier leans away from whichever side has more of them.
func (e *Evidence) centre(lines []Line) {
	const sweeps = 8
	adjacent := make([][]*link, e.clocks)
	for _, l := range e.links {
		adjacent[l.from], adjacent[l.to] = append(adjacent[l.from], l), append(adjacent[l.to], l)
	}
	for range sweeps {
		for clock := e.clocks - 1; clock >= 0; clock-- {
			in, out := side{math.Inf(1), math.Inf(1)}, side{math.Inf(1), math.Inf(1)}
			for _, l := range adjacent[clock] {
				if l.to == clock {
					in.add(l, lines)
				} else {
					out.add(l, lines)
				}
			}
			if !math.IsInf(in.slack+out.slack, 0) {
				lines[clock].Offset += delayIn(in, out) - in.slack
			}
		}
	}
}

// side sums up the links into a clock, or those out of it.
type side struct{ slack, transit float64 }

func (s *side) add(l *link, lines []Line) {
	s.slack = min(s.slack, l.slack(lines))
	s.transit = min(s.transit, l.transit)
}

// delayIn says how much of the fastest round trip its way in took. That is half, unless only one way was ever waited for.
// A host that is always late finds its messages waiting, and half of that lateness would otherwise pass for transfer.
func delayIn(in, out side) float64 {
	roundTrip := in.slack + out.slack
	switch half := roundTrip / 2; {
	case in.transit < half && out.transit >= half:
		return in.transit
	case out.transit < half && in.transit >= half:
		return roundTrip - out.transit
	default:
		return half
	}
}
