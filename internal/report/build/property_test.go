package build_test

import (
	"context"
	"encoding/json"
	"io"
	"math"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/testenv"
	"holdup/internal/tracetest"
)

func init() { testenv.SeedProperties(300) }

// anyRun draws threads that do anything at all, whether or not a real program could.
func anyRun(t *rapid.T) *tracetest.Run {
	run, main := tracetest.New(rapid.SampledFrom([]int{1, 2, 64}).Draw(t, "cores"))
	threads := []*tracetest.Thread{main}
	for range rapid.IntRange(0, 60).Draw(t, "steps") {
		thread, other := rapid.SampledFrom(threads).Draw(t, "thread"), rapid.SampledFrom(threads).Draw(t, "other")
		stack := rapid.SampledFrom([]string{"", "main>a", "main>b", "worker>a"}).Draw(t, "stack")
		object := rapid.SampledFrom([]string{"", "x", "y", "shared"}).Draw(t, "object")
		kind := format.WaitKind(rapid.IntRange(0, len(spec.Waits)-1).Draw(t, "kind"))
		length := rapid.IntRange(0, 5).Draw(t, "length")
		rapid.SampledFrom([]func(){
			func() { thread.Share(stack, length, float64(kind)/10) },
			func() { thread.Wait(kind, object, stack, float64(length)) },
			func() { thread.Wait(barrier, object, stack, float64(length)) },
			func() { thread.TimeOut(kind, object, stack, float64(length)) },
			func() { thread.Begin(tracetest.Wait{Kind: kind, On: object, In: stack, Mutex: "x", Holder: other}) },
			func() { thread.Emit(format.End{Code: uint64(length)}) },
			func() { thread.Take(object).Die(float64(length)) },
			func() { thread.Release(object, stack) },
			func() { threads = append(threads, thread.Create("worker")) },
			func() { threads = append(threads, thread.Spawn("child")) },
			func() { thread.Join(other) },
			func() { thread.Reap(other) },
			func() { thread.Finish() },
			func() { thread.Emit(format.Gap{}) },
		}).Draw(t, "step")()
	}
	return run
}

func TestAnyTraceAddsUpWholeAndInParts(t *testing.T) { checkWholeAndParts(t, anyRun) }

func checkWholeAndParts(outer *testing.T, draw func(*rapid.T) *tracetest.Run) {
	rapid.Check(outer, func(t *rapid.T) {
		dir := draw(t).Write(t, outer.TempDir())
		reportOn := func(options build.Options) *report.Report {
			r, err := build.FromDir(context.Background(), dir, options)
			if err == nil {
				checkSums(t, r)
				err = json.NewEncoder(io.Discard).Encode(r) // fails on a NaN
			}
			if err == nil {
				err = text.Write(io.Discard, r, text.Options{Threads: options.Slowest > 0, Ranks: options.Slowest > 0})
			}
			if err != nil {
				t.Fatal(err)
			}
			return r
		}
		whole := reportOn(build.Options{Slowest: 2})
		if middle := model.Nanos(whole.Wall / 2 * 1e9); middle > 0 {
			first, second := reportOn(build.Options{To: middle}), reportOn(build.Options{From: middle})
			if math.Abs(first.Wait+second.Wait-whole.Wait) > 1e-7 {
				t.Errorf("the halves wait %v and %v, the whole %v", first.Wait, second.Wait, whole.Wait)
			}
		}
	})
}
