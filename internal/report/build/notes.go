package build

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/contention"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

var phaseNotes = map[blame.Phase]string{
	blame.Amid:          report.TooFewThreads,
	blame.BeforeThreads: "before the first thread starts",
	blame.AfterThreads:  "after the last thread ends",
	blame.OnlyThread:    "in a process with one thread",
}

var blockedNotes = map[format.WaitKind]string{
	format.WaitSleep: "asleep", format.WaitPipe: "blocked on a pipe", format.WaitFile: "blocked on a file",
	format.WaitSocket: "blocked on a socket", format.WaitTerminal: "blocked on a terminal",
	format.WaitPoll: "blocked in a poll", format.WaitSignal: "waiting for a signal", format.WaitCall: "blocked",
}

// note tells the story of a blame row.
func (b *builder) note(kind blame.Kind, g *blameGroup) string {
	var parts []string
	detail, callee := g.detail.best, g.callee.majority()
	if symbol.Unnamed(callee) {
		callee = ""
	}
	wasted, isWaste := kind.Waste()
	switch {
	case g.place.best.Function == model.Probe:
		return "holdup's own start in each process, which is no fault of the program"
	case g.place.best.Function == model.Preempted:
		return "threads were ready to run, but something else had their cores"
	case kind == blame.Kind(format.WaitGPU) || g.place.best.Module == model.DeviceModule:
		return b.gpuWaitNote(g.place.best, detail)
	case g.startsUp():
		return "loading the program and its libraries"
	case g.contendsInLibc():
		return "threads contend for a lock inside " + cmp.Or(callee, "libc")
	case isWaste:
		return b.wasteNote(wasted, g)
	case callee != "" && !detail.WakeUp && detail.Blocked == format.WaitWork:
		parts = append(parts, "in "+callee)
	case !detail.WakeUp:
		parts = append(parts, g.python.note(g.place.best.Function, detail.Blocked != format.WaitWork))
	}
	switch kind {
	case blame.Serial:
		parts = append(parts, serialNote(detail)...)
	case blame.OffCPU:
		parts = append(parts, "not running: preempted, paging or in an untraced system call")
	case blame.Unexplained:
		parts = append(parts, b.ix.Objects[detail.Object].SourceName(), "waited here, and nothing in the trace ended the wait")
	case blame.Idle:
		parts = append(parts, "threads wait for work")
	default:
		parts = append(parts, b.waitNote(format.WaitKind(kind), detail)...)
	}
	return report.JoinNotes(parts...)
}

func messageNote(kind format.WaitKind, detail *blame.Detail, waiter report.Code) []string {
	switch {
	case kind == format.WaitTransfer:
		return []string{"inside MPI, with no rank late"}
	case kind == format.WaitWindow && detail.WakeUp:
		return []string{"one-sided synchronisation"}
	case kind == format.WaitFinalize:
		return []string{blockedNotes[detail.Blocked], "others have finished"}
	case detail.Waiter == model.UnknownStack:
		return nil
	}
	return []string{blockedNotes[detail.Blocked], fmt.Sprintf("others wait in %v", waiter)}
}

func serialNote(detail *blame.Detail) []string {
	switch {
	case detail.WakeUp:
		return []string{"waking the team"}
	case detail.Waited:
		return []string{blockedNotes[detail.Blocked], "the other threads wait for a parallel region"}
	}
	return []string{phaseNotes[detail.Phase]}
}

func (b *builder) waitNote(kind format.WaitKind, detail *blame.Detail) []string {
	doing := activity(detail)
	waiter := b.codeAt(detail.Waiter)
	rule := kind.Rule()
	if kind == format.WaitThreadJoin {
		rule = spec.Join // though it is linked as a signal
	}
	switch rule {
	case spec.Join, spec.Child:
		if detail.WakeUp {
			return []string{"starting and ending"}
		}
		return []string{doing, fmt.Sprintf("awaited in %v", waiter)}
	case spec.Message:
		return messageNote(kind, detail, waiter)
	case spec.Spin:
		if kind == format.WaitSpin {
			return []string{doing, fmt.Sprintf("others spin in %v", waiter)}
		}
		return []string{doing, fmt.Sprintf("others wait in %v", waiter)}
	case spec.Idle, spec.Outside:
		if detail.Waited && kind == format.WaitSleep && detail.Object == 0 {
			return []string{doing, fmt.Sprintf("others sleep in a loop in %v", waiter)}
		} else if detail.Waited {
			return []string{doing, b.ix.Objects[detail.Object].SourceName(), fmt.Sprintf("others wait in %v", waiter)}
		}
	case spec.Lock, spec.Signal:
		if kind == format.WaitFileLock && detail.WakeUp {
			doing = "the lock was free, and its waiter not awake yet"
		}
		if detail.TimedOut {
			return []string{fmt.Sprintf("ran while other threads waited in %v, and nobody woke them", waiter)}
		}
		name := b.ix.Objects[detail.Object].SourceName()
		if detail.Objects > 1 && kind != format.WaitFileLock { // A file's ranges all have its name.
			name = "on " + human.Plural(detail.Objects, "different object")
		}
		return []string{doing, name, fmt.Sprintf("others wait in %v", waiter)}
	}
	return []string{doing}
}

// lastArrivals counts the rounds of a row's barrier by the thread that came last. It is nil if the note has
// something else to say.
func (b *builder) lastArrivals(kind blame.Kind, g *blameGroup) map[string]int {
	detail := g.detail.best
	if kind >= blame.Idle || format.WaitKind(kind).Rule() != spec.Barrier || activity(detail) != "" || g.startsUp() || g.contendsInLibc() {
		return nil
	}
	var counts contention.LastArrivals
	if region := b.regions.At(detail.Region); region != nil {
		counts = region.Last
	} else if at := slices.IndexFunc(b.objects, func(o *contention.Object) bool { return o.ID == detail.Object }); at >= 0 {
		counts = b.objects[at].Last
	}
	named := map[string]int{}
	for thread, count := range counts {
		name := fmt.Sprintf("thread %d", thread.Number)
		if p := thread.Process; p.World != nil {
			name += fmt.Sprintf(" of rank %d", p.Rank)
		} else if len(b.ix.Processes) > 1 {
			name += fmt.Sprintf(" of process %d", p.PID)
		}
		named[name] += count
	}
	return named
}

func (g *blameGroup) startsUp() bool       { return g.place.best.Function == model.Startup }
func (g *blameGroup) contendsInLibc() bool { return g.inLibcLock > g.place.total/4 }

// activity says what the awaited thread did, unless it ran the row's code.
func activity(detail *blame.Detail) string {
	if detail.WakeUp {
		return "waking the waiters"
	}
	return blockedNotes[detail.Blocked]
}
