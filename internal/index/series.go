package index

import (
	"iter"
	"slices"
	"sort"
	"unsafe"

	"holdup/internal/model"
)

const (
	blockLength  = 64
	cachedBlocks = 4
)

// Series is a list of records in time order that need not fit in memory. T must hold no pointers.
// A series is not safe for concurrent use, even by readers.
type Series[T any] struct {
	store  *Store
	timeOf func(*T) model.Nanos
	// translate is applied to what is read from the file.
	translate func(*T)
	blocks    []block[T]
	tail      []T
	cache     *blockCache[T]
	finger    int // where the last search ended
}

type block[T any] struct {
	records []T // nil if it is in the file
	offset  int64
	last    model.Nanos
}

type blockCache[T any] struct {
	numbers [cachedBlocks]int // each block's number plus one
	records [cachedBlocks][]T
	next    int
}

// NewSeries returns an empty series that is ordered by timeOf.
func NewSeries[T any](store *Store, timeOf func(*T) model.Nanos) Series[T] {
	return Series[T]{store: store, timeOf: timeOf}
}

func bytesOf[T any](records []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&records[0])), len(records)*int(unsafe.Sizeof(records[0])))
}

// Len counts the records.
func (s *Series[T]) Len() int { return len(s.blocks)*blockLength + len(s.tail) }

// Append adds a record at the end.
func (s *Series[T]) Append(record T) {
	if len(s.tail) == blockLength {
		s.flush()
	}
	s.tail = append(s.tail, record)
}

func (s *Series[T]) flush() {
	full := block[T]{last: s.timeOf(&s.tail[blockLength-1])}
	var written bool
	if full.offset, written = s.store.put(bytesOf(s.tail)); written {
		s.tail = s.tail[:0]
	} else {
		full.records, s.tail = s.tail, make([]T, 0, blockLength)
	}
	s.blocks = append(s.blocks, full)
}

// appendAll is Append for many records, with one write for all of their full blocks.
func (s *Series[T]) appendAll(records []T) {
	if len(s.tail) == blockLength && len(records) > 0 {
		s.flush()
	}
	// As after Append, the tail is left with at least one record.
	if whole := (len(records) - 1) / blockLength * blockLength; len(s.tail) == 0 && whole > 0 {
		offset, written := s.store.put(bytesOf(records[:whole]))
		for run := range slices.Chunk(records[:whole], blockLength) {
			full := block[T]{offset: offset, last: s.timeOf(&run[blockLength-1])}
			if !written {
				full.records = slices.Clone(run)
			}
			s.blocks, offset = append(s.blocks, full), offset+int64(len(bytesOf(run)))
		}
		records = records[whole:]
	}
	for _, record := range records {
		s.Append(record)
	}
}

// At returns a record.
func (s *Series[T]) At(i int) T { return s.records(i / blockLength)[i%blockLength] }

// All yields the records in order. Each lasts for one turn.
func (s *Series[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range s.Len() {
			if !yield(&s.records(i / blockLength)[i%blockLength]) {
				return
			}
		}
	}
}

// Translate changes every record, in a way that keeps their order. Nothing may be stored afterwards.
func (s *Series[T]) Translate(translate func(*T), time func(model.Nanos) model.Nanos) {
	s.translate, s.cache = translate, nil
	for i := range s.blocks {
		s.blocks[i].last = time(s.blocks[i].last)
		s.translateAll(s.blocks[i].records)
	}
	s.translateAll(s.tail)
}

func (s *Series[T]) translateAll(records []T) {
	for i := 0; s.translate != nil && i < len(records); i++ {
		s.translate(&records[i])
	}
}

// Forget frees what it has read from the file. Thousands of threads cannot all keep theirs.
func (s *Series[T]) Forget() { s.cache = nil }

// Set replaces a record by one with the same time.
func (s *Series[T]) Set(i int, record T) {
	number, at := i/blockLength, i%blockLength
	records := s.records(number)
	records[at] = record
	if number < len(s.blocks) && s.blocks[number].records == nil {
		s.store.rewrite(bytesOf(records[at:at+1]), s.blocks[number].offset+int64(at)*int64(unsafe.Sizeof(record)))
	}
}

// After returns the place of the first record whose time is later than this one, or Len.
func (s *Series[T]) After(time model.Nanos) int {
	// Readers mostly move on by a few records.
	const near = 6
	number, at := s.finger/blockLength, s.finger%blockLength
	if records := s.records(number); at > 0 && s.timeOf(&records[at-1]) <= time {
		for end := min(at+near, len(records)); at < end; at++ {
			if s.timeOf(&records[at]) > time {
				s.finger = number*blockLength + at
				return s.finger
			}
		}
	}
	number = sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].last > time })
	records := s.records(number)
	found := number*blockLength + sort.Search(len(records), func(i int) bool { return s.timeOf(&records[i]) > time })
	s.finger = max(0, min(found, s.Len()-1))
	return found
}

func (s *Series[T]) records(number int) []T {
	if number == len(s.blocks) {
		return s.tail
	}
	if records := s.blocks[number].records; records != nil {
		return records
	}
	if s.cache == nil {
		s.cache = &blockCache[T]{}
	}
	c := s.cache
	for i, cached := range c.numbers {
		if cached == number+1 {
			return c.records[i]
		}
	}
	i := c.next
	if c.next = (i + 1) % cachedBlocks; c.records[i] == nil {
		c.records[i] = make([]T, blockLength)
	}
	c.numbers[i] = number + 1
	s.store.read(bytesOf(c.records[i]), s.blocks[number].offset)
	s.translateAll(c.records[i])
	return c.records[i]
}
