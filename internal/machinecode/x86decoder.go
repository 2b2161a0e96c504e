package machinecode

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

const (
	rax = firstGeneral + iota
	rcx
	rdx
	_
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
)

// x86LandingPad is endbr64, which x86asm does not know.
const x86LandingPad = "\xf3\x0f\x1e\xfa"

func decodeX86(c Code) Instruction {
	in := Instruction{Address: c.Address}
	if bytes.HasPrefix(c.Bytes, []byte(x86LandingPad)) {
		in.Next = c.Address + uint64(len(x86LandingPad))
		return in
	}
	decoded, err := x86asm.Decode(c.Bytes, 64)
	if err != nil || decoded.Op == 0 {
		in.Flow = Stop
		return in
	}
	in.Next = c.Address + uint64(decoded.Len)
	x := x86Decoder{&in, &decoded}
	if !x.decodeFlow() && !x.decodeAtomic() && !x.decodeImplicit() {
		x.decodeData()
	}
	in.Truth = x.truth()
	return in
}

// x86Decoder fills in an Instruction from what x86asm has decoded.
type x86Decoder struct {
	*Instruction
	*x86asm.Inst
}

func x86Register(r x86asm.Reg) Register {
	switch {
	case r >= x86asm.AL && r <= x86asm.BL:
		return rax + Register(r-x86asm.AL)
	case r >= x86asm.AH && r <= x86asm.R15B:
		return rax + Register(r-x86asm.AH)
	case r >= x86asm.AX && r <= x86asm.R15:
		return rax + Register(r-x86asm.AX)%16
	case r >= x86asm.X0 && r <= x86asm.Z31:
		return firstVector + Register(r-x86asm.X0)%32
	case r == 0:
		return 0
	}
	return Flags - 1 // Masks and the x87's registers share one place.
}

func (x x86Decoder) setMemory(m x86asm.Mem) {
	x.Memory = Operand{Base: x86Register(m.Base), Index: x86Register(m.Index), Offset: int64(int32(m.Disp))}
	if m.Base == x86asm.RIP {
		x.Memory = Operand{Offset: int64(x.Next) + x.Memory.Offset}
	}
}

func (x x86Decoder) readArgs(args ...x86asm.Arg) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case x86asm.Reg:
			x.reads(x86Register(arg))
		case x86asm.Mem:
			// No other thread writes a thread-local variable, so it serves as a constant.
			if arg.Segment != x86asm.FS {
				x.setMemory(arg)
				x.Loads = true
			}
		}
	}
}

func (x x86Decoder) writeArg(arg x86asm.Arg) {
	switch arg := arg.(type) {
	case x86asm.Reg:
		x.writes(x86Register(arg))
	case x86asm.Mem:
		x.setMemory(arg)
		x.Stores = true
	}
}

func (x x86Decoder) truth() Truth {
	second := x.Args[1]
	constant, isConstant := second.(x86asm.Imm)
	switch {
	case x.Op == x86asm.JE, x.Op == x86asm.XOR && second == x.Args[0]:
		return False
	case x.Op == x86asm.JNE:
		return True
	case x.Op == x86asm.MOV && isConstant:
		return truthOf(int64(constant))
	case x.Op == x86asm.TEST && second == x.Args[0], x.Op == x86asm.CMP && second == x86asm.Imm(0),
		(x.Op == x86asm.TEST || x.Op == x86asm.AND) && second == x86asm.Imm(1):
		return Same
	}
	return NoTruth
}

func (x x86Decoder) decodeFlow() bool {
	distance, isDirect := x.Args[0].(x86asm.Rel)
	if isDirect {
		x.Target = x.Next + uint64(distance)
	}
	switch x.Op {
	case x86asm.JMP:
		x.Flow = Jump
		x.readArgs(x.Args[0])
	case x86asm.CALL:
		x.Flow = Call
		x.readArgs(x.Args[0])
	case x86asm.RET:
		x.Flow = Return
	case x86asm.UD2, x86asm.UD1, x86asm.HLT, x86asm.INT, x86asm.SYSCALL, x86asm.CPUID, x86asm.XBEGIN,
		x86asm.LOOP, x86asm.LOOPE, x86asm.LOOPNE, x86asm.JRCXZ, x86asm.JECXZ,
		x86asm.MOVSB, x86asm.MOVSW, x86asm.MOVSD, x86asm.MOVSQ, x86asm.STOSB, x86asm.STOSW, x86asm.STOSD, x86asm.STOSQ,
		x86asm.LODSB, x86asm.LODSW, x86asm.LODSD, x86asm.LODSQ, x86asm.SCASB, x86asm.SCASW, x86asm.SCASD, x86asm.SCASQ,
		x86asm.CMPSB, x86asm.CMPSW, x86asm.CMPSD, x86asm.CMPSQ:
		x.Flow = Stop
	default:
		if isDirect {
			x.Flow = Conditional
			x.reads(Flags)
		}
	}
	return x.Flow != Onward
}

func (x x86Decoder) decodeAtomic() bool {
	place, inMemory := x.Args[0].(x86asm.Mem)
	isLock := func(prefix x86asm.Prefix) bool { return prefix&0xff == x86asm.PrefixLOCK }
	if !inMemory || x.Op != x86asm.XCHG && !slices.ContainsFunc(x.Prefix[:], isLock) {
		return false
	}
	if x.Op == x86asm.OR && place.Base == x86asm.RSP && x.Args[1] == x86asm.Imm(0) {
		return true // how compilers write a fence
	}
	x.setMemory(place)
	x.Loads, x.Stores = true, true
	switch x.Op {
	case x86asm.XCHG:
		x.Operation = Swap
		x.writeArg(x.Args[1])
	case x86asm.BTS, x86asm.BTR:
		x.Operation = Swap
		x.writes(Flags)
	case x86asm.CMPXCHG, x86asm.CMPXCHG8B, x86asm.CMPXCHG16B:
		x.Operation = CompareAndSwap
		x.reads(rax)
		x.writes(rax, Flags)
	default:
		x.Operation = Update
		x.writes(Flags)
		if x.Op == x86asm.XADD {
			x.writeArg(x.Args[1])
		}
	}
	return true
}

// decodeImplicit takes the instructions that use other registers than they name, or none.
func (x x86Decoder) decodeImplicit() bool {
	switch x.Op {
	case x86asm.NOP, x86asm.LFENCE, x86asm.MFENCE, x86asm.SFENCE, x86asm.VZEROUPPER, x86asm.LEAVE, x86asm.CDQE, x86asm.CWDE,
		x86asm.PREFETCHT0, x86asm.PREFETCHT1, x86asm.PREFETCHT2, x86asm.PREFETCHNTA, x86asm.PREFETCHW:
	case x86asm.PAUSE:
		x.Operation = Pause
	case x86asm.RDTSC, x86asm.RDTSCP:
		x.Operation = Clock
		x.writes(rax, rdx)
	case x86asm.PUSH, x86asm.POP:
		x.Operation, x.MovesBase = Move, true
		x.Memory = Operand{Base: rsp}
		if x.Stores = x.Op == x86asm.PUSH; !x.Stores {
			x.Loads = true
			x.writeArg(x.Args[0])
		}
	case x86asm.CDQ, x86asm.CQO:
		x.Operation = Count
		x.reads(rax)
		x.writes(rdx)
	case x86asm.DIV, x86asm.IDIV, x86asm.MUL, x86asm.IMUL:
		if x.Args[1] != nil {
			return false
		}
		x.Operation = Compute
		x.reads(rax)
		x.readArgs(x.Args[0])
		x.writes(rax, rdx, Flags)
	default:
		return false
	}
	return true
}

// decodeData takes the instructions whose first argument gets the result.
func (x x86Decoder) decodeData() {
	name := strings.TrimPrefix(x.Op.String(), "V")
	first, others := x.Args[0], x.Args[1:]
	switch {
	case x.Op == x86asm.LEA:
		x.Operation = AddressOf
		if place, ok := others[0].(x86asm.Mem); ok {
			x.setMemory(place)
		}
	case x.Op == x86asm.CMP, x.Op == x86asm.TEST, x.Op == x86asm.BT, strings.Contains(name, "COMIS"), name == "PTEST":
		x.Operation = Compare
		x.readArgs(x.Args[:]...)
		x.writes(Flags)
		return
	case x.Op == x86asm.XCHG:
		if first != others[0] {
			x.Flow = Stop
		}
		return
	case strings.HasPrefix(name, "MOV"), strings.HasPrefix(name, "CVT"):
		x.Operation = Move
		last := len(others) - 1
		for last > 0 && others[last] == nil {
			last--
		}
		x.readArgs(others[last])
	case strings.HasPrefix(name, "SET"):
		x.Operation = Move
		x.reads(Flags)
	case strings.HasPrefix(name, "CMOV"):
		x.Operation = Select
		x.readArgs(x.Args[:]...)
		x.reads(Flags)
	case strings.Contains(name, "XOR") && others[0] == first && (others[1] == nil || others[1] == first):
		x.Operation = Move // of zero
	default:
		x.decodeArithmetic()
	}
	x.writeArg(first)
}

func (x x86Decoder) decodeArithmetic() {
	x.Operation = Compute
	if _, hasConstant := x.Args[2].(x86asm.Imm); x.Op == x86asm.IMUL && hasConstant {
		x.readArgs(x.Args[1])
	} else {
		x.readArgs(x.Args[:]...)
	}
	switch x.Op {
	case x86asm.ADC, x86asm.SBB:
		x.reads(Flags)
		fallthrough
	case x86asm.ADD, x86asm.SUB, x86asm.INC, x86asm.DEC, x86asm.NEG, x86asm.NOT, x86asm.AND, x86asm.OR, x86asm.SHL, x86asm.SHR, x86asm.SAR:
		x.Operation = Count
	}
	if register, ok := x.Args[0].(x86asm.Reg); x.Op != x86asm.NOT && (!ok || x86Register(register) < firstVector) {
		x.writes(Flags)
	}
}
