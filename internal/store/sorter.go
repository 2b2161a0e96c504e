package store

import (
	"cmp"
	"iter"
	"slices"
	"unsafe"

	"holdup/internal/eventqueue"
	"holdup/internal/model"
)

// Sorter puts any number of records in the order of their first words, by merging sorted runs from a store. Records with
// equal keys keep the order in which they were added.
type Sorter[T any] struct {
	store     *Store
	layout    Layout
	runLength int
	pending   []T
	runs      eventqueue.Queue[*sortedRun[T]]
}

type sortedRun[T any] struct {
	records Cursor[T]
	next    int
	number  int32
}

// NewSorter returns a sorter that keeps at most runLength records in memory, beside what the store does.
func NewSorter[T any](s *Store, layout Layout, runLength int) *Sorter[T] {
	return &Sorter[T]{store: s, layout: layout, runLength: runLength}
}

func firstWord[T any](record *T) model.Nanos { return *(*model.Nanos)(unsafe.Pointer(record)) }

// Add takes a record. All must be added before the first is read.
func (s *Sorter[T]) Add(record T) {
	if len(s.pending) == s.runLength {
		s.flush()
	}
	s.pending = append(s.pending, record)
}

// Latest returns the record that was added last, which the caller may change but for its key, or nil.
func (s *Sorter[T]) Latest() *T {
	if len(s.pending) == 0 {
		return nil
	}
	return &s.pending[len(s.pending)-1]
}

func (s *Sorter[T]) flush() {
	order := make([]int32, len(s.pending))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(firstWord(&s.pending[a]), firstWord(&s.pending[b])), cmp.Compare(a, b))
	})
	builder := NewBuilder[T](s.store, s.layout)
	for _, i := range order {
		*builder.Next() = s.pending[i]
	}
	table := builder.Finish()
	run := &sortedRun[T]{records: table.Cursor(s.store, nil), number: int32(s.runs.Len())}
	s.runs.Add(firstWord(&s.pending[order[0]]), run.number, run)
	s.pending = s.pending[:0]
}

// Take removes and returns the first of the records, if its key is at most a limit.
func (s *Sorter[T]) Take(limit model.Nanos) (record T, found bool) {
	if len(s.pending) > 0 {
		s.flush()
		s.pending = nil
	}
	if s.runs.Len() == 0 {
		return record, false
	}
	key, run := s.runs.First()
	if key > limit {
		return record, false
	}
	record = *run.records.At(run.next)
	run.next++
	if run.next < run.records.Len() {
		s.runs.Postpone(firstWord(run.records.At(run.next)), run.number)
	} else {
		s.runs.Drop()
	}
	return record, true
}

// UpTo removes and yields the records whose keys are at most a limit, in order.
func (s *Sorter[T]) UpTo(limit model.Nanos) iter.Seq[T] {
	return func(yield func(T) bool) {
		for record, found := s.Take(limit); found && yield(record); {
			record, found = s.Take(limit)
		}
	}
}

// All is UpTo without a limit.
func (s *Sorter[T]) All() iter.Seq[T] { return s.UpTo(model.Always.End) }
