package format

import (
	"encoding/binary"

	"holdup/internal/format/spec"
)

var chunkRecordSize = binary.Size(ChunkRecord{})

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

// chunkWriter encodes one thread's events, or definitions, into as many chunks as they need.
type chunkWriter struct {
	role, thread uint32
	ticks        uint64
	last         running
	chunks       []chunk
}

// write returns the event's size.
func (w *chunkWriter) write(event *Event) int {
	encoded := w.encode(event, event.Ticks-w.ticks)
	count := len(w.chunks)
	if count == 0 || event.Ticks < w.ticks || chunkRecordSize+len(w.chunks[count-1].body)+len(encoded) > spec.MaxChunk {
		record := ChunkRecord{Thread: w.thread, Sequence: uint32(count), Ticks: event.Ticks, Role: w.role}
		w.chunks = append(w.chunks, chunk{ChunkRecord: record})
		w.last = running{}
		encoded = w.encode(event, 0)
	}
	last := &w.chunks[len(w.chunks)-1]
	last.body = append(last.body, encoded...)
	w.ticks = event.Ticks
	return len(encoded)
}

// maxAddresses keeps any event within a chunk. The probe's longest lists, those of a group, are shorter together.
const maxAddresses = spec.MaxChunk - 2*MaxText

func (w *chunkWriter) encode(event *Event, delta uint64) []byte {
	const usual = 32
	numbers := w.last.shorten(event)
	data := binary.AppendUvarint(append(make([]byte, 0, usual), byte(event.Kind)), delta)
	for i, arg := range spec.Events[event.Kind].Args {
		if arg.Type.Blob() {
			room := MaxText
			if arg.Type == spec.Addresses {
				room = max(0, maxAddresses-len(data))
			}
			blob := event.Blobs[i][:min(len(event.Blobs[i]), room)]
			data = append(binary.AppendUvarint(data, uint64(len(blob))), blob...)
		} else {
			data = binary.AppendUvarint(data, numbers[i])
		}
	}
	return data
}
