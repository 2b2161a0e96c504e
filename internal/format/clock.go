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
	// Neighbouring events mostly share a line: that of the width ticks after from.
	from, width uint64
	nanos       int64
	rate        float64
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
	if ticks -= c.from; ticks < c.width {
		return c.nanos + int64(float64(int64(ticks))*c.rate)
	}
	return c.seek(ticks)
}

// seek finds the line of a time that is given from the last one.
func (c *Calibration) seek(since uint64) int64 {
	ticks := c.from + since
	after := sort.Search(len(c.pairs), func(i int) bool { return c.pairs[i].ticks > ticks })
	pair := &c.pairs[max(0, after-1)]
	c.from, c.nanos, c.rate = pair.ticks, int64(min(pair.nanos, maxNanos)), pair.rate
	c.width = uint64(min(float64(maxNanos-c.nanos)/c.rate/2, maxNanos))
	if after == 0 {
		c.width = 0
	} else if after < len(c.pairs) {
		c.width = min(c.width, c.pairs[after].ticks-pair.ticks)
	}
	offset := min(max(float64(int64(ticks-pair.ticks))*pair.rate, -maxNanos), maxNanos)
	return min(max(c.nanos+int64(offset), 0), maxNanos)
}
