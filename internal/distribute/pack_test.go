package distribute

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/record/launcher"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// jobTrace has five ranks, each with a raw stream.
func jobTrace(t *testing.T) (dir string, streams []string) {
	dir, job := t.TempDir(), format.Manifest{Job: "slurm-1.0", Size: 5}
	check(t, job.Write(dir))
	header := format.HeaderRecord{Magic: [8]byte([]byte(spec.RawMagic)), Version: spec.Version, Size: spec.HeaderSize}
	copy(header.Signatures[:], spec.Signatures())
	empty := make([]byte, header.Size)
	_, err := binary.Encode(empty, binary.LittleEndian, header)
	check(t, err)
	for rank := range job.Size {
		own := format.RankDir(dir, job.Job, rank)
		check(t, os.MkdirAll(own, 0o700))
		check(t, os.WriteFile(filepath.Join(own, "host-1-0"+format.RawSuffix), empty, 0o600))
	}
	streams, err = format.Streams(dir)
	check(t, err)
	return dir, streams
}

func rank(number int) launcher.Rank { return launcher.Rank{Job: "slurm-2.0", Number: number, Size: 3} }

func expectPacked(t *testing.T, streams []string, want string) {
	t.Helper()
	for i, stream := range streams {
		claims, _ := filepath.Glob(filepath.Join(filepath.Dir(stream), ".partial-*"))
		packed, _ := filepath.Glob(filepath.Join(filepath.Dir(stream), "*"+format.PackedSuffix))
		if (len(packed) == 1) != (want[i] == 'y') || len(claims) > 0 {
			t.Errorf("rank %d has the packed streams %q and the claims %q", i, packed, claims)
		}
	}
}

func TestFirstRankTakesOnWhatAbsentOnesLeave(t *testing.T) {
	dir, streams := jobTrace(t)
	packStreams(dir, rank(1))
	expectPacked(t, streams, "-y--y")
	packStreams(dir, rank(0))
	expectPacked(t, streams, "yyyyy")
}

func TestFirstRankWaitsForALivingWorker(t *testing.T) {
	dir, streams := jobTrace(t)
	release, _ := claim(packer{Rank: rank(2)}.claimPath(streams[2]))
	var printer sync.WaitGroup
	returned := make(chan struct{})
	printer.Go(func() {
		packStreams(dir, rank(0))
		close(returned)
	})
	select {
	case <-returned:
		t.Error("rank 0 did not wait")
	case <-time.After(2 * beat):
	}
	release()
	printer.Wait()
	expectPacked(t, streams, "yy-yy")
}

func TestFirstRankGivesUpOnADeadWorker(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = beat / 5
	dir, streams := jobTrace(t)
	check(t, os.WriteFile(packer{Rank: rank(2)}.claimPath(streams[2]), nil, 0o600))
	packStreams(dir, rank(0))
	expectPacked(t, streams, "yy-yy")
}
