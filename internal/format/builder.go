package format

import (
	"maps"
	"slices"

	"holdup/internal/format/spec"
)

// Builder makes a stream of threads' events in memory. The zero value is empty.
type Builder struct {
	threads map[uint32]*chunkWriter
	size    int
}

// Add appends an event to a thread's.
func (b *Builder) Add(thread uint32, event *Event) {
	if b.threads == nil {
		b.threads = map[uint32]*chunkWriter{}
	}
	w := b.threads[thread]
	if w == nil {
		w = &chunkWriter{role: spec.RoleEvents, thread: thread}
		b.threads[thread] = w
	}
	b.size += w.write(event)
}

// Size is how many bytes the events take before they are packed.
func (b *Builder) Size() int { return b.size }

// Stream returns a reader of the events so far. It has no definitions until it is packed with some.
func (b *Builder) Stream() *Stream {
	s := &Stream{chunks: func(role uint32, visit func(chunk)) {
		if role != spec.RoleEvents {
			return
		}
		for _, thread := range slices.Sorted(maps.Keys(b.threads)) {
			for _, c := range b.threads[thread].chunks {
				visit(c)
			}
		}
	}}
	copy(s.header.Signatures[:], spec.Signatures())
	return s
}
