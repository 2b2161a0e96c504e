package store

import (
	"sync"

	"holdup/internal/model"
)

// pageSize is how many bytes of blocks are gathered into a page, so that a reader needs few system calls.
const pageSize = 12 << 10

// fullPage has room for a page and the block that takes it past its size, unless that is unusually large.
type fullPage [pageSize + 3<<10]byte

var fullPages = sync.Pool{New: func() any { return new(fullPage) }}

// scratch has buffers for encoding a block, which needs room for the worst case.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

// blockWriter encodes a table's records as blocks, and puts those into the store a page at a time.
type blockWriter struct {
	store  *Store
	layout Layout
	blocks []Block
	// page has the blocks from the place unpaged on, which are not in the store yet.
	page    []byte
	unpaged int
}

// write adds a block, which must be whole unless it is the last.
func (w *blockWriter) write(words []uint64, stride int) {
	key := int(w.layout.Key)
	var longest uint64
	for first := 0; key > 0 && first < len(words); first += stride {
		longest = max(longest, words[first+key]-words[first])
	}
	w.blocks = append(w.blocks, Block{
		Last: model.Nanos(words[len(words)-stride+key]), Offset: uint32(len(w.page)), Longest: uint32(min(longest, unbounded)),
	})
	if len(w.blocks) == 2 { // The table is not one of the many short ones.
		w.page = append(fullPages.Get().(*fullPage)[:0], w.page...)
	}
	w.page = w.encode(w.page, words, stride)
	if len(w.page) >= pageSize {
		w.closePage()
	}
}

// rewrite stores a block anew, with changed records. Its page must be closed.
func (w *blockWriter) rewrite(number int, words []uint64, stride int) {
	w.blocks[number].Page = w.store.Put(w.encode(nil, words, stride))
	w.blocks[number].Offset = 0
}

func (w *blockWriter) encode(data []byte, words []uint64, stride int) []byte {
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	*buffer = w.layout.encode((*buffer)[:0], words, stride)
	return append(data, *buffer...)
}

func (w *blockWriter) closePage() {
	if len(w.page) == 0 {
		return
	}
	page := w.store.Put(w.page)
	for ; w.unpaged < len(w.blocks); w.unpaged++ {
		w.blocks[w.unpaged].Page = page
	}
	w.page = w.page[:0]
}

// finish closes the last page. The writer must not be used again.
func (w *blockWriter) finish() {
	w.closePage()
	if cap(w.page) == len(fullPage{}) {
		fullPages.Put((*fullPage)(w.page[:cap(w.page)]))
	}
}
