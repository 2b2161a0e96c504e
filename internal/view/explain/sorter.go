package explain

import (
	"holdup/internal/analysis/blame"
	"holdup/internal/store"
)

// sorter puts any number of occurrences in the order of their begins.
type sorter struct {
	*store.Sorter[blame.Occurrence]
}

func newSorter(s *store.Store, runLength int) sorter {
	return sorter{store.NewSorter[blame.Occurrence](s, store.Layout{Times: 2}, runLength)}
}

// add prolongs the latest occurrence if the next one only continues it.
func (s sorter) add(next blame.Occurrence) {
	if last := s.Latest(); last != nil && last.End == next.Begin && last.Thread == next.Thread && last.Share == next.Share && last.Cause == next.Cause {
		last.End = next.End
		return
	}
	s.Add(next)
}
