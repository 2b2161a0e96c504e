package store

import (
	"iter"
	"sort"
	"unsafe"

	"holdup/internal/model"
)

// mostCached is how many decoded blocks a cursor keeps if its reader jumps back and forth.
const mostCached = 4

// Translator turns records as they are stored into those that a reader sees. It must keep their order.
type Translator[T any] interface {
	Translate(records []T)
	// Time translates a key.
	Time(model.Nanos) model.Nanos
}

// Cursor reads a table. It serves one goroutine, and holds memory only for as long as its owner keeps it.
type Cursor[T any] struct {
	// window is the block that was read last, and first the place of its first record.
	window []T
	first  int
	// finger is where the last search ended.
	finger int

	table      Table[T]
	store      *Store
	translator Translator[T]
	cache      []cachedBlock[T] // the one used last is first

	// data is the content of page, and may lie in buffer.
	page         Page
	data, buffer []byte
}

type cachedBlock[T any] struct {
	number  int
	records []T
}

// Cursor returns a cursor on the table. The translator may be nil.
func (t *Table[T]) Cursor(s *Store, translator Translator[T]) Cursor[T] {
	return Cursor[T]{table: *t, store: s, translator: translator}
}

// Len counts the records.
func (c *Cursor[T]) Len() int { return c.table.Length }

// At returns a record, which lasts until the cursor's next use and must not be changed.
func (c *Cursor[T]) At(i int) *T {
	if uint(i-c.first) >= uint(len(c.window)) {
		c.turnTo(i / blockLength)
	}
	return &c.window[i-c.first]
}

// From returns one or more records from a place on, which last as At's do.
func (c *Cursor[T]) From(i int) []T {
	if uint(i-c.first) >= uint(len(c.window)) {
		c.turnTo(i / blockLength)
	}
	return c.window[i-c.first:]
}

// Last returns the last record, or nil.
func (c *Cursor[T]) Last() *T {
	if c.Len() == 0 {
		return nil
	}
	return c.At(c.Len() - 1)
}

// All yields the records in order. They last as At's do.
func (c *Cursor[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range c.Len() {
			if !yield(c.At(i)) {
				return
			}
		}
	}
}

// After returns the place of the first record whose key is later than a time, or Len.
func (c *Cursor[T]) After(time model.Nanos) int {
	window := c.window
	if len(window) == 0 || time < c.keyOf(&window[0]) || time >= c.keyOf(&window[len(window)-1]) {
		return c.search(time)
	}
	// Readers mostly move by a few records.
	at := min(max(c.finger-c.first, 1), len(window)-1)
	for range 8 {
		switch {
		case c.keyOf(&window[at]) <= time:
			at++
		case c.keyOf(&window[at-1]) > time:
			at--
		default:
			c.finger = c.first + at
			return c.finger
		}
	}
	return c.searchWindow(time)
}

func (c *Cursor[T]) search(time model.Nanos) int {
	count := len(c.table.Blocks)
	if count == 0 || c.lastOf(count-1) <= time {
		return c.Len()
	}
	number := c.first / blockLength
	if c.lastOf(number) <= time {
		number++
	}
	if c.lastOf(number) <= time || number > 0 && c.lastOf(number-1) > time {
		number = sort.Search(count, func(i int) bool { return c.lastOf(i) > time })
	}
	if len(c.window) == 0 || number != c.first/blockLength {
		c.turnTo(number)
	}
	if c.keyOf(&c.window[0]) > time {
		c.finger = c.first
		return c.finger
	}
	return c.searchWindow(time)
}

func (c *Cursor[T]) searchWindow(time model.Nanos) int {
	c.finger = c.first + sort.Search(len(c.window), func(i int) bool { return c.keyOf(&c.window[i]) > time })
	return c.finger
}

// Longer yields the places of the records that overlap an interval and are longer than a length, in a table of Intervals.
// It passes over blocks that have none without decoding them.
func (c *Cursor[T]) Longer(length model.Nanos, within model.Interval) iter.Seq[int] {
	return func(yield func(int) bool) {
		blocks := c.table.Blocks
		number := sort.Search(len(blocks), func(i int) bool { return c.lastOf(i) > within.Begin })
		for ; number < len(blocks) && (number == 0 || c.lastOf(number-1) < within.End); number++ {
			if longest := blocks[number].Longest; longest != unbounded && model.Nanos(longest) <= length {
				continue
			}
			for i := number * blockLength; i < min((number+1)*blockLength, c.Len()); i++ {
				record := *(*model.Interval)(unsafe.Pointer(c.At(i)))
				if record.Length() > length && record.Within(within).Length() > 0 && !yield(i) {
					return
				}
			}
		}
	}
}

func (c *Cursor[T]) keyOf(record *T) model.Nanos {
	return *(*model.Nanos)(unsafe.Add(unsafe.Pointer(record), 8*uintptr(c.table.Layout.Key)))
}

// lastOf returns the key of a block's last record.
func (c *Cursor[T]) lastOf(number int) model.Nanos {
	if c.translator == nil {
		return c.table.Blocks[number].Last
	}
	return c.translator.Time(c.table.Blocks[number].Last)
}

// turnTo makes a block the window. A reader that goes straight on reuses one buffer, and one that turns gets more.
func (c *Cursor[T]) turnTo(number int) {
	at := 0
	for at < len(c.cache) && c.cache[at].number != number {
		at++
	}
	if at == len(c.cache) {
		if at == 0 || at < mostCached && number != c.cache[0].number+1 {
			c.cache = append(c.cache, cachedBlock[T]{})
		} else {
			at--
		}
		c.cache[at] = cachedBlock[T]{number, c.load(number, c.cache[at].records)}
	}
	used := c.cache[at]
	copy(c.cache[1:at+1], c.cache[:at])
	c.cache[0] = used
	c.window, c.first = used.records, number*blockLength
}

func (c *Cursor[T]) load(number int, room []T) []T {
	if page := c.table.Blocks[number].Page; page != c.page {
		c.page, c.data = page, c.store.Get(page, &c.buffer)
	}
	records := c.table.decode(c.data, number, room)
	if c.translator != nil {
		c.translator.Translate(records)
	}
	return records
}
