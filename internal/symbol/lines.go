package symbol

import (
	"debug/dwarf"
	"path"
	"sort"
)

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
	address uint64
	position
}

func (t *lineTable) parse(u *unit) {
	offset, ok := u.root.Val(dwarf.AttrStmtList).(int64)
	if !ok || !plausibleLineHeader(cursor{data: u.info.lineSection, order: u.info.image.ByteOrder, offset: uint64(offset)}) {
		return
	}
	reader, err := u.info.data.LineReader(u.root)
	if reader == nil || err != nil {
		return
	}
	// For DWARF 5, the reader leaves directories relative to the compiler's.
	directory, _ := u.root.Val(dwarf.AttrCompDir).(string)
	// And it puts that directory before the unit's own name, even if clang has made the name absolute.
	source, _ := u.root.Val(dwarf.AttrName).(string)
	paths := map[*dwarf.LineFile]string{}
	for _, file := range reader.Files() {
		if file != nil {
			paths[file] = file.Name
			if !path.IsAbs(file.Name) && path.IsAbs(directory) {
				paths[file] = path.Join(directory, file.Name)
			} else if path.IsAbs(source) && file.Name == path.Join(directory, source) {
				paths[file] = source
			}
		}
		t.files = append(t.files, paths[file])
	}

	var sequences []span[[]lineRow]
	var rows []lineRow
	for entry := (dwarf.LineEntry{}); reader.Next(&entry) == nil; {
		if !entry.EndSequence {
			rows = append(rows, lineRow{entry.Address, position{paths[entry.File], entry.Line}})
			continue
		}
		if len(rows) > 0 && u.info.image.isCode(rows[0].address) {
			sequences = append(sequences, span[[]lineRow]{rows[0].address, entry.Address, rows})
		}
		rows = nil
	}
	t.sequences = indexSpans(sequences)
}

func (t *lineTable) find(address uint64) position {
	sequence, _ := t.sequences.find(address)
	rows := sequence.value
	after := sort.Search(len(rows), func(i int) bool { return rows[i].address > address })
	if after == 0 {
		return position{}
	}
	return rows[after-1].position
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
