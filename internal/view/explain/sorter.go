package explain

import (
	"cmp"
	"iter"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/eventqueue"
	"holdup/internal/store"
)

// sorter puts any number of occurrences in the order of their begins, by merging sorted runs from a store.
type sorter struct {
	store     *store.Store
	runLength int
	pending   []blame.Occurrence
	runs      []store.Cursor[blame.Occurrence]
}

func (s *sorter) add(next blame.Occurrence) {
	if len(s.pending) > 0 {
		last := &s.pending[len(s.pending)-1]
		if last.End == next.Begin && last.Thread == next.Thread && last.Share == next.Share && last.Cause == next.Cause {
			last.End = next.End
			return
		}
	}
	if s.pending = append(s.pending, next); len(s.pending) == s.runLength {
		s.flush()
	}
}

func (s *sorter) flush() {
	slices.SortFunc(s.pending, func(a, b blame.Occurrence) int { return cmp.Compare(a.Begin, b.Begin) })
	run := store.NewBuilder[blame.Occurrence](s.store, store.Layout{Times: 2})
	for _, occurrence := range slices.Compact(s.pending) {
		run.Append(occurrence)
	}
	table := run.Finish()
	s.runs = append(s.runs, table.Cursor(s.store, nil))
	s.pending = s.pending[:0]
}

func (s *sorter) sorted() iter.Seq[blame.Occurrence] {
	return func(yield func(blame.Occurrence) bool) {
		if len(s.pending) > 0 {
			s.flush()
		}
		var queue eventqueue.Queue[int]
		next := make([]int, len(s.runs))
		for i := range s.runs {
			queue.Add(s.runs[i].At(0).Begin, 0, i)
		}
		for queue.Len() > 0 {
			_, i := queue.First()
			if !yield(*s.runs[i].At(next[i])) {
				return
			}
			if next[i]++; next[i] < s.runs[i].Len() {
				queue.Postpone(s.runs[i].At(next[i]).Begin, 0)
			} else {
				queue.Drop()
			}
		}
	}
}
