package model

import (
	"errors"
	"slices"
)

// ErrSlotTaken means that a slot was added twice to one process or thread.
var ErrSlotTaken = errors.New("the slot already has a value")

// Slots lets each analysis keep its own state on a process or thread, without a change to these types.
type Slots struct{ entries []slotEntry }

type slotEntry struct{ slot, value any }

// ReleaseAll empties every slot.
func (s *Slots) ReleaseAll() { s.entries = nil }

func (s *Slots) find(slot any) int {
	return slices.IndexFunc(s.entries, func(entry slotEntry) bool { return entry.slot == slot })
}

// Slot is a typed key into Slots. Its address is its identity.
type Slot[T any] struct {
	_ byte // values of size zero may share an address
}

// Add fills the slot.
func (k *Slot[T]) Add(s *Slots, value T) error {
	if s.find(k) >= 0 {
		return ErrSlotTaken
	}
	s.entries = append(s.entries, slotEntry{k, value})
	return nil
}

// Get returns the slot's value, and whether it has one.
func (k *Slot[T]) Get(s *Slots) (value T, ok bool) {
	for i := range s.entries {
		if entry := &s.entries[i]; entry.slot == any(k) {
			return entry.value.(T), true
		}
	}
	return value, false
}

// Ensure returns the slot's value, and first fills an empty slot with what create returns.
func (k *Slot[T]) Ensure(s *Slots, create func() T) T {
	value, ok := k.Get(s)
	if !ok {
		value = create()
		s.entries = append(s.entries, slotEntry{k, value})
	}
	return value
}

// Remove empties the slot, and reports whether it had a value.
func (k *Slot[T]) Remove(s *Slots) bool {
	at := s.find(k)
	if at >= 0 {
		s.entries = slices.Delete(s.entries, at, at+1)
	}
	return at >= 0
}
