package main

import (
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

// A static libgomp draws glibc's warning about dlopen, with or without holdup.
const allowWarnings = "-Wl,--no-fatal-warnings"

func TestOpenMPFromAnArchiveIsTracedOnce(t *testing.T) {
	archive := strings.TrimSpace(string(output(t, testenv.Tool(t, "gcc", "gcc"), "-print-file-name=libgomp.a")))
	for name, flags := range map[string][]string{
		"static program": {"-static-pie", allowWarnings}, "dynamic program": {archive}, "shared runtime": {"-Wl,--as-needed"},
	} {
		t.Run(name, func(t *testing.T) {
			program := relinked(t, "gcc", append([]string{"-g", "-fopenmp", "testdata/planted/teams.c"}, flags...)...)
			for _, kind := range []string{"barrier", "critical"} {
				r := analyzed(t, program, kind)
				if warnings := strings.Join(r.Warnings, "\n"); strings.Contains(warnings, "linked into it") {
					t.Error(warnings)
				}
				expectCulprit(t, r, kind, "culprit")
				expectOwnCodeOnly(t, r, "culprit", "decoy")
				if regions := r.ParallelRegions; len(r.Threads) != 2 || len(regions) != 1 || regions[0].Function != kind {
					t.Errorf("%s has %d threads, and the regions %+v", kind, len(r.Threads), regions)
				}
			}
		})
	}
}

func TestOpenMPFromAnArchiveNeedsRelinking(t *testing.T) {
	archive := strings.TrimSpace(string(output(t, testenv.Tool(t, "gcc", "gcc"), "-print-file-name=libgomp.a")))
	program := compile(t, filepath.Join(t.TempDir(), "teams"), "gcc", "testdata/planted/teams.c", "-fopenmp", archive)
	trace, _ := recorded(t, program, "barrier")
	expectWarning(t, reportOf(t, trace), "teams has libgomp linked into it")
	output(t, testenv.Tool(t, "strip", "binutils"), program)
	expectWarning(t, reportOnRun(t, program, "barrier"), "teams has libgomp linked into it")

	program = relinked(t, "gcc", "-s", "-fopenmp", "testdata/planted/teams.c", archive)
	expectNoMention(t, reportOnRun(t, program, "barrier").Warnings, "linked into it")
}

func TestStaticFortranIsTraced(t *testing.T) {
	program := relinked(t, "gfortran", "-static", "-g", "-fopenmp", "testdata/linked/teams.f90", allowWarnings)
	output(t, program)
	expectCulprit(t, analyzed(t, program), "barrier", "culprit")
}

func TestXLStandInGivesTheBlame(t *testing.T) {
	const sources = "../../probe/testdata/programs/xlsmp_"
	gcc, dir := testenv.Tool(t, "gcc", "gcc"), t.TempDir()
	var objects []string
	for _, name := range []string{"runtime", "pool"} {
		objects = append(objects, filepath.Join(dir, name+".o"))
		output(t, gcc, "-g", "-O2", "-fPIC", "-c", "-o", objects[len(objects)-1], sources+name+".c")
	}
	library, archive, preloaded := filepath.Join(dir, "libxlsmp.so"), filepath.Join(dir, "libxlsmp.a"), filepath.Join(dir, "app")
	output(t, append([]string{gcc, "-shared", "-pthread", "-o", library}, objects...)...)
	output(t, append([]string{testenv.Tool(t, "ar", "binutils"), "rcs", archive}, objects...)...)
	output(t, gcc, "-g", "-O2", "-o", preloaded, sources+"app.c", library)
	for name, program := range map[string]string{
		"preloaded":       preloaded,
		"static program":  relinked(t, "gcc", "-g", "-static", sources+"app.c", archive),
		"dynamic program": relinked(t, "gcc", "-g", sources+"app.c", archive),
	} {
		t.Run(name, func(t *testing.T) {
			for _, scene := range []string{"barrier", "chunks"} {
				r := analyzed(t, program, scene)
				expectOwnCodeOnly(t, r, "culprit", "decoy", "millis_of")
				if top := mostAwaited(r); top.Function != "culprit" {
					t.Errorf("in %s the blame leads with %+v; all rows: %+v", scene, top, r.Blame)
				}
			}
		})
	}
}

func mostAwaited(r report.Report) (top report.Blame) {
	rows, _ := ownRows(r)
	for _, row := range rows {
		if row.Wait > top.Wait {
			top = row
		}
	}
	return top
}
