package store

import (
	"iter"
	"sort"

	"holdup/internal/model"
)

// Cover is a weight over time, whose sum over any interval takes two searches. It serves one goroutine.
type Cover struct {
	store *Store
	// patches are the older ones. The latest are in recent, whose last Add may still extend.
	patches Table[patch]
	recent  []patch
}

// patch is an interval with one weight.
type patch struct {
	model.Interval
	weight float64
	// before is the sum of the weights up to its begin.
	before float64
}

func (p patch) until(time model.Nanos) float64 {
	return p.before + p.weight*float64(p.Within(model.Interval{Begin: p.Begin, End: time}).Length())
}

// NewCover returns a cover that is 0 everywhere.
func NewCover(s *Store) *Cover {
	return &Cover{store: s, patches: Table[patch]{Layout: Intervals(2)}, recent: make([]patch, 1)}
}

// Add gives an interval a weight. Add intervals in the order of their begins: where they overlap, the first counts.
func (c *Cover) Add(during model.Interval, weight float64) {
	last := &c.recent[len(c.recent)-1]
	during.Begin = max(during.Begin, last.End)
	if during.Length() == 0 || weight <= 0 {
		return
	}
	if during.Begin == last.End && weight == last.weight {
		last.End = during.End
		return
	}
	added := patch{during, weight, last.until(last.End)}
	if last.Length() == 0 {
		*last = added
		return
	}
	if len(c.recent) == blockLength {
		// Whole blocks need no Extend, which would copy the list of blocks each time.
		w := blockWriter{store: c.store, layout: c.patches.Layout, blocks: c.patches.Blocks, unpaged: len(c.patches.Blocks)}
		w.write(wordsOf(c.recent))
		w.finish()
		c.patches.Blocks, c.recent = w.blocks, c.recent[:0]
		c.patches.Length += blockLength
	}
	c.recent = append(c.recent, added)
}

// CoverReader reads a cover until the next Add.
type CoverReader struct {
	patches Cursor[patch]
	recent  []patch
}

// Read returns a new reader.
func (c *Cover) Read() *CoverReader { return &CoverReader{c.patches.Cursor(c.store, nil), c.recent} }

func (r *CoverReader) at(i int) patch {
	if i < r.patches.Len() {
		return *r.patches.At(i)
	}
	return r.recent[i-r.patches.Len()]
}

// after returns the place of the first patch that ends after a time, or else of the last.
func (r *CoverReader) after(time model.Nanos) int {
	if at := r.patches.After(time); at < r.patches.Len() {
		return at
	}
	return r.patches.Len() + sort.Search(len(r.recent)-1, func(i int) bool { return r.recent[i].End > time })
}

// Until sums the weights of the nanoseconds before a time.
func (r *CoverReader) Until(time model.Nanos) float64 { return r.at(r.after(time)).until(time) }

// Parts yields the parts of an interval that have a weight. If they are more than most, it yields that many equal
// slices with their mean weights.
func (r *CoverReader) Parts(within model.Interval, most int) iter.Seq2[model.Interval, float64] {
	return func(yield func(model.Interval, float64) bool) {
		first, last := r.after(within.Begin), r.after(within.End)
		if last-first < most {
			for i := first; i <= last; i++ {
				p := r.at(i)
				if part := p.Within(within); part.Length() > 0 && !yield(part, p.weight) {
					return
				}
			}
			return
		}
		step := (within.Length() + model.Nanos(most) - 1) / model.Nanos(most)
		before := r.Until(within.Begin)
		for begin := within.Begin; begin < within.End; begin += step {
			part := model.Interval{Begin: begin, End: min(begin+step, within.End)}
			sum := r.Until(part.End)
			if sum > before && !yield(part, (sum-before)/float64(part.Length())) {
				return
			}
			before = sum
		}
	}
}
