package format

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"
)

// maxNanos keeps sums and differences of damaged times from overflowing.
const maxNanos = 1 << 60

// Calibration turns a stream's ticks into nanoseconds of CLOCK_MONOTONIC, along straight lines
// between its clock events. Without any, ticks are nanoseconds.
type Calibration struct {
	pairs []clockPair
	// Line is that of the time last converted, which its neighbours mostly share.
	Line Line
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
	if nanos, onLine := c.Line.At(ticks); onLine {
		return nanos
	}
	after := sort.Search(len(c.pairs), func(i int) bool { return c.pairs[i].ticks > ticks })
	pair := &c.pairs[max(0, after-1)]
	nanos := int64(min(pair.nanos, maxNanos))
	if after > 0 && pair.rate < 1<<(63-rateBits) {
		c.Line = Line{pair.ticks, uint64(min(float64(maxNanos-nanos)/pair.rate/2, maxNanos)), nanos, uint64(math.Ceil(pair.rate * (1 << rateBits)))}
		if after < len(c.pairs) {
			c.Line.width = min(c.Line.width, c.pairs[after].ticks-pair.ticks)
		}
		if nanos, onLine := c.Line.At(ticks); onLine {
			return nanos
		}
	}
	offset := min(max(float64(int64(ticks-pair.ticks))*pair.rate, -maxNanos), maxNanos)
	return min(max(nanos+int64(offset), 0), maxNanos)
}

// Pin returns a pair that keeps each tick on its side of a time, whatever pairs follow. Only a time past the
// last pair needs one, and without a known rate there is none.
func (c *Calibration) Pin(nanos int64) (pair *Event, needed bool) {
	last := c.pairs[len(c.pairs)-1]
	if len(c.pairs) < 2 || nanos <= int64(last.nanos) {
		return nil, false
	}
	ahead := sort.Search(maxNanos, func(ticks int) bool { return c.Nanos(last.ticks+uint64(ticks)) >= nanos })
	return Clock{Nanos: uint64(nanos)}.At(last.ticks + uint64(ahead)), true
}

// Line converts the width ticks after from.
type Line struct {
	from, width uint64
	nanos       int64
	rate        uint64 // with rateBits after the point
}

const rateBits = 56

// At converts ticks, and reports whether they are the line's.
func (l *Line) At(ticks uint64) (nanos int64, onLine bool) {
	high, low := bits.Mul64(ticks-l.from, l.rate)
	return l.nanos + int64(high<<(64-rateBits)|low>>rateBits), ticks-l.from < l.width
}
