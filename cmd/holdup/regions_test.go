package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

func TestRegionsOfARealProgram(t *testing.T) {
	w := newWorkshop(t)
	w.shell("echo 'static void touch(void) {} void elsewhere(void) { touch(); }' > other.c")
	w.shell("gcc -g -pie -fPIE -o app regions.c other.c $(holdup flags) " + instrument)
	if warnings := w.record("--counters page-faults ./app").warnings; len(warnings) > 0 {
		t.Fatalf("page faults can be counted on any kernel, but the warnings are %q", warnings)
	}
	r := reportOf(t, filepath.Join(w.dir, "trace"))
	var rows []string
	for _, region := range r.Regions {
		rows = append(rows, fmt.Sprintf("%s %s: %d calls, %d thousand faults", region.Name, filepath.Base(region.File), region.Calls, region.Counters["page-faults"]/1000))
	}
	want := []string{
		"across .: 1 calls, 0 thousand faults",
		"across_a_pause regions.c: 1 calls, 0 thousand faults",
		"annotation .: 1 calls, 2 thousand faults",
		"elsewhere other.c: 1 calls, 0 thousand faults",
		"main regions.c: 1 calls, 0 thousand faults", // it spans the pause
		"range .: 1 calls, 3 thousand faults",
		"touch other.c: 1 calls, 0 thousand faults",
		"touch regions.c: 3 calls, 7 thousand faults",
		"unseen .: 5000 calls, 0 thousand faults", // they began in the pause, and outlast it
	}
	if slices.Sort(rows); !slices.Equal(rows, want) || len(r.Unmatched) > 0 {
		t.Errorf("the regions are %q, and unmatched are %v", rows, r.Unmatched)
	}
}
