package assemble_test

import (
	"os"
	"runtime"
	"testing"

	"holdup/internal/tracetest"
)

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkAssemble reads and assembles a job, and reports the memory that the trace keeps for each process.
// HOLDUP_BENCH_TRACE may give another trace's absolute path.
func BenchmarkAssemble(b *testing.B) {
	dir := os.Getenv("HOLDUP_BENCH_TRACE")
	if dir == "" {
		run, ranks := tracetest.NewJob(256, 16)
		for _, rank := range ranks {
			rank.Work("main>solve", 1).Allreduce("main>sum", 1)
		}
		dir = run.Write(b, b.TempDir())
	}
	b.ReportAllocs()
	for b.Loop() {
		settle(b, dir, asItIs)
	}
	before := liveBytes()
	trace, _ := settle(b, dir, asItIs)
	b.ReportMetric((liveBytes()-before)/float64(len(trace.Processes)), "kept-B/process")
	runtime.KeepAlive(trace)
}
