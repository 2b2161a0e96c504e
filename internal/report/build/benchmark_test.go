package build_test

import (
	"context"
	"maps"
	"slices"
	"testing"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/replay"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// linkTimer is a stage.Exchange that lets a benchmark's clock run only while waits are linked.
type linkTimer struct{ *testing.B }

func (b linkTimer) Run(ctx context.Context, tasks stage.Tasks) error {
	if tasks.Name != "ingest" && tasks.Name != "align" {
		b.StartTimer()
		defer b.StopTimer()
	}
	return stage.Run(ctx, tasks.Count, tasks.Compute, tasks.Take)
}

// benchmark measures a stage on each of the long runs, by the span.
func benchmark(b *testing.B, measure func(b *testing.B, ix *index.Index)) {
	runs := longRuns()
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		ix := indexOf(b, runs[name].Write(b, b.TempDir()))
		var spans int
		for i := range ix.Recorded {
			spans += ix.Recorded[i].Spans.Len()
		}
		b.Run(name, func(b *testing.B) {
			measure(b, ix)
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*spans), "ns/span")
		})
	}
}

func BenchmarkLink(b *testing.B) {
	benchmark(b, func(b *testing.B, read *index.Index) {
		b.StopTimer()
		for range b.N {
			ix, err := index.New(b.Context(), read.Dir, index.Options{Exchange: linkTimer{b}})
			if err != nil {
				b.Fatal(err)
			}
			_ = ix.Close()
		}
	})
}

func BenchmarkBlame(b *testing.B) {
	benchmark(b, func(b *testing.B, ix *index.Index) {
		hosts, run := capacity.Analyze(ix, 0), model.Interval{End: ix.Length}
		for b.Loop() {
			blame.Analyze(ix, hosts, blame.Options{Within: run, Counted: run})
		}
	})
}

func BenchmarkReplay(b *testing.B) {
	benchmark(b, func(b *testing.B, ix *index.Index) {
		hosts := capacity.Analyze(ix, 0)
		for b.Loop() {
			recording := replay.Prepare(ix, hosts, nil, nil)
			recording.Lengths(replay.Scenario{Cut: func(replay.Place) float64 { return 0.5 }}, replay.Scenario{Balanced: func(replay.SyncPoint) bool { return true }})
			_ = recording.Close()
		}
	})
}
