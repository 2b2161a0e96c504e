package build

import (
	"fmt"
	"slices"
	"strings"

	"holdup/internal/analysis/resources"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
)

func (b *builder) addResources(r *report.Report) {
	b.addCounters(r)
	b.addIO(r)
	b.addMemory(r)
	if !slices.ContainsFunc(b.ix.Processes, func(p *model.Process) bool { return model.Covered(model.Union(p.Recording.Pauses), b.within) > 0 }) {
		return
	}
	if r.Counters != nil {
		r.Hints = append(r.Hints, "The counters went on counting while the recording was paused, so the threads' totals include that time")
	}
	if r.Memory != nil {
		r.Hints = append(r.Hints, "The heap was not followed while the recording was paused, so it may have been larger then")
	}
}

// requester is the code that asked for I/O or memory. Fortran's statements do that through their runtime, and
// stdio's last flush comes when none of the program's frames is left.
func (b *builder) requester(stack model.StackID) report.Code {
	inFortran := false
	for frame, system := range b.ix.Stacks.Frames(stack) {
		switch {
		case strings.HasPrefix(frame.Module, "libgfortran"):
			inFortran = true
		case !system && inFortran, frame.Function == "exit" && !b.ix.Stacks.HasUserFrame(stack):
			return codeOf(frame)
		case !system:
			return b.codeAt(stack)
		}
	}
	return b.codeAt(stack)
}

func (b *builder) addCounters(r *report.Report) {
	threads := resources.Counters(b.ix, b.within)
	if len(threads) == 0 {
		return
	}
	all := &report.Counters{Counts: report.Counts{Totals: map[string]uint64{}}}
	unfinished := 0
	for _, t := range threads {
		all.Threads = append(all.Threads, report.ThreadCounts{ThreadName: nameOf(t.Thread), Counts: report.Counts{Totals: t.Totals, IPC: report.PerCycle(t.Totals), Scaled: t.Scaled, Unfinished: t.Unfinished}})
		for name, total := range t.Totals {
			all.Totals[name] += total
		}
		if all.Scaled = all.Scaled || t.Scaled; t.Unfinished {
			unfinished++
		}
	}
	all.IPC, all.Unfinished, r.Counters = report.PerCycle(all.Totals), unfinished > 0, all
	if all.Unfinished {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the counters of %s are incomplete: they stop at the last reading, or have a gap",
			human.Plural(unfinished, "thread")))
	}
	if slices.ContainsFunc(threads, func(t resources.Counts) bool { return t.Cut }) {
		r.Hints = append(r.Hints, "With --from or --to, counters cover only the time between the first and the last reading in that range")
	}
	if all.Scaled {
		r.Hints = append(r.Hints, "The processor could not count all of these at once, so the counts are estimates; ask for fewer to get exact ones")
	}
}
