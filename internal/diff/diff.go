// Package diff compares two reports. Its value is also the JSON of `holdup diff`, and times are seconds.
package diff

import (
	"fmt"
	"math"
	"path/filepath"

	"holdup/internal/report"
)

// Schema is the version of the JSON.
const Schema = 1

// One run of each cannot show how much runs vary. So noise is what a quiet machine usually has, and for a
// function also its sampling error.
const (
	runVariation = 0.03
	startJitter  = 0.002
	samplePeriod = 0.004
	// factorNoise is that of an efficiency, which lies between 0 and 1.
	factorNoise = 0.02
)

// Diff is what changed from run A to run B.
type Diff struct {
	Schema int `json:"schema"`
	A      Run `json:"a"`
	B      Run `json:"b"`

	Wall    Change `json:"wall_seconds"`
	Lost    Change `json:"lost_seconds"`
	Wait    Change `json:"wait_seconds"`
	Work    Change `json:"work_seconds"`
	Factors []Row  `json:"efficiency"`
	// The rows of each table go by the size of their change. They are never cut.
	Causes       []Row `json:"causes"`
	Blame        []Row `json:"blame"`
	Profile      []Row `json:"profile"`
	CriticalPath []Row `json:"critical_path"`
	Regions      []Row `json:"regions"`
	// GPU is absent unless one of the runs used one.
	GPU *GPU `json:"gpu,omitempty"`
	// Scaling is absent unless the runs differ in their numbers of threads, ranks or cores, and both ended.
	Scaling  *Scaling `json:"scaling,omitempty"`
	Warnings []string `json:"warnings"`
}

// Run describes one side.
type Run struct {
	Command []string `json:"command"`
	Cores   float64  `json:"cores"`
	Width   int      `json:"width"`
	Ranks   int      `json:"ranks"`
	// Ended is false if the program was killed, still runs, or was not seen to end, so that its time says little.
	Ended  bool `json:"ended"`
	Status int  `json:"exit_status"`
}

// Change is one figure in both runs.
type Change struct {
	A     float64 `json:"a"`
	B     float64 `json:"b"`
	Delta float64 `json:"change"`
	// Noise is the largest change that could well be chance.
	Noise       float64 `json:"noise"`
	WithinNoise bool    `json:"within_noise"`
}

func change(a, b, noise float64) Change { return Change{a, b, b - a, noise, math.Abs(b-a) <= noise} }

// Growth is the change as a share of A.
func (c Change) Growth() float64 { return c.Delta / max(c.A, 1e-9) }

// Compare matches functions by name alone, since a rebuild moves their lines and may rename their module.
func Compare(a, b *report.Report) *Diff {
	d := &Diff{Schema: Schema, A: runOf(a), B: runOf(b), Warnings: append(warningsOf("A", a), warningsOf("B", b)...)}
	wallNoise := runVariation*max(a.Wall, b.Wall) + startJitter
	coreNoise := wallNoise * max(a.Cores, b.Cores, 1)
	d.Wall, d.Lost, d.Work = change(a.Wall, b.Wall, wallNoise), change(a.Lost, b.Lost, coreNoise/2), change(workOf(a), workOf(b), coreNoise)
	d.Wait = change(a.Wait, b.Wait, max(coreNoise/2, runVariation*max(a.Wait, b.Wait)))
	d.Factors = factorRows(a, b)
	d.Causes = matchCauses(a, b, sampled(coreNoise/4))
	d.Blame = match(blameRows(a), blameRows(b), sampled(coreNoise/4))
	d.Profile = match(costRows(a.Profile), costRows(b.Profile), sampled(0))
	d.CriticalPath = match(pathRows(a), pathRows(b), sampled(wallNoise/4))
	d.Regions = matchRegions(a, b, func(x, y float64) float64 { return runVariation*max(x, y) + wallNoise/4 })
	d.GPU = compareGPUs(a, b, wallNoise)
	d.Scaling = scalingOf(d, a, b)
	if d.A.Ended && d.B.Ended && a.Status != b.Status {
		d.Warnings = append(d.Warnings, fmt.Sprintf("A exited with status %d and B with %d, so they may not have done the same work", a.Status, b.Status))
	}
	if len(a.Command) > 0 && len(b.Command) > 0 && !shareCode(d.Profile) {
		d.Warnings = append(d.Warnings, fmt.Sprintf("%s and %s have no function in common", filepath.Base(a.Command[0]), filepath.Base(b.Command[0])))
	}
	return d
}

// sampled gives the noise of times that samples have divided: two standard errors, and the run's own.
func sampled(floor float64) func(a, b float64) float64 {
	return func(a, b float64) float64 {
		return max(floor, samplePeriod, math.Hypot(2*math.Sqrt((a+b)*samplePeriod), runVariation*max(a, b)))
	}
}

func runOf(r *report.Report) Run {
	run := Run{Command: r.Command, Cores: r.Cores, Width: r.Width, Ended: r.Signal == 0 && !r.Running && !r.EndUnknown, Status: r.Status}
	if r.MPI != nil {
		run.Ranks = r.MPI.Size
	}
	return run
}

func workOf(r *report.Report) (seconds float64) {
	for _, thread := range r.Threads {
		seconds += thread.Work
	}
	return seconds
}

func warningsOf(side string, r *report.Report) []string {
	warnings := []string{}
	for _, warning := range r.Warnings {
		warnings = append(warnings, side+" is incomplete: "+warning)
	}
	if r.Paused > runVariation*r.Wall {
		warnings = append(warnings, side+" was paused for part of its run; its run time includes that part, and the other figures do not")
	}
	var offCPU float64
	for _, row := range r.Blame {
		if row.Kind == "off-cpu" {
			offCPU += row.Lost
		}
	}
	if offCPU > 0.1*r.CoreSeconds && offCPU > 0.05 {
		warnings = append(warnings, side+" lost over a tenth of its core time off the CPU: if other programs were running, record it again")
	}
	return warnings
}

func shareCode(profile []Row) bool {
	var inA, inB bool
	for _, row := range profile {
		if inA, inB = inA || row.A > 0, inB || row.B > 0; row.A > 0 && row.B > 0 {
			return true
		}
	}
	return !inA || !inB
}
