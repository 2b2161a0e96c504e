package probe_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"holdup/internal/testenv"
	"holdup/probe"
)

// mpi is an MPI library and its launcher.
type mpi struct {
	name, library string
	// launcher is a command of Debian's, or of the conda environment.
	launcher string
	// conda is the name of an environment that `make deps` installs, and flags link a program to its library.
	conda, flags string
}

const (
	openMPIOptions = " --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader"
	// MPICH 5's default network, UCX, now and then fails to start, untraced too.
	newMPICHLauncher = "mpirun -hosts localhost -genv MPIR_CVAR_CH4_NETMOD ofi -genv FI_PROVIDER tcp -genv FI_TCP_IFACE lo"
)

var (
	openMPI = &mpi{name: "openmpi", library: "Open MPI", launcher: "mpirun.openmpi --mca oob_tcp_if_include lo" + openMPIOptions}
	mpich   = &mpi{name: "mpich", library: "MPICH", launcher: "mpirun.mpich -hosts localhost"}

	newOpenMPI  = &mpi{"new-openmpi", "Open MPI", "mpirun" + openMPIOptions, "openmpi", "-lmpi"}
	newMPICH    = &mpi{"new-mpich", "MPICH", newMPICHLauncher, "mpich", "-lmpi"}
	standardABI = &mpi{"standard-abi", "MPICH", newMPICHLauncher, "mpich", "-DMPI_ABI -lmpi_abi"}
)

func eachMPI(t *testing.T, test func(t *testing.T, m *mpi)) {
	t.Parallel()
	libraries := []*mpi{openMPI, mpich}
	if os.Getenv("HOLDUP_TEST_NEW_MPI") == "true" { // as in `make test-newest`
		libraries = []*mpi{newOpenMPI, newMPICH}
	}
	for _, m := range libraries {
		parallel(t, m.name, func(t *testing.T) { test(t, m) })
	}
}

func (m *mpi) need(t *testing.T) {
	t.Helper()
	if m != mpich {
		skipIfEmulated(t, "there is only Debian's MPICH")
	}
}

func (m *mpi) compile(t *testing.T, compiler, source string, flags ...string) string {
	t.Helper()
	m.need(t)
	if m.conda != "" {
		prefix := testenv.Conda(t, m.conda)
		paths := []string{"-isystem" + prefix + "/include", "-L" + prefix + "/lib", "-Wl,-rpath," + prefix + "/lib,-rpath-link," + prefix + "/lib"}
		if compiler != "mpicc" { // Only the library's own wrapper knows its Fortran libraries.
			return compile(t, filepath.Join(prefix, "bin", compiler), source, slices.Concat(flags, paths)...)
		}
		return compile(t, "gcc", source, slices.Concat(flags, paths, strings.Fields(m.flags))...)
	}
	testenv.Tool(t, compiler+"."+m.name, "lib"+m.name+"-dev")
	return compile(t, compiler+"."+m.name, source, flags...)
}

// launch returns how the job ended, and what its ranks wrote to the files that go by their numbers.
func (m *mpi) launch(t *testing.T, dir string, size int, variables []string, args ...string) (outcome, string) {
	t.Helper()
	m.need(t)
	launcher := strings.Fields(m.launcher)
	if m.conda != "" {
		launcher[0] = filepath.Join(testenv.Conda(t, m.conda), "bin", launcher[0])
	} else {
		testenv.Tool(t, launcher[0], map[*mpi]string{openMPI: "openmpi-bin", mpich: "mpich"}[m])
	}
	command := slices.Concat(launcher, []string{"-n", strconv.Itoa(size), "env"}, variables, args)
	result := launch{dir: dir}.run(t, []string{"HOME=" + dir, "TMPDIR=" + t.TempDir()}, command)
	var printed strings.Builder
	for r := range size {
		text, _ := os.ReadFile(filepath.Join(dir, strconv.Itoa(r))) // not every program writes one
		printed.Write(text)
	}
	return result, printed.String()
}

func (m *mpi) traced(t *testing.T, l launch, size int, args ...string) (outcome, string, []*rank) {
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
func (m *mpi) record(t *testing.T, l launch, size int, args ...string) (string, []*rank) {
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
