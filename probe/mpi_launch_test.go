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

type mpi struct{ name, library, launcher string }

var (
	openMPI = mpi{"openmpi", "Open MPI", "mpirun.openmpi --allow-run-as-root --oversubscribe " +
		"--mca btl self,vader --mca pml ob1 --mca oob_tcp_if_include lo"}
	mpich = mpi{"mpich", "MPICH", "mpirun.mpich -hosts localhost"}
)

func eachMPI(t *testing.T, test func(t *testing.T, m mpi)) {
	t.Parallel()
	for _, m := range []mpi{openMPI, mpich} {
		parallel(t, m.name, func(t *testing.T) { test(t, m) })
	}
}

func (m mpi) need(t *testing.T) {
	t.Helper()
	if m == openMPI {
		skipIfEmulated(t, "there is only MPICH")
	}
}

func (m mpi) compile(t *testing.T, compiler, source string, flags ...string) string {
	t.Helper()
	m.need(t)
	testenv.Tool(t, compiler+"."+m.name, "lib"+m.name+"-dev")
	return compile(t, compiler+"."+m.name, source, flags...)
}

// launch returns how the job ended, and what its ranks wrote to the files that go by their numbers.
func (m mpi) launch(t *testing.T, dir string, size int, variables []string, args ...string) (outcome, string) {
	t.Helper()
	m.need(t)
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
