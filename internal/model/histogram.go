package model

import (
	"math"
	"math/bits"
	"slices"
)

// fineBits is how many bits after its first tell a length's bucket, whose middle is thus within 1/32 of it.
const fineBits = 4

// Histogram counts lengths. Adding two loses nothing, so percentiles hold across threads and ranks.
type Histogram struct {
	Min, Max Nanos
	// Counts covers the buckets from First on, and only those between Min and Max.
	First  int
	Counts []int64
}

func bucketOf(length Nanos) int {
	shift := (bits.Len64(uint64(length)|1<<fineBits) - fineBits - 1) & 63
	return shift<<fineBits + int(length>>shift)
}

func middleOf(bucket int) Nanos {
	shift := max(0, bucket>>fineBits-1)
	return Nanos(bucket-shift<<fineBits)<<shift + 1<<shift/2
}

func (h *Histogram) add(length Nanos) {
	if !h.addWithin(length) {
		h.widen(length)
		h.addWithin(length)
	}
}

// addWithin adds a length unless it is a new extreme.
func (h *Histogram) addWithin(length Nanos) bool {
	within := h.Min <= length && length <= h.Max && len(h.Counts) > 0
	if within {
		h.Counts[bucketOf(length)-h.First]++
	}
	return within
}

func (h *Histogram) widen(length Nanos) {
	bucket := bucketOf(length)
	switch {
	case len(h.Counts) == 0:
		h.Min, h.First, h.Counts = length, bucket, make([]int64, 1)
	case bucket < h.First:
		h.First, h.Counts = bucket, slices.Concat(make([]int64, h.First-bucket), h.Counts)
	case bucket >= h.First+len(h.Counts):
		h.Counts = slices.Concat(h.Counts, make([]int64, bucket+1-h.First-len(h.Counts)))
	}
	h.Min, h.Max = min(h.Min, length), max(h.Max, length)
}

// Add counts a length so many times.
func (h *Histogram) Add(length Nanos, count int64) {
	h.widen(length)
	h.Counts[bucketOf(length)-h.First] += count
}

// Merge adds another's lengths.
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

// Count is the number of lengths.
func (h *Histogram) Count() (count int64) {
	for _, some := range h.Counts {
		count += some
	}
	return count
}

// Percentile returns the least length that so many percent do not exceed. The two extremes are exact.
func (h *Histogram) Percentile(percent float64) Nanos {
	count := h.Count()
	rank := int64(math.Ceil(float64(count) * percent / 100))
	if rank <= 1 {
		return h.Min
	}
	for i := 0; rank < count && i < len(h.Counts); i++ {
		if rank, count = rank-h.Counts[i], count-h.Counts[i]; rank <= 0 {
			return min(max(middleOf(h.First+i), h.Min), h.Max)
		}
	}
	return h.Max
}

// IsSound reports whether one that was read from a file can be merged.
func (h *Histogram) IsSound() bool {
	return h.Min >= 0 && h.Min <= h.Max && h.First == bucketOf(h.Min) && h.First+len(h.Counts) == bucketOf(h.Max)+1
}
