package pyramid

import (
	"io"
	"slices"
	"sort"

	"holdup/internal/model"
)

// Reader has the buffers that one goroutine reads with. It keeps its first error, and reads nothing after that.
type Reader struct {
	Err error

	data    []byte
	records []Record
}

// read fills data with the file's bytes from one place to the end of another.
func (r *Reader) read(file io.ReaderAt, first, last Place) bool {
	size := int(last.Offset + last.Size - first.Offset)
	if r.data = slices.Grow(r.data[:0], size)[:size]; r.Err == nil {
		_, r.Err = file.ReadAt(r.data, first.Offset)
	}
	return r.Err == nil
}

// visit passes on each block's records that touch an interval. Neighbours in the file are read together.
func (r *Reader) visit(file io.ReaderAt, blocks []Block, within model.Interval, use func([]Record)) {
	for len(blocks) > 0 {
		count := 1
		for count < min(sparse, len(blocks)) && blocks[count].Offset == blocks[count-1].Offset+blocks[count-1].Size {
			count++
		}
		if !r.read(file, blocks[0].Place, blocks[count-1].Place) {
			return
		}
		for _, block := range blocks[:count] {
			r.records = decodeRecords(r.records[:0], r.data[block.Offset-blocks[0].Offset:][:block.Size], block.Begin, within)
			use(r.records)
		}
		blocks = blocks[count:]
	}
}

// Add sums up one row in an empty summary's tile, or else rows of Shares, with what File.Sum returned for them.
func (r *Reader) Add(s *Summary, file io.ReaderAt, rows []Row, sum []Stored) {
	if r.addStored(s, file, sum) {
		return
	}
	within := s.Tile.Interval()
	for i := range rows {
		if row := &rows[i]; !r.addStored(s, file, row.Stored) {
			r.visit(file, row.touching(within), within, func(records []Record) { s.add(row.Form, records) })
		}
	}
}

func (r *Reader) addStored(s *Summary, file io.ReaderAt, stored []Stored) bool {
	place, found := find(stored, s.Tile)
	if found && r.read(file, place, place) {
		s.addStored(r.data)
	}
	return found
}

// Labels is a set of labels to look for.
type Labels struct {
	has  []bool
	bits LabelBits
}

// Add puts a label in.
func (l *Labels) Add(label int32) {
	l.has = append(l.has, make([]bool, max(0, int(label)+1-len(l.has)))...)
	l.has[label] = true
	l.bits.Add(label)
}

func (l *Labels) holds(label int32) bool { return int(label) < len(l.has) && l.has[label] }

// Count returns how many records have one of the labels and begin within an interval.
func (r *Reader) Count(file io.ReaderAt, row *Row, labels *Labels, within model.Interval) (count int64) {
	blocks := row.touching(within)
	for i := range blocks {
		if blocks[i].Labels&labels.bits == 0 {
			continue
		}
		r.visit(file, blocks[i:i+1], within, func(records []Record) {
			for _, record := range records {
				if record.Begin >= within.Begin && labels.holds(record.Label) {
					count++
				}
			}
		})
	}
	return count
}

// Find returns the first record, or the last, that has one of the labels and begins within an interval.
func (r *Reader) Find(file io.ReaderAt, row *Row, labels *Labels, within model.Interval, last bool) (found Record, ok bool) {
	blocks := row.touching(within)
	for i := 0; i < len(blocks) && !ok && r.Err == nil; i++ {
		at := i
		if last {
			at = len(blocks) - 1 - i
		}
		if blocks[at].Labels&labels.bits == 0 {
			continue
		}
		r.visit(file, blocks[at:at+1], within, func(records []Record) {
			for _, record := range records[sort.Search(len(records), func(i int) bool { return records[i].Begin >= within.Begin }):] {
				if labels.holds(record.Label) && (last || !ok) {
					found, ok = record, true
				}
			}
		})
	}
	return found, ok
}
