package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"holdup/internal/analysis/blame"
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/tracetest"
)

// lit spells where a row is lit in the first 67 ms, as "THREAD LAYER BEGIN-END at PERCENT" in milliseconds.
func lit(s served, kind, function string) (stretches []string) {
	const level = 18
	at := func(column int) float64 { return math.Round(float64(column<<level) / 1e6) }
	for _, light := range get[[]Light](s, "highlight/threads?kind=%s&function=%s&index=0&level=%d", kind, function, level) {
		for layer, values := range [][]byte{light.Waits, light.Causes} {
			for begin := 0; begin < len(values); begin++ {
				if length := slices.Index(slices.Concat(values[begin:], []byte{0}), 0); length > 0 {
					name, percent := []string{"waits", "causes"}[layer], math.Round(float64(values[begin+length/2])/25.5)*10
					stretches = append(stretches, fmt.Sprintf("%d %s %v-%v at %v", light.Thread, name, at(begin), at(begin+length), percent))
					begin += length
				}
			}
		}
	}
	return stretches
}

func TestRowIsLitAtItsRootCause(t *testing.T) {
	s := serve(t, chained())
	s.equal("the root", lit(s, "mutex", "load"), []string{"0 causes 0-40 at 100", "2 waits 0-40 at 100"})
	s.equal("the holder's own", lit(s, "mutex", "store"), []string{"1 causes 40-50 at 100", "2 waits 40-52 at 100"})
	s.equal("another kind", lit(s, "semaphore", "load"), []string{"0 causes 0-40 at 100", "1 waits 0-40 at 100"})
	s.equal("no row", lit(s, "mutex", "decoy"), []string(nil))
	overview := get[Overview](s, "highlight?kind=mutex&function=load")
	s.equal("overview", []any{ms(overview.Wait), *overview.Culprit, overview.Waiting[1], overview.Causing[1]}, []any{40.0, model.ThreadID(0), float32(1), float32(1)})
	for _, level := range []int{12, 18} {
		s.equal("the process's cell", s.ask(fmt.Sprint("/api/highlight/processes?kind=mutex&function=load&index=0&level=", level)).Body.Bytes()[5], byte(0xff))
	}
}

func TestLateSidesExtraWorkIsLitAndNotWhatRanMeanwhile(t *testing.T) {
	s := serve(t, uneven())
	s.equal("barrier", lit(s, "barrier", "refine"), []string{"0 waits 30-50 at 100", "1 causes 0-20 at 100"})
	s.equal("serial", lit(s, "serial", "save"), []string{"0 causes 50-65 at 100", "1 waits 50-65 at 100"})
}

func TestOnlyTheRowsPartOfAWaitIsLit(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	main.Take("lock").Work("main>insert>rehash", 8).Work("main>insert", 32).Release("lock", "main>insert").Work("main>draw", 10)
	worker.Wait(format.WaitMutex, "lock", "worker>get", 40).Work("worker>draw", 10).Finish()
	main.Work("main>save", 10).Exit()
	s := serve(t, run)
	s.equal("the holder's", lit(s, "mutex", "rehash"), []string{"0 causes 0-8 at 100", "1 waits 0-8 at 100"})
	s.equal("code that nobody waits for", lit(s, "serial", "save"), []string{"0 causes 49-60 at 100"})
}

func TestWaitWithoutSamplesIsLitByItsPoolsShare(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	main.Take("lock").Work("main>insert>rehash", 1).Work("main>insert", 4).Release("lock", "main>insert").Work("main>draw", 5).
		Take("lock").Unsampled(5).Release("lock", "main>insert").Work("main>draw", 5).Exit()
	worker.Wait(format.WaitMutex, "lock", "worker>get", 5).Work("worker>draw", 5).Wait(format.WaitMutex, "lock", "worker>get", 5).Finish()
	s := serve(t, run)
	s.equal("a fifth", lit(s, "mutex", "rehash"), []string{"0 causes 0-1 at 100", "0 causes 10-15 at 20", "1 waits 0-1 at 100", "1 waits 10-15 at 20"})
}

func TestQueuedWaitersAndYieldLoopsAreLit(t *testing.T) {
	run, main := tracetest.New(64)
	for turn, stack := range []string{"worker>first", "worker>second", "worker>third", "worker>fourth"} {
		main.Create("worker").Wait(format.WaitMutex, "lock", "worker", float64(5*turn)).Take("lock").Work(stack, 5).Release("lock", "worker").Finish()
	}
	main.Work("main>decoy", 30)
	main.Create("spinner").Wait(format.WaitYield, "", "spinner", 10).Work("spinner", 10).Finish()
	main.Work("main>publish", 10).Work("main", 10).Exit()
	s := serve(t, run)
	s.equal("a queue", lit(s, "mutex", "second"), []string{"2 causes 5-10 at 100", "3 waits 5-10 at 100", "4 waits 5-10 at 100"})
	s.equal("a yield loop", lit(s, "yield", "publish"), []string{"0 causes 30-40 at 100", "5 waits 30-40 at 100"})
}

func TestSorterMergesRunsFromItsFile(t *testing.T) {
	const count = 5000
	runs := store.New(0)
	s := newSorter(runs, 300)
	for i := range model.Nanos(count) {
		s.add(blame.Occurrence{Interval: model.Interval{Begin: i * 7919 % count * 2, End: i*7919%count*2 + 1}})
	}
	sorted := slices.Collect(s.All())
	if err := runs.Close(); err != nil || len(sorted) != count || !slices.IsSortedFunc(sorted, func(a, b blame.Occurrence) int { return cmp.Compare(a.Begin, b.Begin) }) {
		t.Errorf("%d of %d came back, or not in order: %v", len(sorted), count, err)
	}
}

func TestCauseLightsUpWithItsCalleesAndNoOtherCaller(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	for range 2 {
		for step := range 20 {
			main.Work(fmt.Sprint("main>solve>step", step), 2)
		}
	}
	main.Work("main>report>step1", 20).Release("done", "main").Work("main>draw", 100)
	worker.Wait(format.WaitSemaphore, "done", "worker", 100).Work("worker>draw", 100).Finish()
	main.Exit()
	s := serve(t, run)
	waitOf := func(query string) float64 { return ms(get[Overview](s, "highlight?kind=semaphore&%s", query).Wait) }
	cause := get[[]Episode](s, "episodes")[0].Cause
	if wait := waitOf("cause=" + cause); cause != "solve" || math.Abs(wait-78) > 3 {
		t.Errorf("the cause is %s, with %v ms of waiting", cause, wait)
	}
	s.equal("a cause of another range", waitOf("cause=solve&from=0.15&to=0.19"), 0.0)
}
