package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/testenv"
)

// thousandsOfFaults has each thread's page faults, rounded down.
func thousandsOfFaults(r report.Report) (thousands []uint64) {
	for _, thread := range r.Counters.Threads {
		if faults, counted := thread.Totals["page-faults"]; counted {
			thousands = append(thousands, faults/1000)
		}
	}
	return thousands
}

// needPerfEvents asks the kernel itself, so that a fault in holdup cannot skip the test.
func needPerfEvents(t *testing.T) {
	attributes := unix.PerfEventAttr{Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_TASK_CLOCK, Bits: unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv}
	attributes.Size = uint32(unsafe.Sizeof(attributes))
	fd, err := unix.PerfEventOpen(&attributes, 0, -1, -1, unix.PERF_FLAG_FD_CLOEXEC)
	if err != nil {
		testenv.Unavailable(t, "perf_event_open fails ("+err.Error()+"): set kernel.perf_event_paranoid to 2 or less, and in a container add --cap-add PERFMON")
	}
	check(t, unix.Close(fd))
}

func TestCounters(t *testing.T) {
	needPerfEvents(t)
	program := resourceProgram(t, "counters.c", "-fopenmp")
	expectFaults := func(t *testing.T, r report.Report, want ...uint64) {
		t.Helper()
		if got := thousandsOfFaults(r); !slices.Equal(got, want) {
			t.Errorf("the threads have %v thousand faults, not %v", got, want)
		}
	}
	t.Run("threads, a fork and an exec", func(t *testing.T) {
		r, _ := measured(t, "--counters", "faults,task-clock", "--", "env", program, "threads")
		expectWarning(t, r, "")
		expectFaults(t, r, 0, 0, 3, 5, 7)
	})
	t.Run("an unavailable one is not zero", func(t *testing.T) {
		r, _ := measured(t, "--counters", "PAPI_FP_OPS,page-faults", "--", "true")
		expectWarning(t, r, "PAPI_FP_OPS is unavailable")
		if text, _ := json.Marshal(r.Counters); len(r.Counters.Totals) != 1 || strings.Contains(string(text), "PAPI") {
			t.Errorf("the counters are %s", text)
		}
	})
	t.Run("the program takes the descriptors", func(t *testing.T) {
		r, _ := measured(t, "--counters", "page-faults,task-clock", "--", program, "taken")
		expectWarning(t, r, "closed the descriptors")
	})
	t.Run("too few descriptors", func(t *testing.T) {
		r, _ := measured(t, "--counters", "page-faults", "--", program, "crowd")
		expectWarning(t, r, "ulimit -n")
	})
	t.Run("a killed thread has no count", func(t *testing.T) {
		r, _ := measured(t, "--counters", "page-faults", "--", program, "killed")
		expectWarning(t, r, "stop at the last reading")
		expectFaults(t, r)
	})
	t.Run("perf_event_open is forbidden", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "trace")
		output(t, program, "holdup", "record", "-o", dir, "--counters", "task-clock,page-faults", "--", program, "threads")
		r := reportOf(t, dir)
		expectWarning(t, r, "task-clock is unavailable: permission denied")
		expectFaults(t, r, 0, 3, 7)
	})
	t.Run("the program forbids nearly everything", func(t *testing.T) {
		r, _ := measured(t, "--counters", "page-faults", "--io", "--memory", "--", program, "strict")
		expectWarning(t, r, "seccomp")
	})
	t.Run("functions", func(t *testing.T) {
		r, _ := measured(t, "--counters", "page-faults", "--", resourceProgram(t, "counters.c", "-finstrument-functions"), "threads")
		got := map[string]uint64{}
		for _, region := range r.Regions {
			got[region.Name] = region.Counters["page-faults"] / 1000
		}
		if got["fault"] != 15 || got["start_lasting"] != 0 {
			t.Errorf("the regions have %v thousand faults", got)
		}
	})
	for edges, want := range map[string]int{"openmp": 2, "functions,mpi": 0} {
		t.Run("a team with readings at "+edges, func(t *testing.T) {
			r, dir := measured(t, "--counters", "page-faults", "--counters-at", edges, "--", program, "team")
			expectFaults(t, r, 2, 2)
			if got := workEndedByBarriers(t, filepath.Join(dir, "trace")); got != want {
				t.Errorf("%d barriers begin with a reading of the team's work, not %d", got, want)
			}
		})
	}
}

func workEndedByBarriers(t *testing.T, dir string) (count int) {
	t.Helper()
	paths, err := format.Streams(dir)
	check(t, err)
	stream, err := format.OpenStream(paths[0])
	check(t, err)
	defer stream.Close()
	last := map[uint32]format.Event{}
	stream.Events(func(thread uint32, event *format.Event) {
		before := last[thread]
		if last[thread] = *event; before.Kind != format.KindReading || before.Ticks != event.Ticks {
			return
		}
		if event.Kind == format.KindBegin && event.Begin().Kind == format.WaitBarrier && before.Reading().Delta/1000 == 2 {
			count++
		}
	})
	return count
}
