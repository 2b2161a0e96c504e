package record

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"

	"holdup/internal/format"
)

// mirror keeps a copy of a raw stream that is still growing. The copy reads at any moment: it gets
// its name only once it has a header, and it grows before its header says so.
type mirror struct {
	source, target string
	exists         bool
	// whole says that the stream has ended and all of it is copied.
	whole bool
	// sealed holds the offsets of the chunks that were copied in their final state.
	sealed map[int64]bool
}

func newMirror(source, target string) *mirror {
	return &mirror{source: source, target: target, sealed: map[int64]bool{}}
}

// update copies what is new. ended says that the stream will not change again.
func (m *mirror) update(ended bool) error {
	if m.whole {
		return nil
	}
	stream, err := format.OpenStream(m.source)
	if errors.Is(err, format.ErrNoHeader) {
		return nil // nothing to copy yet
	} else if err != nil {
		return err
	}
	var fresh []format.Extent
	for _, extent := range stream.Extents() {
		if !m.sealed[extent.Offset] {
			fresh = append(fresh, extent)
		}
	}
	stream.Close()
	if err := m.write(fresh); err != nil {
		return err
	}
	for _, extent := range fresh {
		m.sealed[extent.Offset] = extent.Sealed
	}
	m.exists, m.whole = true, ended
	return nil
}

func (m *mirror) write(extents []format.Extent) error {
	if m.exists {
		return copyExtents(m.source, m.target, extents)
	}
	partial := filepath.Join(filepath.Dir(m.target), partialPrefix+format.StreamName(m.target))
	if err := copyExtents(m.source, partial, extents); err != nil {
		_ = os.Remove(partial)
		return err
	}
	return os.Rename(partial, m.target)
}

// copyExtents expects the header last, as Stream.Extents lists it.
func copyExtents(sourcePath, targetPath string, extents []format.Extent) (err error) {
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.OpenFile(targetPath, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, target.Close()) }()

	var header format.HeaderRecord
	if err := binary.Read(source, binary.LittleEndian, &header); err != nil {
		return err
	}
	if err := target.Truncate(int64(header.Size)); err != nil {
		return err
	}
	buffer := make([]byte, 1<<20)
	for _, run := range joinAdjacent(extents[:len(extents)-1]) {
		from := io.NewSectionReader(source, run.Offset, run.Size)
		if _, err := io.CopyBuffer(io.NewOffsetWriter(target, run.Offset), from, buffer); err != nil {
			return err
		}
	}
	return binary.Write(io.NewOffsetWriter(target, 0), binary.LittleEndian, &header)
}

// joinAdjacent spares a network file system a write for each small chunk.
func joinAdjacent(extents []format.Extent) []format.Extent {
	var runs []format.Extent
	for _, extent := range extents {
		if last := len(runs) - 1; last >= 0 && runs[last].Offset+runs[last].Size == extent.Offset {
			runs[last].Size += extent.Size
		} else {
			runs = append(runs, extent)
		}
	}
	return runs
}
