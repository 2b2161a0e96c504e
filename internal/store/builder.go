package store

import (
	"slices"
	"sync"

	"holdup/internal/model"
)

// pageSize is how many bytes of blocks a builder gathers into a page, so that a reader needs few system calls.
const pageSize = 12 << 10

// fullPage has room for a page and the block that takes it past its size, unless that is unusually large.
type fullPage [pageSize + 3<<10]byte

var fullPages = sync.Pool{New: func() any { return new(fullPage) }}

// scratch has buffers for encoding a block, which needs room for the worst case.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Builder makes a table. It serves one goroutine.
type Builder[T any] struct {
	store *Store
	table Table[T]
	// tail has the records after the blocks.
	tail []T
	// page has the blocks from the place unpaged on, which are not in the store yet.
	page    []byte
	unpaged int

	// older is a copy of the block at olderAt, which Edit has handed out and which must be stored again.
	older   []T
	olderAt int
}

// NewBuilder starts an empty table.
func NewBuilder[T any](s *Store, layout Layout) Builder[T] {
	return Builder[T]{store: s, table: Table[T]{Layout: layout}}
}

// Extend starts a table that begins with the records of another, which stays as it is.
func Extend[T any](s *Store, t Table[T]) Builder[T] {
	b := Builder[T]{store: s, table: t}
	full := t.Length / blockLength
	if full < len(t.Blocks) {
		b.tail = t.decode(s.Get(t.Blocks[full].Page, new([]byte)), full, nil)
	}
	b.table.Blocks = slices.Clone(t.Blocks[:full])
	b.unpaged = full
	return b
}

// Len counts the records so far.
func (b *Builder[T]) Len() int { return b.table.Length }

// Append adds a record at the end.
func (b *Builder[T]) Append(record T) { *b.Next() = record }

// Next adds a record at the end, and returns it to be overwritten. It lasts until the builder's next use.
func (b *Builder[T]) Next() *T {
	if len(b.tail) == cap(b.tail) || len(b.tail) == blockLength {
		b.makeRoom()
	}
	b.table.Length++
	b.tail = b.tail[:len(b.tail)+1]
	return &b.tail[len(b.tail)-1]
}

// makeRoom grows the tail in a few steps, since most threads have few records and some have billions.
func (b *Builder[T]) makeRoom() {
	if len(b.tail) == blockLength {
		b.closeBlock()
		return
	}
	b.tail = append(make([]T, 0, min(max(2, 8*len(b.tail)), blockLength)), b.tail...)
}

// Edit returns an earlier record to read or change. It lasts until the builder's next use. A table that is searched
// must keep its keys. Going back beyond the latest few records is slow, as their block is stored a second time.
func (b *Builder[T]) Edit(i int) *T {
	number := i / blockLength
	if number == len(b.table.Blocks) {
		return &b.tail[i%blockLength]
	}
	if len(b.older) == 0 || b.olderAt != number {
		b.storeOlder()
		b.closePage()
		b.older = b.table.decode(b.store.Get(b.table.Blocks[number].Page, new([]byte)), number, b.older)
		b.olderAt = number
	}
	return &b.older[i%blockLength]
}

func (b *Builder[T]) storeOlder() {
	if len(b.older) == 0 {
		return
	}
	block := &b.table.Blocks[b.olderAt]
	block.Page = b.store.Put(b.appendBlock(nil, b.older))
	block.Offset = 0
	b.older = b.older[:0]
}

func (b *Builder[T]) appendBlock(data []byte, records []T) []byte {
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	words, stride := wordsOf(records)
	*buffer = b.table.Layout.encode((*buffer)[:0], words, stride)
	return append(data, *buffer...)
}

func (b *Builder[T]) closeBlock() {
	words, stride := wordsOf(b.tail)
	key := int(b.table.Layout.Key)
	var longest uint64
	for first := 0; key > 0 && first < len(words); first += stride {
		longest = max(longest, words[first+key]-words[first])
	}
	b.table.Blocks = append(b.table.Blocks, Block{
		Last: model.Nanos(words[len(words)-stride+key]), Offset: uint32(len(b.page)), Longest: uint32(min(longest, unbounded)),
	})
	if len(b.table.Blocks) == 2 { // The table is not one of the many short ones.
		b.page = append(fullPages.Get().(*fullPage)[:0], b.page...)
	}
	b.page = b.appendBlock(b.page, b.tail)
	b.tail = b.tail[:0]
	if len(b.page) >= pageSize {
		b.closePage()
	}
}

func (b *Builder[T]) closePage() {
	if len(b.page) == 0 {
		return
	}
	page := b.store.Put(b.page)
	for ; b.unpaged < len(b.table.Blocks); b.unpaged++ {
		b.table.Blocks[b.unpaged].Page = page
	}
	b.page = b.page[:0]
}

// Finish returns the table. The builder must not be used again.
func (b *Builder[T]) Finish() Table[T] {
	if len(b.tail) > 0 {
		b.closeBlock()
	}
	b.storeOlder()
	b.closePage()
	if cap(b.page) == len(fullPage{}) {
		fullPages.Put((*fullPage)(b.page[:cap(b.page)]))
	}
	table := b.table
	table.Blocks = slices.Clone(table.Blocks) // without the spare capacity
	*b = Builder[T]{}
	return table
}

// decode returns a block's records in room, given its page. They are all zero if the page could not be read.
func (t *Table[T]) decode(page []byte, number int, room []T) []T {
	count := min(blockLength, t.Length-number*blockLength)
	records := slices.Grow(room[:0], count)[:count]
	if page == nil {
		clear(records)
		return records
	}
	words, stride := wordsOf(records)
	t.Layout.decode(page[t.Blocks[number].Offset:], words, stride)
	return records
}
