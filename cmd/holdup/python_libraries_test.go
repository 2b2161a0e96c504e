package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

// callsInto reports whether a stack has native frames of a module inside a Python function.
func callsInto(stack []dumpedFrame, function, module string) bool {
	caller := slices.IndexFunc(stack, func(f dumpedFrame) bool { return f.isPython() && f.Function == function })
	return caller > 0 && slices.ContainsFunc(stack[:caller], func(f dumpedFrame) bool { return strings.HasPrefix(f.Module, module) })
}

func TestMPI4PyAndNumPyHaveBothKindsOfFrame(t *testing.T) {
	t.Parallel()
	prepareProbe(t)
	python := testenv.DebianPython(t)
	if exec.Command(python, "-c", "import mpi4py, numpy").Run() != nil {
		testenv.Missing(t, "mpi4py and NumPy", "python3-mpi4py python3-numpy")
	}
	script, err := filepath.Abs("testdata/python/ranks.py")
	check(t, err)
	c := newCluster(t, "openmpi")
	c.succeed(c.job("-n 2 holdup record -o trace " + python + " -I " + script))
	trace := filepath.Join(c.dir, "trace")

	var sorts, waits bool
	eachDumped(t, trace, func(e *dumpedEvent) {
		sorts = sorts || e.Event == "sample" && callsInto(e.Stack, "sort_rows", "_multiarray_umath")
		waits = waits || e.Event == "begin" && e.Kind == "collective" && callsInto(e.Stack, "exchange", "MPI.cpython")
	})
	if !sorts || !waits {
		t.Errorf("NumPy's frames lie inside sort_rows: %v; mpi4py's inside exchange: %v", sorts, waits)
	}
	rows := reportOf(t, trace).Blame
	at := slices.IndexFunc(rows, func(row report.Blame) bool { return row.Kind == "collective" })
	if at < 0 || rows[at].Function != "sort_rows" || filepath.Base(rows[at].File) != "ranks.py" {
		t.Errorf("the wait in Allreduce should be charged to sort_rows: %+v", rows)
	}
}
