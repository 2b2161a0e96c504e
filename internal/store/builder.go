package store

import (
	"slices"
)

// Builder makes a table. It serves one goroutine.
//
// Encoding on another core, which might be idle, was slower: moving the records between the caches costs more.
type Builder[T any] struct {
	blockWriter
	length int
	// tail has the records that have not been given to the writer.
	tail []T
	// older is a copy of the block at olderAt, which Edit has handed out and which must be stored again.
	older   []T
	olderAt int
}

// NewBuilder starts an empty table.
func NewBuilder[T any](s *Store, layout Layout) Builder[T] {
	return Builder[T]{blockWriter: blockWriter{store: s, layout: layout}}
}

// Extend starts a table that begins with the records of another, which stays as it is.
func Extend[T any](s *Store, t Table[T]) Builder[T] {
	b, full := NewBuilder[T](s, t.Layout), t.Length/blockLength
	if full < len(t.Blocks) {
		b.tail = t.decode(s.Get(t.Blocks[full].Page, new([]byte)), full, make([]T, blockLength))
	}
	b.length, b.blocks, b.unpaged = t.Length, slices.Clone(t.Blocks[:full]), full
	return b
}

// Len counts the records so far.
func (b *Builder[T]) Len() int { return b.length }

// Append adds a record at the end.
func (b *Builder[T]) Append(record T) { *b.Next() = record }

// Next adds a record at the end, and returns it to be overwritten. It lasts until the builder's next use.
func (b *Builder[T]) Next() *T {
	if len(b.tail) == cap(b.tail) {
		b.makeRoom()
	}
	b.length++
	b.tail = b.tail[:len(b.tail)+1]
	return &b.tail[len(b.tail)-1]
}

// makeRoom grows the tail in a few steps, since most threads have few records and some have billions.
func (b *Builder[T]) makeRoom() {
	if len(b.tail) == blockLength {
		b.write(wordsOf(b.tail))
		b.tail = b.tail[:0]
		return
	}
	b.tail = append(make([]T, 0, min(max(2, 8*len(b.tail)), blockLength)), b.tail...)
}

// Edit returns an earlier record to read or change. It lasts until the builder's next use. A table that is searched must
// keep its keys. Going back beyond the latest few records is slow, as their block is stored a second time.
func (b *Builder[T]) Edit(i int) *T {
	if written := b.length - len(b.tail); i >= written {
		return &b.tail[i-written]
	}
	if number := i / blockLength; len(b.older) == 0 || b.olderAt != number {
		b.storeOlder()
		b.closePage()
		table := b.table()
		b.older, b.olderAt = table.decode(b.store.Get(b.blocks[number].Page, new([]byte)), number, b.older), number
	}
	return &b.older[i%blockLength]
}

func (b *Builder[T]) table() Table[T] {
	return Table[T]{Layout: b.layout, Length: b.length, Blocks: b.blocks}
}

func (b *Builder[T]) storeOlder() {
	if len(b.older) > 0 {
		words, stride := wordsOf(b.older)
		b.rewrite(b.olderAt, words, stride)
		b.older = b.older[:0]
	}
}

// Finish returns the table. The builder must not be used again.
func (b *Builder[T]) Finish() Table[T] {
	b.storeOlder()
	if len(b.tail) > 0 {
		b.write(wordsOf(b.tail))
	}
	b.finish()
	table := b.table()
	table.Blocks = slices.Clone(table.Blocks) // without the spare capacity
	*b = Builder[T]{}
	return table
}
