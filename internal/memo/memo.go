// Package memo has a map for inner loops that look up the same few keys again and again.
package memo

// Map is a Go map behind a small direct-mapped cache, which is several times as fast for keys that are structs. The
// caller gives each key a hint: any number that is the same for equal keys, and mostly differs otherwise. Its zero value
// is empty.
type Map[K comparable, V any] struct {
	all    map[K]V
	recent [1 << cacheBits]entry[K, V]
}

const cacheBits = 6

type entry[K comparable, V any] struct {
	key   K
	value V
	used  bool
}

func (m *Map[K, V]) slot(hint uint32) *entry[K, V] {
	const golden = 0x9e3779b1
	return &m.recent[hint*golden>>(32-cacheBits)]
}

// Get returns a key's value, and whether it has one.
func (m *Map[K, V]) Get(hint uint32, key K) (V, bool) {
	slot := m.slot(hint)
	if slot.used && slot.key == key {
		return slot.value, true
	}
	value, found := m.all[key]
	if found {
		*slot = entry[K, V]{key, value, true}
	}
	return value, found
}

// Put gives a key its value.
func (m *Map[K, V]) Put(hint uint32, key K, value V) {
	if m.all == nil {
		m.all = map[K]V{}
	}
	m.all[key] = value
	*m.slot(hint) = entry[K, V]{key, value, true}
}

// All returns the entries, which the caller must not change.
func (m *Map[K, V]) All() map[K]V { return m.all }
