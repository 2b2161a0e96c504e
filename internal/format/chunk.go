package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"

	"holdup/internal/format/spec"
)

var chunkRecordSize = binary.Size(ChunkRecord{})

var errBadEvent = errors.New("an event is damaged")

// chunk is one thread's run of events, some definitions, or a status.
type chunk struct {
	ChunkRecord
	body []byte
}

// parseChunkRecord reports whether data starts with a chunk's record.
func parseChunkRecord(data []byte) (record ChunkRecord, ok bool) {
	if len(data) < chunkRecordSize || binary.LittleEndian.Uint32(data) != spec.ChunkMagic {
		return record, false
	}
	_, err := binary.Decode(data, binary.LittleEndian, &record)
	return record, err == nil && int(record.Size) >= chunkRecordSize && record.Size <= spec.MaxChunk
}

func (c chunk) appendTo(data []byte) []byte {
	c.Magic, c.Size = spec.ChunkMagic, uint32(chunkRecordSize+len(c.body))
	data, _ = binary.Append(data, binary.LittleEndian, c.ChunkRecord) // fails only for types of no fixed size
	return append(data, c.body...)
}

// signatures holds each event's arguments by code, as the stream's writer knew them.
type signatures []string

var currentSignatures = signatures(strings.Split(spec.Signatures(), ","))

func (h *HeaderRecord) signatures() signatures {
	text, _, _ := bytes.Cut(h.Signatures[:], []byte{0})
	return strings.Split(string(text), ",")
}

// decode visits a chunk's events and returns how many bytes the sound ones take.
func (s signatures) decode(c chunk, visit func(*Event)) (used int, err error) {
	event := Event{Ticks: c.Ticks}
	for used < len(c.body) && c.body[used] != 0 {
		if c.body[used] >= spec.ShortLeave {
			size := decodeShort(c.body[used:], &event)
			if size < 0 {
				return used, errBadEvent
			}
			used += size
			visit(&event)
			continue
		}
		event.Kind = Kind(c.body[used])
		if int(event.Kind) >= len(s) {
			return used, errBadEvent
		}
		size := decodeEvent(c.body[used+1:], s[event.Kind], &event)
		if size < 0 {
			return used, errBadEvent
		}
		used += 1 + size
		if int(event.Kind) < len(spec.Events) {
			visit(&event)
		}
	}
	if c.Sealed != 0 && len(bytes.TrimLeft(c.body[used:], "\x00")) > 0 {
		return used, errBadEvent // The zero was no end, but a lost event.
	}
	return used, nil
}

// decodeEvent reads what follows an event's code. It returns the size, or -1.
func decodeEvent(data []byte, signature string, event *Event) int {
	delta, at := binary.Uvarint(data)
	if at <= 0 {
		return -1
	}
	event.Ticks += delta
	event.Numbers = [spec.MaxArgs]uint64{}
	if int(event.Kind) < len(currentSignatures) && signature != currentSignatures[event.Kind] {
		event.Blobs = [spec.MaxArgs][]byte{}
	}
	for i := range len(signature) {
		number, size := binary.Uvarint(data[at:])
		if size <= 0 {
			return -1
		}
		at += size
		if i < spec.MaxArgs {
			event.Numbers[i] = number
		}
		if signature[i] == 'b' {
			if number > uint64(len(data)-at) {
				return -1
			}
			if i < spec.MaxArgs {
				event.Blobs[i] = data[at : at+int(number)]
			}
			at += int(number)
		}
	}
	return at
}

// chunkWriter encodes one thread's events, or definitions, into as many chunks as they need.
type chunkWriter struct {
	role, thread uint32
	ticks        uint64
	chunks       []chunk
}

func (w *chunkWriter) write(event *Event) {
	encoded := encodeEvent(event, event.Ticks-w.ticks)
	count := len(w.chunks)
	if count == 0 || event.Ticks < w.ticks || chunkRecordSize+len(w.chunks[count-1].body)+len(encoded) > spec.MaxChunk {
		record := ChunkRecord{Thread: w.thread, Sequence: uint32(count), Ticks: event.Ticks, Role: w.role}
		w.chunks = append(w.chunks, chunk{ChunkRecord: record})
		encoded = encodeEvent(event, 0)
	}
	last := &w.chunks[len(w.chunks)-1]
	last.body = append(last.body, encoded...)
	w.ticks = event.Ticks
}

// maxBlob keeps any event within a chunk.
const maxBlob = spec.MaxChunk / (2 * spec.MaxArgs)

func encodeEvent(event *Event, delta uint64) []byte {
	data := binary.AppendUvarint([]byte{byte(event.Kind)}, delta)
	for i, arg := range spec.Events[event.Kind].Args {
		if arg.Type.Blob() {
			blob := event.Blobs[i][:min(len(event.Blobs[i]), maxBlob)]
			data = append(binary.AppendUvarint(data, uint64(len(blob))), blob...)
		} else {
			data = binary.AppendUvarint(data, event.Numbers[i])
		}
	}
	return data
}
