// Package resources sums what a run used besides time: counters, I/O and the heap.
package resources

import (
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Counts is what one thread counted. A counter that it never read is absent.
type Counts struct {
	Thread *model.Thread
	Totals map[string]uint64
	// Scaled says that counters took turns on the processor, so that the totals are estimates.
	Scaled bool
	// Unfinished says that some count stops at a reading before the thread's end.
	Unfinished bool
	// Cut says that the thread also lived outside the interval.
	Cut bool
}

// Counters returns the counts of the threads that have any. Of a thread that does not lie wholly within the
// interval, it takes the stretches between readings that do.
func Counters(ix *index.Index, within model.Interval) (all []Counts) {
	for _, p := range ix.Processes {
		ends := map[int][]format.Counted{}
		for _, note := range p.Notes {
			if note.Kind == format.KindCounted {
				ends[int(note.Counted().Thread)] = append(ends[int(note.Counted().Thread)], note.Counted())
			}
		}
		for _, thread := range p.Threads {
			if counts, counted := countsOf(ix, thread, ends[thread.Number], within); counted {
				all = append(all, counts)
			}
		}
	}
	return all
}

func countsOf(ix *index.Index, thread *model.Thread, ends []format.Counted, within model.Interval) (Counts, bool) {
	if thread.End < within.Begin || thread.Begin > within.End {
		return Counts{}, false
	}
	counts := Counts{Thread: thread, Totals: map[string]uint64{}, Cut: thread.Interval != thread.Within(within)}
	open := map[uint64]model.Nanos{} // when each counter was last read
	for note := range notes(ix, thread, format.KindReading) {
		reading := note.Event().Reading()
		if since, read := open[reading.Counter]; read && since >= within.Begin && note.Time <= within.End {
			counts.Totals[ix.Names[reading.Counter]] += reading.Delta
		}
		open[reading.Counter] = note.Time
	}
	for _, end := range ends {
		delete(open, end.Counter)
		counts.Scaled = counts.Scaled || end.Scaled != 0
		if name := ix.Names[end.Counter]; !counts.Cut {
			counts.Totals[name] = max(counts.Totals[name], end.Total)
		}
	}
	counts.Unfinished = len(open) > 0 && thread.End <= within.End
	return counts, len(counts.Totals) > 0 || len(open) > 0 || len(ends) > 0
}
