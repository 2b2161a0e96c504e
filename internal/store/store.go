// Package store keeps tables of fixed-size records that need not fit in memory.
//
// A Builder appends records and turns them into a Table, which never changes afterwards. Any number of goroutines may
// read a table at once, each through a Cursor of its own. A table holds no pointers, only the places of its pages in a
// Store, so it can be saved or sent to another process beside the store's file.
package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"
)

const (
	// chunkSize is how many bytes go to the file at a time. A page never crosses the end of a chunk.
	chunkSize    = 1 << sizeBits
	checksumSize = 4
)

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// Store is an append-only list of pages. The first stay in memory, up to a budget, and the rest go to a nameless
// temporary file. It is safe for concurrent use.
type Store struct {
	number Number
	budget int64
	// others returns the bytes of another store that tables may refer to. It is nil if there are none.
	others func(Number) io.ReaderAt

	mutex sync.Mutex
	// chunks has each full chunk, or nil for one that is in the file. The chunk being filled is open.
	chunks [][]byte
	open   []byte
	// spare has the memory of chunks that have moved to the file.
	spare [][]byte
	file  *os.File
	// diskFull says that a write has failed, after which all chunks stay in memory.
	diskFull bool
	err      error
}

// New returns a store that keeps about this many bytes in memory.
func New(budget int64) *Store { return &Store{budget: budget} }

// NewBeside returns a store that can also read the tables of other stores. Each of them needs its own number.
func NewBeside(budget int64, number Number, others func(Number) io.ReaderAt) *Store {
	return &Store{budget: budget, number: number, others: others}
}

// Put stores a copy of some data, which must be a little under a megabyte at most.
func (s *Store) Put(data []byte) Page {
	checksum := crc32.Checksum(data, castagnoli())
	size := len(data) + checksumSize
	padded := (size + alignment - 1) / alignment * alignment

	s.mutex.Lock()
	var leaving []int
	if len(s.open)+padded > chunkSize {
		leaving = s.closeChunk()
	}
	start := len(s.open)
	if start+padded > cap(s.open) { // Many stores stay small, but growing in append's steps would copy too much.
		s.open = append(make([]byte, 0, min(8*(start+padded), chunkSize)), s.open...)
	}
	s.open = binary.LittleEndian.AppendUint32(append(s.open, data...), checksum)
	s.open = append(s.open, make([]byte, padded-size)...)
	page := pageAt(s.number, s.openOffset()+int64(start), size)
	s.mutex.Unlock()

	for _, number := range leaving {
		s.spill(number)
	}
	return page
}

func (s *Store) openOffset() int64 { return int64(len(s.chunks)) * chunkSize }

// isResident reports whether a chunk is one of the first, whose memory is never used for another.
func (s *Store) isResident(number int) bool { return int64(number)*chunkSize < s.budget }

// closeChunk starts a new chunk, and returns those that are to move to the file. Once most of the store is there, the
// first chunks follow one by one, since they then save little.
func (s *Store) closeChunk() (leaving []int) {
	const most = 3 // times the budget
	closed := len(s.chunks)
	s.chunks = append(s.chunks, s.open)
	if last := len(s.spare) - 1; last >= 0 {
		s.open, s.spare = s.spare[last][:0], s.spare[:last]
	} else {
		s.open = make([]byte, 0, chunkSize)
	}
	if s.isResident(closed) || s.diskFull {
		return nil
	}
	if s.file == nil {
		if s.file, _ = os.CreateTemp("", "holdup-index-"); s.file != nil {
			_ = os.Remove(s.file.Name())
		}
	}
	if first := closed - int(most*s.budget/chunkSize); first >= 0 && first != closed && s.isResident(first) {
		return []int{closed, first}
	}
	return []int{closed}
}

// spill moves a chunk to the file. Others may use the store while it is being written.
func (s *Store) spill(number int) {
	s.mutex.Lock()
	chunk, file := s.chunks[number], s.file
	s.mutex.Unlock()
	_, err := file.WriteAt(chunk, int64(number)*chunkSize) // fails too if there is no file

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err != nil {
		s.diskFull = true
		return
	}
	s.chunks[number] = nil
	if !s.isResident(number) {
		s.spare = append(s.spare, chunk)
	}
}

// Get returns a page's data, which the caller must not change. It may lie in buffer, which Get grows as needed.
// After a failure it returns nil, and Err says why.
func (s *Store) Get(page Page, buffer *[]byte) []byte {
	if page.number() != s.number {
		return s.read(s.others(page.number()), page, buffer)
	}

	chunk := int(page.offset() / chunkSize)
	start := int(page.offset() % chunkSize)
	end := start + page.size() - checksumSize
	s.mutex.Lock()
	data := s.open
	if chunk < len(s.chunks) {
		data = s.chunks[chunk]
	}
	if data == nil {
		file := s.file
		s.mutex.Unlock()
		return s.read(file, page, buffer)
	}
	defer s.mutex.Unlock()
	if s.isResident(chunk) {
		return data[start:end]
	}
	*buffer = append((*buffer)[:0], data[start:end]...) // The chunk's memory will be used again.
	return *buffer
}

func (s *Store) read(file io.ReaderAt, page Page, buffer *[]byte) []byte {
	if cap(*buffer) < page.size() {
		*buffer = make([]byte, page.size()+page.size()/8) // A table's pages differ a little in size.
	}
	*buffer = (*buffer)[:page.size()]
	if _, err := file.ReadAt(*buffer, page.offset()); err != nil {
		s.fail(err)
		return nil
	}
	data := (*buffer)[:page.size()-checksumSize]
	if crc32.Checksum(data, castagnoli()) != binary.LittleEndian.Uint32((*buffer)[len(data):]) {
		s.fail(errors.New("a page has the wrong checksum"))
		return nil
	}
	return data
}

// Size is the offset just past the last page.
func (s *Store) Size() int64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.openOffset() + int64(len(s.open))
}

// Copy writes the bytes from one offset up to another, each of which is 0 or was once the store's Size. Copies that
// follow each other make the file from which another store reads this one's tables.
func (s *Store) Copy(out io.Writer, from, to int64) error {
	buffer := make([]byte, min(chunkSize, to-from))
	for from < to {
		part := buffer[:min(to-from, chunkSize-from%chunkSize)]
		if err := s.copyPart(part, from); err != nil {
			return err
		}
		if _, err := out.Write(part); err != nil {
			return err
		}
		from += int64(len(part))
	}
	return nil
}

// copyPart fills part from within one chunk. The unused end of a chunk reads as zeros.
func (s *Store) copyPart(part []byte, from int64) error {
	clear(part)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	data := s.open
	if chunk := int(from / chunkSize); chunk < len(s.chunks) {
		data = s.chunks[chunk]
	}
	if data != nil {
		copy(part, data[min(int(from%chunkSize), len(data)):])
		return nil
	}
	if _, err := s.file.ReadAt(part, from); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *Store) fail(err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.err = fmt.Errorf("the index cannot be read back: %w; point TMPDIR at a sound disk", err)
}

// Err returns an error if some page could not be read. Nothing that came from the store can be trusted then.
func (s *Store) Err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}

// Close frees the file, and returns Err.
func (s *Store) Close() error {
	if s.file != nil {
		_ = s.file.Close()
	}
	return s.Err()
}
