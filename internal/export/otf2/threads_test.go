package otf2

import (
	"strings"
	"testing"

	"holdup/internal/export/exporttest"
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

func TestCrossingTracksShareOneStack(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	main.Pass(1).Enter("open").Pass(1).Push("holdup", "phase").Pass(1).Leave().Pass(1)
	// These end at one time, though not in order, and so nothing is entered again.
	main.Enter("close").Pass(1).Pop("holdup").Leave().Pass(1).Exit()
	x := exporttest.Text(t, Format, run, model.Interval{})
	expectStory(t, compare(t, x), 0, "", `
1 ENTER Region: "open"
2 ENTER Region: "phase"
3 LEAVE Region: "phase"
3 LEAVE Region: "open"
3 ENTER Region: "phase"
4 ENTER Region: "close"
5 LEAVE Region: "close"
5 LEAVE Region: "phase"
`)
	if !omits(x, omissionTexts[overlaps]) {
		t.Errorf("the warnings are %q", x.Warnings)
	}
}

func TestRangesTakeTheFirstLaneThatTheyNestIn(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	main.StartRange("roctx", "outer", 1).Pass(1).StartRange("roctx", "inner", 2).Pass(1).StartRange("roctx", "across", 3).Pass(1)
	main.StopRange("roctx", 1).StopRange("roctx", 2).Pass(1).StopRange("roctx", 3).Exit()
	r := compare(t, exporttest.Text(t, Format, run, model.Interval{}))
	expectStory(t, r, 1<<32, "", `
0 ENTER Region: "outer"
1 ENTER Region: "inner"
3 LEAVE Region: "inner"
3 LEAVE Region: "outer"
`)
	expectStory(t, r, 2<<32, "", `
2 ENTER Region: "across"
4 LEAVE Region: "across"
`)
}

func TestRangesBeyondTheLanesAreLeftOutAloud(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	for id := range uint64(maxLanes + 2) {
		main.StartRange("roctx", "request", id).Pass(1)
	}
	for id := range uint64(maxLanes + 2) {
		main.StopRange("roctx", id).Pass(1)
	}
	main.Exit()
	x := exporttest.Text(t, Format, run, model.Interval{})
	if got := read(t, x.Path).count("ENTER"); got != maxLanes || !omits(x, omissionTexts[tooManyRanges]) {
		t.Errorf("%d ranges, with the warnings %q", got, x.Warnings)
	}
}

func TestHoldsAreNumberedAcrossThreads(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	first := main.Create("first").Pass(1).Wait(format.WaitMutex, "lock", "first>get", 2).Pass(2).Release("lock", "first>put").Finish()
	main.Create("last").Pass(2).Wait(format.WaitMutex, "lock", "last>get", 3).Pass(1).Finish()
	main.Pass(3).Release("lock", "main>put").Join(first).Pass(2).Exit()
	r := compare(t, exporttest.Text(t, Format, run, model.Interval{}))
	expectStory(t, r, 0, "THREAD", `
0 THREAD_CREATE Thread Contingent: "threads of 100", Sequence Count: 2
0 THREAD_CREATE Thread Contingent: "threads of 100", Sequence Count: 3
3 THREAD_ACQUIRE_LOCK Model: "Pthread", Lock: 0, Acquisition Order: 1
3 THREAD_RELEASE_LOCK Model: "Pthread", Lock: 0, Acquisition Order: 1
5 THREAD_WAIT Thread Contingent: "threads of 100", Sequence Count: 2
`)
	expectStory(t, r, 1, "", `
0 THREAD_BEGIN Thread Contingent: "threads of 100", Sequence Count: 2
1 ENTER Region: "mutex lock"
3 THREAD_ACQUIRE_LOCK Model: "Pthread", Lock: 0, Acquisition Order: 2
3 LEAVE Region: "mutex lock"
5 THREAD_RELEASE_LOCK Model: "Pthread", Lock: 0, Acquisition Order: 2
5 THREAD_END Thread Contingent: "threads of 100", Sequence Count: 2
`)
	expectStory(t, r, 2, "LOCK", `
5 THREAD_ACQUIRE_LOCK Model: "Pthread", Lock: 0, Acquisition Order: 3
5 THREAD_RELEASE_LOCK Model: "Pthread", Lock: 0, Acquisition Order: 3
`)
	for _, e := range r.events {
		if text := idSuffix.ReplaceAllString(e.text, ""); e.kind == "LEAVE" && e.place == 1 &&
			(!strings.Contains(text, `("stack"; CALLING_CONTEXT; "get@app.c`) || !strings.Contains(text, `("cause"; LOCATION; "main 100")`)) {
			t.Errorf("the wait ends with %s", text)
		}
	}
}

func TestTeamsForkAndJoin(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	main.Pass(1).NewTeam(2).Run("main>solve", func(number int, thread *tracetest.Thread) { thread.Pass(float64(2 - number)) })
	main.Pass(1).Exit()
	r := compare(t, exporttest.Text(t, Format, run, model.Interval{}))
	expectStory(t, r, 0, "THREAD", `
1 THREAD_FORK Model: "OpenMP", # Requested Threads: 2
1 THREAD_TEAM_BEGIN Thread Team: "team of 100"
3 THREAD_TEAM_END Thread Team: "team of 100"
3 THREAD_JOIN Model: "OpenMP"
`)
	expectStory(t, r, 1, "", `
1 THREAD_TEAM_BEGIN Thread Team: "team of 100"
1 ENTER Region: "parallel solve @app.c:5"
2 ENTER Region: "barrier"
3 LEAVE Region: "barrier"
3 LEAVE Region: "parallel solve @app.c:5"
3 THREAD_TEAM_END Thread Team: "team of 100"
3 ENTER Region: "pool"
4 LEAVE Region: "pool"
`)
	if members := r.ranks(0); len(members) != 2 {
		t.Errorf("the team has the members %v", members)
	}
}

func TestValuesAreMetricsAndParameters(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	function, name := main.FunctionRegion("solve"), main.Track("n")
	main.Pass(1).Reading("cycles", 5).Enter("solve").Value("holdup", "residual", -0.25).Allocate("main", 64, 64, 4096).
		Emit(format.Argument{Function: function, Name: name, Value: -1}).Emit(format.ArgumentUnsigned{Function: function, Name: name, Value: 1<<64 - 1}).
		Emit(format.ArgumentReal{Function: function, Name: name, Value: 1.5}).Emit(format.ArgumentText{Function: function, Name: name, Value: main.Track("upper")}).
		Pass(1).Reading("cycles", 7).Leave().IO("input", "main", format.IO{Bytes: 10}).IO("input", "main", format.IO{Bytes: 20}).Exit()
	expectStory(t, compare(t, exporttest.Text(t, Format, run, model.Interval{})), 0, "METRIC|PARAMETER", `
1 METRIC Metric: 0, 1 Value: ("cycles"; UINT64; 5)
1 METRIC Metric: 1, 1 Value: ("residual"; DOUBLE; -0.25)
1 METRIC Metric: 2, 1 Value: ("heap"; UINT64; 4096)
1 PARAMETER_INT64 Parameter: "n", Value: -1
1 PARAMETER_UINT64 Parameter: "n", Value: 18446744073709551615
1 METRIC Metric: 3, 1 Value: ("solve n"; DOUBLE; 1.5)
1 PARAMETER_STRING Parameter: "n", Value: "upper"
2 METRIC Metric: 0, 1 Value: ("cycles"; UINT64; 12)
2 METRIC Metric: 4, 1 Value: ("bytes_read"; UINT64; 10)
2 METRIC Metric: 4, 1 Value: ("bytes_read"; UINT64; 30)
`)
}
