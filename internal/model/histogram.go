package model

import (
	"math"
	"math/bits"
	"slices"
)

// Histogram counts lengths of time in buckets whose width grows with the length. Merging two loses nothing, so
// percentiles hold across threads and ranks.
type Histogram struct {
	Min, Max Nanos
	// Counts covers the buckets from First on, and only those between Min and Max.
	First  int
	Counts []int64
	// Decimal gives it a bucket for each length of three significant digits. Otherwise it has 16 buckets to each
	// doubling, which is faster and smaller. Set it before the first length.
	Decimal bool `json:",omitempty"`
}

// fineBits is how many bits after a length's highest choose its binary bucket, whose middle is thus within 1/32 of it.
const fineBits = 4

func binaryBucket(length Nanos) int {
	shift := (bits.Len64(uint64(length)|1<<fineBits) - fineBits - 1) & 63
	return shift<<fineBits + int(length>>shift)
}

// bucketsPerDecade counts the numbers of three digits.
const bucketsPerDecade = 900

func (h *Histogram) bucketOf(length Nanos) int {
	if !h.Decimal {
		return binaryBucket(length)
	}
	unit, decade := Nanos(1), 0
	for length/unit >= 1000 {
		unit *= 10
		decade++
	}
	return decade*bucketsPerDecade + int((length+unit/2)/unit)
}

// middleOf returns the length that stands for a bucket.
func (h *Histogram) middleOf(bucket int) Nanos {
	if !h.Decimal {
		shift := max(0, bucket>>fineBits-1)
		return Nanos(bucket-shift<<fineBits)<<shift + 1<<shift/2
	}
	unit := Nanos(1)
	for ; bucket >= 1000; bucket -= bucketsPerDecade {
		unit *= 10
	}
	return Nanos(bucket) * unit
}

// Add counts a length so many times.
func (h *Histogram) Add(length Nanos, count int64) {
	h.widen(length)
	h.Counts[h.bucketOf(length)-h.First] += count
}

// AddIfWithin counts a length unless it is a new extreme, and reports whether it did. It is small enough to be inlined
// in hot loops, and not for a Decimal histogram.
func (h *Histogram) AddIfWithin(length Nanos) bool {
	within := h.Min <= length && length <= h.Max && len(h.Counts) > 0
	if within {
		h.Counts[binaryBucket(length)-h.First]++
	}
	return within
}

// widen extends Counts, Min and Max to cover a length.
func (h *Histogram) widen(length Nanos) {
	bucket := h.bucketOf(length)
	switch {
	case len(h.Counts) == 0:
		h.Min, h.First = length, bucket
		h.Counts = make([]int64, 1)
	case bucket < h.First:
		h.Counts = slices.Concat(make([]int64, h.First-bucket), h.Counts)
		h.First = bucket
	case bucket >= h.First+len(h.Counts):
		h.Counts = slices.Concat(h.Counts, make([]int64, bucket+1-h.First-len(h.Counts)))
	}
	h.Min = min(h.Min, length)
	h.Max = max(h.Max, length)
}

// Merge adds the lengths of another histogram with the same Decimal.
func (h *Histogram) Merge(other *Histogram) {
	if len(other.Counts) == 0 {
		return
	}
	h.widen(other.Min)
	h.widen(other.Max)
	for i, count := range other.Counts {
		h.Counts[other.First+i-h.First] += count
	}
}

// Count returns the number of lengths.
func (h *Histogram) Count() (count int64) {
	for _, some := range h.Counts {
		count += some
	}
	return count
}

// Percentile returns the least length that so many percent do not exceed. It is exact if that is the shortest or the
// longest, and otherwise the middle of a bucket.
func (h *Histogram) Percentile(percent float64) Nanos {
	switch rank := h.rankOf(percent); {
	case rank <= 1:
		return h.Min
	case rank >= h.Count():
		return h.Max
	}
	return max(h.RoundedPercentile(percent), h.Min)
}

// RoundedPercentile is Percentile, but always returns the middle of a bucket, or Max if that is less.
func (h *Histogram) RoundedPercentile(percent float64) Nanos {
	rank := h.rankOf(percent)
	for i, count := range h.Counts {
		rank -= count
		if rank <= 0 {
			return min(h.middleOf(h.First+i), h.Max)
		}
	}
	return h.Max
}

// rankOf returns a percentile's place among the sorted lengths, from 1.
func (h *Histogram) rankOf(percent float64) int64 {
	return int64(math.Ceil(float64(h.Count()) * percent / 100))
}

// IsSound reports whether a region's histogram that was read from a file is consistent, and so safe to merge.
func (h *Histogram) IsSound() bool {
	return !h.Decimal && h.Min >= 0 && h.Min <= h.Max && h.First == binaryBucket(h.Min) && h.First+len(h.Counts) == binaryBucket(h.Max)+1
}
