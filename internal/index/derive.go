package index

import "reflect"

// Derive returns an answer that depends on nothing but the index, and keeps it for the next call with the same type.
// Callers share it, so they must not change it. One that was cut short is not kept.
func Derive[T any](ix *Index, find func(*Index) T) T {
	key := reflect.TypeFor[T]()
	if kept, found := ix.derived.Load(key); found {
		return kept.(T)
	}
	answer := find(ix)
	if ix.Err() == nil && !ix.IsCancelled() {
		ix.derived.Store(key, answer)
	}
	return answer
}
