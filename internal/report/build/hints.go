package build

import (
	"fmt"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

// hints says what to bear in mind, and how to get a better report.
func (b *builder) hints(r *report.Report, denied float64) (hints []string) {
	goModules := b.goModules() // Their threads sleep unseen, and their frames cannot be unwound.
	busy := slices.IndexFunc(r.Threads, func(t report.Thread) bool { return t.Work > r.Wall*2/3 })
	if busy >= 0 && len(r.Threads) > 1 && r.Idle > r.Cores*r.Wall/10 {
		hints = append(hints, fmt.Sprintf("The thread with tid %d worked for %s of the run while others polled. If they waited for it, their idle time is lost too",
			r.Threads[busy].TID, human.Percent(r.Threads[busy].Work/r.Wall)))
	}
	if len(goModules) == 0 {
		hints = append(hints, b.loadHints(r, denied)...)
	}
	return append(hints, b.namingHint(r, goModules)...)
}

// partialHint names the parts of a report on some threads that still cover all.
func partialHint(r *report.Report) []string {
	hasOthers := r.MPI != nil || len(r.ParallelRegions) > 0 || len(r.Regions) > 0 || r.Counters != nil || r.IO != nil || r.Memory != nil
	if r.OmittedThreads == 0 || !hasOthers {
		return nil
	}
	return []string{"The tables of ranks, regions, counters, I/O and memory cover all threads, not only the chosen ones"}
}

// namingHint says how to get the names or lines that the leading code lacks. A command is named well enough without them.
func (b *builder) namingHint(r *report.Report, goModules []string) []string {
	const most = 3
	var leading []report.Code
	for _, cause := range r.Causes[:min(most, len(r.Causes))] {
		if cause.Lost > r.Lost/10 && !r.LittleLost() {
			leading = append(leading, cause.Code)
		}
	}
	if len(leading) == 0 && len(r.Profile) > 0 && !slices.ContainsFunc(b.ix.Commands, func(c model.Command) bool { return c.Compiler }) {
		leading = append(leading, r.Profile[0].Code)
	}
	for _, code := range leading {
		isOwn := slices.ContainsFunc(b.ix.Processes, func(p *model.Process) bool { return slices.Contains(p.OwnModules, code.Module) })
		switch {
		case code.Line > 0 || code.Module == "" || strings.HasPrefix(code.Function, "<") || symbol.IsSystem(code.Module, code.Function, code.File):
		case symbol.IsPython(code.Module, code.Function): // its lines would not say which Python code ran
		case slices.Contains(goModules, code.Module):
		case symbol.Unnamed(code.Function) && isOwn:
			return []string{code.Module + " is stripped: for names and lines, build it with -g, and do not strip it"}
		case symbol.Unnamed(code.Function):
			return []string{code.Module + " is stripped: for names and lines, install its debug symbols or set DEBUGINFOD_URLS, and record again"}
		case isOwn:
			return []string{code.Module + " has no line numbers: build it with -g"}
		}
	}
	return nil
}
