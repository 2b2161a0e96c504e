package model

import (
	"cmp"

	"holdup/internal/format"
	"holdup/internal/symbol"
)

// labelObjects names the locks that the program announced, and finds Python's.
func (s *Source) labelObjects() {
	for i := range s.Notes {
		if note := &s.Notes[i]; note.Kind == format.KindObjectLabel && note.ObjectLabel().Object != 0 {
			s.Objects[note.ObjectLabel().Object].Variable = note.ObjectLabel().Label
		}
	}
	s.interpreterLock = make([]bool, len(s.Objects))
	for id, object := range s.Objects {
		if s.interpreterLock[id] = symbol.IsInterpreterLock(object.Variable); s.interpreterLock[id] {
			s.Objects[id].Variable = "the interpreter's lock"
		}
	}
}

// labelThreads gives threads the names that marker calls did. Those win over the kernel's, which are cut short.
func (p *Process) labelThreads() {
	byTID, byNumber, numbers := map[int][]*Definition{}, map[uint64]string{}, map[int]uint64{}
	for i := range p.Notes {
		switch note := &p.Notes[i]; note.Kind {
		case format.KindTIDLabel:
			tid := int(note.TIDLabel().TID)
			byTID[tid] = append(byTID[tid], note)
		case format.KindNumberLabel:
			byNumber[note.NumberLabel().Number] = note.NumberLabel().Label
		case format.KindThreadNumber:
			numbers[int(note.ThreadNumber().Thread)] = note.ThreadNumber().Number
		}
	}
	var created uint64
	for _, thread := range p.Threads {
		number, numbered := numbers[thread.Number]
		if len(numbers) == 0 && !thread.Runtime {
			number, numbered = created, true
			created++
		}
		if numbered {
			thread.Name = cmp.Or(byNumber[number], thread.Name)
		}
		// The kernel may give a tid out again.
		for _, note := range byTID[thread.TID] {
			if note.Time >= thread.Begin && (!thread.Finished || note.Time <= thread.End) {
				thread.Name = cmp.Or(note.TIDLabel().Label, thread.Name)
			}
		}
	}
}
