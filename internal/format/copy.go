package format

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"os"

	"holdup/internal/format/spec"
)

// Copy keeps a copy of a raw stream that still changes. The copy is one raw stream without free chunks, and reads
// at any moment: it gets its name only once it is whole, and it grows before its header says so.
type Copy struct {
	// places says where each piece is, by its offset in the source. It is nil until there is a copy.
	places map[int64]copied
	size   int64
	// kept is the checksum of what stood in for dropped chunks. When that changes, so may any offset's meaning.
	kept uint32
}

type copied struct {
	offset int64
	sealed bool
}

// Update brings the copy at target up to date.
func (c *Copy) Update(source *Stream, target string) (err error) {
	if c.places == nil || c.kept != source.raw.kept.checksum {
		*c = Copy{places: map[int64]copied{}, size: spec.HeaderSize, kept: source.raw.kept.checksum}
		err = WriteWhole(target, func(out io.Writer) error { return c.write(source, out.(io.WriterAt), source.raw.kept.chunks) })
	} else {
		var file *os.File
		if file, err = os.OpenFile(target, os.O_WRONLY, 0); err == nil {
			err = cmp.Or(c.write(source, file, nil), file.Close())
		}
	}
	if err != nil {
		c.places = nil
	}
	return err
}

func (c *Copy) write(source *Stream, out io.WriterAt, kept []chunk) error {
	w := runWriter{out: out}
	for _, whole := range kept {
		whole.Size = (whole.Size + spec.ChunkAlign - 1) / spec.ChunkAlign * spec.ChunkAlign
		w.put(c.size, whole)
		c.size += int64(whole.Size)
	}
	var buffer []byte
	for _, role := range []uint32{spec.RoleDefinitions, spec.RoleEvents, spec.RoleStatus} {
		for _, piece := range source.Pieces(role) {
			place, known := c.places[piece.Offset]
			if !known {
				place.offset, c.size = c.size, c.size+int64(piece.Size)
			}
			if !place.sealed {
				w.put(place.offset, source.raw.kept.renumber(source.read(piece, &buffer)))
			}
			c.places[piece.Offset] = copied{place.offset, piece.Sealed != 0}
		}
	}
	if err := w.flush(); err != nil {
		return err
	}
	header := source.header
	header.Size, header.Free = uint64(c.size), [spec.ChunkSizes]uint32{}
	return binary.Write(io.NewOffsetWriter(out, 0), binary.LittleEndian, &header)
}

// runWriter joins adjacent chunks, which spares a network file system a write for each.
type runWriter struct {
	out     io.WriterAt
	run     *bufio.Writer
	end     int64
	content []byte
	err     error
}

func (w *runWriter) put(offset int64, c chunk) {
	if w.run == nil {
		w.run = bufio.NewWriterSize(nil, 4*spec.MaxChunk)
	}
	if offset != w.end {
		w.err = w.flush()
		w.run.Reset(io.NewOffsetWriter(w.out, offset))
	}
	w.content, _ = binary.Append(w.content[:0], binary.LittleEndian, c.ChunkRecord) // fails only for types of no fixed size
	w.content = append(w.content, c.body...)
	w.content = append(w.content, make([]byte, int(c.Size)-len(w.content))...)
	_, _ = w.run.Write(w.content) // flush reports it
	w.end = offset + int64(c.Size)
}

func (w *runWriter) flush() error {
	if w.run == nil {
		return nil
	}
	return cmp.Or(w.err, w.run.Flush())
}
