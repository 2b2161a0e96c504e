package ranks

import (
	"slices"
	"testing"

	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

func TestAMatrixWithTooManyCellsGoesByBlocksOfRanks(t *testing.T) {
	ix, err := index.Open(t.Context(), tracetest.LongJob(8, 8, 3).Write(t, t.TempDir()), index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ix.Close() }()
	got := trafficOf(ix, ix.Worlds[0], model.Always, 5)
	within, between := Volume{9, 72}, Volume{3, 24} // each rank sends to the next
	want := []Cell{{0, 0, within}, {0, 4, between}, {4, 0, between}, {4, 4, within}}
	if got.Block != 4 || !slices.Equal(got.Matrix, want) {
		t.Errorf("blocks of %d ranks have the cells %v, not %v", got.Block, got.Matrix, want)
	}
}
