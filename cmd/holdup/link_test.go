package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

// relinked builds a program through `holdup link`, which must add no warning.
func relinked(t *testing.T, compiler string, args ...string) string {
	t.Helper()
	prepareProbe(t)
	testenv.Tool(t, "objcopy", "binutils")
	program := filepath.Join(t.TempDir(), "relinked")
	output(t, append([]string{"holdup", "link", "--", testenv.Tool(t, compiler, compiler), "-O2", "-o", program, "-Wl,--fatal-warnings"}, args...)...)
	return program
}

// expectOwnCodeOnly checks that no time is given to the code that came from system archives.
func expectOwnCodeOnly(t *testing.T, r report.Report, functions ...string) {
	t.Helper()
	for _, row := range r.Profile {
		if row.Seconds > 0.015 && row.Function != "<unknown>" && !slices.Contains(functions, row.Function) {
			t.Errorf("the profile has %+v", row)
		}
	}
}

func TestStaticProgramsGiveTheSameCulprit(t *testing.T) {
	for _, build := range [][2]string{{"gcc", "-static"}, {"clang", "-static-pie"}} {
		t.Run(build[1], func(t *testing.T) {
			program := relinked(t, build[0], build[1], "-g", "testdata/planted/threads.c")
			for _, kind := range []string{"mutex", "barrier", "condition", "semaphore"} {
				r := analyzed(t, program, kind)
				expectCulprit(t, r, kind, "culprit")
				expectOwnCodeOnly(t, r, "culprit", "decoy")
			}
		})
	}
}

func TestStaticLibcIsSkippedWithoutDebugInformation(t *testing.T) {
	program := relinked(t, "gcc", "-static", "testdata/planted/threads.c")
	dir, _ := recorded(t, program, "rand")
	check(t, os.Remove(program))
	if r := reportOf(t, dir); !strings.HasPrefix(r.Profile[0].Function, "draw") {
		t.Errorf("the profile is %+v", r.Profile)
	}
}

func TestStaticFutureIsNamedPastTheStandardLibrary(t *testing.T) {
	expectCulprit(t, analyzed(t, relinked(t, "g++", "-static", "-g", "testdata/planted/future.cc")), "futex", "mesh::culprit")
}

func TestGoldLinksTheProbe(t *testing.T) {
	testenv.Tool(t, "ld.gold", "binutils")
	program := relinked(t, "gcc", "-static", "-fuse-ld=gold", "-g", "testdata/planted/threads.c")
	expectCulprit(t, analyzed(t, program, "mutex"), "mutex", "culprit")
}

func TestLLDKeepsLibcApart(t *testing.T) {
	testenv.Tool(t, "ld.lld", "lld")
	r := analyzed(t, relinked(t, "gcc", "-static", "-fuse-ld=lld", "-g", "testdata/planted/threads.c"), "mutex")
	expectCulprit(t, r, "mutex", "culprit")
	expectOwnCodeOnly(t, r, "culprit", "decoy")
}

func TestRelinkedProgramBehavesAloneAndTraced(t *testing.T) {
	source, err := filepath.Abs("testdata/linked/family.c")
	check(t, err)
	for _, linkage := range []string{"-static", "-static-pie", "-pie", "-no-pie"} {
		t.Run(linkage, func(t *testing.T) {
			program, dir := relinked(t, "gcc", linkage, source), t.TempDir()
			run := func(command ...string) {
				t.Helper()
				cmd := exec.Command(command[0], command[1:]...)
				cmd.Dir = dir
				out, err := cmd.Output()
				if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 7 || string(out) != "thread 1 2.0\nitself\ndynamic\nshell\n" {
					t.Fatalf("%q printed %q, and ended with %v", command, out, err)
				}
			}
			run(program)
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("alone, it left %v", left)
			}
			run("holdup", "record", "-o", "trace", program)
			r := reportOf(t, filepath.Join(dir, "trace"))
			got := commands(r)
			slices.Sort(got)
			// The parent, two forks of it, and three programs that they became.
			if want := "echo relinked relinked relinked relinked sh"; strings.Join(got, " ") != want || len(r.Threads) != 7 || !r.Complete {
				t.Errorf("it traced %q with %d threads; warnings: %q", got, len(r.Threads), r.Warnings)
			}
		})
	}
}
