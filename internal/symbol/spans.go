package symbol

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
)

// A span gives a value to the addresses from start up to, but not including, end.
type span[T any] struct {
	start, end uint64
	value      T
}

// A spanIndex finds spans, which may overlap, by address.
type spanIndex[T any] struct {
	spans []span[T]
	reach []uint64 // reach[i] is the highest end in spans[:i+1]
}

func indexSpans[T any](spans []span[T]) spanIndex[T] {
	spans = sortedByStart(spans)
	reach := make([]uint64, len(spans))
	var highest uint64
	for i, s := range spans {
		highest = max(highest, s.end)
		reach[i] = highest
	}
	return spanIndex[T]{spans, reach}
}

// sortedByStart deals the spans into buckets by address first. Code is spread evenly enough that
// this leaves little to compare.
func sortedByStart[T any](spans []span[T]) []span[T] {
	byStart := func(a, b span[T]) int { return cmp.Compare(a.start, b.start) }
	if slices.IsSortedFunc(spans, byStart) {
		return spans
	}
	lowest := slices.MinFunc(spans, byStart).start
	shift := bits.Len64((slices.MaxFunc(spans, byStart).start - lowest) / uint64(len(spans)))
	ends := make([]int32, len(spans)+2)
	for _, s := range spans {
		ends[(s.start-lowest)>>shift+1]++
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	sorted := make([]span[T], len(spans))
	for _, s := range spans {
		next := &ends[(s.start-lowest)>>shift]
		sorted[*next] = s
		*next++
	}
	var begin int32
	for _, end := range ends {
		if end-begin > 1 {
			slices.SortFunc(sorted[begin:end], byStart)
		}
		begin = end
	}
	return sorted
}

// covering returns the spans that hold address, those that start last first.
func (x spanIndex[T]) covering(address uint64) []span[T] {
	var found []span[T]
	after := sort.Search(len(x.spans), func(i int) bool { return x.spans[i].start > address })
	for i := after - 1; i >= 0 && x.reach[i] > address; i-- {
		if x.spans[i].end > address {
			found = append(found, x.spans[i])
		}
	}
	return found
}

// find returns the innermost span that holds address.
func (x spanIndex[T]) find(address uint64) (span[T], bool) {
	if found := x.covering(address); len(found) > 0 {
		return found[0], true
	}
	return span[T]{}, false
}
