package model

import (
	"maps"
	"slices"
)

// ids maps a stream's ids to the model's. Nearly every event looks one up, so those that lie close
// together, as all that a probe writes do, are kept in a slice.
type ids[T any] struct {
	first  uint64
	dense  []T
	sparse map[uint64]T
}

func idsOf[T any](all map[uint64]T) ids[T] {
	const widest = 1 << 20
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

func (m *ids[T]) get(id uint64) T {
	if at := id - m.first; at < uint64(len(m.dense)) {
		return m.dense[at]
	}
	return m.sparse[id]
}
