package build_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func pause(t *tracetest.Thread, thread, from, to uint64) {
	t.Define(format.Window{Nanos: from * 1e6, Paused: spec.PausedByUser, Thread: thread}.At(0))
	t.Define(format.Window{Nanos: to * 1e6, Thread: thread}.At(0))
}

// heldLock has a serial start of 20 ms, and then a lock that is held for 60 ms while another thread wants it.
func heldLock() (*tracetest.Run, *tracetest.Thread) {
	run, main := tracetest.New(64)
	other := main.Work("main>setup", 20).Take("lock").Create("worker")
	main.Work("main>hold", 60).Release("lock", "main>hold").Work("main>rest", 20)
	other.Wait(mutex, "lock", "worker>get", 60).Work("worker>use", 20).Finish()
	main.Exit()
	return run, main
}

func TestAWaitGoesOnAfterAPause(t *testing.T) {
	run, main := heldLock()
	pause(main, 0, 0, 50)
	r := analyze(t, run)
	wantBlame(t, r, rows{"mutex hold": {30, 30}})
	equal(t, "profile", byFunction(r.Profile), map[string]float64{"hold": 30, "rest": 20, "use": 20})
	equal(t, "paused, counted and unrecorded", []float64{ms(r.Paused), ms(r.CoreSeconds), ms(r.Threads[1].Unrecorded)}, []float64{50, 100, 30})
	equal(t, "complete", r.Complete, true)
}

func TestAPausedThreadLeavesTheCapacity(t *testing.T) {
	run, main := heldLock()
	pause(main, 2, 20, 70)
	r := analyze(t, run)
	wantBlame(t, r, rows{"serial setup": {0, 20}, "mutex hold": {10, 10}})
	equal(t, "paused and counted", []float64{ms(r.Paused), ms(r.CoreSeconds)}, []float64{0, 150})
}

func TestAPoolIsIdleAfterAPause(t *testing.T) {
	run, main := tracetest.New(64)
	team := main.NewTeam(2)
	body := func(_ int, thread *tracetest.Thread) { thread.Work("main>loop", 10) }
	team.Run("main>region", body)
	main.Work("main>alone", 40)
	team.Run("main>region", body)
	main.Exit()
	pause(main, 0, 5, 30)
	wantBlame(t, analyze(t, run), rows{"serial alone": {20, 20}})
}

func TestFoldsAddUpToTheWholeReport(t *testing.T) {
	run, main := heldLock()
	whole := analyze(t, run)
	dir := run.Write(t, t.TempDir())
	for _, cut := range []int64{10e6, 40e6, 55e6} {
		foldAt(t, dir, cut)
		// The streams are cut only after the totals are written, and both states must read the same.
		for range 2 {
			r, err := build.FromDir(context.Background(), run.Write(t, dir), build.Options{})
			if err != nil {
				t.Fatal(err)
			}
			checkSums(t, r)
			wantBlame(t, r, rows{"serial setup": {0, 20}, "mutex hold": {60, 60}})
			equal(t, "profile", byFunction(r.Profile), byFunction(whole.Profile))
			equal(t, "times and waits", []float64{ms(r.Wall), ms(r.Folded), ms(r.Threads[0].Work), float64(r.Objects[0].Waits)},
				[]float64{100, float64(cut) / 1e6, 100, 1})
			main.Define(format.Cut{Nanos: uint64(cut)}.At(0))
		}
	}
	if err := os.WriteFile(filepath.Join(dir, format.TotalsName), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := build.FromDir(context.Background(), dir, build.Options{})
	if err != nil || ms(r.Dropped) != 55 || !strings.Contains(r.Warnings[0], "damaged") {
		t.Errorf("with damaged totals: %v, %+v", err, r)
	}
}

func foldAt(t *testing.T, dir string, cut int64) format.Totals {
	t.Helper()
	totals, err := build.Fold(t.Context(), build.Folding{Dir: dir, StreamDir: dir, Cut: cut, Bytes: 1 << 20})
	if err != nil || totals.Write(dir) != nil {
		t.Fatal(err)
	}
	return totals
}

func TestFoldsAddUpCommands(t *testing.T) {
	run, main := tracetest.New(2)
	main.Reap(main.Spawn("fetch").Work("main>copy", 30).Exit())
	main.Reap(main.Spawn("pack").Work("main>deflate", 50).Exit()).Exit()
	dir := run.Write(t, t.TempDir())
	foldAt(t, dir, 40e6)
	var commands [][]any
	for _, cost := range reportOn(t, dir).Commands {
		commands = append(commands, []any{cost.Command, ms(cost.Seconds)})
	}
	equal(t, "the commands", commands, [][]any{{"pack", 50.0}, {"fetch", 30.0}})
}

func TestOldTotalsOfALinkedProgramAddUpWithItsEvents(t *testing.T) {
	run, main := tracetest.New(2)
	main.Work("main>libz:deflate", 100).Exit()
	run.SetProgram("/lib/libz.so.1", "/lib/libz.so.1")
	dir := run.Write(t, t.TempDir())
	totals := foldAt(t, dir, 40e6)
	totals.Report = bytes.Replace(totals.Report, []byte(`"causes":`), []byte(`"absent":`), 1) // as holdup 0.1 stored them
	if err := totals.Write(dir); err != nil {
		t.Fatal(err)
	}
	run.SetProgram("/usr/bin/squeeze", "/lib/libz.so.1")
	profile := reportOn(t, run.Write(t, dir)).Profile
	equal(t, "the profile", []any{len(profile), profile[0].Module, ms(profile[0].Seconds)}, []any{1, "squeeze", 100.0})
}
