package format

import (
	"encoding/binary"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"holdup/internal/format/spec"
)

var packer = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, // valid options
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true),
		zstd.WithWindowSize(2*spec.MaxChunk), zstd.WithLowerEncoderMem(true))
	return encoder
})

// Pack writes the stream in its packed form, with more definitions. Check Damage afterwards:
// what could not be read is not in the copy.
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
			if role != spec.RoleStatus {
				used, err := signatures.decode(c, func(*Event) {})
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
	w.flush(roleEnd)
	return w.err
}

type blockWriter struct {
	out            io.Writer
	content, block []byte
	err            error
}

func (w *blockWriter) add(c chunk) {
	if w.content = c.appendTo(w.content); len(w.content) >= blockTarget {
		w.flush(c.Role)
	}
}

func (w *blockWriter) flush(role uint32) {
	w.block = packer().EncodeAll(w.content, append(w.block[:0], make([]byte, blockRecordSize)...))
	record := blockRecord{
		Mark: [4]byte([]byte(blockMark)), Role: role,
		Packed: uint32(len(w.block) - blockRecordSize), Size: uint32(len(w.content)),
	}
	_, _ = binary.Encode(w.block, binary.LittleEndian, record) // the room was made above
	binary.LittleEndian.PutUint32(w.block[len(blockMark):], blockChecksum(w.block))
	if w.err == nil {
		_, w.err = w.out.Write(w.block)
	}
	w.content = w.content[:0]
}
