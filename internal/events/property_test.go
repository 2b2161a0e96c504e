package events_test

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/testenv"
	"holdup/internal/tracetest"
)

func init() { testenv.SeedProperties(150) }

// anyJob has events that need not pair up, many at one time, and pauses and gaps anywhere.
func anyJob(t *rapid.T) *tracetest.Run {
	run, ranks := tracetest.NewJob(2, 2)
	small := func(most int) int { return rapid.IntRange(0, most).Draw(t, "number") }
	for own, main := range ranks {
		if small(2) == 0 {
			from := uint64(small(12))
			main.Define(format.Window{Nanos: from * 1e6, Paused: spec.PausedByUser}.At(0))
			main.Define(format.Window{Nanos: (from + uint64(small(6))) * 1e6}.At(0))
		}
		for _, r := range []*tracetest.Rank{main, main.In(main.Create("worker"))} {
			name, length := func() string { return string(rune('a' + small(2))) }, func() float64 { return float64(small(2)) }
			steps := []func(){
				func() { r.Enter(name()) }, func() { r.Leaf(name(), length()) }, func() { r.Leave() },
				func() { r.Push(name(), name()) }, func() { r.Pop(name()) }, func() { r.Mark("holdup", name()) },
				func() { r.StartRange("roctx", name(), uint64(small(1))) }, func() { r.StopRange("roctx", uint64(small(1))) },
				func() { r.Wait(format.WaitMutex, "lock", "main", length()) }, func() { r.Release("lock", "main") },
				func() { r.Stuck(format.WaitMessage, "MPI_Probe", "main", -1) }, func() { r.Emit(format.End{}) },
				func() { r.Send(1-own, 0, "main>send", length()) }, func() { r.Receive(1-own, 0, "main>receive", length()) },
				func() { r.Post(uint64(1 + small(1))) }, func() { r.Await("main>wait", length(), r.Got(1-own, 0, uint64(1+small(1)))) },
				func() { r.Allreduce("main>sum", length()) }, func() { r.Work("main", 1) }, func() { r.Emit(format.Gap{}) },
				func() { r.Emit(format.VirtualResume{ID: 1}) }, func() { r.Emit(format.VirtualSuspend{}) },
			}
			for range small(25) {
				steps[small(len(steps)-1)]()
				r.Pass(float64(small(1)))
			}
			if r != main && small(1) == 0 {
				r.Finish()
			}
		}
	}
	return run
}

func TestAnyPartOfAnyTraceKeepsTheRules(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		anyJob(t).Write(t, dir)
		from, length := rapid.IntRange(0, 12).Draw(t, "from"), rapid.IntRange(1, 20).Draw(t, "length")
		checkRules(t, open(t, dir, func(ix *index.Index) events.Options {
			within := model.Interval{Begin: min(model.Nanos(from)*model.Millisecond, ix.Length), End: model.Nanos(from+length) * model.Millisecond}
			return events.Options{Selection: events.Selection{Within: within, Threads: ix.Threads[from%2:]}, Kinds: events.Everything}
		}))
	})
}

func TestRegionsHaveTheReportsOwnTime(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		anyJob(t).Write(t, dir)
		p := open(t, dir, func(*index.Index) events.Options { return events.Options{Kinds: events.Everything} })
		checkRules(t, p)
		left := map[model.RegionID]model.Nanos{}
		for _, process := range p.Processes {
			for id, total := range process.Usage.Totals {
				if region := process.Translation.RegionOf(uint64(id)); p.Trace.Names[p.Trace.Regions[region].Track] != "roctx" {
					left[region] += total.Self
				}
			}
		}
		for _, thread := range p.Threads {
			subtractOwnTime(left, eventsOf(p.Play(thread)))
		}
		// A thread that hangs in a pause gets a nanosecond at its end, in which the model counts no region.
		if maps.DeleteFunc(left, func(_ model.RegionID, time model.Nanos) bool { return -10 < time && time <= 0 }); len(left) > 0 {
			t.Fatalf("the model has this much more: %v", left)
		}
	})
}

func subtractOwnTime(left map[model.RegionID]model.Nanos, played []events.Event) {
	open := map[events.TrackID][]events.Event{}
	for _, e := range played {
		switch nest := open[e.Track]; e.Kind {
		case events.Enter:
			open[e.Track] = append(nest[:e.Depth], e)
		case events.Leave:
			length := e.Time - nest[e.Depth].Time
			if left[e.Region] -= length; e.Depth > 0 {
				left[nest[e.Depth-1].Region] += length
			}
		}
	}
}
