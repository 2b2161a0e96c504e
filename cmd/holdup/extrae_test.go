package main

import (
	"debug/elf"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/record/probebuild"
	"holdup/internal/report"
)

func extraeFlags(t *testing.T) []string {
	t.Helper()
	prepareProbe(t)
	return strings.Fields(string(output(t, "holdup", "flags", "--extrae")))
}

func countDefinitions(t *testing.T, dir string, kind format.Kind) (count int) {
	t.Helper()
	paths, err := format.Streams(dir)
	check(t, err)
	stream, err := format.OpenStream(paths[0])
	check(t, err)
	defer stream.Close()
	stream.Definitions(func(event *format.Event) {
		if event.Kind == kind {
			count++
		}
	})
	return count
}

var extraeCases = map[string]struct{ kinds, events string }{
	"typed": {"typed push pop options", `1 typed 1000 0
		1 typed 1000 1
		1 push extrae:1000 "read" 0
		1 typed 1000 2
		1 pop extrae:1000 0 0
		1 push extrae:1000 "solve" 0
		1 typed 1000 3
		1 pop extrae:1000 0 0
		1 push extrae:1000 "Phase: 3" 0
		1 typed 7 1099511627776
		1 push extrae:7 "type 7: 1099511627776" 0
		1 typed 40000012 0
		1 pop extrae:1000 0 0
		1 typed 40000012 1
		1 options 8
		1 typed 40000018 2`},
	"functions": {"push pop", `1 push extrae:60000019 "functions" 0
		1 push extrae:60000019 "functions" 1
		1 push extrae:60000019 "by_address" 2
		1 pop extrae:60000019 2 0
		1 pop extrae:60000019 1 0
		1 pop extrae:60000019 0 0
		1 pop extrae:60000019 0 1
		1 push extrae:1004 "by_address" 0
		1 pop extrae:1004 0 0
		1 push extrae:1004 "scripted" 0`},
	"combined": {"typed push callers user_send", `1 typed 1000 1
		1 push extrae:1000 "type 1000: 1" 0
		1 typed 60000019 @
		1 push extrae:60000019 "combined" 0
		1 callers combined
		1 user_send 4294967295 0 0 0`},
	"late_ends": {"push pop", `1 push extrae:60000019 "late_ends" 0
		1 push extrae:1000 "type 1000: 1" 0
		1 pop extrae:60000019 0 0
		1 pop extrae:1000 0 0`},
	"tasks": {"push", `1 push extrae:1000 "labelled by the other" 0`},
	"virtual_threads": {"push pop set_aside push_again virtual_resume virtual_suspend", `1 virtual_resume 1
		1 push extrae:1002 "parent" 0
		1 push extrae:1002 "child" 1
		1 set_aside extrae:1002 1
		1 set_aside extrae:1002 0
		1 virtual_suspend
		1 virtual_resume 4000000000
		1 push extrae:1002 "child" 0
		1 pop extrae:1002 0 0
		2 virtual_resume 1
		2 push_again extrae:1002 "parent" 0
		2 push_again extrae:1002 "child" 1
		2 pop extrae:1002 1 0
		2 pop extrae:1002 0 0
		2 virtual_suspend`},
}

func TestExtraeStandIn(t *testing.T) {
	t.Parallel()
	program := buildMarked(t, filepath.Join(t.TempDir(), "program"), "extrae_calls.c", append(extraeFlags(t), "-lmpitrace")...)
	traces := map[string]string{}
	for name, want := range extraeCases {
		output(t, program, name)
		traces[name], _ = recorded(t, program, name)
		t.Run(name, func(t *testing.T) { expectDumped(t, traces[name], want.kinds, want.events) })
	}
	t.Run("is off untraced", func(t *testing.T) {
		if _, traced := recorded(t, program, "typed"); string(traced)+string(output(t, program, "typed")) != "1 1\n0 1\n" {
			t.Errorf("traced, it prints %q", traced)
		}
	})
	t.Run("one timestamp", func(t *testing.T) {
		times := regexp.MustCompile(`(?m)^(\S+) \S+ (?:typed|push|callers|user_send)`).FindAllSubmatch(output(t, "holdup", "dump", traces["combined"]), -1)
		if len(slices.CompactFunc(times, func(a, b [][]byte) bool { return string(a[1]) == string(b[1]) })) != 1 {
			t.Errorf("the times are %q", times)
		}
	})
	t.Run("messages", func(t *testing.T) {
		rows := reportOf(t, traces["tasks"]).UserMessages
		if len(rows) != 1 || rows[0] != (report.UserMessages{To: 1, Messages: 1, Bytes: 64, Mean: rows[0].Mean, Longest: rows[0].Mean}) {
			t.Errorf("the messages are %+v", rows)
		}
	})
	t.Run("thread names", func(t *testing.T) { expectThreadNamed(t, reportOf(t, traces["virtual_threads"]), 2, "finisher") })
	t.Run("a plain number", func(t *testing.T) {
		trace, _ := recorded(t, program, "counting")
		expectRegionCalls(t, reportOf(t, trace), map[string]int{"Iteration": 3000})
		if defined := countDefinitions(t, trace, format.KindRegion); defined != 1024+1 {
			t.Errorf("it defines %d regions", defined)
		}
	})
	t.Run("the report's regions", func(t *testing.T) {
		expectRegionCalls(t, reportOf(t, traces["typed"]), map[string]int{"read": 1, "solve": 1, "Phase: 3": 1, "type 7: 1099511627776": 1})
		expectRegionCalls(t, reportOf(t, traces["virtual_threads"]), map[string]int{"parent": 1, "child": 2})
	})
	t.Run("counters", func(t *testing.T) {
		trace := filepath.Join(t.TempDir(), "trace")
		output(t, "holdup", "record", "-o", trace, "--counters", "page-faults", "--counters-at", "mpi", "--", program, "counters")
		events := dumped(t, trace, "typed reading options")
		from, to := slices.Index(events, "1 typed 1000 1"), slices.Index(events, "1 options 0")
		want := []string{"1 reading page-faults", "1 typed 1000 2", "1 reading page-faults"}
		if from < 0 || to < from || !slices.Equal(events[from+1:to], want) || len(events) > to+2 {
			t.Errorf("the events are %q", events)
		}
	})
}

func TestExtraeFortran(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	program := buildMarked(t, filepath.Join(dir, "program"), "extrae_calls.f90", append(extraeFlags(t), "-J"+dir)...)
	trace, traced := recorded(t, program)
	if got := string(traced) + string(output(t, program)); got != "1 5 255\n0 5 255\n" {
		t.Errorf("traced and untraced, it prints %q", got)
	}
	expectDumped(t, trace, "push", `1 push extrae:1000 "read" 0
		1 push extrae:60000019 "solve" 0
		1 push extrae:1000 "step" 0
		1 push extrae:7 "type 7: 5" 0
		1 push extrae:60000019 "by_address" 0
		1 push extrae:60000019 "by_name" 0`)
}

func TestExtraeFortranConstants(t *testing.T) {
	t.Parallel()
	program := compile(t, filepath.Join(t.TempDir(), "program"), "gfortran", "testdata/markers/extrae_constants.f", extraeFlags(t)...)
	if got := string(output(t, program)); got != "0 1 2 3 0 64 128 255 255\n" {
		t.Errorf("they are %q", got)
	}
}

func TestExtraeThroughItsHandle(t *testing.T) {
	prepareProbe(t)
	t.Parallel()
	dir := t.TempDir()
	library := buildMarked(t, filepath.Join(dir, "libseqtrace.so"), "extrae_handle.c", "-DLIBRARY")
	trace := recordedUnchanged(t, buildMarked(t, filepath.Join(dir, "program"), "extrae_handle.c"), library)
	expectDumped(t, trace, "typed", "1 typed 1000 1\n1 typed 1000 2")
}

func TestExtraeRelinked(t *testing.T) {
	t.Parallel()
	flags := slices.Concat(extraeFlags(t), strings.Fields(string(output(t, "holdup", "flags", "--link"))), []string{"-static"})
	program := buildMarked(t, filepath.Join(t.TempDir(), "program"), "extrae_calls.c", flags...)
	output(t, program, "typed")
	trace, _ := recorded(t, program, "typed")
	expectDumped(t, trace, extraeCases["typed"].kinds, extraeCases["typed"].events)
}

func TestExtraesOtherNames(t *testing.T) {
	w := newWorkshop(t)
	w.shell("gcc -DLIBRARY -c -fPIC -o own.o namesakes.c && gcc -shared -o own.so own.o && gcc -o app namesakes.c ./own.so")
	w.shell("holdup link -- gcc -static -o static namesakes.c own.o")
	for _, program := range []string{"./app", "./static"} {
		if got := w.expect(program).output; got != "30.5 8\n" {
			t.Errorf("%s has its own functions of these names, and they give %q", program, got)
		}
	}
	w.shell("holdup link -- gcc -static -DSPELLINGS -o static namesakes.c $(holdup flags --extrae)")
	w.expect("./static", "1[] 1[] 1[] 1[]")
}

func TestRealExtrae(t *testing.T) {
	prepareProbe(t)
	t.Parallel()
	dir := t.TempDir()
	library := buildMarked(t, filepath.Join(dir, "libseqtrace-5.1.2.so"), "extrae_library.c")
	program := buildMarked(t, filepath.Join(dir, "program"), "extrae_linked.c", library)
	const events = "1 typed 60000019 @\n1 typed 1 1\n1 typed 1 2\n1 typed 1 3\n1 typed 1 0\n1 typed 60000019 0"
	expectDumped(t, recordedUnchanged(t, "env", "EXTRAE_ON=1", program), "typed", events)

	trace, printed := recorded(t, program)
	expectDumped(t, trace, "typed", events)
	if want := "state 1, in main 1\nevent 1 1\nevent 1 2\nevent 1 3\nevent 1 0\n"; string(printed) != want {
		t.Errorf("with Extrae off, it prints %q", printed)
	}
}

// A function that only one of them had would fail to link, or go unrecorded.
func TestStandInHasTheProbesNames(t *testing.T) {
	t.Parallel()
	exports := func(path string) (names []string) {
		file, err := elf.Open(path)
		check(t, err)
		defer func() { _ = file.Close() }()
		symbols, err := file.DynamicSymbols()
		check(t, err)
		for _, symbol := range symbols {
			if name := strings.ToLower(symbol.Name); strings.HasPrefix(name, "extrae_") || strings.Contains(name, "trace_") && name[0] != '_' {
				names = append(names, symbol.Name)
			}
		}
		return slices.Sorted(slices.Values(slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "eztrace") })))
	}
	standIn := exports(filepath.Join(strings.TrimPrefix(extraeFlags(t)[1], "-L"), "libseqtrace.so"))
	library, err := probebuild.Library(t.Output())
	check(t, err)
	if probe := exports(library); len(standIn) < 700 || !slices.Equal(standIn, probe) {
		t.Errorf("the stand-in has %q, and the probe %q", standIn, probe)
	}
}
