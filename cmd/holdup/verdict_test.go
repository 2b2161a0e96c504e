package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

// planted compiles a program of testdata/planted.
func planted(t *testing.T, source, compiler string, flags ...string) string {
	t.Helper()
	return compile(t, filepath.Join(t.TempDir(), "planted"), compiler, filepath.Join("testdata/planted", source), flags...)
}

// expectCulprit goes by waiting, since lost time depends on what else the machine does.
func expectCulprit(t *testing.T, r report.Report, kind, function string) {
	t.Helper()
	var top report.Blame
	rows, preempted := ownRows(r)
	for _, row := range rows {
		if row.Kind == kind && row.Wait > top.Wait {
			top = row
		}
	}
	if top.Function != function || top.Wait+preempted < 0.05 || top.Line == 0 {
		t.Errorf("%s waits are blamed on %+v, not on %s; all rows: %+v", kind, top, function, r.Blame)
	}
}

func TestPlantedBottlenecksAreNamed(t *testing.T) {
	for _, build := range [][2]string{{"gcc", "-O2"}, {"clang", "-O0"}} {
		t.Run(build[0], func(t *testing.T) {
			program := planted(t, "threads.c", build[0], build[1], "-pthread")
			for _, kind := range []string{"mutex", "barrier", "condition", "semaphore"} {
				expectCulprit(t, analyzed(t, program, kind), kind, "culprit")
			}
			expectCulprit(t, analyzed(t, program, "timeout"), "mutex", "culprit")
		})
	}
}

func TestSourceOutsideTheCompilersDirectoryKeepsItsPath(t *testing.T) {
	prepareProbe(t)
	source, err := filepath.Abs("testdata/planted/threads.c")
	check(t, err)
	compile := exec.Command(testenv.Tool(t, "clang", "clang"), "-g", "-O2", "-pthread", "-o", "planted", source)
	compile.Dir = t.TempDir()
	check(t, compile.Run())
	if file := analyzed(t, filepath.Join(compile.Dir, "planted"), "semaphore").Profile[0].File; filepath.Clean(file) != source {
		t.Errorf("%s is called %s", source, file)
	}
}

func TestFutureIsNamedPastTheStandardLibrary(t *testing.T) {
	expectCulprit(t, analyzed(t, planted(t, "future.cc", "g++", "-O2", "-pthread")), "futex", "mesh::culprit")
}

func TestRustsMutexIsALock(t *testing.T) {
	expectCulprit(t, analyzed(t, planted(t, "mutex.rs", "rustc", "-O")), "mutex", "mutex::culprit")
}

func TestRandInAParallelLoopNamesItsCaller(t *testing.T) {
	r := analyzed(t, planted(t, "threads.c", "gcc", "-O2", "-pthread"), "rand")
	if r.Profile[0].Function != "draw" {
		t.Errorf("the profile leads with %+v", r.Profile[0])
	}
	// Whether the threads meet on the lock or take turns on a core, it is the loop that loses the time.
	rows, _ := ownRows(r)
	if runtime.NumCPU() > 1 && rows[0].Lost > 0.2*r.CoreSeconds && rows[0].Function != "draw" {
		t.Errorf("the blame leads with %+v", rows[0])
	}
}

func TestWorkInASignalHandlerIsWork(t *testing.T) {
	program := planted(t, "threads.c", "gcc", "-O2", "-pthread")
	for _, name := range []string{"handler", "handler-in-wait"} {
		r := analyzed(t, program, name)
		at := slices.IndexFunc(r.Profile, func(row report.Cost) bool { return row.Function == "culprit" })
		if at < 0 || r.Profile[at].Seconds < 0.1 {
			t.Errorf("%s: the handler used 150 ms, but the profile is %+v", name, r.Profile)
		}
		if name == "handler-in-wait" {
			expectCulprit(t, r, "semaphore", "decoy")
		}
	}
}

func TestIdleServerLosesNothing(t *testing.T) {
	r := analyzed(t, planted(t, "threads.c", "gcc", "-O2", "-pthread"), "server")
	if r.Idle < 0.45 || r.Lost > r.Idle/2 {
		t.Errorf("%v s were idle and %v s lost", r.Idle, r.Lost)
	}
}

func TestInterruptedDeadlockIsReported(t *testing.T) {
	program := planted(t, "threads.c", "gcc", "-O2", "-pthread")
	s := startSession(t, t.TempDir(), "run", "-o", "trace", program, "deadlock")
	t.Cleanup(func() { _ = syscall.Kill(-s.holdup.Process.Pid, syscall.SIGKILL) }) // it never reads its input
	s.expect("stuck")
	s.signalGroup(syscall.SIGINT)
	s.expectStatus(130)
	got := strings.Join(strings.Fields(s.stderr()), " ")
	for _, want := range []string{
		"Deadlock: 2 threads wait for each other.",
		"thread 1 (planted) mutex log_lock transfer, threads.c:", "thread 3 (planted) mutex table_lock audit, threads.c:",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks %q:\n%s", want, s.stderr())
		}
	}
}

func TestTraceOutlivesItsProgram(t *testing.T) {
	program := planted(t, "threads.c", "gcc", "-O2", "-pthread")
	dir, _ := recorded(t, program, "mutex")
	check(t, os.Remove(program))
	check(t, os.Rename(dir, dir+"-moved"))
	r := reportOf(t, dir+"-moved")
	expectCulprit(t, r, "mutex", "culprit")
	if !r.Complete || !slices.ContainsFunc(r.Objects, func(o report.Object) bool { return o.Name == "table_lock" }) {
		t.Errorf("warnings: %q, objects: %+v", r.Warnings, r.Objects)
	}
}
