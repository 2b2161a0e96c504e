package symbol

// plausibleLineHeader checks the counts of directories and files in a DWARF 5 line table.
// debug/dwarf allocates by them unchecked, and running out of memory cannot be recovered from.
func plausibleLineHeader(c cursor) bool {
	_, offsetSize := c.initialLength()
	if version := c.fixed(2); version < 5 {
		return !c.failed
	}
	c.take(2 + offsetSize + 5) // sizes, and the parameters of the line program
	c.take(c.fixed(1) - 1)     // the standard opcodes' lengths
	for range 2 {              // directories, then files
		forms := make([]uint64, c.fixed(1))
		for i := range forms {
			c.leb128() // content type
			forms[i] = c.leb128()
		}
		count := c.leb128()
		if count > c.remaining() {
			return false
		}
		for ; count > 0 && !c.failed; count-- {
			for _, form := range forms {
				skipForm(&c, form, offsetSize)
			}
		}
	}
	return !c.failed
}

// skipForm knows the DW_FORM_* values that a line table's header may use.
func skipForm(c *cursor, form, offsetSize uint64) {
	switch form {
	case 0x08: // string
		c.cString()
	case 0x0e, 0x1d, 0x1f: // strp, strp_sup, line_strp
		c.take(offsetSize)
	case 0x0f, 0x1a: // udata, strx
		c.leb128()
	case 0x09: // block
		c.take(c.leb128())
	case 0x0b: // data1
		c.take(1)
	case 0x05: // data2
		c.take(2)
	case 0x06: // data4
		c.take(4)
	case 0x07: // data8
		c.take(8)
	case 0x1e: // data16
		c.take(16)
	default:
		c.failed = true
	}
}
