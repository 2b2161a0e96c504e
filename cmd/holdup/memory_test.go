package main

import (
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

// expectPlantedHeap knows testdata/resources/heap.cc. Its small blocks may be off by slack.
func expectPlantedHeap(t *testing.T, r report.Report, slack int) {
	t.Helper()
	const mb = 1 << 20
	expectWarning(t, r, "")
	got := map[string]int{}
	for _, stack := range r.Memory[0].AtPeak {
		got[stack.Function] += int(stack.Bytes)
	}
	for function, want := range map[string]int{
		"by_malloc": 1 * mb, "by_calloc": 2 * mb, "by_realloc": 3 * mb, "by_aligned_alloc": 4 * mb, "by_memalign": 5 * mb,
		"by_posix_memalign": 6 * mb, "by_new": 7 * mb, "by_nothrow_new": 8 * mb, "by_aligned_new": 9 * mb, "before_the_peak": 0, "after_the_peak": 0,
	} {
		if got[function] != want {
			t.Errorf("%s has %d bytes at the peak, not %d", function, got[function], want)
		}
	}
	if miss := got["many_small"] - 20_000_000; max(miss, -miss) > slack {
		t.Errorf("many_small has %d bytes at the peak", got["many_small"])
	}
	if parent := r.Memory[0]; parent.Last > mb {
		t.Errorf("%d bytes are left", parent.Last)
	}
	if child := r.Memory[1]; child.Peak/mb != 21+11 || child.AtPeak[1].Function != "in_the_child" || child.AtPeak[1].Bytes != 11*mb {
		t.Errorf("the child's peak of %d has %+v", child.Peak, child.AtPeak)
	}
}

func TestHeap(t *testing.T) {
	const step = 128 << 10
	program := resourceProgram(t, "heap.cc")
	jemalloc := func(t *testing.T) string {
		found, _ := filepath.Glob("/usr/lib/*/libjemalloc.so.2")
		if len(found) == 0 {
			testenv.Missing(t, "jemalloc", "libjemalloc2")
		}
		return found[0]
	}
	t.Run("sampled, under a cleared environment", func(t *testing.T) {
		r, _ := measured(t, "--memory", "--", "env", "-i", program)
		expectPlantedHeap(t, r, step)
	})
	t.Run("every block", func(t *testing.T) {
		r, _ := measured(t, "--memory", "--memory-step", "1", "--", program)
		expectPlantedHeap(t, r, 0)
	})
	t.Run("jemalloc preloaded", func(t *testing.T) {
		t.Setenv("LD_PRELOAD", jemalloc(t))
		r, _ := measured(t, "--memory", "--", program)
		expectPlantedHeap(t, r, step)
	})
	t.Run("jemalloc linked", func(t *testing.T) {
		r, _ := measured(t, "--memory", "--", resourceProgram(t, "heap.cc", jemalloc(t)))
		expectPlantedHeap(t, r, step)
	})
	t.Run("time in the allocator", func(t *testing.T) {
		r, _ := measured(t, "--memory", "--", program, "churn")
		h := r.Memory[0]
		if h.Allocator == 0 || h.Callers[0].Function != "churn" || h.Allocations < 3_900_000 || h.Allocations > 4_100_000 {
			t.Errorf("%d allocations took %v s, in %+v", h.Allocations, h.Allocator, h.Callers)
		}
	})
	t.Run("an allocator in the executable", func(t *testing.T) {
		r, _ := measured(t, "--memory", "--", resourceProgram(t, "own_malloc.c"))
		if expectWarning(t, r, "inside the executable"); r.Memory != nil {
			t.Errorf("it has the heaps %+v", r.Memory)
		}
	})
	t.Run("no wrapper without the flag", func(t *testing.T) {
		if _, maps := recorded(t, "cat", "/proc/self/maps"); !strings.Contains(string(maps), "libholdup.so") || strings.Contains(string(maps), "libholdup-memory") {
			t.Errorf("it has the mappings\n%s", maps)
		}
	})
}

func TestHeapLeavesPluginsTheirOwnNew(t *testing.T) {
	dir, source := t.TempDir(), "../resources/own_new.cc"
	run := wrapUnharmed(t, []string{"--memory"}, buildForWrap(t, dir, "host", "host.c", "-ldl"),
		buildForWrap(t, dir, "libplain.so", source, "-O0"), buildForWrap(t, dir, "libown.so", source, "-O0", "-DOWN"))
	if peak := reportOf(t, run.dir).Memory[0].Peak; peak>>20 != 5 {
		t.Errorf("the peak is %d", peak)
	}
}
