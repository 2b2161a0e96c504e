package main

import (
	"slices"
	"testing"

	"holdup/internal/report"
)

// expectWaste wants a row to have most of the CPU time. Other programs' load changes no share of that.
func expectWaste(t *testing.T, r report.Report, kind, function string) {
	t.Helper()
	var work float64
	for _, thread := range r.Threads {
		work += thread.Work
	}
	if !slices.ContainsFunc(r.Blame, func(row report.Blame) bool { return row.Kind == kind && row.Function == function && row.Lost > work/3 }) {
		t.Errorf("%s in %s has not lost a third of %.3f s of work: %+v", kind, function, work, r.Blame)
	}
}

func TestMemoryThatIsFaultedInAgainIsLost(t *testing.T) {
	program := planted(t, "waste.c", "gcc", "-O2", "-fopenmp")
	expectWaste(t, analyzed(t, program, "faults"), "page-faults", "step")

	r := analyzed(t, program, "growth")
	if kernel := r.Threads[0].Kernel; kernel < r.Threads[0].Work/3 || r.Wasted > kernel/10 || r.Kernel[0].Function != "touch" {
		t.Errorf("of the first faults, %.3f s are wasted; the kernel has %.3f s, in %+v", r.Wasted, kernel, r.Kernel)
	}
}

func TestTinyTasksAndAtomicsAreLost(t *testing.T) {
	for _, compiler := range []string{"gcc", "clang"} {
		t.Run(compiler, func(t *testing.T) {
			teamsProgram(t, compiler) // It says what is missing.
			program := planted(t, "waste.c", compiler, "-O2", "-fopenmp")
			expectWaste(t, analyzed(t, program, "atomic"), "contention", "add_up")

			r := analyzed(t, program, "tasks")
			expectWaste(t, r, "runtime", "descend")
			const each = 1<<18 - 1
			if len(r.Tasks) != 2 || slices.ContainsFunc(r.Tasks, func(c report.TaskConstruct) bool {
				return c.Function != "descend" || c.Count > each || c.Count < each*99/100 || c.Median <= 0 || c.Median > 1e-3
			}) {
				t.Errorf("two constructs of %d tasks each show as %+v", each, r.Tasks)
			}
		})
	}
}
