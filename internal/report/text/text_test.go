package text_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

var update = flag.Bool("update", false, "rewrite the expected reports")

func solver(_ *tracetest.Run, main *tracetest.Thread) {
	main.Work("main>read_input", 40)
	other := main.Create("worker")
	for range 20 {
		main.Work("main>refine_mesh", 9).Wait(format.WaitBarrier, "step", "main", 0)
		other.Work("worker>smooth", 2).Wait(format.WaitBarrier, "step", "worker", 7)
		main.Take("cache_lock").Work("main>cache_insert", 3).Release("cache_lock", "main>cache_insert").Wait(format.WaitBarrier, "end", "main", 0)
		other.Wait(format.WaitMutex, "cache_lock", "worker>cache_get", 3).Wait(format.WaitBarrier, "end", "worker", 0)
	}
	main.Join(other.Finish()).Exit()
}

var cases = map[string]struct {
	script  func(*tracetest.Run, *tracetest.Thread)
	options build.Options
	threads bool
}{
	"solver":  {script: solver},
	"details": {solver, build.Options{Callers: "refine_mesh", Slowest: 1}, true},
	"samples": {script: solver, options: build.Options{TopDown: true, Lines: true}},
	"failed": {script: func(run *tracetest.Run, main *tracetest.Thread) {
		run.Manifest.Status = 3
		main.Work("main>solve", 10).Exit()
	}},
	"one-thread": {script: func(_ *tracetest.Run, main *tracetest.Thread) {
		main.Work("main>solve", 90).Work("main>evil\x1b[2J", 10).Exit()
	}},
	"healthy": {script: func(_ *tracetest.Run, main *tracetest.Thread) {
		worker := main.Create("worker").Work("worker>solve", 100).Finish()
		main.Work("main>solve", 100).Join(worker).Exit()
	}},
	"deadlock": {script: func(run *tracetest.Run, main *tracetest.Thread) {
		run.Manifest.Signal = int(syscall.SIGINT)
		other := main.Create("worker").Take("savings").Work("worker", 5)
		main.Take("checking").Work("main", 5).Begin(tracetest.Wait{Kind: format.WaitMutex, On: "savings", In: "main>transfer"}).Die(995)
		other.Begin(tracetest.Wait{Kind: format.WaitMutex, On: "checking", In: "worker>audit"}).Die(995)
	}},
}

func TestReports(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			run, main := tracetest.New(8)
			c.script(run, main)
			expectText(t, name, run, c.options, text.Options{Threads: c.threads})
		})
	}
}

func expectText(t *testing.T, name string, run *tracetest.Run, options build.Options, show text.Options) {
	t.Helper()
	r, err := build.FromDir(context.Background(), run.Write(t, t.TempDir()), options)
	var got strings.Builder
	if show.Dir = "my trace"; err == nil {
		err = text.Write(&got, r, show)
	}
	path := filepath.Join("testdata", name+".txt")
	if err == nil && *update {
		err = os.WriteFile(path, []byte(got.String()), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), got.String()); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
