package store

import (
	"math"
	"slices"

	"holdup/internal/model"
)

// blockLength is how many records are encoded together. Reading one record decodes its whole block.
const blockLength = 128

// Layout describes a type of record, which holds no pointers and is a whole number of 8-byte words.
type Layout struct {
	// Times counts its first words, which are times that lie close together. The table is in the order of the one at Key.
	Times, Key uint8
	// Numbers counts the words after those that differ from record to record. All later words should mostly repeat.
	Numbers uint8
}

// Instants is the layout of records that begin with their time, and then have some numbers.
func Instants(numbers uint8) Layout { return Layout{Times: 1, Numbers: numbers} }

// Intervals is the layout of records that begin with a model.Interval, and then have some numbers. They are in the order
// of their ends.
func Intervals(numbers uint8) Layout { return Layout{Times: 2, Key: 1, Numbers: numbers} }

// Table is an immutable list of records in a store. Its zero value is empty. The fields are exported only for encoding/gob.
type Table[T any] struct {
	Layout Layout
	Length int
	// Blocks have blockLength records each, but for the last.
	Blocks []Block
}

// Block says where some records are.
type Block struct {
	// Last is the key of its last record.
	Last model.Nanos
	Page Page
	// Offset is where it begins within the page.
	Offset uint32
	// Longest is the greatest distance from a record's first time to its key, or unbounded.
	Longest uint32
}

const unbounded = math.MaxUint32

// Len counts the records.
func (t *Table[T]) Len() int { return t.Length }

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
