package probe_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format"
	"holdup/internal/testenv"
	"holdup/probe"
)

var updateStories = flag.Bool("update-mpi", false, "rewrite the stories in testdata/mpi")

type mpi struct{ name, library, launcher string }

var (
	openMPI = mpi{"openmpi", "Open MPI", "mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none " +
		"--mca btl self,vader --mca pml ob1 --mca oob_tcp_if_include lo"}
	mpich = mpi{"mpich", "MPICH", "mpirun.mpich -hosts localhost"}
)

func eachMPI(t *testing.T, test func(t *testing.T, m mpi)) {
	t.Parallel()
	for _, m := range []mpi{openMPI, mpich} {
		parallel(t, m.name, func(t *testing.T) { test(t, m) })
	}
}

func (m mpi) compile(t *testing.T, compiler, source string, flags ...string) string {
	t.Helper()
	testenv.Tool(t, compiler+"."+m.name, "lib"+m.name+"-dev")
	return compile(t, compiler+"."+m.name, source, flags...)
}

// launch returns how the job ended, and what its ranks wrote to the files that go by their numbers.
func (m mpi) launch(t *testing.T, dir string, size int, variables []string, args ...string) (outcome, string) {
	t.Helper()
	launcher := strings.Fields(m.launcher)
	testenv.Tool(t, launcher[0], map[mpi]string{openMPI: "openmpi-bin", mpich: "mpich"}[m])
	command := slices.Concat(launcher, []string{"-n", strconv.Itoa(size), "env"}, variables, args)
	result := launch{dir: dir}.run(t, []string{"HOME=" + dir, "TMPDIR=" + t.TempDir()}, command)
	var printed strings.Builder
	for r := range size {
		text, _ := os.ReadFile(filepath.Join(dir, strconv.Itoa(r))) // not every program writes one
		printed.Write(text)
	}
	return result, printed.String()
}

func (m mpi) traced(t *testing.T, l launch, size int, args ...string) (outcome, string, []*rank) {
	t.Helper()
	if l.dir == "" {
		l.dir = t.TempDir()
	}
	dir := t.TempDir()
	variables := []string{"LD_PRELOAD=" + l.before + " " + buildProbe(t, "gcc") + " " + l.after, probe.TraceVariable + "=" + dir}
	result, printed := m.launch(t, l.dir, size, variables, args...)
	return result, printed, readTrace(t, dir).ranks()
}

// record traces a job that must succeed, and whose traffic must add up.
func (m mpi) record(t *testing.T, l launch, size int, args ...string) (string, []*rank) {
	t.Helper()
	result, printed, ranks := m.traced(t, l, size, args...)
	if result.status != success || len(ranks) != size {
		t.Fatalf("%v: %s with %d ranks\n%s", args, result.status, len(ranks), result.output)
	}
	for i, r := range ranks {
		if int(r.Rank.Rank) != i || int(r.Size) != size || r.Job != ranks[0].Job || !strings.HasPrefix(r.Library, m.library) || r.gaveUp != nil {
			t.Errorf("rank %d is %+v, and gave up %q", i, r.Rank, r.gaveUp)
		}
	}
	wantMatched(t, ranks)
	return printed, ranks
}

// A status tells the size of what arrived in one library, and of what fitted in the other.
var truncatedSize = regexp.MustCompile(`(?s)rank 1 in errors.*?\nrank`)

func wantMPIStory(t *testing.T, name string, ranks []*rank) {
	t.Helper()
	var got strings.Builder
	for _, r := range ranks {
		got.WriteString(truncatedSize.ReplaceAllStringFunc(r.story(), strings.NewReplacer(" bytes 4", "", " bytes 8", "", " bytes 0", "").Replace))
	}
	path := filepath.Join("testdata", "mpi", name+".txt")
	if *updateStories {
		must[any](t)(nil, os.WriteFile(path, []byte(got.String()), 0o600))
	}
	if diff := cmp.Diff(strings.Split(string(must[[]byte](t)(os.ReadFile(path))), "\n"), strings.Split(got.String(), "\n")); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

func TestMPICalls(t *testing.T) {
	eachMPI(t, func(t *testing.T, m mpi) {
		args := append([]string{m.compile(t, "mpicc", "mpi_cases.c")},
			"blocking", "completions", "lifetimes", "errors", "collectives", "windows", "files", "forks")
		got, ranks := m.record(t, launch{}, 2, args...)
		wantMPIStory(t, "calls", ranks)
		if _, want := m.launch(t, t.TempDir(), 2, nil, args...); got != want || want == "" {
			t.Errorf("it printed\n%s\nbut untraced\n%s", got, want)
		}
	})
}

func TestMPIGroups(t *testing.T) {
	eachMPI(t, func(t *testing.T, m mpi) {
		_, ranks := m.record(t, launch{}, 3, m.compile(t, "mpicc", "mpi_cases.c"), "groups")
		wantMPIStory(t, "groups", ranks)
	})
}

func TestMPI4Calls(t *testing.T) {
	t.Parallel()
	_, ranks := mpich.record(t, launch{}, 2, mpich.compile(t, "mpicc", "mpi_cases.c"), "newer")
	wantMPIStory(t, "newer", ranks[1:])
}

func TestMPIFortranBindings(t *testing.T) {
	eachMPI(t, func(t *testing.T, m mpi) {
		program := m.compile(t, "mpif90", "mpi_bindings.F90", "-w", "-g", "-ffree-line-length-none")
		_, ranks := m.record(t, launch{}, 2, program)
		wantMPIStory(t, "bindings", ranks[:1])
	})
}

func TestMPIBesideAnotherTool(t *testing.T) {
	eachMPI(t, func(t *testing.T, m mpi) {
		tool, program := m.compile(t, "mpicc", "mpi_tool.c", "-shared", "-fPIC"), m.compile(t, "mpicc", "mpi_cases.c")
		// A tool that comes first is to the probe what one in the program is.
		for _, l := range []launch{{after: tool}, {before: tool}} {
			printed, ranks := m.record(t, l, 2, program, "blocking")
			if messages := wantMatched(t, ranks); messages != 7 || !strings.Contains(printed, "the tool saw 4 sends") {
				t.Errorf("%+v: %d messages, and it printed\n%s", l, messages, printed)
			}
		}
	})
}

func TestMPIAbortLeavesATrace(t *testing.T) {
	eachMPI(t, func(t *testing.T, m mpi) {
		result, _, ranks := m.traced(t, launch{}, 2, m.compile(t, "mpicc", "mpi_cases.c"), "aborts")
		if result.status == success || len(ranks) != 2 {
			t.Fatalf("%d ranks: %+v", len(ranks), result)
		}
		for i, want := range []string{"MPI_Sendrecv_replace message on world for 1\n", "MPI_Abort call\n"} {
			if story := ranks[i].story(); !strings.HasSuffix(story, want) {
				t.Errorf("want %q at the end of\n%s", want, story)
			}
		}
	})
}

func (r *rank) count(function string, kind format.WaitKind) (count int) {
	for _, event := range r.all(format.KindBegin) {
		if event.Begin().Kind == kind && slices.Contains(r.functions(event.Begin().Stack), function) {
			count++
		}
	}
	return count
}

func TestMPIPollingAndThreads(t *testing.T) {
	eachMPI(t, func(t *testing.T, m mpi) {
		_, ranks := m.record(t, launch{}, 1, m.compile(t, "mpicc", "mpi_polling.c"))
		r := ranks[0]
		// A loop is mostly one wait. The limits leave room for a busy machine's interruptions.
		for function, most := range map[string]int{"spins": 200, "yields": 25, "naps": 25, "works": 1000} {
			waits := r.count(function, format.WaitMessage) + r.count(function, format.WaitSleep) + r.count(function, format.WaitYield)
			t.Log(function, waits)
			if waits > most || (waits == 0 && function != "works") {
				t.Errorf("%d waits in %s", waits, function)
			}
		}
		r.wantSamplesIn(t, "work")
		if sleeps := r.count("sleeps_once", format.WaitSleep); sleeps != 1 {
			t.Errorf("%d sleeps after the last test", sleeps)
		}
		if messages := wantMatched(t, ranks); messages != 5+3*20*300 {
			t.Errorf("%d messages", messages)
		}
	})
}

func TestMPIGoesOnAfterAnErrorHandlerJumpsOut(t *testing.T) {
	t.Parallel()
	_, ranks := openMPI.record(t, launch{}, 1, openMPI.compile(t, "mpicc", "mpi_polling.c"), "jump")
	if story := ranks[0].story(); !strings.Contains(story, "in after_jump\n  MPI_Barrier collective on /2[0]; collective round 0") {
		t.Error(story)
	}
}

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
