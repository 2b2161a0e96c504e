package spread

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/record/launcher"
	"holdup/internal/tracetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// jobTrace has five ranks, none of them reduced.
func jobTrace(t *testing.T) (dir string, streams []string) {
	dir, job := t.TempDir(), format.Manifest{Job: "slurm-1.0", Size: 5}
	check(t, job.Write(dir))
	for rank := range job.Size {
		own := format.RankDir(dir, job.Job, rank)
		check(t, os.MkdirAll(own, 0o700))
		run, main := tracetest.New(2)
		main.Work("main", 5)
		run.Write(t, own)
	}
	streams, err := format.Streams(dir)
	check(t, err)
	return dir, streams
}

func rank(number int) launcher.Rank { return launcher.Rank{Job: "slurm-2.0", Number: number, Size: 3} }

func expectDigests(t *testing.T, streams []string, want string) {
	t.Helper()
	for i, stream := range streams {
		claims, _ := filepath.Glob(filepath.Join(filepath.Dir(stream), ".partial-*"))
		if index.HasDigest(stream) != (want[i] == 'y') || len(claims) > 0 {
			t.Errorf("rank %d has a digest: %v, and the claims %q", i, index.HasDigest(stream), claims)
		}
	}
}

func TestFirstRankTakesOnWhatAbsentOnesLeave(t *testing.T) {
	dir, streams := jobTrace(t)
	Reduce(dir, rank(1))
	expectDigests(t, streams, "-y--y")
	Reduce(dir, rank(0))
	expectDigests(t, streams, "yyyyy")
}

func TestFirstRankWaitsForALivingWorker(t *testing.T) {
	dir, streams := jobTrace(t)
	release, _ := worker{Rank: rank(2)}.claim(streams[2])
	var printer sync.WaitGroup
	returned := make(chan struct{})
	printer.Go(func() {
		Reduce(dir, rank(0))
		close(returned)
	})
	select {
	case <-returned:
		t.Error("rank 0 did not wait")
	case <-time.After(2 * beat):
	}
	release()
	printer.Wait()
	expectDigests(t, streams, "yy-yy")
}

func TestFirstRankGivesUpOnADeadWorker(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = beat / 5
	dir, streams := jobTrace(t)
	check(t, os.WriteFile(worker{Rank: rank(2)}.claimPath(streams[2]), nil, 0o600))
	Reduce(dir, rank(0))
	expectDigests(t, streams, "yy-yy")
}
