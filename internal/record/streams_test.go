package record

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/symbol"
)

// writeRaw writes a raw stream with one small chunk for each mark. The first chunk is sealed.
func writeRaw(t *testing.T, path string, marks ...byte) []byte {
	t.Helper()
	header := format.HeaderRecord{
		Magic: [8]byte([]byte(spec.RawMagic)), Version: spec.Version, Size: uint64(spec.HeaderSize + len(marks)*spec.ChunkAlign),
	}
	copy(header.Signatures[:], spec.Signatures())
	content := make([]byte, header.Size)
	_, err := binary.Encode(content, binary.LittleEndian, header)
	check(t, err)
	for i, mark := range marks {
		record := format.ChunkRecord{Magic: spec.ChunkMagic, Size: spec.ChunkAlign, Thread: 1, Sequence: uint32(i), Role: spec.RoleEvents}
		if i == 0 {
			record.Sealed = 1
		}
		chunk := content[spec.HeaderSize+i*spec.ChunkAlign:]
		size, err := binary.Encode(chunk, binary.LittleEndian, record)
		check(t, err)
		copy(chunk[size:], []byte{byte(format.KindStart), 0, mark})
	}
	check(t, os.WriteFile(path, content, 0o600))
	return content
}

func TestMirrorCopiesOnlyWhatMayHaveChanged(t *testing.T) {
	dir := t.TempDir()
	m := newMirror(filepath.Join(dir, "source.raw"), filepath.Join(dir, "copy.raw"))
	expect := func(want []byte) {
		t.Helper()
		check(t, m.update(false))
		if got, err := os.ReadFile(m.target); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("the copy differs (%v)", err)
		}
	}
	expect(writeRaw(t, m.source, 1, 2))
	grown := writeRaw(t, m.source, 1, 3, 4)
	expect(grown)
	writeRaw(t, m.source, 9, 3, 4)
	expect(grown)
}

func TestFailedPackingKeepsTheRawStream(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, test := range map[string]struct {
		ctx  context.Context
		cut  int
		want string
	}{
		"sound":       {t.Context(), 0, "host-1-0.packed"},
		"damaged":     {t.Context(), 300, "host-1-0.raw"},
		"interrupted": {cancelled, 0, "host-1-0.raw"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "host-1-0.raw")
		check(t, os.Truncate(path, int64(len(writeRaw(t, path, 1, 2))-test.cut)))
		failures := packer{dir: dir, resolver: symbol.NewResolver()}.packAll(test.ctx, []string{path}, io.Discard)
		entries, err := os.ReadDir(dir)
		check(t, err)
		if len(entries) != 1 || entries[0].Name() != test.want || (len(failures) == 0) != (name == "sound") {
			t.Errorf("%s: the directory holds %v after %v", name, entries, failures)
		}
	}
}

func TestMirrorStartsOverIfAReportPackedItsCopy(t *testing.T) {
	m := newMirror(filepath.Join(t.TempDir(), "host-1-0.raw"), filepath.Join(t.TempDir(), "host-1-0.raw"))
	writeRaw(t, m.source, 1, 2)
	check(t, m.update(false))
	packed, err := FinishStream(m.target, symbol.NewResolver())
	if err != nil || filepath.Ext(packed) != format.PackedSuffix {
		t.Fatalf("the copy is %s (%v)", packed, err)
	}
	want := writeRaw(t, m.source, 1, 3, 4)
	check(t, m.update(false))
	streams, _ := format.Streams(filepath.Dir(m.target))
	if got, err := os.ReadFile(streams[0]); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s differs from the stream (%v)", streams[0], err)
	}
}

func TestLiveStreamIsNotFinished(t *testing.T) {
	path := filepath.Join(t.TempDir(), "host-1-0.raw")
	writeRaw(t, path, 1)
	for _, inUse := range []string{path, filepath.Dir(path)} {
		file, err := os.Open(inUse)
		check(t, err)
		tryLock(file)
		if after, err := FinishStream(path, symbol.NewResolver()); err != nil || after != path {
			t.Errorf("with %s locked, the stream became %s (%v)", inUse, after, err)
		}
		check(t, file.Close())
	}
}
