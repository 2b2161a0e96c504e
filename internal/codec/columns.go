package codec

import (
	"encoding/binary"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
)

// Columns stores many records of a type without pointers, a field at a time. Most fields are the same
// throughout or repeat in a pattern, so they cost nothing to read and little once compressed.
// It is not safe for concurrent use.
type Columns[T any] struct {
	fields  []field
	numbers []int64
}

type field struct {
	offset, size uintptr
	isBool       bool
}

// A column's first byte says what its varints are.
const (
	allZero     = iota // there are none
	allSame            // one stands for all
	plain              // the values
	differences        // from each value to the next
)

// NewColumns panics if T has a pointer.
func NewColumns[T any]() *Columns[T] { return &Columns[T]{fields: fieldsOf(reflect.TypeFor[T](), 0)} }

func fieldsOf(t reflect.Type, offset uintptr) (fields []field) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for i := range t.NumField() {
			fields = append(fields, fieldsOf(t.Field(i).Type, offset+t.Field(i).Offset)...)
		}
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			fields = append(fields, fieldsOf(t.Elem(), offset+i*t.Elem().Size())...)
		}
	case kind <= reflect.Float64:
		fields = []field{{offset, t.Size(), kind == reflect.Bool}}
	default:
		panic("codec: a record cannot hold a " + t.String())
	}
	return fields
}

// Append encodes one or more records, without their count.
func (c *Columns[T]) Append(data []byte, records []T) []byte {
	numbers := c.room(len(records))
	for _, f := range c.fields {
		f.gather(numbers, unsafe.Pointer(&records[0]), unsafe.Sizeof(records[0]))
		data = appendColumn(data, numbers)
	}
	return data
}

// Decode fills in as many records as were encoded.
func (c *Columns[T]) Decode(data []byte, records []T) error {
	clear(records)
	numbers := c.room(len(records))
	for _, f := range c.fields {
		if len(data) == 0 || len(records) == 0 {
			return ErrDamaged
		}
		form := data[0]
		if data = data[1:]; form != allZero {
			data = readColumn(data, form, numbers)
			f.scatter(numbers, unsafe.Pointer(&records[0]), unsafe.Sizeof(records[0]))
		}
	}
	if data == nil || len(data) > 0 {
		return ErrDamaged
	}
	return nil
}

func (c *Columns[T]) room(count int) []int64 {
	c.numbers = slices.Grow(c.numbers[:0], count)[:count]
	return c.numbers
}

func appendColumn(data []byte, numbers []int64) []byte {
	var plainBits, differenceBits int
	var varying int64
	previous := numbers[0]
	for _, number := range numbers {
		plainBits, differenceBits = plainBits+bits.Len64(zigzag(number)), differenceBits+bits.Len64(zigzag(number-previous))
		previous, varying = number, varying|(number^previous)
	}
	switch {
	case plainBits == 0:
		return append(data, allZero)
	case varying == 0:
		return binary.AppendVarint(append(data, allSame), previous)
	case plainBits-differenceBits < 2*len(numbers):
		// Noise around a usual value has smaller differences, but they compress worse.
		data = append(data, plain)
		for _, number := range numbers {
			data = binary.AppendVarint(data, number)
		}
		return data
	}
	data, previous = append(data, differences), 0
	for _, number := range numbers {
		data, previous = binary.AppendVarint(data, number-previous), number
	}
	return data
}

// readColumn returns the rest of data, or nil if it is damaged.
func readColumn(data []byte, form byte, numbers []int64) []byte {
	stored, at := numbers, 0
	if form == allSame {
		stored = numbers[:1]
	}
	for i := range stored {
		switch {
		case at < len(data) && data[at] < 0x80:
			stored[i], at = unzigzag(uint64(data[at])), at+1
		case at+1 < len(data) && data[at+1] < 0x80:
			stored[i], at = unzigzag(uint64(data[at]&0x7f)|uint64(data[at+1])<<7), at+2
		default:
			number, size := binary.Uvarint(data[at:])
			if size <= 0 {
				return nil
			}
			stored[i], at = unzigzag(number), at+size
		}
	}
	switch form {
	case allSame:
		for i := range numbers {
			numbers[i] = stored[0]
		}
	case differences:
		for i := 1; i < len(numbers); i++ {
			numbers[i] += numbers[i-1]
		}
	}
	return data[at:]
}
