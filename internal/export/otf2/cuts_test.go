package otf2

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/export/exporttest"
	"holdup/internal/index"
	"holdup/internal/model"
)

func TestAnySelectionKeepsTheRules(t *testing.T) {
	for i, fixture := range []exporttest.Fixture{exporttest.Threaded, exporttest.OpenMP, exporttest.MPI, exporttest.Paused} {
		t.Run(string(fixture), func(t *testing.T) {
			t.Parallel()
			exportCuts(t, fixture.Write(t), rand.New(rand.NewPCG(1, uint64(i))), 4)
		})
	}
}

func exportCuts(t *testing.T, dir string, random *rand.Rand, count int) {
	choose := func(ix *index.Index) (part events.Selection, _ error) {
		// Edges that fall on an event are the hard ones.
		times := []model.Nanos{0, ix.Length}
		for _, thread := range ix.Threads {
			for span := range ix.Timeline(thread).Spans.All() {
				times = append(times, span.Begin, span.Begin+span.Length()/2, span.End)
			}
		}
		a, b := times[random.IntN(len(times))], times[random.IntN(len(times))]
		part.Within = model.Interval{Begin: min(a, b), End: max(a, b)}
		part.Threads = slices.DeleteFunc(slices.Clone(ix.Threads), func(*model.Thread) bool { return random.IntN(5) == 0 })
		t.Logf("%v of %d threads", part.Within, len(part.Threads))
		return part, nil
	}
	for range count {
		path := filepath.Join(t.TempDir(), "out.otf2")
		if _, err := export.Run(t.Context(), export.Request{Format: Format, Dir: dir, Path: path, Select: choose}); err != nil {
			t.Fatal(err)
		}
		if read(t, path); t.Failed() {
			return
		}
	}
}
