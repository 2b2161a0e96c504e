package build

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	switch {
	case g.place.best.Function == model.Startup:
		return "loading the program and its libraries"
	case g.inLibcLock > g.place.total/4:
		return "threads contend for a lock inside " + cmp.Or(callee, "libc")
	case callee != "" && !detail.WakeUp && detail.Blocked == format.WaitWork:
		parts = append(parts, "in "+callee)
	}
	switch kind {
	case blame.Serial:
		parts = append(parts, serialNote(detail)...)
	case blame.OffCPU:
		parts = append(parts, "not running: preempted, paging or in an untraced system call")
	case blame.Idle:
		parts = append(parts, "threads wait for work")
	default:
		parts = append(parts, b.waitNote(format.WaitKind(kind), detail)...)
	}
	return joinNotes(parts...)
}

func joinNotes(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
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
	doing := blockedNotes[detail.Blocked]
	if detail.WakeUp {
		doing = "waking the waiters"
	}
	waiter := b.codeAt(detail.Waiter)
	switch kind.Rule() {
	case spec.Barrier:
		return []string{cmp.Or(doing, b.lastArrival(detail))}
	case spec.Join, spec.Child:
		if detail.WakeUp {
			return []string{"starting and ending"}
		}
		return []string{doing, fmt.Sprintf("awaited in %v", waiter)}
	case spec.Message:
		return messageNote(kind, detail, waiter)
	case spec.Spin:
		return []string{doing, fmt.Sprintf("others wait in %v", waiter)}
	case spec.Lock, spec.Signal:
		if detail.InVain {
			return []string{fmt.Sprintf("ran while threads that nobody woke sat in %v", waiter)}
		}
		name := variableName(b.ix.Objects[detail.Object])
		if detail.Objects > 1 {
			name = "across " + human.Plural(detail.Objects, "object")
		}
		return []string{doing, name, fmt.Sprintf("others wait in %v", waiter)}
	}
	return []string{doing}
}

func (b *builder) lastArrival(detail *blame.Detail) string {
	var counts contention.LastArrivals
	if region := b.regions.At(detail.Region); region != nil {
		counts = region.Last
	} else if at := slices.IndexFunc(b.objects, func(o *contention.Object) bool { return o.ID == detail.Object }); at >= 0 {
		counts = b.objects[at].Last
	}
	if len(counts) == 0 {
		return ""
	}
	var last tally[*model.Thread]
	for _, thread := range slices.SortedFunc(maps.Keys(counts), func(a, b *model.Thread) int { return cmp.Compare(a.ID, b.ID) }) {
		last.add(thread, float64(counts[thread]))
	}
	who := fmt.Sprintf("thread %d", last.best.Number)
	if p := last.best.Process; p.World != nil {
		who += fmt.Sprintf(" of rank %d", p.Rank)
	} else if len(b.ix.Processes) > 1 {
		who += fmt.Sprintf(" of process %d", last.best.Process.PID)
	}
	return fmt.Sprintf("%s arrives last in %.0f%% of %s", who, 100*last.weights[last.best]/last.total, human.Plural(int(last.total), "round"))
}
