// Package fold adds up the totals of the parts of a run whose events did not fit in the size limit.
package fold

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report"
)

// Totals returns the parts of a report that can be added up.
func Totals(r *report.Report, warnings []string) *report.Report {
	sum := &report.Report{
		Schema: r.Schema, Cores: r.Cores, UsableCores: r.UsableCores, Width: r.Width, CoreSeconds: r.CoreSeconds,
		Wait: r.Wait, Lost: r.Lost, Idle: r.Idle, Warnings: warnings, Processes: r.Processes, Threads: r.Threads,
		Profile: r.Profile, Idleness: r.Idleness, ParallelRegions: r.ParallelRegions, Objects: r.Objects,
		Instrumented: r.Instrumented, Windows: report.Windows{Paused: r.Paused, Starved: r.Starved},
	}
	alone := r.MPI != nil && len(r.MPI.Ranks) < r.MPI.Size
	for i, row := range r.Blame {
		if alone && (slices.Contains(report.LateKinds, row.Kind) || slices.Contains([]string{"message", "transfer", "window"}, row.Kind)) {
			r.Blame[i] = report.Blame{Code: report.Code{Function: model.Unknown}, Kind: format.WaitMessage.String(), Wait: row.Wait, Lost: row.Lost,
				Note: "totals do not say which rank was late"}
		}
	}
	Add(sum, &report.Report{Blame: r.Blame})
	return sum
}

// Prepend makes the report on a run's events one on the whole run, given the totals of all before a cut.
func Prepend(r *report.Report, totals *report.Report, cut model.Nanos) {
	Follow(r, totals)
	r.From, r.Run, r.Folded = 0, max(r.Run, cut.Seconds()), cut.Seconds()
	r.ExtendPath(report.Folded, r.Run-r.Wall)
	r.Wall = r.Run
}

// Follow adds the totals of the time just before. Each part has the capacity of the wider, as in one report on both.
func Follow(r *report.Report, earlier *report.Report) {
	cores := max(r.Cores, earlier.Cores)
	widen(r, cores)
	widen(earlier, cores)
	usable, width := max(r.UsableCores, earlier.UsableCores), max(r.Width, earlier.Width)
	paused, starved := r.Paused+earlier.Paused, r.Starved+earlier.Starved
	Add(r, earlier)
	r.Cores, r.UsableCores, r.Width, r.Paused, r.Starved = cores, usable, width, paused, starved
}

// widen counts further cores as lost. No thread was there to wait, so they go to what ran, or are idle if that was.
func widen(r *report.Report, cores float64) {
	if r.Cores == 0 || cores <= r.Cores {
		return
	}
	extra := r.CoreSeconds * (cores/r.Cores - 1)
	idle := extra * min(1, r.Idle/max(r.CoreSeconds, 1e-9))
	costs, worked := r.Profile, 0.0
	for _, cost := range costs {
		worked += cost.Seconds
	}
	if worked == 0 {
		costs, worked = []report.Cost{{Code: report.Code{Function: model.Unknown}, Seconds: 1}}, 1
	}
	more := &report.Report{Cores: cores - r.Cores, CoreSeconds: extra, Idle: idle, Lost: extra - idle}
	for _, cost := range costs {
		if lost := more.Lost * cost.Seconds / worked; lost > 0 {
			more.Blame = append(more.Blame, report.Blame{Code: cost.Code, Kind: blame.Serial.String(), Lost: lost, Note: report.TooFewThreads})
		}
	}
	Add(r, more)
}

// Add sums two reports as if they were of the same time on different cores.
func Add(r *report.Report, other *report.Report) {
	r.Cores, r.UsableCores, r.Width = r.Cores+other.Cores, r.UsableCores+other.UsableCores, r.Width+other.Width
	r.CoreSeconds, r.Wait, r.Lost, r.Idle = r.CoreSeconds+other.CoreSeconds, r.Wait+other.Wait, r.Lost+other.Lost, r.Idle+other.Idle
	r.Paused, r.Starved = max(r.Paused, other.Paused), max(r.Starved, other.Starved)
	r.Warnings = sumRows(r.Warnings, other.Warnings, func(warning *string) string { return *warning }, func(_, _ *string) {})
	r.Processes = sumProcesses(r.Processes, other.Processes)
	r.Threads = sumRows(other.Threads, r.Threads, keyOfThread, addThread)
	r.Blame = sumRows(r.Blame, other.Blame, keyOfBlame, addBlame)
	slices.SortStableFunc(r.Blame, func(a, b report.Blame) int { return cmp.Or(cmp.Compare(b.Lost, a.Lost), cmp.Compare(b.Wait, a.Wait)) })
	r.Profile, r.Idleness = sumCosts(r.Profile, other.Profile), sumCosts(r.Idleness, other.Idleness)
	r.ParallelRegions = sumRows(r.ParallelRegions, other.ParallelRegions, func(p *report.ParallelRegion) report.Code { return p.Code }, addParallelRegion)
	slices.SortStableFunc(r.ParallelRegions, func(a, b report.ParallelRegion) int { return cmp.Compare(b.Seconds, a.Seconds) })
	r.Objects = sumRows(r.Objects, other.Objects, func(o *report.Object) report.Object { return report.Object{Name: o.Name, Kind: o.Kind, PID: o.PID} }, addObject)
	slices.SortStableFunc(r.Objects, func(a, b report.Object) int { return cmp.Compare(b.Wait, a.Wait) })
	addInstrumented(&r.Instrumented, &other.Instrumented)
}

// Shift moves the times that count from the start of the run.
func Shift(r *report.Report, seconds float64) {
	for i := range r.Processes {
		r.Processes[i].Start, r.Processes[i].End = max(0, r.Processes[i].Start+seconds), max(0, r.Processes[i].End+seconds)
	}
}

// Truncate keeps totals from growing with the run. What is cut from a table stays in its sum.
func Truncate(r *report.Report, rows int) {
	const warnings = 20
	others := report.Code{Function: "<others>"}
	r.Warnings = r.Warnings[:min(warnings, len(r.Warnings))]
	r.Blame = lump(r.Blame, rows, keyOfBlame, addBlame, func(row *report.Blame) {
		*row = report.Blame{Code: others, Kind: row.Kind, Wait: row.Wait, Lost: row.Lost}
	})
	for _, costs := range []*[]report.Cost{&r.Profile, &r.Idleness} {
		*costs = lump(*costs, rows, keyOfCost, addCost, func(cost *report.Cost) { cost.Code = others })
	}
	r.Objects, r.ParallelRegions = r.Objects[:min(rows, len(r.Objects))], r.ParallelRegions[:min(rows, len(r.ParallelRegions))]
	if len(r.Processes) > rows {
		slices.SortStableFunc(r.Processes, func(a, b report.Process) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
		r.Processes = r.Processes[:rows]
	}
	if len(r.Threads) > rows {
		slices.SortStableFunc(r.Threads, func(a, b report.Thread) int { return cmp.Compare(b.Work+b.Wait+b.Blocked, a.Work+a.Wait+a.Blocked) })
		r.Threads = lump(r.Threads, rows, keyOfThread, addThread, func(t *report.Thread) { t.ThreadName, t.Entry = report.ThreadName{Name: others.Function}, "" })
	}
	truncateRegions(&r.Instrumented, rows, others.Function)
}

// sumRows adds up the rows that have one key, in the order in which keys first come.
func sumRows[Row any, Key comparable](a, b []Row, key func(*Row) Key, add func(sum, row *Row)) []Row {
	rows, places := []Row{}, map[Key]int{}
	for _, row := range slices.Concat(a, b) {
		if at, known := places[key(&row)]; known {
			add(&rows[at], &row)
		} else {
			places[key(&row)], rows = len(rows), append(rows, row)
		}
	}
	return rows
}

// lump takes the names from all but the first rows, and sums them.
func lump[Row any, Key comparable](rows []Row, most int, key func(*Row) Key, add func(sum, row *Row), unname func(*Row)) []Row {
	for i := most; i < len(rows); i++ {
		unname(&rows[i])
	}
	return sumRows(rows, nil, key, add)
}
