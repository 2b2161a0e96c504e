package tiles

import (
	"context"
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/analysis/states"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
	"holdup/internal/view/tiles/pyramid"
)

// contended has a main thread that waits 30 ms for a worker's lock, and then does a little of everything.
func contended() *tracetest.Run {
	run, main := tracetest.New(64)
	worker := main.Create("worker").Take("cache_lock").Work("worker>insert", 40).Release("cache_lock", "worker>insert").Work("worker>solve", 60).Finish()
	main.Work("main>read", 10).Wait(format.WaitMutex, "cache_lock", "main>get", 30).
		Block(format.WaitFile, "main>save", 10).Block(format.WaitSocket, "main>serve", 20).Join(worker).Exit()
	return run
}

func TestStatesAreNamedAndAddUp(t *testing.T) {
	v := view(t, contended())
	main := v.layout.Threads[0]
	equal(t, "totals", inMilliseconds(main.Totals), map[string]float64{"work": 10, "lock": 30, "blocked": 10, "idle": 20, "wait": 30})
	equal(t, "the process", inMilliseconds(v.layout.Processes[0].Totals)["work"], 110)
	equal(t, "the host", v.layout.Hosts[0].Totals, v.layout.Processes[0].Totals)
	equal(t, "slices", v.slices(main.Lanes[0]), []string{"0 mutex cache_lock 10-40", "0 file 40-50", "0 socket 50-70", "0 join 70-100"})
	_, labels := v.top(main.Lanes[0])
	equal(t, "label", labels[0], Label{Name: "mutex cache_lock", Detail: "get", State: lockWait})
}

// sharesAt returns the shares in the column of a time, by state.
func (v *viewer) sharesAt(lane int, time model.Nanos) map[string]byte {
	tile, _ := v.top(lane)
	shares := map[string]byte{}
	for _, share := range tile.Shares {
		if value := share.Values[time>>v.layout.TopLevel]; value > 0 {
			shares[stateNames[share.State]] = value
		}
	}
	return shares
}

func TestSummariesShareOutTheThreadsThatLive(t *testing.T) {
	v := view(t, contended())
	for _, lane := range []int{v.layout.Hosts[0].Lanes[0], v.layout.Processes[0].Lanes[0]} {
		equal(t, "both work", v.sharesAt(lane, 5*model.Millisecond), map[string]byte{"work": 255})
		equal(t, "one waits", v.sharesAt(lane, 20*model.Millisecond), map[string]byte{"work": 128, "lock": 127})
		equal(t, "after the end", v.sharesAt(lane, 110*model.Millisecond), map[string]byte{})
	}
}

func TestOffCPUAndMissingTimeAreNotWork(t *testing.T) {
	run, main := tracetest.New(64)
	main.Share("main>fault", 40, 0.25).Emit(format.Gap{}).Pass(20).Work("main>solve", 1).Exit()
	v := view(t, run)
	equal(t, "off-cpu", v.sharesAt(v.layout.Threads[0].Lanes[0], 20*model.Millisecond), map[string]byte{"work": 64, "off-cpu": 191})
	equal(t, "missing", v.sharesAt(v.layout.Threads[0].Lanes[0], 50*model.Millisecond), map[string]byte{"unrecorded": 255})
}

func TestHeatShowsWhichRankTheOthersWaitFor(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 2)
	for i, work := range []int{10, 50, 10} {
		ranks[i].Work("main>solve", work).Allreduce("main", float64(51-work))
	}
	tracetest.Finalize(ranks)
	v := view(t, run)
	cells, got := v.ask(fmt.Sprint("/api/heat?index=0&level=", v.layout.TopLevel)).Body.Bytes(), map[int][2]byte{}
	for i, p := range v.layout.Processes {
		row := cells[i*pyramid.Columns:]
		got[*p.Rank] = [2]byte{row[30*model.Millisecond>>v.layout.TopLevel], row[pyramid.Columns-1]}
	}
	waiting := [2]byte{byte(barrierWait)<<heatBits | heatFull, heatOutside}
	equal(t, "cells", got, map[int][2]byte{0: waiting, 1: {0, heatOutside}, 2: waiting})
	equal(t, "counted", v.layout.Counted, Span{0.001, 0.052})
	equal(t, "search", get[Matches](v, "search?text=Rank+2").Matches, []Match{{"rank 2", "thread", 1, new(2)}})
	equal(t, "hosts", [2]int{len(v.layout.Hosts[0].Processes), len(v.layout.Hosts[1].Processes)}, [2]int{2, 1})
}

// anyRun draws threads that do anything at all, whether or not a real program could.
func anyRun(t *rapid.T) *tracetest.Run {
	run, main := tracetest.New(rapid.SampledFrom([]int{1, 2, 64}).Draw(t, "cores"))
	threads := []*tracetest.Thread{main}
	for range rapid.IntRange(0, 60).Draw(t, "steps") {
		thread, other := rapid.SampledFrom(threads).Draw(t, "thread"), rapid.SampledFrom(threads).Draw(t, "other")
		name := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name")
		kind := format.WaitKind(rapid.IntRange(0, len(spec.Waits)-1).Draw(t, "kind"))
		length := rapid.IntRange(0, 5).Draw(t, "length")
		rapid.SampledFrom([]func(){
			func() { thread.Share("main>"+name, length, float64(kind)/30) },
			func() { thread.Wait(kind, name, "main>"+name, float64(length)) },
			func() { thread.TimeOut(kind, name, "", float64(length)) },
			func() { thread.Take(name).Die(float64(length)) },
			func() { thread.Release(name, "main") },
			func() { threads = append(threads, thread.Create("worker")) },
			func() { threads = append(threads, thread.Spawn("child")) },
			func() { thread.Join(other) },
			func() { thread.Finish() },
			func() { thread.Emit(format.Gap{}) },
			func() { thread.Enter(name).Push("track", name).StartRange("track", name, uint64(length)) },
			func() { thread.Leave().Pop("track").StopRange("track", uint64(length)) },
			func() {
				thread.Mark("track", name).Value("track", name, 1/float64(length)).Reading(name, uint64(length))
			},
		}).Draw(t, "step")()
	}
	return run
}

// eachTile visits the run's tiles at a level, with the seconds of a column.
func (v *viewer) eachTile(level int, visit func(index int, seconds float64)) {
	for i := range 1 << (v.layout.TopLevel - level) {
		visit(i, pyramid.Tile{Level: level}.Width().Seconds())
	}
}

func (v *viewer) checkStrip(level int, r *report.Report) {
	var lost, idle, slack float64
	v.eachTile(level, func(i int, seconds float64) {
		strip := get[Strip](v, "strip?index=%d&level=%d", i, level)
		for column := range strip.Working {
			lost, idle, slack = lost+float64(strip.lostAt(column))*seconds, idle+float64(strip.Idle[column])*seconds, slack+float64(1+len(strip.Lost))*seconds/1e4
			if all := strip.Working[column] + strip.lostAt(column) + strip.Idle[column] + strip.Unrecorded[column]; float64(all) > r.Cores+1e-3 {
				v.Errorf("%v of %v cores are used", all, r.Cores)
			}
		}
	})
	if math.Abs(lost-r.Lost) > slack || math.Abs(idle-r.Idle) > slack {
		v.Errorf("the strip has %v s lost and %v idle, the report %v and %v", lost, idle, r.Lost, r.Idle)
	}
}

func (v *viewer) checkShares(level int, thread Thread, want states.Totals) {
	var drawn Totals
	var slack float64
	v.eachTile(level, func(i int, seconds float64) {
		slack += seconds * pyramid.Columns / full
		for _, tile := range get[Tiles](v, "tiles?index=%d&lanes=%d&level=%d", i, thread.Lanes[0], level).Tiles {
			for _, share := range tile.Shares {
				for _, value := range share.Values {
					drawn[share.State] += float64(value) / full * seconds
				}
			}
		}
	})
	t := thread.Totals
	for i, got := range []float64{t[work] + t[wasting], t[offCPU], t[lockWait] + t[barrierWait] + t[messageWait] + t[otherWait] + t[gpuWait] + t[spinning], t[blocked] + t[idle], t[unrecorded]} {
		if math.Abs(got-[]model.Nanos{want.Work, want.OffCPU, want.Wait, want.Blocked, want.Unrecorded}[i].Seconds()) > 2e-9 {
			v.Errorf("the layout has %v, the report %+v", t, want)
		}
	}
	for state := range t {
		if math.Abs(drawn[state]-t[state]) > slack {
			v.Errorf("level %d draws %v, of %v", level, drawn, t)
		}
	}
}

func (s *Strip) lostAt(column int) (cores float32) {
	for _, loss := range s.Lost {
		cores += loss.Cores[column]
	}
	return cores
}

func TestAnyTraceIsDrawnAsItIsReported(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		v := open(t, anyRun(t).Write(t, outer.TempDir()))
		defer v.session.Close()
		level := max(0, v.layout.TopLevel-rapid.IntRange(0, 3).Draw(t, "zoom"))
		equal(t, "warnings", v.layout.Warnings, []string{})
		get[Tiles](v, "tiles?index=0&lanes=0-511&level=%d", v.layout.TopLevel)
		if err := v.session.WithIndex(context.Background(), func(ix *index.Index) error {
			for i, thread := range ix.Threads {
				v.checkShares(level, v.layout.Threads[i], states.Of(ix, thread, model.Always))
			}
			r, err := build.FromIndex(ix, build.Options{})
			if err == nil {
				v.checkStrip(level, r)
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	})
}

func TestStripLosesNothingOutsideAJobsSession(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 1)
	ranks[0].Work("main>solve", 50).Allreduce("main", 1)
	ranks[1].Work("main>solve", 10).Allreduce("main", 41)
	tracetest.Finalize(ranks)
	v := view(t, run)
	for _, level := range []int{v.layout.TopLevel, v.layout.StripLevel - 2} {
		at := func(time model.Nanos) [2]float32 {
			strip := get[Strip](v, "strip?index=%d&level=%d", time>>level/pyramid.Columns, level)
			return [2]float32{strip.Working[time>>level%pyramid.Columns], strip.lostAt(int(time >> level % pyramid.Columns))}
		}
		equal(t, "working and lost", [3][2]float32{at(model.Millisecond / 3), at(5 * model.Millisecond), at(30 * model.Millisecond)}, [3][2]float32{{0, 0}, {2, 0}, {1, 1}})
	}
}

func TestSpinsAndContentionAreNotDrawnAsWork(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Spin("worker>await", 20).Atomic("add>libz:add_up", 30).Work("crunch", 10).Finish()
	main.Work("main>prepare", 20).Atomic("add>libz:add_up", 30).Work("crunch", 10).Finish()
	totals := view(t, run).layout.Threads[1].Totals
	for state, want := range map[State]float64{spinning: 20, wasting: 30, work: 10} {
		if got := ms(totals[state]); math.Abs(got-want) > 1 {
			t.Errorf("%s has %v ms, want %v", stateNames[state], got, want)
		}
	}
}
