package text

import (
	"fmt"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// omitted says that the report is on a part of the run's threads.
func (p *page) omitted(r *report.Report) {
	if r.OmittedThreads > 0 {
		p.line("That is for the chosen %s, without the other %d.", human.Plural(len(r.Threads), "thread"), r.OmittedThreads)
	}
}

// parked names the pools that claim no core, on one line. They go by their library or program if they are many, or not the user's.
func (p *page) parked(r *report.Report) {
	const most = 2
	// It is no news that a main thread, a shell or make has little work of its own if it only starts others.
	isOneThread := len(r.Parked) == 1 && r.Parked[0].Threads == 1
	if (isOneThread || len(r.Commands) > 1) && !slices.ContainsFunc(r.Threads, func(t report.Thread) bool { return t.Parked && t.Number > 1 }) {
		return
	}
	type group struct {
		name    string
		threads int
	}
	var groups []group
	all := 0
	many := len(r.Parked) > most
	for _, pool := range r.Parked {
		name := "in " + short(pool.Function)
		if pool.Module != "" && (many || pool.Line == 0 || strings.Contains(pool.Module, ".so")) {
			name = "of " + short(pool.Module)
		}
		at := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
		if at < 0 {
			at, groups = len(groups), append(groups, group{name: name})
		}
		groups[at].threads += pool.Threads
		all += pool.Threads
	}
	slices.SortStableFunc(groups, func(a, b group) int { return b.threads - a.threads })
	if len(groups) == 1 {
		counted := "no cores are counted for them"
		if all == 1 {
			counted = "no core is counted for it"
		}
		p.line("%s %s had next to no work, so %s.", human.Plural(all, "thread"), groups[0].name, counted)
	} else if len(groups) > 1 {
		var parts []string
		for _, g := range groups[:min(most, len(groups))] {
			parts = append(parts, fmt.Sprint(g.threads, " ", g.name))
		}
		if len(groups) > most {
			parts = append(parts, "and others")
		}
		p.line("%d threads had next to no work, so no cores are counted for them: %s.", all, strings.Join(parts, ", "))
	}
}
