package format

import (
	"iter"
	"math"

	"holdup/internal/format/spec"
)

// PythonFrames yields the ids of the Python frames among the stack's addresses.
func (s Stack) PythonFrames() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, pc := range s.PCs {
			if id := pc - spec.PythonFrames; id <= math.MaxUint32 && !yield(id) {
				return
			}
		}
	}
}
