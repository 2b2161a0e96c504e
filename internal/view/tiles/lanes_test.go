package tiles

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

func TestRegionsNestInTheirTracks(t *testing.T) {
	run, main := tracetest.New(64)
	main.Enter("main").Pass(10).Push("phases", "setup").Enter("solve").Leaf("step", 20).Pop("phases").Leaf("step", 10).Leave().Pass(10).Leave().Exit()
	v := view(t, run)
	got := map[string][]string{}
	for _, lane := range v.layout.Threads[0].Lanes[1:] {
		got[fmt.Sprint(v.layout.Lanes[lane].Name, " ", v.layout.Lanes[lane].Depth)] = v.slices(lane)
	}
	equal(t, "tracks", got, map[string][]string{
		"functions 3": {"0 main 0-50", "1 solve 10-40", "2 step 10-30", "2 step 30-40"},
		"phases 1":    {"0 setup 10-30"},
	})
}

func TestShortCallsBecomeCrowdsUntilZoomedIn(t *testing.T) {
	run, main := tracetest.New(64)
	for _, name := range []string{"first", "second"} {
		for range 1024 {
			main.Leaf(name, 0.004096).Pass(0.004096)
		}
	}
	main.Pass(1).Exit()
	v := view(t, run)
	lane := v.lane(v.layout.Threads[0].Lanes, regionsLane)
	tile, labels := v.top(lane)
	equal(t, "labels", labels, []Label{{Name: "first"}, {Name: "second"}})
	equal(t, "crowds", tile.Rows[0].Crowds, []int{0, 64, 0, 64, 64, 1})
	equal(t, "fill", tile.Rows[0].Fill[:129], append(slices.Repeat([]byte{128}, 128), 0))
	near := get[Tiles](v, "tiles?index=1&lanes=%d&level=6", lane).Tiles[0].Rows[0]
	equal(t, "zoomed in", near, Row{0, []float64{16384e-9, 24576e-9}, []float64{20480e-9, 28672e-9}, []int{0, 0}, []int{}, []byte{}})
}

func TestDeepRecursionAndManyTracksAreCutOpenly(t *testing.T) {
	run, main := tracetest.New(64)
	for i := range maxDepth + 5 {
		main.Enter("descend").Push(fmt.Sprint("track", i%(maxLanesOfKind+1)), "x").Pass(1)
	}
	main.Exit()
	v := view(t, run)
	equal(t, "lanes", len(v.layout.Threads[0].Lanes), 1+maxLanesOfKind)
	equal(t, "warnings", v.layout.Warnings, []string{"2 lanes left out: a thread or process shows its first 64 of a kind"})

	run, main = tracetest.New(64)
	for range maxDepth + 5 {
		main.Enter("descend").Pass(1)
	}
	main.Exit()
	v = view(t, run)
	equal(t, "lane", v.layout.Lanes[v.layout.Threads[0].Lanes[1]], Lane{Kind: regionsLane, Name: "functions", Depth: maxDepth, Cut: true})
}

func TestSamplesAndLongWaitsMakeAFlameChart(t *testing.T) {
	run, main := tracetest.New(64)
	main.Work("libc:start>main>read", 10).Work("libc:start>main>solve>libc:sin", 20).Block(format.WaitFile, "libc:start>main>save", 10).
		Unsampled(10).Block(format.WaitSleep, "main", 10).Exit()
	v := view(t, run)
	equal(t, "frames", v.slices(v.lane(v.layout.Threads[0].Lanes, stacksLane)), []string{
		"0 main 0-40", "0 main 50-60", "1 read 0-10", "1 solve 10-30", "1 save 30-40", "2 sin 10-30",
	})
}

func TestWorkTooShortForASampleKeepsTheCallersAroundIt(t *testing.T) {
	run, main := tracetest.New(64)
	main.Work("start>libc:call>main>read", 10).Block(format.WaitFile, "start>libc:call>main>save", 10).Unsampled(2).Block(format.WaitSleep, "start>libc:call>main>nap", 8).Exit()
	v := view(t, run)
	equal(t, "frames", v.slices(v.lane(v.layout.Threads[0].Lanes, stacksLane)), []string{
		"0 start 0-30", "1 main 0-30", "2 read 0-10", "2 save 10-20", "2 nap 22-30",
	})
}

func TestRangesMarksAndVirtualThreads(t *testing.T) {
	run, main := tracetest.New(64)
	main.StartRange("io", "load", 1).Pass(10).StartRange("io", "copy", 2).Mark("io", "go").Mark("io", "again").Pass(10).StopRange("io", 1).
		StartRange("io", "store", 3).Emit(format.VirtualResume{ID: 7}).Pass(10).Emit(format.VirtualSuspend{}).Mark("io", "done").
		StopRange("io", 2).Pass(10).StopRange("io", 3).Exit()
	v := view(t, run)
	lanes := v.layout.Threads[0].Lanes
	equal(t, "ranges", v.slices(v.lane(lanes, rangesLane)), []string{"0 load 0-20", "0 store 20-40", "1 copy 10-30"})
	equal(t, "virtual threads", v.slices(v.lane(lanes, virtualLane)), []string{"0 virtual thread 7 20-30"})
	tile, labels := v.top(v.lane(lanes, marksLane))
	equal(t, "marks", tile.Marks, &Marks{[]float64{0.01, 0.03}, []int{0, 1}, []int64{2, 1}})
	equal(t, "their names", labels, []Label{{Name: "go"}, {Name: "done"}})
}

// curveAt returns the extremes in the column of each of some milliseconds, or nil.
func (v *viewer) curveAt(lane int, times ...model.Nanos) (extremes [][]float64) {
	tile, _ := v.top(lane)
	for _, time := range times {
		extremes = append(extremes, nil)
		if i := slices.Index(tile.Curve.Column, int(time*model.Millisecond>>v.layout.TopLevel)); i >= 0 {
			extremes[len(extremes)-1] = []float64{tile.Curve.Min[i], tile.Curve.Max[i]}
		}
	}
	return extremes
}

func TestCurvesHoldTheirValuesAcrossThreads(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Pass(20).Value("app", "queue", 9).Value("app", "queue", -2).Allocate("worker", 8, 8, 4096).Pass(10).Value("app", "queue", math.NaN()).Finish()
	main.Pass(10).Value("app", "queue", 1).Reading("faults", 5).Allocate("main", 8, 8, 1024).Pass(20).Reading("faults", 40).Pass(20).Exit()
	v := view(t, run)
	queue, heap := v.lane(v.layout.Processes[0].Lanes, counterLane), v.lane(v.layout.Processes[0].Lanes, heapLane)
	equal(t, "lane", v.layout.Lanes[queue], Lane{Kind: counterLane, Name: "queue", Depth: 1, Min: new(-2.0), Max: new(9.0)})
	equal(t, "queue", v.curveAt(queue, 5, 15, 20, 25, 35), [][]float64{nil, {1, 1}, {-2, 9}, {-2, -2}, nil})
	equal(t, "heap", v.curveAt(heap, 15, 45), [][]float64{{1024, 1024}, {4096, 4096}})
	equal(t, "rate", v.curveAt(v.lane(v.layout.Threads[0].Lanes, counterLane), 5, 20, 35), [][]float64{nil, {2000, 2000}, nil})
}

func TestArrowsAreBoundedAndCounted(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main", 10).Send(1, 0, "main", 1).Work("main", 30)
	ranks[1].Receive(0, 0, "main", 12).Work("main", 29)
	for range 5 {
		ranks[0].Send(1, 0, "main", 0.01)
		ranks[1].Receive(0, 0, "main", 0.01)
	}
	tracetest.Finalize(ranks)
	v := view(t, run)
	for _, thread := range v.layout.Threads {
		tile, _ := v.top(v.lane(thread.Lanes, messagesLane))
		equal(t, "arrows", tile.Arrows, &Arrows{[]int{0, 0}, []float64{0.011, 0.042}, []int{1, 1}, []float64{0.013, 0.04201}, []int64{8, 8}, 4})
	}
}

func TestWaitThatEndsThroughAChannelHasAnArrow(t *testing.T) {
	const pipe = "pipe:[7]"
	run, reader := tracetest.New(2)
	writer := reader.Channel(spec.PrivateChannel, pipe).Spawn("writer").Channel(spec.PrivateChannel, pipe)
	reader.Wait(format.WaitPipe, pipe, "main>read", 31).Block(format.WaitFile, "main>save", 9).Exit()
	writer.Work("main>make", 30).Release(pipe, "main>write").Work("main>decoy", 10).Exit()
	v := view(t, run)
	tile, _ := v.top(v.lane(v.layout.Threads[0].Lanes, messagesLane))
	a := tile.Arrows
	equal(t, "arrows", len(a.Sent), 1)
	equal(t, "its ends", []any{a.Sender[0], ms(a.Sent[0]), a.Receiver[0], ms(a.Received[0])}, []any{1, 30.0, 0, 31.0})
	equal(t, "the wait's name", v.slices(v.layout.Threads[0].Lanes[0])[0], "0 pipe:[7] 0-31")
}

func TestClockCounterIsDrawnInSeconds(t *testing.T) {
	run, main := tracetest.New(2)
	main.Reading("task-clock", 0).Work("main", 10).Reading("task-clock", 5e6).Exit()
	v := view(t, run)
	lane := v.layout.Lanes[v.lane(v.layout.Threads[0].Lanes, counterLane)]
	equal(t, "unit and peak", []any{lane.Unit, ms(*lane.Max)}, []any{"s per second", 500.0})
}

func TestGPUStreamHasItsKernelsAndAnArrowFromEachLaunch(t *testing.T) {
	run, main := tracetest.New(4)
	stream := main.OpenGPU("GPU-a").NewStream()
	main.Launch(stream, "main>forward", "gemm", 10).Work("main", 2).Launch(stream, "main>forward", "relu", 5).SyncStream(stream, "main").Exit()
	v := view(t, run)
	own := v.layout.Threads[1]
	equal(t, "the stream", []any{own.Name, own.Stream}, []any{"GPU 0 stream 7", true})
	equal(t, "the host's states", inMilliseconds(v.layout.Threads[0].Totals), map[string]float64{"work": 2, "gpu": 13})
	equal(t, "kernels", v.slices(v.lane(own.Lanes, regionsLane)), []string{"0 gemm 0-10", "0 relu 10-15"})
	tile, _ := v.top(v.lane(own.Lanes, messagesLane))
	equal(t, "the second launch", []any{tile.Arrows.Sender[1], ms(tile.Arrows.Sent[1]), ms(tile.Arrows.Received[1])}, []any{0, 2.0, 10.0})
}
