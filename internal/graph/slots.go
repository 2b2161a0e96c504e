package graph

import (
	"errors"

	"holdup/internal/model"
)

// ErrSlotTaken means that a value was added twice for one thread or process.
var ErrSlotTaken = errors.New("the slot already has a value")

// slotsPerPage keeps a reader that looks at a few of very many threads small.
const slotsPerPage = 256

// Slots holds an analysis's own state for each thread or process, so that a new analysis changes no type of the model.
// Its zero value is empty. Like a Reader, it serves one goroutine.
type Slots[ID model.ThreadID | model.ProcessID, T any] struct {
	pages []*[slotsPerPage]*T
}

// Get returns the value for an id, or nil.
func (s *Slots[ID, T]) Get(id ID) *T {
	if page := uint(id) / slotsPerPage; page < uint(len(s.pages)) && s.pages[page] != nil {
		return s.pages[page][uint(id)%slotsPerPage]
	}
	return nil
}

// Add gives an id its value, unless it has one.
func (s *Slots[ID, T]) Add(id ID, value *T) error {
	if s.Get(id) != nil {
		return ErrSlotTaken
	}
	page := int(id) / slotsPerPage
	if page >= len(s.pages) {
		s.pages = append(s.pages, make([]*[slotsPerPage]*T, page+1-len(s.pages))...)
	}
	if s.pages[page] == nil {
		s.pages[page] = new([slotsPerPage]*T)
	}
	s.pages[page][id%slotsPerPage] = value
	return nil
}

// Ensure returns the value for an id, and first adds what create returns if there is none.
func (s *Slots[ID, T]) Ensure(id ID, create func() *T) *T {
	value := s.Get(id)
	if value == nil {
		value = create()
		_ = s.Add(id, value) // the slot is empty
	}
	return value
}

// Remove takes an id's value away, and reports whether it had one.
func (s *Slots[ID, T]) Remove(id ID) bool {
	if s.Get(id) == nil {
		return false
	}
	s.pages[id/slotsPerPage][id%slotsPerPage] = nil
	return true
}

// ReleaseAll takes every value away.
func (s *Slots[ID, T]) ReleaseAll() { s.pages = nil }
