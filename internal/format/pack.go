package format

import (
	"bytes"
	"encoding/binary"
	"io"

	"holdup/internal/format/spec"
)

// Pack writes the stream in its packed form, with more definitions. Check Damage afterwards:
// what could not be read may be missing from the copy.
func (s *Stream) Pack(out io.Writer, definitions []*Event) error {
	start := packedStart{Magic: [8]byte([]byte(spec.PackedMagic)), Version: spec.Version}
	w := blockWriter{out: out, err: binary.Write(out, binary.LittleEndian, start)}
	w.content, _ = binary.Append(nil, binary.LittleEndian, &s.header) // fails only for types of no fixed size
	w.flush(roleHeader)

	added := chunkWriter{role: spec.RoleDefinitions}
	for _, definition := range definitions {
		added.write(definition)
	}
	for _, c := range added.chunks {
		w.add(c)
	}
	signatures := s.header.signatures()
	for _, role := range []uint32{spec.RoleDefinitions, spec.RoleEvents, spec.RoleStatus} {
		s.chunks(role, func(c chunk) {
			if role != spec.RoleStatus && !c.isFull() {
				used, err := signatures.measure(c)
				if err != nil {
					s.damaged("%v", err)
				}
				c.body = c.body[:used]
			}
			w.add(c)
		})
		if len(w.content) > 0 {
			w.flush(role)
		}
	}
	return w.close()
}

// isFull reports whether a chunk has nothing worth trimming. Such a chunk is packed as it is, since finding its
// last event would take longer than compressing it. Any damage in it stays there for readers to find.
func (c chunk) isFull() bool {
	const smallest = 16 << 10
	tail := c.body[len(c.body)-len(c.body)/64:]
	return c.Sealed != 0 && len(c.body) >= smallest && bytes.Count(tail, []byte{0}) < len(tail)
}
