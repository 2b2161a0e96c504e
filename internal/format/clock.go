package format

import (
	"cmp"
	"slices"
	"sort"
)

// maxNanos keeps sums and differences of damaged times from overflowing.
const maxNanos = 1 << 60

// Calibration turns a stream's ticks into nanoseconds of CLOCK_MONOTONIC, along straight lines
// between its clock events. Without any, ticks are nanoseconds.
type Calibration struct {
	pairs []clockPair
	last  int // neighbouring events mostly share a line
}

type clockPair struct {
	ticks, nanos uint64
	rate         float64 // nanoseconds a tick from here on
}

// Add takes a clock event. Call Prepare after the last.
func (c *Calibration) Add(event *Event) {
	c.pairs = append(c.pairs, clockPair{ticks: event.Ticks, nanos: event.Clock().Nanos, rate: 1})
}

// Prepare orders the pairs, and drops those that would make time run backwards.
func (c *Calibration) Prepare() {
	slices.SortFunc(c.pairs, func(a, b clockPair) int { return cmp.Compare(a.ticks, b.ticks) })
	rate := func(from, to clockPair) float64 { return float64(to.nanos-from.nanos) / float64(to.ticks-from.ticks) }
	var kept []clockPair
	for _, pair := range c.pairs {
		if len(kept) > 0 {
			previous := &kept[len(kept)-1]
			if pair.ticks == previous.ticks || pair.nanos <= previous.nanos {
				continue
			}
			previous.rate, pair.rate = rate(*previous, pair), rate(kept[0], pair)
		}
		kept = append(kept, pair)
	}
	if c.pairs = kept; len(kept) == 0 {
		c.pairs = []clockPair{{rate: 1}}
	}
}

// Nanos converts ticks. It is not safe for concurrent use.
func (c *Calibration) Nanos(ticks uint64) int64 {
	if ticks < c.pairs[c.last].ticks || c.last+1 < len(c.pairs) && ticks >= c.pairs[c.last+1].ticks {
		c.last = max(0, sort.Search(len(c.pairs), func(i int) bool { return c.pairs[i].ticks > ticks })-1)
	}
	pair := &c.pairs[c.last]
	offset := min(max(float64(int64(ticks-pair.ticks))*pair.rate, -maxNanos), maxNanos)
	return min(max(int64(min(pair.nanos, maxNanos))+int64(offset), 0), maxNanos)
}
