package otf2

import "sync"

// table numbers distinct values from 0, in the order in which threads first ask for them.
type table[T comparable] struct {
	mutex  sync.Mutex
	ids    map[T]uint64
	values []T
}

func (t *table[T]) id(value T) uint64 {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	id, known := t.ids[value]
	if !known {
		if t.ids == nil {
			t.ids = map[T]uint64{}
		}
		id = uint64(len(t.values))
		t.ids[value] = id
		t.values = append(t.values, value)
	}
	return id
}
