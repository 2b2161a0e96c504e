package clockfit

import (
	"math"
	"slices"
)

// maxDrift is twice the most that the kernel lets NTP slew a clock.
const maxDrift = 1e-3

// Line is what to add to a clock: Offset at the time 0, and Drift more for each nanosecond.
type Line struct{ Offset, Drift float64 }

// At is the correction at a time.
func (l Line) At(time float64) float64 { return l.Offset + l.Drift*time }

type fitter struct {
	*Evidence
	lines    []Line
	placed   []bool
	adjacent [][]*link
}

// Fit returns a line for each clock that keeps the evidence in order, with the most room to spare.
//
// Clocks are placed one by one along their closest links, each midway between its fastest messages in
// and out. Moving one clock at a time cannot shift a tight cluster, so offsets are then solved together.
func (e *Evidence) Fit() []Line {
	const sweeps = 12
	e.compact()
	f := fitter{e, make([]Line, e.clocks), make([]bool, e.clocks), make([][]*link, e.clocks)}
	for _, l := range e.links {
		f.adjacent[l.from], f.adjacent[l.to] = append(f.adjacent[l.from], l), append(f.adjacent[l.to], l)
	}
	order := f.placeAll()
	for sweep := range sweeps {
		if sweep%4 == 2 {
			f.centre()
		}
		for _, clock := range order {
			f.place(clock)
		}
	}
	// The first clock moved with the rest, as it may have been the odd one out.
	first := f.lines[0]
	for i, line := range f.lines {
		f.lines[i] = Line{line.Offset - first.Offset, line.Drift - first.Drift}
	}
	return f.lines
}

func (f *fitter) placeAll() (order []int) {
	roundTrips := slices.Repeat([]float64{math.MaxFloat64}, f.clocks)
	for range f.clocks {
		clock := slices.Index(roundTrips, slices.Min(roundTrips))
		f.place(clock)
		f.placed[clock], roundTrips[clock], order = true, math.Inf(1), append(order, clock)
		for _, out := range f.adjacent[clock] {
			if back := f.byPair[[2]int{out.to, clock}]; back != nil && !f.placed[out.to] {
				middle := (f.first + f.last) / 2
				roundTrips[out.to] = min(roundTrips[out.to], out.at(middle)+back.at(middle))
			}
		}
	}
	return order
}

// place fits one clock between those that are placed.
func (f *fitter) place(clock int) {
	var floor, ceiling []point
	for _, l := range f.adjacent[clock] {
		for _, p := range l.points {
			if l.to == clock && f.placed[l.from] {
				floor = append(floor, point{p.time, f.lines[l.from].At(p.time) - p.delay})
			} else if l.from == clock && f.placed[l.to] {
				ceiling = append(ceiling, point{p.time, f.lines[l.to].At(p.time) + p.delay})
			}
		}
	}
	room := func(drift float64) (low, high float64) {
		low, high = math.Inf(-1), math.Inf(1)
		for _, p := range floor {
			low = max(low, p.delay-drift*p.time)
		}
		for _, p := range ceiling {
			high = min(high, p.delay-drift*p.time)
		}
		return low, high
	}
	line := &f.lines[clock]
	if len(floor) > 0 && len(ceiling) > 0 {
		line.Drift = bestDrift(line.Drift, func(drift float64) float64 {
			low, high := room(drift)
			return high - low
		})
	}
	low, high := room(line.Drift)
	line.Offset = middle(low, high, line.Offset)
}

// bestDrift maximises a concave gap. It keeps the present drift if that does nearly as well, or noise
// in a short burst of messages would tilt the whole run.
func bestDrift(present float64, gap func(float64) float64) float64 {
	const steps, nearly = 48, 0.9
	low, high := -maxDrift, maxDrift
	for range steps {
		if third := (high - low) / 3; gap(low+third) < gap(high-third) {
			low += third
		} else {
			high -= third
		}
	}
	if best := gap(low); gap(present) >= min(best, nearly*best) {
		return present
	}
	return low
}

// middle moves a value that is bounded on one side only as little as it can.
func middle(low, high, value float64) float64 {
	if math.IsInf(low, 0) || math.IsInf(high, 0) {
		return max(low, min(high, value))
	}
	return (low + high) / 2
}

// centre puts every offset midway between its extremes, which satisfies all links if anything does.
func (f *fitter) centre() {
	low, high, consistent := f.bounds(func(l *link) float64 { return l.slack(f.lines) })
	for clock := 0; consistent && clock < f.clocks; clock++ {
		f.lines[clock].Offset += middle(low[clock], high[clock], 0)
	}
}
