package store

// Number tells apart stores that read each other's tables.
type Number uint8

// Page says where some bytes are: in which store, at what offset, and how many. No page is 0.
type Page uint64

const (
	sizeBits   = 20
	offsetBits = 36
	// alignment is the unit of offsets, which lets a store grow to a terabyte.
	alignment = 16
)

func pageAt(number Number, offset int64, size int) Page {
	return Page(number)<<(offsetBits+sizeBits) | Page(offset/alignment)<<sizeBits | Page(size)
}

func (p Page) number() Number { return Number(p >> (offsetBits + sizeBits)) }
func (p Page) offset() int64  { return int64(p>>sizeBits&(1<<offsetBits-1)) * alignment }
func (p Page) size() int      { return int(p & (1<<sizeBits - 1)) }
