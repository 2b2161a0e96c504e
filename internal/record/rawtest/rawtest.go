// Package rawtest writes small raw streams for the recorder's tests.
package rawtest

import (
	"encoding/binary"
	"os"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Write writes a raw stream with one small chunk for each mark. The first chunk is sealed.
func Write(t *testing.T, path string, marks ...byte) []byte {
	t.Helper()
	header := format.HeaderRecord{
		Magic: [8]byte([]byte(spec.RawMagic)), Version: spec.Version, Size: uint64(spec.HeaderSize + len(marks)*spec.ChunkAlign),
	}
	copy(header.Signatures[:], spec.Signatures())
	content := make([]byte, header.Size)
	_, err := binary.Encode(content, binary.LittleEndian, header)
	Check(t, err)
	for i, mark := range marks {
		record := format.ChunkRecord{Magic: spec.ChunkMagic, Size: spec.ChunkAlign, Thread: 1, Sequence: uint32(i), Role: spec.RoleEvents}
		if i == 0 {
			record.Sealed = 1
		}
		chunk := content[spec.HeaderSize+i*spec.ChunkAlign:]
		size, err := binary.Encode(chunk, binary.LittleEndian, record)
		Check(t, err)
		copy(chunk[size:], []byte{byte(format.KindStart), 0, mark})
	}
	Check(t, os.WriteFile(path, content, 0o600))
	return content
}

// Check ends the test if err is not nil.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
