package probe_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format"
	"holdup/internal/testenv"
)

var updateStories = flag.Bool("update-mpi", false, "rewrite the stories in testdata/mpi")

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

// wantUnharmedStory runs a job of two ranks, which must print the same as untraced.
func wantUnharmedStory(t *testing.T, m *mpi, story, program string, args ...string) {
	t.Helper()
	args = append([]string{program}, args...)
	got, ranks := m.record(t, launch{}, 2, args...)
	wantMPIStory(t, story, ranks)
	if _, want := m.launch(t, t.TempDir(), 2, nil, args...); got != want || want == "" {
		t.Errorf("it printed\n%s\nbut untraced\n%s", got, want)
	}
}

var everyCall = []string{"blocking", "completions", "lifetimes", "errors", "collectives", "windows", "files", "forks"}

func TestMPICalls(t *testing.T) {
	skipIfEmulated(t, "MPICH often hangs in MPI_Finalize after these calls, untraced too")
	eachMPI(t, func(t *testing.T, m *mpi) {
		wantUnharmedStory(t, m, "calls", m.compile(t, "mpicc", "mpi_cases.c"), everyCall...)
	})
}

func TestMPIGroups(t *testing.T) {
	eachMPI(t, func(t *testing.T, m *mpi) {
		_, ranks := m.record(t, launch{}, 3, m.compile(t, "mpicc", "mpi_cases.c"), "groups")
		wantMPIStory(t, "groups", ranks)
	})
}

func TestMPIJobsHaveNamesOfTheirOwn(t *testing.T) {
	t.Parallel()
	program := mpich.compile(t, "mpicc", "mpi_cases.c")
	_, first := mpich.record(t, launch{}, 2, program)
	if _, second := mpich.record(t, launch{}, 2, program); first[0].Job == second[0].Job {
		t.Errorf("two jobs are both called %q", first[0].Job)
	}
}

// Hydra's proxy cannot be seen from a container, nor on other hosts. It is hidden here by a wrong count of local ranks.
func TestMPIJobsHaveNamesWithoutTheirProxy(t *testing.T) {
	t.Parallel()
	for _, m := range []*mpi{mpich, newMPICH} {
		parallel(t, m.name, func(t *testing.T) {
			command := []string{"env", "MPI_LOCALNRANKS=1", m.compile(t, "mpicc", "mpi_cases.c")}
			var names [2]string
			for i := range names {
				_, _, ranks := m.traced(t, launch{}, 2, command...)
				if len(ranks) != 2 || ranks[0].Job != ranks[1].Job {
					t.Fatalf("the ranks are %+v", ranks)
				}
				names[i] = ranks[0].Job
			}
			if names[0] == names[1] {
				t.Errorf("two jobs are both called %q", names[0])
			}
		})
	}
}

func TestMPI4Calls(t *testing.T) {
	t.Parallel()
	_, ranks := mpich.record(t, launch{}, 2, mpich.compile(t, "mpicc", "mpi_cases.c"), "newer")
	wantMPIStory(t, "newer", ranks[1:])
}

func TestMPIFortranBindings(t *testing.T) {
	eachMPI(t, func(t *testing.T, m *mpi) {
		program := m.compile(t, "mpif90", "mpi_bindings.F90", "-w", "-g", "-ffree-line-length-none")
		_, ranks := m.record(t, launch{}, 2, program)
		wantMPIStory(t, "bindings", ranks[:1])
	})
}

func TestMPIBesideAnotherTool(t *testing.T) {
	eachMPI(t, func(t *testing.T, m *mpi) {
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
	eachMPI(t, func(t *testing.T, m *mpi) {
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

// callsOf counts a function's calls, with the tests that have no wait of their own.
func (r *rank) callsOf(function string) (calls uint64) {
	names := map[uint64]string{}
	for _, event := range r.messageDefinitions {
		if event.Kind == format.KindName {
			names[event.Name().ID] = event.Name().Text
		}
	}
	for _, event := range r.all(format.KindBegin) {
		if names[event.Begin().Name] == function {
			calls++
		}
	}
	for _, event := range r.all(format.KindTests) {
		if names[event.Tests().Name] == function {
			calls += event.Tests().Calls
		}
	}
	return calls
}

func TestMPIPollingAndThreads(t *testing.T) {
	eachMPI(t, func(t *testing.T, m *mpi) {
		_, ranks := m.record(t, launch{}, 1, m.compile(t, "mpicc", "mpi_polling.c"))
		r := ranks[0]
		// A loop is mostly one wait. The limits leave room for a busy machine's interruptions.
		for function, most := range map[string]int{"spins": 200, "yields": 25, "naps": 25, "works": 1000} {
			waits := r.count(function, format.WaitMessage) + r.count(function, format.WaitSleep) + r.count(function, format.WaitYield)
			t.Log(function, waits)
			// An emulator's polls are too far apart to count as a loop.
			if (waits > most && !emulated) || (waits == 0 && function != "works") {
				t.Errorf("%d waits in %s", waits, function)
			}
		}
		r.wantSamplesIn(t, "work")
		r.wantSamplesIn(t, "little_work")
		r.wantSamplesIn(t, "work_between_yields")
		if probes := r.callsOf("MPI_Iprobe"); probes != 100000 {
			t.Errorf("%d calls of MPI_Iprobe are counted", probes)
		}
		if sleeps := r.count("sleeps_once", format.WaitSleep); sleeps != 1 {
			t.Errorf("%d sleeps after the last test", sleeps)
		}
		if messages := wantMatched(t, ranks); messages != 6+3*20*300 {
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

func TestHPCCValidates(t *testing.T) {
	t.Parallel()
	hpcc, dir := testenv.Tool(t, "hpcc", "hpcc"), t.TempDir()
	must[any](t)(nil, os.WriteFile(filepath.Join(dir, "hpccinf.txt"), must[[]byte](t)(os.ReadFile("testdata/mpi/hpccinf.txt")), 0o600))
	openMPI.record(t, launch{dir: dir}, 2, hpcc)
	if output := string(must[[]byte](t)(os.ReadFile(filepath.Join(dir, "hpccoutf.txt")))); !strings.Contains(output, "\nSuccess=1\n") {
		t.Error(output)
	}
}
