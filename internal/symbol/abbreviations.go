package symbol

import "debug/dwarf"

// An abbreviation is the layout that many entries share: their tag, and the names and forms of their attributes.
type abbreviation struct {
	tag         dwarf.Tag
	hasChildren bool
	// attributes have only a form as their value, and a number if that is an implicit constant.
	attributes []attribute
	// An entry is skipped by passing fixedSize bytes before each of its values whose size varies, and then lastSize.
	varying  []varyingValue
	lastSize uint64
	// hasCode says that its entries have addresses.
	hasCode bool
}

type varyingValue struct {
	fixedSize uint64
	form      form
}

// An abbreviationTable decodes an abbreviation when it is first used. Of most units, only one entry is ever read.
type abbreviationTable struct {
	encoding encoding
	data     cursor
	starts   []uint64 // by code, or 0
	decoded  []*abbreviation
}

// readAbbreviations takes a cursor at the start of a table.
func readAbbreviations(c cursor, e encoding) *abbreviationTable {
	const highestCode = 1 << 20
	t := &abbreviationTable{encoding: e, data: c}
	for code := c.leb128(); code != 0 && code < highestCode; code = c.leb128() {
		if missing := int(code) + 1 - len(t.starts); missing > 0 {
			t.starts = append(t.starts, make([]uint64, missing)...)
		}
		t.starts[code] = c.offset
		c.leb128() // the tag
		c.take(1)  // whether it has children
		for more := true; more; {
			more = readSpecification(&c).name != 0
		}
	}
	t.decoded = make([]*abbreviation, len(t.starts))
	return t
}

// readSpecification gives the name 0 at the end of an abbreviation.
func readSpecification(c *cursor) (a attribute) {
	a.name = dwarf.Attr(c.leb128())
	if a.form = form(c.leb128()); a.form == formImplicitConst {
		a.number = uint64(c.signedLEB128())
	}
	return a
}

// find returns nil if the table lacks the code.
func (t *abbreviationTable) find(code uint64) *abbreviation {
	if code >= uint64(len(t.starts)) || t.starts[code] == 0 {
		return nil
	}
	if t.decoded[code] == nil {
		t.decoded[code] = t.decode(t.starts[code])
	}
	return t.decoded[code]
}

func (t *abbreviationTable) decode(start uint64) *abbreviation {
	c := t.data
	c.offset = start
	a := &abbreviation{tag: dwarf.Tag(c.leb128()), hasChildren: c.fixed(1) != 0}
	for next := readSpecification(&c); next.name != 0; next = readSpecification(&c) {
		a.attributes = append(a.attributes, next)
		a.hasCode = a.hasCode || next.name == dwarf.AttrLowpc || next.name == dwarf.AttrRanges
		if size, fixed := t.encoding.sizeOf(next.form); fixed {
			a.lastSize += size
		} else {
			a.varying, a.lastSize = append(a.varying, varyingValue{a.lastSize, next.form}), 0
		}
	}
	return a
}

// skip passes over the attributes of an entry.
func (a *abbreviation) skip(c *cursor, e encoding) {
	for _, next := range a.varying {
		c.offset += next.fixedSize
		e.readValue(c, next.form)
	}
	c.offset += a.lastSize
}
