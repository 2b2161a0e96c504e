package machinecode

import "debug/elf"

// Register names a register of either machine, whatever part of it an instruction uses. 0 is none.
type Register uint8

// The general registers come first, in the order of their encoding.
const (
	firstGeneral Register = 1
	firstVector           = firstGeneral + 32
	// Flags holds the condition codes.
	Flags = firstVector + 32
	// RegisterCount is one more than the last register.
	RegisterCount = Flags + 1
)

// Flow says which instruction runs next.
type Flow uint8

// The flows. A Jump or Call without a Target goes through its memory operand or its first source.
const (
	Onward      Flow = iota // Next
	Jump                    // Target
	Conditional             // Target or Next, as its sources decide
	Call                    // Next, once Target has returned
	Return
	Stop // unknown: a trap, a system call, or bytes that could not be decoded
)

// Operation says what an instruction makes of its sources, in just enough detail to tell waiting from working.
type Operation uint8

// The operations.
const (
	Nothing        Operation = iota // a no-op, a fence or a prefetch
	Move                            // copies its source or its memory operand; with neither, a constant
	AddressOf                       // gives the address of its memory operand, as in adding a constant to a register
	Count                           // adds, shifts or masks, as a counter needs
	Select                          // picks one of its sources
	Compute                         // any other arithmetic
	Compare                         // only sets the flags
	Pause                           // tells the processor that the thread is spinning
	Clock                           // reads a counter of time
	Swap                            // stores atomically, and gives what memory held
	CompareAndSwap                  // does so if memory held its first source
	Update                          // changes memory atomically, by arithmetic
	StoreExclusive                  // ends a load-linked, store-conditional pair
)

// Truth says what an instruction does with a value that is 0 or 1. Unoptimised code stores the outcome of `a && b` as
// such a constant and then tests it, so only some of the ways through that code can be taken.
type Truth uint8

// The truths.
const (
	NoTruth Truth = iota
	False         // it gives 0, or is a branch that is taken on 0
	True          // it gives 1, or is a branch that is taken on 1
	Same          // its result, or the flags, say whether its source is 0
)

// truthOf returns that of a constant.
func truthOf(constant int64) Truth {
	if constant != 0 && constant != 1 {
		return NoTruth
	}
	return False + Truth(constant)
}

// Operand is a place in memory. Without registers, Offset is its address.
type Operand struct {
	Base, Index Register
	Offset      int64
}

// IsAbsolute reports whether Offset is the whole address.
func (o Operand) IsAbsolute() bool { return o.Base == 0 && o.Index == 0 }

// Instruction is one instruction of either machine.
type Instruction struct {
	Address, Next, Target uint64
	Memory                Operand
	Flow                  Flow
	Operation             Operation
	Truth                 Truth
	// Sources and Results are filled from the front. Sources leave out the registers of Memory.
	Sources       [4]Register
	Results       [3]Register
	Loads, Stores bool
	// PairStride is the distance to the second register's place, if a Move loads or stores two.
	PairStride uint8
	// MovesBase says that the access also steps Memory.Base, as a push does.
	MovesBase bool
}

// IsLocked reports whether the instruction changes memory atomically.
func (in *Instruction) IsLocked() bool { return in.Operation >= Swap }

func (in *Instruction) reads(registers ...Register) { addRegisters(in.Sources[:], registers) }

func (in *Instruction) writes(registers ...Register) { addRegisters(in.Results[:], registers) }

func addRegisters(list, registers []Register) {
	for _, register := range registers {
		for i := 0; i < len(list) && list[i] != register; i++ {
			if list[i] == 0 {
				list[i] = register
				break
			}
		}
	}
}

// LongestInstruction is how many bytes Decode may need.
const LongestInstruction = 15

// Decode decodes the code's first instruction.
func (c Code) Decode() Instruction {
	switch c.Machine {
	case elf.EM_X86_64:
		return decodeX86(c)
	case elf.EM_AARCH64:
		return decodeArm(c)
	}
	return Instruction{Address: c.Address, Flow: Stop}
}

// Convention has the roles that a machine's calling convention gives to registers.
type Convention struct {
	Stack, Frame Register
	// Returned hold a call's result, and Scratch is all that a call may change.
	Arguments, Returned, Scratch []Register
}

// ConventionOf returns that of Linux on a machine.
func ConventionOf(machine elf.Machine) Convention {
	if machine == elf.EM_AARCH64 {
		return Convention{
			Stack: armStack, Frame: firstGeneral + 29,
			Arguments: registersFrom(firstGeneral, 6), Returned: []Register{firstGeneral, firstGeneral + 1, firstVector},
			Scratch: append(append(registersFrom(firstGeneral, 18), registersFrom(firstVector, 8)...), Flags),
		}
	}
	return Convention{
		Stack: rsp, Frame: rbp,
		Arguments: []Register{rdi, rsi, rdx, rcx, r8, r9}, Returned: []Register{rax, rdx, firstVector},
		Scratch: append(registersFrom(firstVector, 16), rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, Flags),
	}
}

func registersFrom(first, count Register) (registers []Register) {
	for i := range count {
		registers = append(registers, first+i)
	}
	return registers
}
