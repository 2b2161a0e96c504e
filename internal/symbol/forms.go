package symbol

// A form says how an attribute's value is stored. These are DWARF 5's DW_FORM_* values, and then GNU's for
// split DWARF 4 and for dwz.
type form uint16

const (
	formAddr          form = 0x01
	formBlock2        form = 0x03
	formBlock4        form = 0x04
	formData2         form = 0x05
	formData4         form = 0x06
	formData8         form = 0x07
	formString        form = 0x08
	formBlock         form = 0x09
	formBlock1        form = 0x0a
	formData1         form = 0x0b
	formFlag          form = 0x0c
	formSdata         form = 0x0d
	formStrp          form = 0x0e
	formUdata         form = 0x0f
	formRefAddr       form = 0x10
	formRef1          form = 0x11
	formRef2          form = 0x12
	formRef4          form = 0x13
	formRef8          form = 0x14
	formRefUdata      form = 0x15
	formIndirect      form = 0x16
	formSecOffset     form = 0x17
	formExprloc       form = 0x18
	formFlagPresent   form = 0x19
	formStrx          form = 0x1a
	formAddrx         form = 0x1b
	formRefSup4       form = 0x1c
	formStrpSup       form = 0x1d
	formData16        form = 0x1e
	formLineStrp      form = 0x1f
	formRefSig8       form = 0x20
	formImplicitConst form = 0x21
	formLoclistx      form = 0x22
	formRnglistx      form = 0x23
	formRefSup8       form = 0x24
	formStrx1         form = 0x25
	formStrx2         form = 0x26
	formStrx3         form = 0x27
	formStrx4         form = 0x28
	formAddrx1        form = 0x29
	formAddrx2        form = 0x2a
	formAddrx3        form = 0x2b
	formAddrx4        form = 0x2c

	formGNUAddrIndex form = 0x1f01
	formGNUStrIndex  form = 0x1f02
	formGNURefAlt    form = 0x1f20
	formGNUStrpAlt   form = 0x1f21
)

// An encoding has what the sizes of a unit's values depend on.
type encoding struct{ version, offsetSize, addressSize uint64 }

// A value is an attribute as it is stored: a number, which may be an offset or an index, or else bytes.
type value struct {
	form   form
	number uint64
	bytes  []byte
}

// sizeOf reports whether all values of a form have one size.
func (e encoding) sizeOf(f form) (size uint64, fixed bool) {
	switch f {
	case formFlagPresent, formImplicitConst:
		return 0, true
	case formData1, formFlag, formRef1, formStrx1, formAddrx1:
		return 1, true
	case formData2, formRef2, formStrx2, formAddrx2:
		return 2, true
	case formStrx3, formAddrx3:
		return 3, true
	case formData4, formRef4, formRefSup4, formStrx4, formAddrx4:
		return 4, true
	case formData8, formRef8, formRefSup8, formRefSig8:
		return 8, true
	case formData16:
		return 16, true
	case formAddr:
		return e.addressSize, true
	case formRefAddr:
		if e.version == 2 {
			return e.addressSize, true
		}
		return e.offsetSize, true
	case formStrp, formLineStrp, formSecOffset, formStrpSup, formGNURefAlt, formGNUStrpAlt:
		return e.offsetSize, true
	}
	return 0, false
}

// readValue makes the cursor fail at a form that it does not know.
func (e encoding) readValue(c *cursor, f form) value {
	if f == formIndirect {
		f = form(c.leb128())
	}
	v := value{form: f}
	switch f {
	case formFlagPresent, formImplicitConst:
	case formUdata, formRefUdata, formStrx, formAddrx, formLoclistx, formRnglistx, formGNUAddrIndex, formGNUStrIndex:
		v.number = c.leb128()
	case formSdata:
		v.number = uint64(c.signedLEB128())
	case formString:
		v.bytes = c.cBytes()
	case formBlock, formExprloc:
		v.bytes = c.take(c.leb128())
	case formBlock1:
		v.bytes = c.take(c.fixed(1))
	case formBlock2:
		v.bytes = c.take(c.fixed(2))
	case formBlock4:
		v.bytes = c.take(c.fixed(4))
	case formData16:
		v.bytes = c.take(16)
	default:
		size, _ := e.sizeOf(f)
		v.number = c.fixed(size)
	}
	return v
}

// isNumber reports whether the value is a constant, or an offset into another section.
func (v value) isNumber() bool {
	switch v.form {
	case formData1, formData2, formData4, formData8, formSdata, formUdata, formImplicitConst, formSecOffset:
		return true
	}
	return false
}

// textOf returns false if the value is no string, or is in a file that is missing.
func (u *unit) textOf(v value) (string, bool) {
	switch v.form {
	case formString:
		return string(v.bytes), true
	case formStrp:
		return u.file.strings.stringAt(v.number)
	case formLineStrp:
		return u.file.lineStrings.stringAt(v.number)
	case formStrpSup, formGNUStrpAlt:
		return u.file.supplement().strings.stringAt(v.number)
	case formStrx, formStrx1, formStrx2, formStrx3, formStrx4, formGNUStrIndex:
		if offset, ok := u.file.stringOffsets.numberAt(u.stringOffsetsBase+v.number*u.offsetSize, u.offsetSize); ok {
			return u.file.strings.stringAt(offset)
		}
	}
	return "", false
}

// addressOf returns false if the value is no address.
func (u *unit) addressOf(v value) (uint64, bool) {
	switch v.form {
	case formAddr:
		return v.number, true
	case formAddrx, formAddrx1, formAddrx2, formAddrx3, formAddrx4, formGNUAddrIndex:
		return u.indexedAddress(v.number)
	}
	return 0, false
}

func (u *unit) indexedAddress(index uint64) (uint64, bool) {
	linked := u.linked()
	return linked.file.addresses.numberAt(linked.addressesBase+index*u.addressSize, u.addressSize)
}

// target returns the unit that a reference leads to and the offset within it, or nil.
func (u *unit) target(v value) (*unit, uint64) {
	switch v.form {
	case formRef1, formRef2, formRef4, formRef8, formRefUdata:
		return u, v.number
	case formRefAddr:
		return u.file.locate(v.number)
	case formRefSup4, formRefSup8, formGNURefAlt:
		return u.file.supplement().locate(v.number)
	}
	return nil, 0
}
