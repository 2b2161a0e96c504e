package whatif

import (
	"slices"

	"holdup/internal/analysis/critical"
	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// A replay keeps the length of a wait whose cause the trace lacks. But the cause may have been the changed code: a writer that
// sleeps while a compaction falls behind stops sleeping once compaction is fast. This file says how much such waits could add
// to a saving.

// doubtful is a part of the critical path that may really have followed another thread than the one that it lies on.
type doubtful struct {
	model.Interval
	thread *model.Thread
}

// isDoubtful reports whether a step was guessed, or is a wait that the trace shows no cause for. A read of a file has one.
func isDoubtful(step *critical.Step) bool {
	switch segment := &step.Segment; segment.Reason {
	case model.Blocked:
		return segment.Kind != format.WaitFile && segment.Kind != format.WaitInit
	case model.Anyone, model.Unexplained:
		return true
	default:
		return step.Guessed > 0
	}
}

// doubtfulPath returns those parts in order. It finds them once for all questions.
func (p *Predictor) doubtfulPath() []doubtful {
	if p.doubtful != nil {
		return p.doubtful
	}
	p.doubtful = []doubtful{}
	for step := range critical.Steps(p.ix, model.Interval{End: p.ix.Length}) {
		if !isDoubtful(step) {
			continue
		}
		// Samples are far rarer than short sleeps, so the sleeps of one loop are taken together.
		if last := len(p.doubtful) - 1; last >= 0 && p.doubtful[last].thread == step.Thread && p.doubtful[last].Begin-step.End <= step.Length()/4 {
			p.doubtful[last].Begin = step.Begin
		} else {
			p.doubtful = append(p.doubtful, doubtful{step.Interval, step.Thread})
		}
	}
	slices.Reverse(p.doubtful)
	return p.doubtful
}

// unseenSaving returns for how long the path was doubtful while another thread did something that the changes make quicker.
// That is code which is cut. A change of locks, balance or cores may make any work end sooner.
func (q *question) unseenSaving(changes Changes) model.Nanos {
	path := q.doubtfulPath()
	if len(path) == 0 {
		return 0
	}
	anyWork := len(changes.NoLock) > 0 || len(changes.NoSpin) > 0 || len(changes.Balance) > 0 || changes.Cores > 0
	isCut := map[model.StackID]bool{}
	for place, remaining := range q.remaining {
		if remaining < 1 && !place.HandOff {
			isCut[place.Stack] = true
		}
	}
	var doubted, saving model.Nanos
	// A sample stands for more time than a short wait has, so only the sums can be compared.
	meanwhile := make([]model.Nanos, len(path))
	for _, thread := range q.ix.Threads {
		timeline := q.ix.Timeline(thread)
		first, _ := slices.BinarySearchFunc(path, thread.Begin, func(d doubtful, time model.Nanos) int { return int(d.End - time) })
		for i := first; i < len(path) && path[i].Begin < thread.End; i++ {
			if path[i].thread != thread {
				meanwhile[i] += changedTime(timeline, path[i].Interval, anyWork, isCut)
			}
		}
	}
	for i, part := range path {
		doubted += part.Length()
		saving += min(meanwhile[i], max(part.Length(), longestSample))
	}
	return min(saving, doubted)
}

// longestSample is the most time that one sample usually stands for.
const longestSample = 10 * model.Millisecond

// changedTime is how long a thread ran, or was blocked in, changed code during an interval.
func changedTime(t *graph.Timeline, during model.Interval, anyWork bool, isCut map[model.StackID]bool) (time model.Nanos) {
	for sample := range t.SamplesIn(during) {
		if anyWork || isCut[sample.Stack] {
			time += sample.CPU + sample.OffCPU
		}
	}
	for i := range t.Segments.Longer(graph.QuickWait, during) {
		if segment := t.Segments.At(i); segment.Reason == model.Blocked && isCut[segment.Stack] {
			time += segment.Within(during).Length()
		}
	}
	return time
}
