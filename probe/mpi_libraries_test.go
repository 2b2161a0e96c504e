package probe_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/testenv"
)

func standIn(t *testing.T) string {
	t.Helper()
	return compile(t, "gcc", "mpi_absent.c", "-DSTAND_IN", "-shared", "-fPIC")
}

func TestProgramWithoutMPIFindsNone(t *testing.T) {
	t.Parallel()
	if warnings := (launch{}).unharmed(t, program(t, "mpi_absent.c"))[0].gaveUp; warnings != nil {
		t.Error(warnings)
	}
}

func TestPluginFindsOnlyTheMPIThatItWouldUntraced(t *testing.T) {
	t.Parallel()
	plugin := func(flags ...string) string {
		return compile(t, "gcc", "mpi_absent.c", append(flags, "-DPLUGIN", "-shared", "-fPIC", "-Wl,-z,relro,-z,now")...)
	}
	host := program(t, "mpi_absent.c")
	for name, args := range map[string][]string{
		"none":             {host, plugin()},
		"another plugin's": {host, standIn(t), plugin()},
		"a global one":     {host, "global", standIn(t), plugin()},
		"its own":          {host, plugin("-Wl,--no-as-needed", standIn(t))},
		"none, at start":   {compile(t, "gcc", "mpi_absent.c", "-Wl,--no-as-needed", plugin())},

		"none, without start files":             {host, plugin("-nostartfiles")},
		"another plugin's, without start files": {host, standIn(t), plugin("-nostartfiles")},
		"a global one, without start files":     {host, "global", standIn(t), plugin("-nostartfiles")},
	} {
		parallel(t, name, func(t *testing.T) { launch{}.unharmed(t, args...) })
	}
}

func TestPluginThatNeedsAbsentMPIFailsToLoad(t *testing.T) {
	t.Parallel()
	plugin := compile(t, "gcc", "mpi_absent.c", "-DPLUGIN", "-DNEEDS_MPI", "-shared", "-fPIC", "-Wl,-z,now")
	if got, _ := (launch{}).traced(t, program(t, "mpi_absent.c"), plugin); got.status != "exit status 1" {
		t.Errorf("%+v", got)
	}
}

func TestUnknownMPIIsForwardedWithAWarning(t *testing.T) {
	t.Parallel()
	tr := launch{}.unharmed(t, compile(t, "gcc", "mpi_absent.c", "-Wl,--no-as-needed", standIn(t)))
	if warnings := tr[0].gaveUp; len(warnings) != 1 || !strings.Contains(warnings[0], "neither Open MPI nor") || tr.ranks() != nil {
		t.Error(warnings)
	}
}

func TestMPIFromPython(t *testing.T) {
	t.Parallel()
	const python = "/usr/bin/python3"
	if _, err := os.Stat("/usr/lib/python3/dist-packages/mpi4py"); err != nil {
		testenv.Missing(t, "mpi4py", "python3-mpi4py")
	}
	script := must[string](t)(filepath.Abs("testdata/programs/mpi_objects.py"))
	_, ranks := openMPI.record(t, launch{}, 2, python, script, standIn(t))
	if story := ranks[1].story(); !strings.Contains(story, "MPI_Mprobe message on world; receive peer 0 tag 3") {
		t.Error(story)
	}
}

func TestMPIReachedByName(t *testing.T) {
	eachMPI(t, func(t *testing.T, m *mpi) {
		_, ranks := m.record(t, launch{}, 1, m.compile(t, "mpicc", "mpi_by_name.c"))
		if story := ranks[0].story(); strings.Count(story, "MPI_Barrier collective on world") != 4 || !strings.Contains(story, "MPI_Finalize finalize on world") {
			t.Error(story)
		}
	})
}

func TestMPICallsOfFibersAreAllRecorded(t *testing.T) {
	eachMPI(t, func(t *testing.T, m *mpi) {
		program := m.compile(t, "mpicc", "mpi_fibers.c", "-pthread")
		for _, way := range []string{"upward", "downward", "local", "moving"} {
			result, _, ranks := m.traced(t, launch{}, 1, program, way)
			if result.status != success || len(ranks) != 1 {
				t.Fatalf("%s: %d ranks: %+v", way, len(ranks), result)
			}
			if messages := wantMatched(t, ranks); messages != 301 {
				t.Errorf("%s: %d messages", way, messages)
			}
			if warnings := ranks[0].gaveUp; len(warnings) != 1 || !strings.Contains(warnings[0], "user-level threads switch") {
				t.Errorf("%s: %q", way, warnings)
			}
		}
	})
}

func TestMPIThatIsOpenedLater(t *testing.T) {
	t.Parallel()
	host := mpich.compile(t, "mpicc", "mpi_opened.c", "-Wl,--as-needed")
	plugin := mpich.compile(t, "mpicc", "mpi_opened.c", "-DPLUGIN", "-shared", "-fPIC")
	// A handle also finds the functions of what its library needs.
	for name, args := range map[string][]string{"by name": {host, plugin}, "bound deeply": {host, plugin, "deeply"}} {
		parallel(t, name, func(t *testing.T) {
			_, ranks := mpich.record(t, launch{}, 2, args...)
			if story := ranks[0].story(); strings.Count(story, "  MPI_") != 3 || !strings.Contains(story, "MPI_Init init\n  MPI_Barrier collective on world") {
				t.Error(story)
			}
		})
	}
}
