package resources

import (
	"iter"
	"slices"

	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
)

// notes yields a thread's notes of some kinds.
func notes(ix *index.Index, thread *model.Thread, kinds ...format.Kind) iter.Seq[*model.Note] {
	return func(yield func(*model.Note) bool) {
		if ix.Recorded[thread.ID].Notes.Len() == 0 {
			return
		}
		for note := range ix.Timeline(thread).Notes.All() {
			if slices.Contains(kinds, note.Kind) && !yield(note) {
				return
			}
		}
	}
}

func contains(interval model.Interval, time model.Nanos) bool {
	return interval.Begin <= time && time <= interval.End
}

// watching gathers what a process said that it records.
func watching(p *model.Process) (all format.Watching) {
	for _, note := range p.Notes {
		if note.Kind == format.KindWatching {
			one := note.Watching()
			all.IO, all.HeapStep, all.Heap = all.IO|one.IO, all.HeapStep|one.HeapStep, all.Heap|one.Heap
		}
	}
	return all
}
