package bystack_test

import (
	"context"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/analysis/bystack"
	"holdup/internal/analysis/capacity"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

func TestWaitingIsAtTheWaiterAndBlameAtTheHolder(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	main.Take("lock").Work("main>insert", 40).Release("lock", "main>insert").Work("main>draw", 60)
	worker.Wait(format.WaitMutex, "lock", "worker>get", 40).Work("worker>draw", 60).Finish()
	main.Exit()
	ix, err := index.Open(context.Background(), run.Write(t, t.TempDir()), index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ix.Close() }()

	got := map[string]bystack.Times{}
	for _, sum := range bystack.Analyze(ix, capacity.Analyze(ix, 0), model.Interval{Begin: 10 * model.Millisecond, End: ix.Length}, ix.Threads, nil) {
		name := sum.Kind.String()
		for frame := range ix.Stacks.Frames(sum.Stack) {
			name = frame.Function + " " + name
		}
		got[name] = sum.Times
	}
	want := map[string]bystack.Times{
		"main insert mutex": {Lost: 0.03, Caused: 0.03}, "worker get mutex": {Waited: 0.03},
		"main insert work": {CPU: 0.03}, "main draw work": {CPU: 0.06}, "worker draw work": {CPU: 0.06},
	}
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 1e-9 })); diff != "" {
		t.Error(diff)
	}
}
