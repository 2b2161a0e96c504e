// Package tasks counts the OpenMP tasks of each construct, and says how long they took.
package tasks

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Construct is one task or taskloop directive.
type Construct struct {
	Stack model.StackID
	// Count is exact for a few hundred tasks on each thread, and else under by less than 1%.
	Count int64
	// Lengths includes the tasks that ran inside each, and its waits for them.
	Lengths model.Histogram
}

// mostCount bounds what a damaged event can add.
const mostCount = 1 << 32

// Analyze returns the constructs whose tasks ended on some threads within an interval, those with the most tasks first.
func Analyze(ix *index.Index, threads []*model.Thread, within model.Interval) (constructs []*Construct) {
	bySite := map[model.Frame]*Construct{}
	for _, thread := range threads {
		if thread.CPUs == nil { // It took part in no team.
			continue
		}
		for note := range ix.Timeline(thread).Notes.All() {
			if note.Kind != format.KindTasksRan || note.Time <= within.Begin || note.Time > within.End {
				continue
			}
			task := note.Event().TasksRan()
			site := ix.Stacks.Site(model.StackID(task.Stack))
			if bySite[site] == nil {
				bySite[site] = &Construct{Stack: model.StackID(task.Stack)}
				constructs = append(constructs, bySite[site])
			}
			construct, count := bySite[site], int64(min(task.Count, mostCount))
			construct.Count += count
			if task.Nanos > 0 && count > 0 {
				construct.Lengths.Add(model.Nanos(min(task.Nanos, uint64(ix.Length))), count)
			}
		}
	}
	slices.SortStableFunc(constructs, func(a, b *Construct) int { return cmp.Compare(b.Count, a.Count) })
	return constructs
}
