// Package fold adds up the results for the parts of a run whose events did not fit in the size limit.
//
// Totals are an unfinished report with only the fields that can be added: its notes still have their
// figures as numbers, and its percentiles their histograms. Follow adds totals over time, and Add over recorders.
package fold

import (
	"holdup/internal/analysis/blame"
	"holdup/internal/model"
	"holdup/internal/report"
)

// Totals returns the parts of an unfinished report that can be added up, with the given warnings.
func Totals(r *report.Report, warnings []string) *report.Report {
	sum := &report.Report{
		Schema: r.Schema, From: r.From, Wall: r.Wall, Cores: r.Cores, UsableCores: r.UsableCores, Width: r.Width, CoreSeconds: r.CoreSeconds,
		Wait: r.Wait, Lost: r.Lost, Idle: r.Idle, Unexplained: r.Unexplained, Estimated: r.Estimated, Error: r.Error,
		Warnings: warnings, Processes: r.Processes, Threads: r.Threads,
		Profile: r.Profile, Idleness: r.Idleness, ParallelRegions: r.ParallelRegions, Objects: r.Objects,
		Samples: report.Samples{Commands: r.Commands},
		GPU:     r.GPU, GPUWait: r.GPUWait, Waste: r.Waste, Instrumented: r.Instrumented, Windows: report.Windows{Paused: r.Paused, Starved: r.Starved},
	}
	rows, causes := r.Blame, r.Causes
	if r.MPI != nil && len(r.MPI.Ranks) < r.MPI.Size {
		rows = withoutMPICauses(rows)
		causes = replaceMPICauses(causes, rows)
	}
	Add(sum, &report.Report{Blame: rows, Causes: causes})
	return sum
}

// Prepend extends the report on a run's remaining events to the whole run, given the totals up to the cut.
func Prepend(r, totals *report.Report, cut model.Nanos) {
	Follow(r, totals)
	r.From = 0
	r.Folded = cut.Seconds()
	r.Run = max(r.Run, r.Folded)
	r.ExtendPath(report.Folded, r.Run-r.Wall)
	r.Wall = r.Run
}

// Follow adds the totals of the time just before r's. Both parts get the capacity of the wider, as they
// would in one report on both.
func Follow(r, earlier *report.Report) {
	cores := max(r.Cores, earlier.Cores)
	widen(r, cores)
	widen(earlier, cores)
	r.UsableCores = max(r.UsableCores, earlier.UsableCores)
	r.Width = max(r.Width, earlier.Width)
	r.Paused += earlier.Paused
	r.Starved += earlier.Starved
	followGPU(r, earlier)
	addTables(r, earlier)
}

// Add adds the totals of other cores during the same time.
func Add(r, other *report.Report) {
	r.Cores += other.Cores
	r.UsableCores += other.UsableCores
	r.Width += other.Width
	r.Paused = max(r.Paused, other.Paused)
	r.Starved = max(r.Starved, other.Starved)
	addGPU(r, other)
	addTables(r, other)
}

// addTables adds all that adds up in the same way over time and over cores.
func addTables(r, other *report.Report) {
	if other.Estimated || r.Estimated {
		r.Estimated = true
		r.Error = (r.Error*r.Lost + other.Error*other.Lost) / max(r.Lost+other.Lost, 1e-9)
	}
	r.CoreSeconds += other.CoreSeconds
	r.Wait += other.Wait
	r.Lost += other.Lost
	r.Idle += other.Idle
	r.GPUWait += other.GPUWait
	r.Unexplained += other.Unexplained
	r.Warnings = sumRows(r.Warnings, other.Warnings, func(warning *string) string { return *warning }, func(_, _ *string) {})
	r.Processes = sumProcesses(r.Processes, other.Processes)
	r.Threads = sumRows(other.Threads, r.Threads, keyOfThread, addThread)
	r.Causes = sumCauses(causesOf(r), causesOf(other))
	r.Blame = sumBlame(r.Blame, other.Blame)
	r.Commands = sumCommands(r, other)
	r.Profile = sumCosts(r.Profile, other.Profile)
	r.Idleness = sumCosts(r.Idleness, other.Idleness)
	r.ParallelRegions = largestFirst(sumRows(r.ParallelRegions, other.ParallelRegions, keyOfParallelRegion, addParallelRegion),
		func(p report.ParallelRegion) float64 { return p.Seconds })
	r.Objects = largestFirst(sumRows(r.Objects, other.Objects, keyOfObject, addObject), func(o report.Object) float64 { return o.Wait })
	addWaste(&r.Waste, &other.Waste)
	addInstrumented(&r.Instrumented, &other.Instrumented)
}

// widen raises a report's capacity. No thread waited on the further cores, so their time is serial loss of
// the code that ran. It is idle in the same proportion as the rest.
func widen(r *report.Report, cores float64) {
	if r.Cores == 0 || cores <= r.Cores {
		r.Cores = max(r.Cores, cores)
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
	more := &report.Report{CoreSeconds: extra, Idle: idle, Lost: extra - idle}
	for _, cost := range costs {
		if lost := more.Lost * cost.Seconds / worked; lost > 0 {
			more.Blame = append(more.Blame, report.Blame{Code: cost.Code, Kind: blame.Serial.String(), Lost: lost, Note: report.TooFewThreads})
		}
	}
	r.Cores = cores
	addTables(r, more)
}

// Shift moves the times that count from the start of the run.
func Shift(r *report.Report, seconds float64) {
	for i := range r.Processes {
		p := &r.Processes[i]
		p.Start, p.End = max(0, p.Start+seconds), max(0, p.End+seconds)
	}
}
