// Package clockfit finds the offset and drift of each clock from what is known to have happened in
// order: a message arrives after it was sent. All values are nanoseconds.
package clockfit

import (
	"cmp"
	"math"
	"slices"
)

// point says that at a time, something on one clock came delay before something on another.
type point struct{ time, delay float64 }

// link holds the points from one clock to another. Only their lower convex hull can bind a line.
type link struct {
	from, to int
	points   []point
	room     int
	// transit is about the least true delay, from the orders whose effect was waited for. It is infinite without those.
	transit float64
}

func (l *link) compact() {
	slices.SortFunc(l.points, func(a, b point) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.delay, b.delay)) })
	hull := l.points[:0]
	for _, p := range l.points {
		if len(hull) > 0 && hull[len(hull)-1].time == p.time {
			continue
		}
		for len(hull) >= 2 && between(hull[len(hull)-2], p, hull[len(hull)-1].time) <= hull[len(hull)-1].delay {
			hull = hull[:len(hull)-1]
		}
		hull = append(hull, p)
	}
	l.points, l.room = hull, 2*len(hull)+16
}

func between(a, b point, time float64) float64 {
	return a.delay + (b.delay-a.delay)*(time-a.time)/(b.time-a.time)
}

// at is the hull's height at a time. Beyond its ends, only the usual drift says how far clocks part.
func (l *link) at(time float64) float64 {
	switch next := slices.IndexFunc(l.points, func(p point) bool { return p.time >= time }); next {
	case -1:
		last := l.points[len(l.points)-1]
		return last.delay + usualDrift*(time-last.time)
	case 0:
		return l.points[0].delay + usualDrift*(l.points[0].time-time)
	default:
		return between(l.points[next-1], l.points[next], time)
	}
}

// slack is the least delay once both clocks are corrected.
func (l *link) slack(lines []Line) float64 {
	least := math.Inf(1)
	for _, p := range l.points {
		least = min(least, p.delay+lines[l.to].At(p.time+p.delay)-lines[l.from].At(p.time))
	}
	return least
}

// Evidence gathers what happened in order. Its memory follows the pairs of clocks, not the events.
type Evidence struct {
	// Violations counts the effects that came before their causes, by Worst at most.
	Violations int
	Worst      float64

	clocks      int
	links       []*link
	byPair      map[[2]int]*link
	first, last float64
}

// New starts the evidence on a number of clocks, of which the first is right by definition.
func New(clocks int) *Evidence {
	return &Evidence{clocks: clocks, byPair: map[[2]int]*link{}, first: math.Inf(1), last: math.Inf(-1)}
}

// Add notes that a cause, read on the clock from, led to an effect read on the clock to.
func (e *Evidence) Add(from int, cause float64, to int, effect float64) {
	if from == to {
		return
	}
	if effect < cause {
		e.Violations, e.Worst = e.Violations+1, max(e.Worst, cause-effect)
	}
	e.link(from, to).add(point{cause, effect - cause})
	e.first, e.last = min(e.first, cause), max(e.last, cause)
}

// AddTransit notes that the effect of an order between two clocks was waited for, and so came about transit after its cause.
// Other orders only bound the clocks, as their effects may have come any time later.
func (e *Evidence) AddTransit(from, to int, transit float64) {
	if from != to {
		l := e.link(from, to)
		l.transit = min(l.transit, transit)
	}
}

func (e *Evidence) link(from, to int) *link {
	l := e.byPair[[2]int{from, to}]
	if l == nil {
		l = &link{from: from, to: to, transit: math.Inf(1)}
		e.byPair[[2]int{from, to}] = l
		e.links = append(e.links, l)
	}
	return l
}

func (l *link) add(p point) {
	l.points = append(l.points, p)
	if len(l.points) > l.room {
		l.compact()
	}
}

// Merge adds the evidence that was gathered elsewhere on the same clocks.
func (e *Evidence) Merge(other *Evidence) {
	e.Violations, e.Worst = e.Violations+other.Violations, max(e.Worst, other.Worst)
	e.first, e.last = min(e.first, other.first), max(e.last, other.last)
	for _, l := range other.links {
		own := e.link(l.from, l.to)
		own.transit = min(own.transit, l.transit)
		for _, p := range l.points {
			own.add(p)
		}
	}
}

// Uncertainty is how far a clock could be from the first without contradicting the evidence, early or
// late in the run. It is infinite if some clock has exchanged nothing with the others.
func (e *Evidence) Uncertainty() (most float64) {
	e.compact()
	for _, share := range []float64{0.25, 0.5, 0.75} {
		most = max(most, e.play(e.first+(e.last-e.first)*share))
	}
	return most + e.Worst
}

func (e *Evidence) compact() {
	for _, l := range e.links {
		l.compact()
	}
}

// play is the most that a clock could be moved at a time: its shortest way to or from the first.
func (e *Evidence) play(time float64) float64 {
	back, ahead := slices.Repeat([]float64{math.Inf(1)}, e.clocks), slices.Repeat([]float64{math.Inf(1)}, e.clocks)
	back[0], ahead[0] = 0, 0
	slacks := make([]float64, len(e.links))
	for i, l := range e.links {
		slacks[i] = max(0, l.at(time))
	}
	for changed := true; changed; {
		changed = false
		for i, l := range e.links {
			if way := back[l.from] + slacks[i]; way < back[l.to] {
				back[l.to], changed = way, true
			}
			if way := ahead[l.to] + slacks[i]; way < ahead[l.from] {
				ahead[l.from], changed = way, true
			}
		}
	}
	return max(slices.Max(back), slices.Max(ahead))
}
