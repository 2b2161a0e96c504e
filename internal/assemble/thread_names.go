package assemble

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/ingest"
	"holdup/internal/model"
)

// renameThreads gives each thread the last name that the program set for it in the kernel.
func (p *process) renameThreads() {
	renames := p.summary.Renames
	if len(renames) == 0 {
		return
	}
	handles := model.HandlesOf(p.Process)
	slices.SortStableFunc(renames, func(a, b ingest.Action) int { return cmp.Compare(a.Time, b.Time) })
	for _, rename := range renames {
		if thread := handles.At(p.Translation.Object(rename.Handle), p.Translation.Time(rename.Time)); thread != nil {
			thread.Name = rename.Text
		}
	}
}

// labelThreads gives threads the names that marker APIs gave them, by tid or by the API's own thread number. Those win
// over the kernel's names, which are cut short.
func labelThreads(p *model.Process) {
	byTID := map[int][]*model.Definition{}
	byAPINumber := map[uint64]string{}
	apiNumbers := map[int]uint64{} // by Thread.Number
	for i := range p.Notes {
		switch note := &p.Notes[i]; note.Kind {
		case format.KindTIDLabel:
			tid := int(note.TIDLabel().TID)
			byTID[tid] = append(byTID[tid], note)
		case format.KindNumberLabel:
			byAPINumber[note.NumberLabel().Number] = note.NumberLabel().Label
		case format.KindThreadNumber:
			apiNumbers[int(note.ThreadNumber().Thread)] = note.ThreadNumber().Number
		}
	}
	if len(apiNumbers) == 0 { // The program's own threads then count from 0.
		for _, thread := range p.Threads {
			if thread.Type == model.ProgramThread {
				apiNumbers[thread.Number] = uint64(len(apiNumbers))
			}
		}
	}
	for _, thread := range p.Threads {
		if number, numbered := apiNumbers[thread.Number]; numbered {
			thread.Name = cmp.Or(byAPINumber[number], thread.Name)
		}
		// The kernel may reuse a tid, so a label must come within the thread's life.
		for _, note := range byTID[thread.TID] {
			if note.Time >= thread.Begin && (!thread.Finished || note.Time <= thread.End) {
				thread.Name = cmp.Or(note.TIDLabel().Label, thread.Name)
			}
		}
	}
}
