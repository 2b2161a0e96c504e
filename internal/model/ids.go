package model

import (
	"maps"
	"slices"
)

// ids maps a stream's ids to the model's. Nearly every event looks one up, so those that lie close
// together, as all that a probe writes do, are kept in a slice.
type ids[T comparable] struct {
	first  uint64
	count  uint64 // of the calls of set
	dense  []T
	sparse map[uint64]T
}

// widest is how many unused ids the slice may cover in any case.
const widest = 1 << 20

func idsOf[T comparable](all map[uint64]T) ids[T] {
	if len(all) == 0 {
		return ids[T]{}
	}
	keys := slices.Collect(maps.Keys(all))
	first, last := slices.Min(keys), slices.Max(keys)
	if last-first > widest+4*uint64(len(all)) {
		return ids[T]{sparse: all}
	}
	m := ids[T]{first: first, dense: make([]T, last-first+1)}
	for id, value := range all {
		m.dense[id-first] = value
	}
	return m
}

func (m *ids[T]) get(id uint64) (none T) {
	if at := id - m.first; at < uint64(len(m.dense)) && m.dense[at] != none {
		return m.dense[at]
	}
	if m.sparse == nil {
		return none
	}
	return m.sparse[id]
}

// set is for ids that are too many to collect in a map first. They come roughly in order.
func (m *ids[T]) set(id uint64, value T) {
	const slack, spread = 1 << 10, 16
	if m.count++; m.count == 1 {
		m.first = id - min(id, slack)
	}
	if at := id - m.first; at < widest+spread*m.count {
		m.dense = append(m.dense, make([]T, max(0, int(at)+1-len(m.dense)))...)
		m.dense[at] = value
		return
	}
	if m.sparse == nil {
		m.sparse = map[uint64]T{}
	}
	m.sparse[id] = value
}

func (m *ids[T]) replace(by func(T) T) {
	for at, value := range m.dense {
		m.dense[at] = by(value)
	}
	for id, value := range m.sparse {
		m.sparse[id] = by(value)
	}
}
