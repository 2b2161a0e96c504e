// Package machinecode reads x86-64 and arm64 code: where it calls to, and what each instruction reads and writes.
package machinecode

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"iter"
)

// Code is a piece of a program, and the address at which it lies.
type Code struct {
	Machine elf.Machine
	Address uint64
	Bytes   []byte
}

// Branch is a call or a jump.
type Branch struct {
	From, To uint64
	IsJump   bool
}

const (
	x86Call, x86Jump                 = "\xe8", "\xe9"
	x86CallThrough, x86JumpThrough   = "\xff\x15", "\xff\x25"
	armInstruction, armBranchOpcodes = 4, 6
	armCall, armJump                 = 0x25, 0x05
)

// Branches yields the direct ones. On x86-64 it also yields bytes that only look like one, but those almost never
// spell the exact distance to a function's start.
func (c Code) Branches() iter.Seq[Branch] {
	return func(yield func(Branch) bool) {
		if c.Machine == elf.EM_AARCH64 {
			c.armBranches(yield)
			return
		}
		for _, opcode := range []string{x86Call, x86Jump} {
			for from, to := range c.x86Targets(opcode) {
				if !yield(Branch{from, to, opcode == x86Jump}) {
					return
				}
			}
		}
	}
}

// Slots yields the places in the GOT that the code calls or jumps through, as a PLT stub does. On arm64 it yields
// those that it loads.
func (c Code) Slots() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if c.Machine == elf.EM_AARCH64 {
			c.armSlots(yield)
			return
		}
		for _, opcode := range []string{x86JumpThrough, x86CallThrough} {
			for _, slot := range c.x86Targets(opcode) {
				if !yield(slot) {
					return
				}
			}
		}
	}
}

// x86Targets yields each place of an opcode, with the address that follows it as a distance.
func (c Code) x86Targets(opcode string) iter.Seq2[uint64, uint64] {
	return func(yield func(from, to uint64) bool) {
		for at := 0; ; at++ {
			next := bytes.Index(c.Bytes[at:], []byte(opcode))
			at += next
			end := at + len(opcode) + 4
			if next < 0 || end > len(c.Bytes) {
				return
			}
			if !yield(c.Address+uint64(at), c.Address+uint64(end)+uint64(int32(binary.LittleEndian.Uint32(c.Bytes[end-4:])))) {
				return
			}
		}
	}
}

func (c Code) armInstructions(yield func(address uint64, instruction uint32) bool) {
	for at := 0; at+armInstruction <= len(c.Bytes); at += armInstruction {
		if !yield(c.Address+uint64(at), binary.LittleEndian.Uint32(c.Bytes[at:])) {
			return
		}
	}
}

func (c Code) armBranches(yield func(Branch) bool) {
	for from, instruction := range c.armInstructions {
		opcode, distance := instruction>>(32-armBranchOpcodes), int32(instruction<<armBranchOpcodes)>>armBranchOpcodes
		if (opcode == armCall || opcode == armJump) && !yield(Branch{from, from + armInstruction*uint64(distance), opcode == armJump}) {
			return
		}
	}
}

// armSlots looks for `adrp`, which puts a page in a register, and then `ldr` of eight bytes at an offset from that.
func (c Code) armSlots(yield func(uint64) bool) {
	const adrpMask, adrp, ldrMask, ldr, page = 0x9f000000, 0x90000000, 0xffc00000, 0xf9400000, 4096
	var pages [32]uint64
	for address, instruction := range c.armInstructions {
		if instruction&adrpMask == adrp {
			distance := int32(instruction<<8)>>13<<2 | int32(instruction>>29&3)
			pages[instruction%32] = address&^(page-1) + page*uint64(distance)
		} else if base := pages[instruction>>5%32]; instruction&ldrMask == ldr && base != 0 && !yield(base+8*uint64(instruction>>10%page)) {
			return
		}
	}
}
