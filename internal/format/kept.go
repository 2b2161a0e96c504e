package format

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format/spec"
)

// KeptSuffix ends the name of the file that stands in for the chunks that a raw stream has lost to its size limit.
//
// It is chunks without their unused space. Those of a thread have as their sequence that of its first chunk in the
// stream. Last, while the dropped chunks are being freed, come chunks of role free that list their offsets.
const KeptSuffix = ".kept"

// KeptPath is where that file is for a raw stream.
func KeptPath(raw string) string { return strings.TrimSuffix(raw, RawSuffix) + KeptSuffix }

type kept struct {
	chunks   []chunk
	resumes  map[uint32]resumption
	absorbed map[int64]bool
	checksum uint32
}

// resumption says that a thread's kept chunks, so many, go on with the stream's chunk numbered from.
type resumption struct{ count, from uint32 }

func (k *kept) renumber(c chunk) chunk {
	if c.Role == spec.RoleEvents {
		c.Sequence += k.resumes[c.Thread].count - k.resumes[c.Thread].from
	}
	return c
}

func (s *Stream) readKept() {
	file, _, err := OpenRegular(KeptPath(s.file.Name()))
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	s.raw.kept = kept{chunks: []chunk{}, resumes: map[uint32]resumption{}, absorbed: map[int64]bool{}}
	if err == nil {
		err = s.raw.kept.read(bufio.NewReader(file))
		_ = file.Close()
	}
	if err != nil {
		s.damaged("its %s file is damaged", KeptSuffix)
	}
}

// read goes a chunk at a time, since a damaged file may be a hole of any size.
func (k *kept) read(in *bufio.Reader) error {
	for {
		head, err := in.Peek(chunkRecordSize)
		if len(head) == 0 && err == io.EOF {
			return nil
		}
		record, ok := parseChunkRecord(head)
		if !ok {
			return errBadEvent
		}
		whole := make([]byte, record.Size)
		if _, err := io.ReadFull(in, whole); err != nil {
			return err
		}
		k.add(chunk{record, whole[chunkRecordSize:]})
	}
}

func (k *kept) add(c chunk) {
	switch c.Role {
	case spec.RoleFree:
		for body := c.body; len(body) >= 8; body = body[8:] {
			k.absorbed[int64(binary.LittleEndian.Uint64(body))] = true
		}
		return
	case spec.RoleEvents:
		count := k.resumes[c.Thread].count
		k.resumes[c.Thread], c.Sequence = resumption{count + 1, c.Sequence}, count
	}
	k.chunks, k.checksum = append(k.chunks, c), crc32.Update(k.checksum, crc32.IEEETable, c.body)
}

// Kept visits what stands in for the dropped chunks. A definition's thread is 0.
func (s *Stream) Kept(visit func(thread uint32, event *Event)) {
	signatures := s.header.signatures()
	for _, c := range s.raw.kept.chunks {
		if _, err := signatures.decode(c, func(event *Event) { visit(c.Thread, event) }); err != nil {
			s.damaged("%v", err)
		}
	}
}

// AddDefinition puts one into the kept file of a raw stream, once nobody reads the streams.
func AddDefinition(ctx context.Context, raw string, definition *Event) error {
	content, err := os.ReadFile(KeptPath(raw))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	w := chunkWriter{role: spec.RoleDefinitions}
	w.write(definition)
	return Unread(ctx, filepath.Dir(raw), func() error { return writeKept(raw, w.chunks[0].appendTo(content)) })
}

func writeKept(raw string, content []byte) error {
	return WriteWhole(KeptPath(raw), func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// Remains is what is to be kept of all the chunks that a stream has dropped, and is about to.
type Remains struct {
	Definitions []*Event
	Threads     map[uint32][]*Event
	// Dropped are sealed pieces, and of each thread its oldest.
	Dropped []Piece
	// Written, if set, is called with the new kept file before any piece is freed. An error leaves the pieces.
	Written func(path string) error
}

// Drop replaces some of a raw stream's chunks by their remains, and gives their space back. The stream reads
// soundly whenever this is cut short. It waits for other readers, and the stream must be opened again afterwards.
func (s *Stream) Drop(ctx context.Context, remains Remains) error {
	_ = s.raw.hold.Close()
	return Unread(ctx, s.dir(), func() error { return s.drop(ctx, remains) })
}

func (s *Stream) drop(ctx context.Context, remains Remains) error {
	content := s.encodeRemains(remains)
	lasting := len(content)
	for pieces := range slices.Chunk(remains.Dropped, spec.MaxChunk/16) {
		list := chunk{ChunkRecord: ChunkRecord{Role: spec.RoleFree}}
		for _, piece := range pieces {
			list.body = binary.LittleEndian.AppendUint64(list.body, uint64(piece.Offset))
		}
		content = list.appendTo(content)
	}
	raw := s.file.Name()
	if err := writeKept(raw, content); err != nil {
		return err
	}
	if remains.Written != nil {
		if err := remains.Written(KeptPath(raw)); err != nil {
			return err
		}
	}
	return free(ctx, raw, remains.Dropped, func() error { return os.Truncate(KeptPath(raw), int64(lasting)) })
}

func (s *Stream) encodeRemains(remains Remains) (content []byte) {
	from := map[uint32]uint32{}
	for thread, resumption := range s.raw.kept.resumes {
		from[thread] = resumption.from
	}
	for _, piece := range remains.Dropped {
		from[piece.Thread] = max(from[piece.Thread], piece.Sequence+1)
	}
	encode := func(w chunkWriter, events []*Event) {
		for _, event := range events {
			w.write(event)
		}
		for _, c := range w.chunks {
			c.Sequence = from[c.Thread]
			content = c.appendTo(content)
		}
	}
	encode(chunkWriter{role: spec.RoleDefinitions}, remains.Definitions)
	for _, thread := range slices.Sorted(maps.Keys(remains.Threads)) {
		encode(chunkWriter{role: spec.RoleEvents, thread: thread}, remains.Threads[thread])
	}
	// None of a GPU's records stays, so an empty chunk says where the others go on.
	if next := from[spec.DeviceThread]; next > 0 {
		content = chunk{ChunkRecord: ChunkRecord{Thread: spec.DeviceThread, Sequence: next, Role: spec.RoleEvents}}.appendTo(content)
	}
	return content
}
