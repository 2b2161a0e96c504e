package machinecode

import "encoding/binary"

// arm64 is decoded by the groups of the architecture manual. golang.org/x/arch keeps an operand's offset and index to
// itself, and lacks the atomic instructions of Armv8.1.

const armStack = firstGeneral + 31

// armDecoder fills in an Instruction from its word.
type armDecoder struct {
	*Instruction
	word uint32
}

func decodeArm(c Code) Instruction {
	in := Instruction{Address: c.Address, Next: c.Address + armInstruction}
	if len(c.Bytes) < armInstruction || c.Address%armInstruction != 0 {
		in.Flow = Stop
		return in
	}
	a := armDecoder{&in, binary.LittleEndian.Uint32(c.Bytes)}
	switch {
	case a.is(0x1c000000, 0x10000000):
		a.decodeWithConstant()
	case a.is(0x1c000000, 0x14000000):
		a.decodeFlow()
	case a.is(0x0a000000, 0x08000000):
		a.decodeAccess()
	case a.is(0x0e000000, 0x0a000000):
		a.decodeWithRegisters()
	case a.is(0x0e000000, 0x0e000000):
		a.decodeVector()
	default:
		in.Flow = Stop
	}
	in.Truth = a.truth()
	if in.Operation == StoreExclusive && len(c.Bytes) >= 2*armInstruction {
		assumeStored(&in, armDecoder{&Instruction{Address: in.Next}, binary.LittleEndian.Uint32(c.Bytes[armInstruction:])})
	}
	return in
}

// assumeStored skips the branch that repeats a failed store-conditional. The pair then reads as one atomic operation.
func assumeStored(store *Instruction, next armDecoder) {
	switch {
	case next.is(0x7f000000, 0x35000000): // cbnz
		store.Next += armInstruction
	case next.is(0x7f000000, 0x34000000): // cbz
		store.Next = next.distant(5, 19)
	}
}

func (a armDecoder) is(mask, value uint32) bool { return a.word&mask == value }

func (a armDecoder) bits(from, count uint) int64 { return int64(a.word >> from & (1<<count - 1)) }

func (a armDecoder) has(bit uint) bool { return a.bits(bit, 1) != 0 }

func (a armDecoder) signed(from, count uint) int64 {
	return a.bits(from, count) << (64 - count) >> (64 - count)
}

func (a armDecoder) distant(from, count uint) uint64 {
	return a.Address + uint64(armInstruction*a.signed(from, count))
}

// base reads a register field in which 31 is the stack pointer, and general one in which it is zero.
func (a armDecoder) base(from uint) Register { return firstGeneral + Register(a.bits(from, 5)) }

func (a armDecoder) general(from uint) Register {
	if a.base(from) == armStack {
		return 0
	}
	return a.base(from)
}

func (a armDecoder) vector(from uint) Register { return firstVector + Register(a.bits(from, 5)) }

// The fields of the destination, and of the first, third and second source.
const armD, armN, armA, armM = 0, 5, 10, 16

func (a armDecoder) set(operation Operation, setsFlags bool, sources ...Register) {
	a.Operation = operation
	a.reads(sources...)
	a.writes(a.general(armD))
	if setsFlags {
		if a.Results[0] == 0 {
			a.Operation = Compare
		}
		a.writes(Flags)
	}
}

func (a armDecoder) truth() Truth {
	switch {
	case a.is(0x7fe00000, 0x52800000): // movz
		return truthOf(a.bits(5, 16))
	case a.Operation == Move && !a.Loads && a.Sources[0] == 0 && (a.Stores || a.is(0x7fe0ffe0, 0x2a0003e0)): // from the zero register
		return False
	case a.is(0x7e000000, 0x34000000), a.is(0xfef80000, 0x36000000): // cbz, cbnz; tbz, tbnz of the lowest bit
		return truthOf(a.bits(24, 1))
	case a.is(0xff00001e, 0x54000000): // b.eq, b.ne
		return truthOf(a.bits(0, 1))
	case a.is(0x7ffffc00, 0x71000000), a.is(0x9ffffc00, 0x12000000) && a.bits(29, 2)%3 == 0: // cmp with 0; and, tst with 1
		return Same
	}
	return NoTruth
}

func (a armDecoder) decodeWithConstant() {
	switch {
	case a.is(0x1f000000, 0x10000000): // adr, adrp
		distance := a.signed(5, 19)<<2 | a.bits(29, 2)
		a.Memory.Offset = int64(a.Address) + distance
		if a.has(31) {
			a.Memory.Offset = int64(a.Address)&^0xfff + distance<<12
		}
		a.set(AddressOf, false)
	case a.is(0x3f800000, 0x11000000): // add, sub
		a.Operation = AddressOf
		a.Memory = Operand{Base: a.base(armN), Offset: a.bits(10, 12) << (12 * a.bits(22, 1)) * (1 - 2*a.bits(30, 1))}
		a.writes(a.base(armD))
	case a.is(0x3f800000, 0x31000000): // adds, subs
		a.set(Count, true, a.base(armN))
	case a.is(0x7f800000, 0x52000000): // eor
		a.set(Compute, false, a.general(armN))
	case a.is(0x1f800000, 0x12000000): // and, orr, ands
		a.set(Count, a.bits(29, 2) == 3, a.general(armN))
	case a.is(0x7f800000, 0x72800000): // movk
		a.set(Count, false, a.general(armD))
	case a.is(0x1f800000, 0x12800000): // movz, movn
		a.set(Move, false)
	case a.is(0x3f800000, 0x13000000): // shifts and extensions
		a.set(Count, false, a.general(armN))
	case a.is(0x7f800000, 0x33000000): // bfm
		a.set(Compute, false, a.general(armN), a.general(armD))
	default: // extr
		a.set(Compute, false, a.general(armN), a.general(armM))
	}
}

func (a armDecoder) decodeWithRegisters() {
	n, m := a.general(armN), a.general(armM)
	switch {
	case a.is(0x7fe0ffe0, 0x2a0003e0): // mov
		a.set(Move, false, m)
	case a.is(0x7f000000, 0x4a000000): // eor, eon
		a.set(Compute, false, n, m)
	case a.is(0x1f000000, 0x0a000000): // and, orr, ands
		a.set(Count, a.bits(29, 2) == 3, n, m)
	case a.is(0x1f000000, 0x0b000000): // add, sub
		a.set(Count, a.has(29), n, m)
	case a.is(0x1fe00000, 0x1a400000): // ccmp, ccmn
		a.Operation = Compare
		if a.reads(n, Flags); !a.has(11) {
			a.reads(m)
		}
		a.writes(Flags)
	case a.is(0x1fe00000, 0x1a800000): // csel, cset
		a.set(Select, false, n, m, Flags)
	case a.is(0x1f000000, 0x1b000000): // madd
		a.set(Compute, false, n, m, a.general(armA))
	case a.is(0x5fe00000, 0x5ac00000): // rev, clz
		a.set(Compute, false, n)
	default:
		a.set(Compute, a.has(29), n, m)
	}
}

func (a armDecoder) decodeVector() {
	a.Operation = Compute
	switch {
	case a.is(0x5f203c00, 0x1e202000): // fcmp
		a.Operation = Compare
		if a.reads(a.vector(armN)); !a.has(3) {
			a.reads(a.vector(armM))
		}
		a.writes(Flags)
	case a.is(0x5f26fc00, 0x1e220000), a.is(0x5f27fc00, 0x1e270000): // scvtf, and fmov from a general register
		a.Operation = Move
		a.reads(a.general(armN))
		a.writes(a.vector(armD))
	case a.is(0x5f20fc00, 0x1e200000): // conversions to a general register
		a.set(Move, false, a.vector(armN))
	case a.is(0x5f201c00, 0x1e201000), a.is(0x9ff80400, 0x0f000400): // fmov and movi of a constant
		a.Operation = Move
		a.writes(a.vector(armD))
	case a.is(0x5f207c00, 0x1e204000), a.is(0xdf3e0c00, 0x5e200800): // one source
		a.reads(a.vector(armN))
		a.writes(a.vector(armD))
	case a.is(0x5f000000, 0x1e000000): // two scalars
		a.reads(a.vector(armN), a.vector(armM))
		a.writes(a.vector(armD))
	case a.is(0x5f000000, 0x1f000000): // fmadd
		a.reads(a.vector(armN), a.vector(armM), a.vector(armA))
		a.writes(a.vector(armD))
	default:
		a.Flow = Stop // Code on whole vectors is work.
	}
}

func (a armDecoder) decodeFlow() {
	switch {
	case a.is(0xfc000000, 0x14000000): // b
		a.Flow, a.Target = Jump, a.distant(0, 26)
	case a.is(0xfc000000, 0x94000000): // bl
		a.Flow, a.Target = Call, a.distant(0, 26)
	case a.is(0xff000000, 0x54000000): // b.cond
		a.Flow, a.Target = Conditional, a.distant(5, 19)
		a.reads(Flags)
	case a.is(0x7e000000, 0x34000000): // cbz, cbnz
		a.Flow, a.Target = Conditional, a.distant(5, 19)
		a.reads(a.general(armD))
	case a.is(0x7e000000, 0x36000000): // tbz, tbnz
		a.Flow, a.Target = Conditional, a.distant(5, 14)
		a.reads(a.general(armD))
	case a.is(0xfffffc1f, 0xd63f0000): // blr
		a.Flow = Call
		a.reads(a.general(armN))
	case a.is(0xfffff000, 0xd65f0000): // ret
		a.Flow = Return
	case a.word == 0xd503203f, a.word == 0xd503205f, a.word == 0xd5033fdf, a.word == 0xd50330ff: // yield, wfe, isb, sb
		a.Operation = Pause
	case a.is(0xffffe000, 0xd5032000): // other hints and barriers
	case a.is(0xffffffe0, 0xd53bd040): // the thread pointer
		a.set(Move, false)
	case a.is(0xfff00000, 0xd5300000): // mrs
		a.set(Clock, false)
	default:
		a.Flow = Stop
	}
}

func (a armDecoder) decodeAccess() {
	a.Memory.Base = a.base(armN)
	data, second := a.general(armD), a.general(armA)
	size, loads := a.bits(30, 2), a.bits(22, 2) != 0
	if a.has(26) {
		data, second = a.vector(armD), a.vector(armA)
		size, loads = size|a.bits(23, 1)<<2, a.has(22)
	}
	switch {
	case a.is(0x3f000000, 0x08000000):
		a.decodeOrdered()
	case a.is(0x3f200c00, 0x38200000):
		a.decodeAtomic()
	case a.is(0xfec00000, 0xf8800000): // prfm
	case a.is(0x3b000000, 0x18000000): // a literal, which is a constant
		a.Operation = Move
		a.writes(data)
	case a.is(0x3a000000, 0x28000000): // ldp, stp
		stride := int64(4) << a.bits(31, 1)
		if a.has(26) {
			stride = 4 << a.bits(30, 2)
		}
		a.Memory.Offset, a.PairStride, a.MovesBase = a.signed(15, 7)*stride, uint8(stride), a.has(23)
		if a.access(a.has(22), data); a.Loads {
			a.Results[1] = second
		} else {
			a.Sources[1] = second
		}
	case a.is(0x3b000000, 0x39000000): // an unsigned offset
		a.Memory.Offset = a.bits(10, 12) << size
		a.access(loads, data)
	case a.is(0x3b200c00, 0x38200800): // an index
		a.Memory.Index = a.general(armM)
		a.access(loads, data)
	case a.is(0x3b200000, 0x38000000), a.is(0x3f200c00, 0x19000000): // a signed offset; ldapur, stlur
		a.Memory.Offset, a.MovesBase = a.signed(12, 9), a.has(10)
		a.access(loads, data)
	default:
		a.Flow = Stop
	}
}

func (a armDecoder) access(loads bool, data Register) {
	a.Operation, a.Loads, a.Stores = Move, loads, !loads
	if loads {
		a.writes(data)
	} else {
		a.reads(data)
	}
}

func (a armDecoder) decodeOrdered() {
	switch {
	case a.has(21) && (a.has(23) || !a.has(31)): // cas, casp
		a.Operation, a.Loads, a.Stores = CompareAndSwap, true, true
		a.reads(a.general(armM))
		a.writes(a.general(armM))
	case a.has(23) || a.has(22): // ldar, stlr, ldxr
		a.access(a.has(22), a.general(armD))
	default: // stxr
		a.Operation, a.Stores = StoreExclusive, true
		a.reads(a.general(armD))
		a.writes(a.general(armM))
	}
}

func (a armDecoder) decodeAtomic() {
	const ldclr, ldset, swp, ldapr = 1, 3, 8, 12
	a.access(true, a.general(armD))
	switch a.bits(12, 4) {
	case ldapr:
	case ldclr, ldset, swp:
		a.Operation, a.Stores = Swap, true
	default:
		a.Operation, a.Stores = Update, true
	}
}
