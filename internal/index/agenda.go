package index

import "holdup/internal/model"

// Agenda merges many timelines: it hands out the item that is due first. Equal times go by rank,
// and then by the order of adding. It is a binary heap without container/heap's interface calls,
// which were most of the cost of a sweep.
type Agenda[T any] struct {
	entries []appointment[T]
	added   int32
}

type appointment[T any] struct {
	time        model.Nanos
	rank, order int32
	item        T
}

func (a *appointment[T]) before(b *appointment[T]) bool {
	if a.time != b.time {
		return a.time < b.time
	}
	if a.rank != b.rank {
		return a.rank < b.rank
	}
	return a.order < b.order
}

// Len counts the items.
func (a *Agenda[T]) Len() int { return len(a.entries) }

// Add schedules an item.
func (a *Agenda[T]) Add(time model.Nanos, rank int32, item T) {
	a.added++
	a.entries = append(a.entries, appointment[T]{time, rank, a.added, item})
	for at := len(a.entries) - 1; at > 0 && a.entries[at].before(&a.entries[(at-1)/2]); at = (at - 1) / 2 {
		a.entries[at], a.entries[(at-1)/2] = a.entries[(at-1)/2], a.entries[at]
	}
}

// First returns the item that is due first, and its time. Follow it with Postpone or Drop.
func (a *Agenda[T]) First() (model.Nanos, T) { return a.entries[0].time, a.entries[0].item }

// Postpone gives the first item a new time.
func (a *Agenda[T]) Postpone(time model.Nanos, rank int32) {
	a.entries[0].time, a.entries[0].rank = time, rank
	a.sink()
}

// Drop removes the first item.
func (a *Agenda[T]) Drop() {
	last := len(a.entries) - 1
	a.entries[0], a.entries[last] = a.entries[last], appointment[T]{}
	a.entries = a.entries[:last]
	a.sink()
}

func (a *Agenda[T]) sink() {
	for at, child := 0, 1; child < len(a.entries); at, child = child, 2*child+1 {
		if child+1 < len(a.entries) && a.entries[child+1].before(&a.entries[child]) {
			child++
		}
		if !a.entries[child].before(&a.entries[at]) {
			return
		}
		a.entries[at], a.entries[child] = a.entries[child], a.entries[at]
	}
}
