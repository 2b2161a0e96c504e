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
	} {
		parallel(t, name, func(t *testing.T) { launch{}.unharmed(t, args...) })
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
	t.Parallel()
	program := mpich.compile(t, "mpicc", "mpi_by_name.c")
	if warnings := (launch{}).record(t, program)[0].gaveUp; len(warnings) != 1 || !strings.Contains(warnings[0], "bypass the probe") {
		t.Error(warnings)
	}
	if _, ranks := mpich.record(t, launch{}, 1, program, "directly"); !strings.Contains(ranks[0].story(), "MPI_Finalize finalize on world") {
		t.Error(ranks[0].story())
	}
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
