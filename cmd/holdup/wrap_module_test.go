package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/report"
)

func TestHomeMadeLockIsBlamedAsAMutex(t *testing.T) {
	dir, module := t.TempDir(), []string{"--module", wrapSource("turnstile.toml")}
	buildForWrap(t, dir, "libturnstile.so", "turnstile.c")
	program := buildForWrap(t, dir, "app", "turnstile.c", "-lturnstile")

	r := reportOf(t, recordWrapped(t, module, program, "lock").dir)
	expectCulprit(t, r, "mutex", "culprit")
	if !r.Complete || !slices.ContainsFunc(r.Objects, func(o report.Object) bool { return o.Name == "gate.next" }) {
		t.Errorf("warnings: %q, objects: %+v", r.Warnings, r.Objects)
	}
	expectCulprit(t, reportOf(t, recordWrapped(t, module, program, "signal").dir), "custom", "culprit")
	for _, event := range recordWrapped(t, module, program).events {
		if !slices.Contains([]string{"start", "sample", "exit"}, event.Event) {
			t.Fatalf("without contention it recorded %+v", event)
		}
	}
}

func TestModuleFollowsATimedLockAcrossProcesses(t *testing.T) {
	dir := t.TempDir()
	buildForWrap(t, dir, "liblatch.so", "latch.c")
	run := recordWrapped(t, []string{"--module", wrapSource("latch.toml")}, buildForWrap(t, dir, "app", "latch.c", "-llatch"))
	expectCulprit(t, reportOf(t, run.dir), "mutex", "culprit")
}

// values has a line for each value, mark and state, under the name of its function or region.
func (r wrappedRun) values() (lines []string) {
	for _, e := range r.events {
		switch {
		case strings.HasPrefix(e.Event, "argument"):
			lines = append(lines, fmt.Sprintf("%s: %s = %s", e.Function.Name, e.Name, e.Value))
		case slices.Contains([]string{"value", "mark", "push", "pop"}, e.Event):
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s", e.Event, e.Region.Name, e.Value)))
		}
	}
	return lines
}

func TestModuleRecordsValues(t *testing.T) {
	// The header also raises the limit on stack arguments for kind_huge.
	run := wrapUnharmed(t, []string{"--module", wrapSource("kinds.toml")}, kindsProgram(t))
	got := run.values()
	for _, want := range []string{
		"kind_integers: a = 1", "kind_integers: f = 6", "kind_integers: g = -9007199254740993", "kind_integers: h = -8", "kind_integers: return = 59",
		"kind_floats: a = 0.5", "kind_floats: h = 8", "kind_floats: i = 9.25", "kind_floats: return = 286.75",
		"kind_long_double: b = 3", "kind_pair: more = 2", "kind_big: first = -1", "kind_big: last = 65535",
		`text: text = "tab\there"`, "text: pair->weight / 7 = 0.21428571428571427", "text: *length = 8", "text: return = -5",
		"text: pair && pair[0].count > KILO / 25 = 1", "text: pair && pair[0].count > KILO / 25 = 0",
		"text: arg4 == GREEN ? -arg4 : 1u << 31 = 4294967291", "text: arg4 == GREEN ? -arg4 : 1u << 31 = 2147483648",
		"value total 336", "mark kind_chosen",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among:\n%s", want, strings.Join(got, "\n"))
		}
	}
	if calls := run.calls(); calls["kind_huge"] != 1 || calls["text"] != 2 || calls["kind_chosen"] != 0 || run.warnings != "" {
		t.Errorf("calls: %v, warnings: %s", calls, run.warnings)
	}
}

func TestEZTraceTemplateActs(t *testing.T) {
	run := wrapUnharmed(t, []string{"--module", wrapSource("kinds.tpl")}, kindsProgram(t))
	run.expectCalls(t, map[string]int{"kind_chosen": 1, "pairing": 1})
	want := []string{"push adding", "pop", "value sign -1", "mark before", "value jobs 2000", "value jobs 1999", "push adding", "pop", "value sign 1"}
	if diff := cmp.Diff(want, run.values()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
