// Package eventloop finds the Python code that keeps asyncio's event loop from polling. No other task of that loop can
// run meanwhile, though no core need be idle for it.
package eventloop

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
)

// shortestStall is how long code must keep a loop from polling to be worth a mention.
const shortestStall = 50 * model.Millisecond

// Blocker is a function that has stalled a loop.
type Blocker struct {
	// Stack is where it spent the longest stall. There it was in a wait of this Kind, or else working.
	Stack model.StackID
	Kind  format.WaitKind

	Stalls         int
	Total, Longest model.Nanos
}

// Analyze returns the blockers, the worst first.
func Analyze(ix *index.Index, within model.Interval) []Blocker {
	if !ix.Stacks.HasPython() {
		return nil
	}
	blockers := map[model.Function]Blocker{}
	for _, thread := range ix.Threads {
		for _, gap := range gapsOf(ix, thread, within) {
			main, length := mainActivity(ix, thread, gap)
			if length < shortestStall {
				continue
			}
			function := ix.Stacks.Function(main.stack)
			blocker := blockers[function]
			blocker.Stalls++
			blocker.Total += length
			if length > blocker.Longest {
				blocker.Stack, blocker.Kind, blocker.Longest = main.stack, main.kind, length
			}
			blockers[function] = blocker
		}
	}
	return slices.SortedFunc(maps.Values(blockers), func(a, b Blocker) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Stack, b.Stack))
	})
}

// gapsOf returns the long intervals between a thread's polls.
func gapsOf(ix *index.Index, thread *model.Thread, within model.Interval) (gaps []model.Interval) {
	notes := ix.Timeline(thread).Notes
	for i := range notes.Len() {
		if note := notes.At(i); note.Kind == format.KindLoopGap {
			length := model.Nanos(min(note.Event().LoopGap().Micros, uint64(note.Time/model.Microsecond))) * model.Microsecond
			if gap := (model.Interval{Begin: note.Time - length, End: note.Time}).Within(within); gap.Length() >= shortestStall {
				gaps = append(gaps, gap)
			}
		}
	}
	return gaps
}

type activity struct {
	stack model.StackID
	kind  format.WaitKind
}

// mainActivity returns what the function that took most of a gap mostly did, and that function's time. Only code that
// the loop has called counts, as a gap also spans the time between two runs of a loop.
func mainActivity(ix *index.Index, thread *model.Thread, gap model.Interval) (main activity, length model.Nanos) {
	times := map[activity]model.Nanos{}
	timeline := ix.Timeline(thread)
	for span := range timeline.SpansIn(gap) {
		times[activity{span.Stack, span.Kind}] += span.Within(gap).Length()
	}
	for sample := range timeline.SamplesIn(gap) {
		times[activity{stack: sample.Stack}] += sample.CPU + sample.OffCPU
	}
	maps.DeleteFunc(times, func(a activity, _ model.Nanos) bool { return !isCalledByLoop(ix.Stacks, a.stack) })
	byFunction := map[model.Function]model.Nanos{}
	for a, time := range times {
		byFunction[ix.Stacks.Function(a.stack)] += time
	}
	for a := range times {
		total := byFunction[ix.Stacks.Function(a.stack)]
		if cmp.Or(cmp.Compare(total, length), cmp.Compare(times[a], times[main]), cmp.Compare(main.stack, a.stack), cmp.Compare(main.kind, a.kind)) > 0 {
			main, length = a, total
		}
	}
	return main, min(length, gap.Length())
}

// isCalledByLoop goes by Handle._run, through which asyncio makes every call. A loop in native code, such as uvloop,
// has only asyncio.run around its calls.
func isCalledByLoop(stacks *model.Stacks, stack model.StackID) bool {
	for frame := range stacks.Frames(stack) {
		switch frame.Module {
		case "asyncio/events.py", "asyncio/runners.py":
			return true
		case "asyncio/base_events.py":
			if frame.Function == "BaseEventLoop._run_once" {
				return false
			}
		}
	}
	return false
}
