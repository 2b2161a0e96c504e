// Package deadlock finds threads that were waiting for each other when the run ended.
package deadlock

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
)

// longestFlight keeps a job that was killed with messages under way from seeming stuck.
const longestFlight = 200 * model.Millisecond

// longestKernel does the same for a program that was killed while it waited for its GPU.
const longestKernel = model.Second

// Stuck is a thread's last wait, which had no timeout and was never released.
type Stuck struct {
	model.Span
	Thread *model.Thread
	// Holder is the thread that could have ended it, or nil if that is not known.
	Holder *model.Thread
}

// Result says what could not have gone on.
type Result struct {
	// Cycles lists each deadlock. Each wait's holder is the next one's thread.
	Cycles [][]Stuck
	// Hung lists every thread that was alive at the end, if all were stuck and no cycle explains it. Otherwise it lists
	// those that were stuck on a GPU, which no other thread could have helped.
	Hung []Stuck
}

// Analyze looks at the end of the run.
func Analyze(ix *index.Index) Result {
	var all []Stuck
	var background []*model.Thread
	stuck := map[*model.Thread]Stuck{}
	hung := true
	for _, thread := range ix.Threads {
		if wait, ok := finalWait(ix, thread); ok && wait.Kind == format.WaitPool || thread.IsHelper() {
			continue // It is only spare.
		} else if ok {
			if stuck[thread] = wait; thread.End == ix.Length {
				all = append(all, wait)
			}
		} else if !thread.Finished && thread.End == ix.Length {
			if thread.Background {
				background = append(background, thread)
			} else {
				hung = false
			}
		}
	}
	result := Result{Cycles: cycles(ix.Threads, stuck)}
	if hung && len(result.Cycles) == 0 && !mayBeWoken(all, background) {
		result.Hung = all
	} else if len(result.Cycles) == 0 {
		result.Hung = slices.DeleteFunc(all, func(wait Stuck) bool { return wait.Kind != format.WaitGPU })
	}
	return result
}

// mayBeWoken reports whether a thread that mostly sleeps could still end one of the waits. That tells an idle
// server, whose event loop hands out the work, from a hung program that has a heartbeat thread.
func mayBeWoken(waits []Stuck, background []*model.Thread) bool {
	sleepers, serving := map[*model.Thread]bool{}, map[*model.Process]bool{}
	for _, thread := range background {
		sleepers[thread] = true
		if thread == thread.Process.Threads[0] || thread.Kinds&(1<<format.WaitPoll|1<<format.WaitSignal) != 0 {
			serving[thread.Process] = true
		}
	}
	return slices.ContainsFunc(waits, func(wait Stuck) bool {
		return sleepers[wait.Holder] || wait.Kind.Rule() == spec.Signal && serving[wait.Thread.Process]
	})
}

// LastWait describes a thread's final span, which must not be empty, and reports whether it waited for another thread there.
func LastWait(ix *index.Index, timeline *graph.Timeline, span model.Span) (wait Stuck, waits bool) {
	wait = Stuck{Span: span, Thread: timeline.Thread}
	segment := timeline.Segments.Last()
	if !segment.Waits() {
		return wait, false
	}
	wait.Kind, wait.Object, wait.Stack = segment.Kind, segment.Object, segment.Site // A condition wait may be stuck on its mutex.
	if segment.HasCause() {
		wait.Holder = ix.Threads[segment.Cause]
	}
	return wait, true
}

// finalWait returns the wait that a thread could not have left by itself.
func finalWait(ix *index.Index, thread *model.Thread) (Stuck, bool) {
	timeline := ix.Timeline(thread)
	span, ok := timeline.FinalWait()
	if !ok || span.Timed || span.Length() == 0 || thread.Process.Vanished {
		return Stuck{}, false
	}
	if span.Kind.Rule() == spec.Message && span.End-timeline.StuckSince(span) < longestFlight {
		return Stuck{}, false
	}
	if span.Kind == format.WaitGPU && thread.Stalled < longestKernel {
		return Stuck{}, false
	}
	return LastWait(ix, timeline, span)
}

func cycles(threads []*model.Thread, stuck map[*model.Thread]Stuck) (found [][]Stuck) {
	for _, first := range threads {
		var path []Stuck
		thread := first
		for wait, ok := stuck[thread]; ok; wait, ok = stuck[thread] {
			delete(stuck, thread)
			path, thread = append(path, wait), wait.Holder
		}
		if at := slices.IndexFunc(path, func(wait Stuck) bool { return wait.Thread == thread }); at >= 0 {
			found = append(found, path[at:])
		}
	}
	return found
}
