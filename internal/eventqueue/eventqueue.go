// Package eventqueue merges many sequences in time order.
package eventqueue

import "holdup/internal/model"

// Queue hands out the item that is due first. Items with equal times go by priority, lowest first, and then in the order
// in which they were added. Its zero value is empty.
//
// It is a binary heap. container/heap's interface calls would be most of the cost of a sweep.
type Queue[T any] struct {
	entries []entry[T]
	added   uint32
}

type entry[T any] struct {
	time model.Nanos
	// order has the priority in its upper half, and counts the additions in its lower.
	order int64
	item  T
}

func (e *entry[T]) before(other *entry[T]) bool {
	return e.time < other.time || e.time == other.time && e.order < other.order
}

// Len counts the items.
func (q *Queue[T]) Len() int { return len(q.entries) }

// Add schedules an item.
func (q *Queue[T]) Add(time model.Nanos, priority int32, item T) {
	q.added++
	added := entry[T]{time, int64(priority)<<32 | int64(q.added), item}
	at := len(q.entries)
	q.entries = append(q.entries, added)
	for at > 0 && added.before(&q.entries[(at-1)/2]) {
		q.entries[at] = q.entries[(at-1)/2]
		at = (at - 1) / 2
		q.entries[at] = added
	}
}

// First returns the item that is due first, and its time. It stays in the queue until Postpone or Drop.
func (q *Queue[T]) First() (model.Nanos, T) { return q.entries[0].time, q.entries[0].item }

// Postpone gives the first item a new time and priority.
func (q *Queue[T]) Postpone(time model.Nanos, priority int32) {
	first := &q.entries[0]
	first.time = time
	first.order = int64(priority)<<32 | int64(uint32(first.order))
	q.siftDown()
}

// Drop removes the first item.
func (q *Queue[T]) Drop() {
	last := len(q.entries) - 1
	q.entries[0] = q.entries[last]
	q.entries[last] = entry[T]{}
	q.entries = q.entries[:last]
	if last > 1 {
		q.siftDown()
	}
}

// siftDown moves the first entry down to its place.
func (q *Queue[T]) siftDown() {
	entries := q.entries
	moved := entries[0]
	at := 0
	for child := 1; child < len(entries); child = 2*at + 1 {
		if child+1 < len(entries) && entries[child+1].before(&entries[child]) {
			child++
		}
		if !entries[child].before(&moved) {
			break
		}
		entries[at] = entries[child]
		at = child
	}
	if at > 0 {
		entries[at] = moved
	}
}
