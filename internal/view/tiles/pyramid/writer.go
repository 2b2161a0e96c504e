package pyramid

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"holdup/internal/model"
)

// gathered is how many bytes of a row are written at once, and so can be read at once.
const gathered = 16 << 10

// File is being written. Different rows may be written at once.
type File struct {
	file *os.File
	top  Tile
	size atomic.Int64

	mutex sync.Mutex
	err   error
}

// NewFile starts to fill an empty file with rows whose times go up to length.
func NewFile(file *os.File, length model.Nanos) *File { return &File{file: file, top: Top(length)} }

func (f *File) fail(err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.err = cmp.Or(f.err, err)
}

func (f *File) append(data []byte) (offset int64) {
	offset = f.size.Add(int64(len(data))) - int64(len(data))
	_, err := f.file.WriteAt(data, offset)
	f.fail(err)
	return offset
}

// Close ends the file with what directory points to, which should hold the rows. It returns the first error of all writing.
func (f *File) Close(directory any) error {
	var encoded bytes.Buffer
	f.fail(gob.NewEncoder(&encoded).Encode(directory))
	f.append(binary.LittleEndian.AppendUint64(encoded.Bytes(), uint64(f.size.Load())))
	return f.err
}

// ReadDirectory fills in what a file was closed with.
func ReadDirectory(file *io.SectionReader, directory any) error {
	var r Reader
	last := Place{file.Size() - 8, 8} // says where the directory begins
	if !r.read(file, last, last) || !r.read(file, Place{Offset: int64(binary.LittleEndian.Uint64(r.data))}, Place{Offset: last.Offset}) {
		return r.Err
	}
	return gob.NewDecoder(bytes.NewReader(r.data)).Decode(directory)
}

// Writer writes one row.
type Writer struct {
	file *File
	row  Row
	// data has the blocks from written on, and then the open one.
	data    []byte
	written int
	open    Block
	count   int
}

// NewRow starts a row.
func (f *File) NewRow(form Form) *Writer { return &Writer{file: f, row: Row{Form: form}} }

// End is that of the last record.
func (w *Writer) End() model.Nanos { return w.open.End }

// Add appends a record. Any part of it that lies before the last one's end is cut off.
func (w *Writer) Add(r Record) {
	r.Begin = max(r.Begin, w.open.End)
	if r.End = max(r.End, r.Begin); w.count == 0 {
		w.open = Block{Interval: model.Interval{Begin: r.Begin, End: r.Begin}, Place: Place{Offset: int64(len(w.data))}}
	}
	w.data = appendRecord(w.data, &r, w.open.End)
	w.open.End = r.End
	w.open.Labels.Add(r.Label)
	if w.count++; w.count == blockLength {
		if w.closeBlock(); len(w.data) >= gathered {
			w.flush()
		}
	}
}

func (w *Writer) closeBlock() {
	if w.count > 0 {
		w.open.Size = int64(len(w.data)) - w.open.Offset
		w.row.Blocks, w.count = append(w.row.Blocks, w.open), 0
	}
}

func (w *Writer) flush() {
	for offset := w.file.append(w.data); w.written < len(w.row.Blocks); w.written++ {
		w.row.Blocks[w.written].Offset += offset
	}
	w.data = w.data[:0]
}

// Finish stores the row's summaries. It leaves that of the whole run in top.
func (w *Writer) Finish(top *Summary) Row {
	w.closeBlock()
	w.flush()
	w.row.Blocks = slices.Clone(w.row.Blocks) // without room to grow
	w.row.Stored = w.file.build([]Row{w.row}, false, top)
	return w.row
}
