package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format/spec"
	"holdup/internal/report"
	"holdup/internal/testenv"
)

// buildMarked compiles a file of testdata/markers to path, and returns path.
func buildMarked(t *testing.T, path, source string, flags ...string) string {
	t.Helper()
	compiler := "gcc"
	if strings.HasSuffix(source, ".f90") {
		compiler = "gfortran"
	}
	command := []string{testenv.Tool(t, compiler, compiler), "-g", "-Wall", "-Werror", "-o", path, filepath.Join("testdata/markers", source), "-pthread"}
	if strings.Contains(filepath.Base(path), ".so") {
		command = append(command, "-shared", "-fPIC", "-Wl,-soname,"+filepath.Base(path))
	}
	output(t, slices.Concat(command, []string{"-Wl,-rpath,$ORIGIN"}, flags, []string{"-ldl"})...)
	return path
}

// dumped returns the events of some kinds, in time order. Each is its thread's place in the order of appearance,
// its kind and its arguments. Addresses of code, which vary, are "@".
func dumped(t *testing.T, dir, kinds string) (lines []string) {
	t.Helper()
	var threads []any
	decoder := json.NewDecoder(bytes.NewReader(output(t, "holdup", "dump", "--json", dir)))
	for decoder.UseNumber(); decoder.More(); {
		var event map[string]any
		check(t, decoder.Decode(&event))
		kind := event["event"].(string)
		if !slices.Contains(strings.Fields(kinds), kind) {
			continue
		}
		if !slices.Contains(threads, event["tid"]) {
			threads = append(threads, event["tid"])
		}
		words := []string{fmt.Sprint(slices.Index(threads, event["tid"]) + 1), kind}
		for _, arg := range spec.Events[slices.IndexFunc(spec.Events, func(e spec.Event) bool { return e.Name == kind })].Args {
			words = append(words, dumpedArg(event, arg)...)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func dumpedArg(event map[string]any, arg spec.Arg) []string {
	switch value := event[arg.Name]; {
	case arg.Name == "tid":
		return []string{fmt.Sprint(event["target_tid"] == event["tid"])}
	case arg.Name == "earlier", arg.Name == "delta":
		return nil
	case arg.Type == spec.Region:
		region := value.(map[string]any)
		return []string{fmt.Sprintf("%s %q", region["track"], region["name"])}
	case arg.Type == spec.Stack:
		return []string{value.([]any)[0].(map[string]any)["function"].(string)}
	case arg.Name == "value" && len(fmt.Sprint(value)) > 13:
		return []string{"@"}
	default:
		return []string{fmt.Sprint(value)}
	}
}

func expectDumped(t *testing.T, dir, kinds, want string) {
	t.Helper()
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(want)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	if diff := cmp.Diff(lines, dumped(t, dir, kinds)); diff != "" {
		t.Errorf("events (-want +got):\n%s", diff)
	}
}

// recordedUnchanged returns the trace of a command that prints the same as it does untraced.
func recordedUnchanged(t *testing.T, command ...string) string {
	t.Helper()
	dir, traced := recorded(t, command...)
	if diff := cmp.Diff(string(output(t, command...)), string(traced)); diff != "" {
		t.Errorf("output (-untraced +traced):\n%s", diff)
	}
	return dir
}

func expectRegionCalls(t *testing.T, r report.Report, want map[string]int) {
	t.Helper()
	got := map[string]int{}
	for _, region := range r.Regions {
		got[region.Name] += region.Calls
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("calls (-want +got):\n%s", diff)
	}
}

func expectThreadNamed(t *testing.T, r report.Report, number int, name string) {
	t.Helper()
	if got := r.Threads[number-1].Name; got != name {
		t.Errorf("thread %d is called %q, not %q", number, got, name)
	}
}

func TestGPURuntimeWarning(t *testing.T) {
	prepareProbe(t)
	dir := t.TempDir()
	host := buildMarked(t, filepath.Join(dir, "host"), "host.c")
	for name, warned := range map[string]bool{"libcuda.so.1": true, "libamdhip64.so.6": true, "libcudata.so": false} {
		trace, _ := recorded(t, host, buildMarked(t, filepath.Join(dir, name), "roctx_register.c"))
		if r := reportOf(t, trace); warned {
			expectMention(t, r.Warnings, name+", and the GPU is not traced: waiting for the GPU may look like work")
		} else if !r.Complete {
			t.Errorf("%s draws %q", name, r.Warnings)
		}
	}
}
