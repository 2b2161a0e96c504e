package symbol

import "debug/dwarf"

// An entry is a debugging information entry: a function, a type, a variable and so on. The zero value stands for a
// missing one, and has no attributes.
type entry struct {
	unit       *unit
	offset     uint64 // within the unit
	tag        dwarf.Tag
	attributes []attribute
}

type attribute struct {
	name dwarf.Attr
	value
}

// readEntry takes a cursor whose offsets are the unit's.
func (u *unit) readEntry(c *cursor) entry {
	offset := c.offset
	layout := u.abbreviations().find(c.leb128())
	if layout == nil {
		return entry{}
	}
	e := entry{unit: u, offset: offset, tag: layout.tag, attributes: make([]attribute, len(layout.attributes))}
	for i, a := range layout.attributes {
		if a.form != formImplicitConst {
			a.value = u.readValue(c, a.form)
		}
		e.attributes[i] = a
	}
	if c.failed {
		return entry{}
	}
	return e
}

func (u *unit) entryAt(offset uint64) entry {
	c := u.cursorAt(offset)
	return u.readEntry(&c)
}

// walk visits all that lies below the entry at offset, each entry before its children. Direct children have depth 0.
// It stops quietly at corrupt data.
func (u *unit) walk(offset uint64, visit func(offset uint64, layout *abbreviation, depth int)) {
	c, table := u.cursorAt(offset), u.abbreviations()
	for depth := -1; ; {
		start := c.offset
		if code := c.leb128(); code == 0 {
			depth--
		} else if layout := table.find(code); layout == nil {
			return
		} else {
			if depth >= 0 {
				visit(start, layout, depth)
			}
			if layout.skip(&c, u.encoding); layout.hasChildren {
				depth++
			}
		}
		if depth < 0 || c.failed {
			return
		}
	}
}

func (e entry) children() (children []entry) {
	if e.unit != nil {
		e.unit.walk(e.offset, func(offset uint64, _ *abbreviation, depth int) {
			if depth == 0 {
				children = append(children, e.unit.entryAt(offset))
			}
		})
	}
	return children
}

// find returns the first attribute that has one of the names. Its form is 0 if there is none.
func (e entry) find(names ...dwarf.Attr) value {
	for _, a := range e.attributes {
		for _, name := range names {
			if a.name == name {
				return a.value
			}
		}
	}
	return value{}
}

func (e entry) number(names ...dwarf.Attr) (uint64, bool) {
	if v := e.find(names...); v.isNumber() {
		return v.number, true
	}
	return 0, false
}

// text returns "" if the attribute is missing or cannot be read.
func (e entry) text(names ...dwarf.Attr) string {
	text, _ := e.unit.textOf(e.find(names...))
	return text
}

// follow returns the entry that an attribute refers to.
func (e entry) follow(names ...dwarf.Attr) entry {
	if u, offset := e.unit.target(e.find(names...)); u != nil {
		return u.entryAt(offset)
	}
	return entry{}
}
