package model

import (
	"cmp"
	"math"
	"slices"
)

// Nanos is a time since the run began, or a length of time.
type Nanos int64

// Lengths of time.
const (
	Microsecond Nanos = 1000
	Millisecond Nanos = 1000 * Microsecond
	Second      Nanos = 1000 * Millisecond
)

// Forever is later than any recorded time, and small enough for sums of a few times not to overflow.
const Forever Nanos = math.MaxInt64 / 4

// Seconds converts to seconds.
func (n Nanos) Seconds() float64 { return float64(n) / float64(Second) }

// Interval is the time from Begin up to End.
type Interval struct{ Begin, End Nanos }

// Always contains every other interval.
var Always = Interval{0, math.MaxInt64}

// Length returns the interval's length, or 0 if it ends before it begins.
func (i Interval) Length() Nanos { return max(0, i.End-i.Begin) }

// Within returns the part that lies in another interval.
func (i Interval) Within(other Interval) Interval {
	return Interval{max(i.Begin, other.Begin), min(i.End, other.End)}
}

// Union merges intervals into sorted ones that do not touch. It may reorder its argument.
func Union(intervals []Interval) (union []Interval) {
	slices.SortFunc(intervals, func(a, b Interval) int { return cmp.Compare(a.Begin, b.Begin) })
	for _, next := range intervals {
		if last := len(union) - 1; last >= 0 && next.Begin <= union[last].End {
			union[last].End = max(union[last].End, next.End)
		} else if next.Length() > 0 {
			union = append(union, next)
		}
	}
	return union
}

// Covered returns how much of an interval lies in a result of Union.
func Covered(union []Interval, during Interval) (length Nanos) {
	for _, part := range EndingAfter(union, during.Begin) {
		if part.Begin >= during.End {
			break
		}
		length += part.Within(during).Length()
	}
	return length
}

// EndingAfter returns the intervals of a result of Union that end after a time.
func EndingAfter(union []Interval, time Nanos) []Interval {
	at, _ := slices.BinarySearchFunc(union, time+1, func(part Interval, time Nanos) int { return cmp.Compare(part.End, time) })
	return union[at:]
}
