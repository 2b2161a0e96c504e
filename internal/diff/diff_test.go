package diff_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/diff"
	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

// solver reads alone, and then shares 1,200 ms of work. The first thread also refines.
func solver(t *testing.T, threads, refine int) *report.Report {
	t.Helper()
	run, main := tracetest.New(64)
	main.Work("main>read", 200)
	var workers []*tracetest.Thread
	for range threads - 1 {
		workers = append(workers, main.Create("worker").Work("worker>solve", 1200/threads).Wait(format.WaitBarrier, "step", "worker", float64(refine)).Finish())
	}
	main.Work("main>solve", 1200/threads).Work("main>refine", refine).Wait(format.WaitBarrier, "step", "main", 0)
	for _, worker := range workers {
		main.Join(worker)
	}
	main.Exit()
	r, err := build.FromDir(context.Background(), run.Write(t, t.TempDir()), build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// changed lists the rows that are not within noise, in milliseconds.
func changed(rows []diff.Row) (list []string) {
	for _, row := range rows {
		if !row.WithinNoise {
			list = append(list, strings.TrimSpace(fmt.Sprintf("%s %s %+.0f", row.Kind, row.Function, row.Delta*1e3)))
		}
	}
	return list
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

func TestRegressionIsNamed(t *testing.T) {
	d := diff.Compare(solver(t, 2, 100), solver(t, 2, 400))
	equal(t, "blame", changed(d.Blame), []string{"barrier refine +300"})
	equal(t, "profile", changed(d.Profile), []string{"refine +300"})
	equal(t, "path", changed(d.CriticalPath), []string{"refine +300"})
	equal(t, "scaling", d.Scaling, nil)
	var out strings.Builder
	if err := text.WriteDiff(&out, d, "old", "-new"); err != nil {
		t.Fatal(err)
	}
	equal(t, "text", out.String(), `B took 33% longer than A: 1.20 s against 900 ms.
A is old, 2 threads on 2 cores. B is -new, 2 threads on 2 cores.

       A       B     change
  900 ms  1.20 s    +300 ms  run time
  300 ms  600 ms    +300 ms  lost core time
  1.50 s  1.80 s    +300 ms  CPU time at work
     83%     75%  -8 points  cores in use

  lost in A    in B   change           code
     100 ms  400 ms  +300 ms  barrier  refine  app.c:6

  cpu in A    in B   change  code
    100 ms  400 ms  +300 ms  refine  app.c:6

  path in A    in B   change  code
     100 ms  400 ms  +300 ms  refine  app.c:6

Next: holdup view old ./-new
`)
}

func TestSmallChangeIsWithinNoise(t *testing.T) {
	d := diff.Compare(solver(t, 2, 100), solver(t, 2, 110))
	equal(t, "changes", append(changed(d.Blame), changed(d.Profile)...), nil)
	equal(t, "verdict", text.DiffVerdict(d), "B took as long as A, within noise: 910 ms against 900 ms.")
}

func TestWhatStoppedScalingWhicheverRunComesFirst(t *testing.T) {
	two, eight := solver(t, 2, 100), solver(t, 8, 100)
	for larger, d := range map[string]*diff.Diff{"b": diff.Compare(two, eight), "a": diff.Compare(eight, two)} {
		s := d.Scaling
		equal(t, "scaling", []any{s.Larger, math.Round(s.Speedup * 1e3), s.Ideal, math.Round(s.Computation * 1e3)}, []any{larger, 2000.0, 4.0, 1000.0})
		var limits []string
		for _, limit := range s.Limits {
			limits = append(limits, fmt.Sprintf("%s %s %.0f", limit.Kind, limit.Function, limit.Seconds*1e3))
		}
		equal(t, "limits", limits, []string{"serial read 1200", "barrier refine 600"})
	}
}

func TestFunctionsMatchAcrossRebuilds(t *testing.T) {
	profile := func(module string, line int, unnamed string, seconds float64) *report.Report {
		return &report.Report{Wall: 1, Profile: []report.Cost{
			{Code: report.Code{Function: "solve", Module: module, File: "a.c", Line: line}, Seconds: seconds},
			{Code: report.Code{Function: "libz.so.1+" + unnamed, Module: "libz.so.1"}, Seconds: 2},
		}}
	}
	d := diff.Compare(profile("app-1", 10, "0x100", 1), profile("app-2", 25, "0x180", 3))
	equal(t, "profile", changed(d.Profile), []string{"solve +2000"})
	equal(t, "rows", []any{d.Profile[0].Line, d.Profile[1].Function, len(d.Profile)}, []any{25, "libz.so.1 (other unnamed code)", 2})
}

func TestKilledRunIsNoImprovement(t *testing.T) {
	d := diff.Compare(&report.Report{Wall: 9}, &report.Report{Wall: 1, Signal: 9, Warnings: []string{"it was killed"}})
	equal(t, "verdict", text.DiffVerdict(d), "At least one of the programs did not run to its end, so B's 1.00 s against 9.00 s says little.")
	equal(t, "warnings", d.Warnings, []string{"B is incomplete: it was killed"})
}

func TestRunWhoseRecorderWasKilledHasNotEnded(t *testing.T) {
	run, main := tracetest.New(64)
	main.Work("main>read", 100)
	dir := run.Write(t, t.TempDir())
	for name, damage := range map[string]func() error{
		"no end":      func() error { return run.Manifest.Write(dir) },
		"no manifest": func() error { return os.WriteFile(filepath.Join(dir, format.ManifestName), nil, 0o600) },
	} {
		if err := damage(); err != nil {
			t.Fatal(err)
		}
		r, err := build.FromDir(context.Background(), dir, build.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if d := diff.Compare(solver(t, 2, 100), r); !d.A.Ended || d.B.Ended || d.Scaling != nil {
			t.Errorf("with %s, B is %+v, and scales as %+v", name, d.B, d.Scaling)
		}
	}
}

func TestCausesAreMatched(t *testing.T) {
	want := []string{"barrier refine +300"}
	if d := cmp.Diff(want, changed(diff.Compare(solver(t, 2, 100), solver(t, 2, 400)).Causes)); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestCauseThatIsGroupedOtherwiseHasNotChanged(t *testing.T) {
	row := func(function string, lost float64) report.Blame {
		return report.Blame{Code: report.Code{Function: function}, Kind: "serial", Lost: lost}
	}
	rows := []report.Blame{row("plan", 9), row("sort", 1)}
	whole := report.CausesOf([]report.Blame{row("plan", 10)})
	a := &report.Report{Lost: 10, Blame: rows, Causes: whole}
	b := &report.Report{Lost: 10, Blame: rows, Causes: report.CausesOf(rows)}
	for _, cause := range diff.Compare(a, b).Causes {
		if cause.Name == "sort" && !cause.WithinNoise {
			t.Errorf("sort has changed: %+v", cause)
		}
	}
}

func TestGPUChangesAreNamed(t *testing.T) {
	training := func(prepare int, kernel float64) *report.Report {
		run, main := tracetest.New(64)
		stream := main.OpenGPU("GPU-a").NewStream()
		for range 11 {
			main.Work("main>prepare", prepare).Launch(stream, "main", "gemm", kernel).Launch(stream, "main", "relu", 5).SyncStream(stream, "main")
		}
		main.Exit()
		r, err := build.FromDir(t.Context(), run.Write(t, t.TempDir()), build.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	d := diff.Compare(training(20, 30), training(5, 40))
	equal(t, "kernels", changed(d.GPU.Kernels), []string{"kernel gemm +110"})
	equal(t, "idle time", changed(d.GPU.Blame), []string{"prepare -150"})
	equal(t, "without a GPU", diff.Compare(solver(t, 1, 0), solver(t, 1, 0)).GPU, nil)
}
