package capacity

import (
	"iter"

	"holdup/internal/graph"
	"holdup/internal/model"
)

// A survey of a long table looks at surveyRuns runs of surveyRun records each, so that a dense trace costs no more than
// a sparse one.
const surveyRuns, surveyRun = 32, 64

// surveyed yields the places to look at in a table of some length: all of a short one, and evenly spread runs of a long
// one, from its first record to its last.
func surveyed(length int) iter.Seq[int] {
	return func(yield func(int) bool) {
		next := 0
		for run := range surveyRuns {
			begin := max(next, (length-surveyRun)*run/(surveyRuns-1))
			for next = begin; next < min(length, begin+surveyRun); next++ {
				if !yield(next) {
					return
				}
			}
		}
	}
}

// Survey yields some of a thread's segments, each with the time that it stands for. Long ones are all there, and stand
// for themselves.
func Survey(t *graph.Timeline) iter.Seq2[*model.Segment, model.Nanos] {
	return func(yield func(*model.Segment, model.Nanos) bool) {
		long := t.Thread.Length() / 256
		for i := range t.Segments.Longer(long, model.Always) {
			if segment := t.Segments.At(i); !yield(segment, segment.Length()) {
				return
			}
		}
		weight := max(1, float64(t.Segments.Len())/(surveyRuns*surveyRun))
		for i := range surveyed(t.Segments.Len()) {
			if segment := t.Segments.At(i); segment.Length() <= long && !yield(segment, model.Nanos(weight*float64(segment.Length()))) {
				return
			}
		}
	}
}
