package text

import (
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

// pathSummary is the overview's one line on the critical path. Like lost time, it leaves out what has no events.
func (p *page) pathSummary(r *report.Report) {
	const most, least = 3, 0.1
	var known []report.PathCost
	var length float64
	for _, row := range r.CriticalPath {
		if row.Function != report.Unrecorded && row.Function != report.Folded {
			known, length = append(known, row), length+row.Seconds
		}
	}
	var parts []string
	for _, row := range known[:min(most, len(known))] {
		if symbol.Unnamed(row.Function) {
			break // Addresses would tell the reader nothing.
		}
		if share := row.Seconds / length; share >= least {
			part := p.name(row.Function) + " " + human.Percent(share)
			if how := pathRemark(&row); how != "" {
				part += " (" + how + ")"
			}
			parts = append(parts, part)
		}
	}
	if len(parts) > 0 {
		p.gap()
		p.line("Critical path (the work that set the run time): %s. --path shows the rest.", strings.Join(parts, ", "))
		p.pathGuessed(r)
	}
}

func (p *page) pathGuessed(r *report.Report) {
	if share := r.PathGuessed / r.Wall; share >= 0.05 {
		p.line("%s of that path is a guess, because the trace does not show what some waits were for.", human.Percent(share))
	}
}

func pathRemark(row *report.PathCost) string {
	switch {
	case row.Blocked > row.Seconds/2:
		return "blocked"
	case row.HandOver > row.Seconds/2:
		return "hand-over"
	}
	return ""
}

func (p *page) path(r *report.Report) {
	functions, regions, threads := p.limit(15), p.limit(10), p.limit(8)
	cpu, allCPU := map[[2]string]float64{}, 1e-12
	for _, cost := range r.Profile {
		cpu[[2]string{cost.Function, cost.Module}], allCPU = cost.Seconds, allCPU+cost.Seconds
	}
	timed := func(seconds float64, rest ...string) []string {
		return append([]string{human.Seconds(seconds), human.Percent(seconds / r.Wall)}, rest...)
	}
	var rows [][]string
	for _, row := range r.CriticalPath[:min(functions, len(r.CriticalPath))] {
		ofCPU := human.Percent(cpu[[2]string{row.Function, row.Module}] / allCPU)
		rows = append(rows, timed(row.Seconds, ofCPU, p.name(row.Function), p.name(row.Place()), pathRemark(&row)))
	}
	p.table(3, []string{"on the path", "of the run", "of all cpu", "code", "", ""}, rows)
	p.more(len(r.CriticalPath)-functions, "function")
	p.pathGuessed(r)
	rows = nil
	for _, row := range r.PathRegions[:min(regions, len(r.PathRegions))] {
		rows = append(rows, timed(row.Seconds, p.name(row.Name)))
	}
	if len(rows) > 0 {
		p.table(2, []string{"on the path", "of the run", "region"}, rows)
		p.more(len(r.PathRegions)-regions, "region")
	}
	rows = nil
	for _, row := range r.PathThreads[:min(threads, len(r.PathThreads))] {
		rows = append(rows, timed(row.Seconds, threadLabel(r, row.ThreadName)))
	}
	p.table(2, []string{"on the path", "of the run", "thread"}, rows)
	p.more(len(r.PathThreads)-threads, "thread")
}
