package format

import (
	"io"
	"maps"
	"slices"

	"holdup/internal/format/spec"
)

// Composition is a stream that is made in memory, and not by the probe.
type Composition map[uint32]*chunkWriter

// Add appends a thread's event, or for thread 0 a definition.
func (c Composition) Add(thread uint32, event *Event) {
	writer := c[thread]
	if writer == nil {
		if writer = (&chunkWriter{role: spec.RoleEvents, thread: thread}); thread == 0 {
			writer.role = spec.RoleDefinitions
		}
		c[thread] = writer
	}
	writer.write(event)
}

func (c Composition) chunks(role uint32, visit func(chunk)) {
	for _, thread := range slices.Sorted(maps.Keys(c)) {
		for _, one := range c[thread].chunks {
			if one.Role == role {
				visit(one)
			}
		}
	}
}

// Pack writes it in the packed form.
func (c Composition) Pack(out io.Writer) error {
	s := &Stream{chunks: c.chunks}
	copy(s.header.Signatures[:], spec.Signatures())
	return s.Pack(out, nil)
}
