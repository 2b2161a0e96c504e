package build_test

import (
	"context"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/replay"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

func TestAnyRunReplaysToItsLength(t *testing.T) { checkReplays(t, anyRun) }
func TestAnyJobReplaysToItsLength(t *testing.T) { checkReplays(t, anyJob) }

func checkReplays(outer *testing.T, draw func(*rapid.T) *tracetest.Run) {
	outer.Parallel()
	rapid.Check(outer, func(t *rapid.T) {
		ix, err := index.Open(context.Background(), draw(t).Write(t, outer.TempDir()), index.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = ix.Close() }()
		checkUnscaled(t, ix)
		recording := replay.Prepare(ix, capacity.Analyze(ix, 0), nil, nil)
		defer func() { _ = recording.Close() }()
		if got := recording.Replay(replay.Scenario{}); !isLengthOf(ix, got.Length) || got.Low > got.Length || got.High < got.Length {
			t.Fatalf("a run of %d ns replays as %+v", ix.Length, got)
		}
		unlocked := map[model.ObjectID]bool{}
		for lock := range recording.Locks {
			unlocked[lock] = true
		}
		got := recording.Replay(replay.Scenario{
			Cut:      func(place replay.Place) float64 { return float64(place.Stack%3) / 2 },
			Balanced: func(replay.SyncPoint) bool { return true }, Unlocked: unlocked, Cores: rapid.SampledFrom([]float64{0, 0.5, 2}).Draw(t, "cores"),
		})
		if got.Low < 0 || got.Low > got.Length || got.Length > got.High {
			t.Fatalf("a changed run replays as %+v", got)
		}
	})
}

// isLengthOf allows for the rounding of a time that lies between two points of a history.
func isLengthOf(ix *index.Index, length model.Nanos) bool {
	return max(length-ix.Length, ix.Length-length) <= 2
}

// checkUnscaled gives each thread a core, in the recording too. Nothing is then left for the scaling to make up for.
func checkUnscaled(t *rapid.T, ix *index.Index) {
	hosts := capacity.Analyze(ix, 0)
	for i := range hosts {
		hosts[i].Usable = float64(len(ix.Threads))
	}
	recording := replay.Prepare(ix, hosts, nil, nil)
	defer func() { _ = recording.Close() }()
	if got := recording.Unscaled(); !isLengthOf(ix, got) {
		t.Fatalf("a run of %d ns replays in %d ns", ix.Length, got)
	}
}
