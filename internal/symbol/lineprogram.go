package symbol

import (
	"debug/dwarf"
	"path"
)

// A lineProgram is a unit's part of .debug_line: a header, and instructions that produce the rows of its line table.
type lineProgram struct {
	cursor
	encoding
	unit *unit

	instructionSize, lineRange uint64
	lineBase                   int
	// operandCounts is by standard opcode, from 1. The special opcodes follow those.
	operandCounts []byte
	files         []string
}

// The standard opcodes (DW_LNS_*), and the extended ones (DW_LNE_*), that affect a row's address, file or line.
const (
	lineExtended       = 0
	lineCopy           = 1
	lineAdvancePC      = 2
	lineAdvanceLine    = 3
	lineSetFile        = 4
	lineConstAddPC     = 8
	lineFixedAdvancePC = 9

	lineEndSequence = 1
	lineSetAddress  = 2
)

// readLineProgram reads the header. It returns nil if the unit has no sound one.
func readLineProgram(u *unit) *lineProgram {
	offset, ok := u.root().number(dwarf.AttrStmtList)
	start := u.file.lines.read(offset, 12)
	length, offsetSize := start.initialLength()
	p := &lineProgram{cursor: u.file.lines.read(offset+start.offset, length), unit: u}
	p.encoding = encoding{p.fixed(2), offsetSize, u.addressSize}
	if p.version >= 5 {
		p.take(2) // the sizes of addresses and segment selectors
	}
	headerLength := p.fixed(offsetSize)
	instructions := p.offset + headerLength
	p.instructionSize = p.fixed(1)
	if p.version >= 4 {
		p.take(1) // operations per instruction, for VLIW
	}
	p.take(1) // whether rows are statements by default
	p.lineBase = int(int8(p.fixed(1)))
	p.lineRange = p.fixed(1)
	p.operandCounts = p.take(p.fixed(1) - 1)
	if p.version >= 5 {
		p.readFiles()
	} else {
		p.readOldFiles()
	}
	if p.offset = instructions; !ok || p.failed || p.lineRange == 0 {
		return nil
	}
	return p
}

// resolvePath returns name if it is absolute, and otherwise takes it to be within directory.
func resolvePath(directory, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(directory, name)
}

func (p *lineProgram) addFile(directories []string, directory uint64, name string) {
	if directory < uint64(len(directories)) {
		name = resolvePath(directories[directory], name)
	}
	p.files = append(p.files, name)
}

// readOldFiles reads the lists of DWARF 2 to 4. Files count from 1, and directory 0 is the compiler's.
func (p *lineProgram) readOldFiles() {
	directories := []string{p.unit.root().text(dwarf.AttrCompDir)}
	for name := p.cString(); name != ""; name = p.cString() {
		directories = append(directories, resolvePath(directories[0], name))
	}
	p.files = []string{""}
	for name := p.cString(); name != ""; name = p.cString() {
		p.addFile(directories, p.leb128(), name)
		p.leb128() // its time
		p.leb128() // its size
	}
}

// readFiles reads the lists of DWARF 5. Directory 0 is the compiler's, which a reproducible build makes relative.
// The others then are relative to the same place.
func (p *lineProgram) readFiles() {
	var directories []string
	p.readList(func(name string, _ uint64) {
		if len(directories) > 0 && path.IsAbs(directories[0]) {
			name = resolvePath(directories[0], name)
		}
		directories = append(directories, name)
	})
	p.readList(func(name string, directory uint64) { p.addFile(directories, directory, name) })
}

func (p *lineProgram) readList(visit func(name string, directory uint64)) {
	const contentPath, contentDirectory = 1, 2
	type column struct {
		content uint64
		form    form
	}
	columns := make([]column, p.fixed(1))
	for i := range columns {
		columns[i] = column{p.leb128(), form(p.leb128())}
	}
	count := p.leb128()
	if count > p.remaining() {
		p.failed = true
	}
	for ; count > 0 && !p.failed; count-- {
		var name string
		var directory uint64
		for _, column := range columns {
			switch v := p.readValue(&p.cursor, column.form); column.content {
			case contentPath:
				name, _ = p.unit.textOf(v)
			case contentDirectory:
				directory = v.number
			}
		}
		visit(name, directory)
	}
}

// run visits each sequence: rows in the order of their addresses, and the address after the last.
func (p *lineProgram) run(visit func(rows []lineRow, end uint64)) {
	firstSpecial, start := uint64(len(p.operandCounts))+1, lineRow{file: 1, line: 1}
	var rows []lineRow
	for row := start; p.more(); {
		switch opcode := p.fixed(1); {
		case opcode >= firstSpecial:
			row.address += (opcode - firstSpecial) / p.lineRange * p.instructionSize
			row.line += int32(p.lineBase + int((opcode-firstSpecial)%p.lineRange))
			rows = append(rows, row)
		case opcode == lineExtended:
			operands := cursor{data: p.take(p.leb128()), order: p.order}
			switch operands.fixed(1) {
			case lineEndSequence:
				visit(rows, row.address)
				rows, row = nil, start
			case lineSetAddress:
				row.address = operands.fixed(operands.remaining())
			}
		case opcode == lineCopy:
			rows = append(rows, row)
		case opcode == lineAdvancePC:
			row.address += p.leb128() * p.instructionSize
		case opcode == lineAdvanceLine:
			row.line += int32(p.signedLEB128())
		case opcode == lineSetFile:
			row.file = int32(p.leb128())
		case opcode == lineConstAddPC:
			row.address += (255 - firstSpecial) / p.lineRange * p.instructionSize
		case opcode == lineFixedAdvancePC:
			row.address += p.fixed(2)
		default:
			for range p.operandCounts[opcode-1] {
				p.leb128()
			}
		}
	}
}
