package symbol

import "sort"

// A position is a place in the source.
type position struct {
	file string
	line int
}

// A coordinate is a position whose file is an index into its unit's line table.
type coordinate struct{ file, line int }

const noFile = -1

// A lineTable maps a unit's addresses to positions.
type lineTable struct {
	files       []string
	sequences   spanIndex[[]lineRow]
	systemFiles map[string]bool
}

type lineRow struct {
	address    uint64
	file, line int32
}

func (t *lineTable) parse(u *unit) {
	program := readLineProgram(u)
	if program == nil {
		return
	}
	t.files = program.files
	var sequences []span[[]lineRow]
	program.run(func(rows []lineRow, end uint64) {
		if len(rows) > 0 && u.file.isCode(rows[0].address) {
			sequences = append(sequences, span[[]lineRow]{rows[0].address, end, rows})
		}
	})
	t.sequences = indexSpans(sequences)
}

func (t *lineTable) find(address uint64) position {
	sequence, _ := t.sequences.find(address)
	rows := sequence.value
	after := sort.Search(len(rows), func(i int) bool { return rows[i].address > address })
	if after == 0 {
		return position{}
	}
	return t.resolve(coordinate{int(rows[after-1].file), int(rows[after-1].line)})
}

func (t *lineTable) resolve(c coordinate) position {
	if c.file < 0 || c.file >= len(t.files) {
		return position{}
	}
	return position{t.files[c.file], c.line}
}

func (t *lineTable) isSystem(file string) bool {
	system, known := t.systemFiles[file]
	if !known {
		if t.systemFiles == nil {
			t.systemFiles = map[string]bool{}
		}
		system = systemSource().MatchString(file)
		t.systemFiles[file] = system
	}
	return system
}
