package build_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

// regionRows maps a name to calls, and to milliseconds in all and by itself.
type regionRows map[string][3]float64

func wantRegions(t *testing.T, r *report.Report, want regionRows) {
	t.Helper()
	got := regionRows{}
	for _, row := range r.Regions {
		got[row.Name] = [3]float64{float64(row.Calls), ms(row.Seconds), ms(row.Self)}
	}
	equal(t, "regions", got, want)
	equal(t, "rows", len(r.Regions), len(want))
}

func regionNamed(t *testing.T, r *report.Report, name string) report.Region {
	t.Helper()
	at := slices.IndexFunc(r.Regions, func(row report.Region) bool { return row.Name == name })
	if at < 0 {
		t.Fatalf("no region %q in %+v", name, r.Regions)
	}
	return r.Regions[at]
}

func treeOf(r *report.Report) (lines []string) {
	for _, n := range r.CallTree {
		lines = append(lines, fmt.Sprint(strings.Repeat(">", n.Depth), n.Name, " ", n.Calls, ms(n.Seconds), ms(n.Self)))
	}
	return lines
}

func part(from, to model.Nanos) build.Options {
	return build.Options{From: from * model.Millisecond, To: to * model.Millisecond}
}

func TestRecursionCountsOnceInEachThread(t *testing.T) {
	run, main := tracetest.New(64)
	other := main.Create("other")
	main.Enter("even").Unsampled(1).Enter("odd").Unsampled(2).Enter("even").Unsampled(3).Leaf("even", 4).Leave().Leave()
	other.Leaf("even", 5).Finish()
	main.Leaf("odd>inlined", 6) // named by the outermost frame at its entry
	r := analyze(t, run)
	wantRegions(t, r, regionRows{"even": {4, 21, 13}, "odd": {2, 15, 8}})
	equal(t, "tree", treeOf(r), []string{"even 2 21 6", ">odd 2 15 8", ">>even 2 7 7"})
	even := regionNamed(t, r, "even")
	equal(t, "even", []any{even.Track, even.Kind, even.File, even.Line, even.Unfinished, even.Whole}, []any{"function", "function", "/src/app.c", 4, 1, 3})
}

func TestTracksNeedNotNestWithEachOther(t *testing.T) {
	run, main := tracetest.New(64)
	main.Enter("setup").Push("roctx", "load").Unsampled(1).Leave().Push("nvtx", "fill").Unsampled(2).Push("roctx", "parse")
	main.Block(format.WaitFile, "main", 4).Pop("roctx").Pop("roctx").TimeOut(condition, "ready", "main", 8)
	main.Emit(format.Begin{Kind: format.WaitMessage, Name: main.Track("MPI_Recv")}).Pass(16).Emit(format.End{}).Pop("nvtx")
	main.Emit(format.Inside{Region: main.FunctionRegion("forked")}).Emit(format.Brief{Region: main.FunctionRegion("brief")}).Unsampled(1).Leave().Leave().Exit()
	r := analyze(t, run)
	wantRegions(t, r, regionRows{"setup": {1, 1, 1}, "load": {1, 7, 3}, "parse": {1, 4, 4}, "fill": {1, 30, 30}, "MPI_Recv": {1, 16, 16}, "forked": {0, 1, 1}})
	fill, call := regionNamed(t, r, "fill"), regionNamed(t, r, "MPI_Recv")
	equal(t, "waiting", []float64{ms(fill.Wait), ms(fill.Blocked), ms(call.Wait)}, []float64{24, 4, 16})
	equal(t, "kinds", []string{fill.Kind, call.Kind, call.Track}, []string{"annotation", "call", "calls"})
}

func TestPercentilesHoldAcrossProcesses(t *testing.T) {
	run, main := tracetest.New(64)
	threads := []*tracetest.Thread{main, main.Spawn("app")}
	for length := range 1000 {
		threads[length/700].Leaf("step", float64(length+1)/100)
	}
	got := regionNamed(t, analyze(t, run), "step").Lengths
	equal(t, "extremes", []float64{float64(got.Whole), ms(got.Shortest), ms(got.Longest)}, []float64{1000, 0.01, 10})
	for want, seconds := range map[float64]float64{5: got.Median, 9: got.P90, 9.9: got.P99} {
		if math.Abs(ms(seconds)/want-1) > 1.0/32 {
			t.Errorf("%v ms is given as %v", want, ms(seconds))
		}
	}
}

func TestRangesMarksAndCurves(t *testing.T) {
	run, main := tracetest.New(64)
	other := main.Create("other")
	other.StartRange("roctx", "request", 1).Pass(5).StartRange("roctx", "request", 1).Value("own", "queue", 4).Pass(3).StopRange("roctx", 2).Finish()
	main.Pass(1).StartRange("roctx", "request", 2).Value("own", "queue", 9).Pass(1).StopRange("roctx", 1).Value("own", "queue", -1).StopRange("nvtx", 1)
	main.StartRange("nvtx", "open", 7).StartRange("nvtx", "read", 8).Block(format.WaitFile, "main", 7).StopRange("nvtx", 8).StopRange("roctx", 1)
	main.Value("own", "queue", math.NaN()).Value("own", "error", math.Inf(1)).StopRange("roctx", 1)
	main.Emit(format.Pop{Track: main.Track("roctx"), Unmatched: 1}).Pop("roctx").Mark("roctx", "tick").Pass(1).Mark("roctx", "tick").Exit()
	r := analyze(t, run)
	wantRegions(t, r, regionRows{"request": {3, 13, 13}, "open": {1, 8, 8}, "read": {1, 7, 7}, "tick": {2, 0, 0}})
	equal(t, "details", []any{regionNamed(t, r, "open").Unfinished, ms(regionNamed(t, r, "read").Blocked), regionNamed(t, r, "tick").Kind}, []any{1, 7.0, "mark"})
	equal(t, "unmatched", r.Unmatched, []report.Unmatched{{Track: "roctx", Pops: 1, Stops: 1}, {Track: "nvtx", Stops: 1}})
	equal(t, "curves", r.Curves, []report.Curve{
		{Name: "error", Track: "own", Values: 1}, {Name: "queue", Track: "own", Values: 4, Min: new(-1.0), Mean: new(4.0), Max: new(9.0), Last: new(4.0)},
	})
	equal(t, "warnings", r.Warnings, []string{})
}

func TestAnAnnotationThatIsSetAsideIsOneCall(t *testing.T) {
	run, main := tracetest.New(64)
	other := main.Create("other")
	main.Push("tasks", "task").Unsampled(2).Emit(format.SetAside{Track: main.Track("tasks")})
	other.Pass(5).Emit(format.PushAgain{Region: other.Region("tasks", "task"), Earlier: 2e6}).Unsampled(3).Pop("tasks").Finish()
	r := analyze(t, run)
	wantRegions(t, r, regionRows{"task": {1, 5, 5}})
	equal(t, "length", ms(regionNamed(t, r, "task").Median), 5)
}

func TestRegionsLeaveOutPausesAndGaps(t *testing.T) {
	run, main := tracetest.New(64)
	main.Declare(format.Window{Nanos: 2e6, Paused: 1}).Declare(format.Window{Nanos: 12e6})
	main.Enter("main").Push("own", "phase").StartRange("own", "range", 1).Unsampled(3).Leaf("paused", 2).Mark("own", "paused")
	main.Emit(format.Pop{Track: main.Track("own"), Level: 1}) // its push fell in the pause
	main.Unsampled(8).Leaf("step", 1).Emit(format.Pop{Track: main.Track("own"), Level: 1}).Unsampled(1).Pop("own").StopRange("own", 1)
	main.Emit(format.Gap{}).Pass(20).Leave().Leaf("step", 1).Exit()
	r := analyze(t, run)
	wantRegions(t, r, regionRows{"main": {1, 5, 4}, "phase": {1, 5, 5}, "range": {1, 5, 5}, "step": {2, 2, 2}})
	equal(t, "cut calls", []any{regionNamed(t, r, "main").Unfinished, regionNamed(t, r, "phase").Lengths == nil}, []any{1, true})
}

func TestRegionsInAPartOfTheRun(t *testing.T) {
	run, main := tracetest.New(64)
	main.Leaf("early", 1).Enter("main").StartRange("own", "range", 1)
	for round := range 5 {
		main.Mark("own", "tick").Value("own", "round", float64(round)).Enter("step").Unsampled(2).Block(format.WaitFile, "main", 2).Leave()
	}
	r := analyze(t, run, part(4, 14))
	wantRegions(t, r, regionRows{"main": {1, 10, 0}, "range": {1, 10, 10}, "step": {4, 10, 10}, "tick": {3, 0, 0}})
	equal(t, "tree", treeOf(r), []string{"main 1 10 0", ">step 4 10 10"})
	step := regionNamed(t, r, "step")
	equal(t, "details", []any{step.Whole, ms(step.Blocked), regionNamed(t, r, "main").Unfinished, *r.Curves[0].Last}, []any{2, 5.0, 0, 3.0})
}

func TestCountersNeedAReadingAtBothEnds(t *testing.T) {
	run, main := tracetest.New(64)
	read := func(cycles uint64) *tracetest.Thread {
		return main.Unsampled(1).Reading("cycles", cycles).Reading("instructions", 2*cycles)
	}
	read(1).Enter("outer").Leaf("unread", 0.5)
	read(10).Enter("outer")
	read(100).Leave()
	read(1000).Leave()
	read(1).Enter("outer").Unsampled(1).Leave().Exit()
	r := analyze(t, run)
	outer := regionNamed(t, r, "outer")
	equal(t, "outer", []any{outer.Counters, outer.Counted, outer.IPC}, []any{map[string]uint64{"cycles": 1110, "instructions": 2220}, 1, new(2.0)})
	equal(t, "unread", regionNamed(t, r, "unread").Counters, nil)
}

func TestTinyFunctionsAreNamed(t *testing.T) {
	run, main := tracetest.New(64)
	for range 10_000 {
		main.Enter("slow").Leaf("Vec::operator[]", 0.0001).Unsampled(0.002).Leave()
	}
	hints := analyze(t, run).Hints
	equal(t, "hint", hints[len(hints)-1], "Tiny functions made 50% of the 20,000 calls, and recording them slows the program: record with --exclude 'Vec::operator[]'")
}
