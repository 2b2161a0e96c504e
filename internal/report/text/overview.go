package text

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// How many rows fit on one screen.
const (
	profileRows = 5
	regionRows  = 4
)

func (p *page) overview(r *report.Report) {
	p.causes(r)
	if !causesMatter(r) || r.LittleLost() || r.Width == 1 {
		p.profile(r)
	}
	if !r.LittleLost() && r.Width > 1 && !mostlyIdle(r) && r.Requests == nil { // A server's path is its wait to be stopped.
		p.pathSummary(r)
	}
	p.efficiency(r.Efficiency)
	if r.MPI != nil {
		p.balance(r.MPI)
	}
	p.parallelRegions(r)
	p.tasks(r)
	if causesMatter(r) {
		p.objects(r)
	}
	p.kernelSummary(r)
	p.busyCores(r)
}

// busyCores keeps a small loss from passing for an all-clear.
func (p *page) busyCores(r *report.Report) {
	if r.LittleLost() && r.Width > 1 && !mostlyIdle(r) {
		p.gap()
		p.line("The cores were busy, but that can hide false sharing or a memory bottleneck: both look like work.")
	}
}

func (p *page) profile(r *report.Report) {
	total := cpuOf(r)
	// The time of a build or a script is spread over its programs' functions, and its commands say more.
	if len(r.Profile) > 0 && r.Profile[0].Line == 0 && p.commands(r, profileRows) {
		return
	}
	var rows [][]string
	rest := total
	for _, row := range r.Profile[:min(profileRows, len(r.Profile))] {
		if row.Seconds >= total/100 || len(rows) == 0 {
			rest -= row.Seconds
			rows = append(rows, []string{human.Seconds(row.Seconds), human.Percent(row.Seconds / total), p.name(row.Function), p.name(row.Place())})
		}
	}
	if len(rows) > 0 {
		p.table(2, []string{"cpu", "share", "code", ""}, rows)
	}
	if rest > total/3 {
		modules := map[string]float64{}
		for _, row := range r.Profile {
			modules[row.Module] += row.Seconds / total
		}
		p.byModule(modules)
	}
}

// byModule sums up time that is spread thinly over many functions, as a build's is.
func (p *page) byModule(shares map[string]float64) {
	const most = 5
	modules := slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(shares))), func(a, b string) int { return cmp.Compare(shares[b], shares[a]) })
	var parts []string
	for _, module := range modules[:min(most, len(modules))] {
		if shares[module] >= 0.01 && module != "" {
			parts = append(parts, short(module)+" "+human.Percent(shares[module]))
		}
	}
	if len(parts) > 1 {
		p.line("  By program or library: %s.", strings.Join(parts, ", "))
	}
}

func (p *page) parallelRegions(r *report.Report) {
	var rows [][]string
	for _, region := range r.ParallelRegions[:min(p.limit(regionRows), len(r.ParallelRegions))] {
		if region.Seconds < r.Wall/100 && len(rows) > 0 && !p.whole {
			break
		}
		share := func(seconds float64) string { return human.Percent(seconds / max(region.ThreadSeconds, seconds, 1e-9)) }
		rows = append(rows, []string{
			human.Seconds(region.Seconds), human.Count(region.Instances), human.Count(region.Threads),
			share(region.Imbalance), share(region.Barriers), share(region.Locks), p.name(region.Function), p.name(region.Place()),
		})
	}
	if len(rows) > 0 {
		p.table(6, []string{"time", "runs", "threads", "imbalance", "barriers", "locks", "parallel region", ""}, rows)
	}
}
