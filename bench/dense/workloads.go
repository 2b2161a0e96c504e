package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"holdup/bench/mpirun"
	"holdup/bench/stencil"
)

// release is the commit of release 1.
const release = "7920ac0"

//go:embed programs/dense.c
var source []byte

// workload is a trace to report on.
type workload struct {
	name  string
	write func(r *rig, dir string) error
	// The targets are one part in exactShare of release 1's time for --exact, and one in usualShare for the default. Release 1
	// is not run without the first, and without the second the default has the run's own length.
	exactShare, usualShare float64
	// isLarge has it timed only once.
	isLarge bool
}

var workloads = []workload{
	{name: "Small messages, 0.3 s", write: recording("messages", "0.3"), exactShare: 3},
	{name: "Conditions, 60 s", write: recording("conditions", "60"), exactShare: 3, isLarge: true},
	{name: "Short OpenMP regions, 4 s", write: recording("regions", "4"), exactShare: 3},
	{name: "Small messages, 5 s", write: recording("messages", "5"), isLarge: true},
	{
		name: "4,096 ranks, 100 million events", exactShare: 4, usualShare: 8, isLarge: true,
		write: func(_ *rig, dir string) error { return stencil.New(4096, 100_000_000).Write(dir) },
	},
}

// rig is the two binaries, and a scratch directory with the programs.
type rig struct {
	holdup, baseline, dir string
	rounds                int
}

func run(dir string, words ...string) error {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", words[0], err, output)
	}
	return nil
}

func (r *rig) prepare() error {
	if r.baseline == "" {
		r.baseline = filepath.Join(r.dir, "release-1")
		archive, tree := filepath.Join(r.dir, "release.tar"), filepath.Join(r.dir, "release")
		err := errors.Join(run(".", "git", "archive", "--prefix=release/", "-o", archive, release), run(r.dir, "tar", "xf", archive))
		if err = cmp.Or(err, run(tree, "go", "build", "-o", r.baseline, "./cmd/holdup")); err != nil {
			return err
		}
	}
	var err error
	r.baseline, err = filepath.Abs(r.baseline)
	compile := []string{"-O2", "-g", "-fopenmp", "-pthread", "dense.c", "-o"}
	return cmp.Or(err, os.WriteFile(filepath.Join(r.dir, "dense.c"), source, 0o600),
		run(r.dir, slices.Concat([]string{"gcc"}, compile, []string{"threads"})...),
		run(r.dir, slices.Concat([]string{"mpicc.openmpi", "-DWITH_MPI"}, compile, []string{"ranks"})...))
}

// recording has release 1 make the trace, so that both can read it.
func recording(mode, seconds string) func(*rig, string) error {
	return func(r *rig, dir string) error {
		record := []string{r.baseline, "record", "-o", dir, "--"}
		if mode == "messages" {
			return run(r.dir, slices.Concat(mpirun.OpenMPI(2), record, []string{"./ranks", mode, seconds})...)
		}
		return run(r.dir, append(record, "./threads", mode, seconds)...)
	}
}
