package ctf

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/export"
	"holdup/internal/export/exporttest"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

func TestEveryEventAgreesWithTheDump(t *testing.T) {
	exporttest.Each(t, Format, func(t *testing.T, x *exporttest.Export) { compare(t, x) })
}

func compare(t *testing.T, x *exporttest.Export) []event {
	t.Helper()
	events := read(t, x.Path)
	got := sum(t, events)
	exporttest.Compare(t, "regions", x.Want.Regions.Renamed(export.Plain), got.regions)
	exporttest.Compare(t, "waits", x.Want.Waits.Renamed(export.Plain), got.waits)
	exporttest.Compare(t, "ranges", x.Want.Ranges.Renamed(export.Plain), got.ranges)
	counts, marks := map[string]int{}, map[string]int{}
	for _, e := range events {
		_, name, _ := strings.Cut(e.name, ":")
		if counts[strings.TrimPrefix(name, "get_")]++; name == "mark" {
			marks[e.field("message")+e.field("region")]++
		}
	}
	// The totals above stand for these.
	paired := append(slices.Clone(covered), format.KindBegin, format.KindEnd, format.KindPop, format.KindRangeStop)
	for code, kind := range spec.Events {
		if want := x.Want.Events[kind.Name]; !kind.Definition && !slices.Contains(paired, format.Kind(code)) && counts[kind.Name] != want {
			t.Errorf("%d events are %q, want %d", counts[kind.Name], kind.Name, want)
		}
	}
	for name, want := range x.Want.Marks {
		if got := marks[export.Plain(name)]; got != want {
			t.Errorf("%d marks are %q, want %d", got, name, want)
		}
	}
	if counts["thread_begin"] != x.Want.Threads || counts["thread_end"] != x.Want.Threads {
		t.Errorf("%d threads begin and %d end, want %d", counts["thread_begin"], counts["thread_end"], x.Want.Threads)
	}
	return events
}

func expectStory(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimLeft(want, "\n"), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func markers() *tracetest.Run {
	run, main := tracetest.New(64)
	main.Pass(1).Push("roctx", "outer").StartRange("roctx", "across", 101).Pass(1).Push("roctx", "inner").Mark("roctx", "here").Pass(1).Pop("roctx")
	main.Emit(format.ThreadID{TID: 100}).Join(main.Create("worker").Pass(2).StopRange("roctx", 101).Finish()).Pop("roctx")
	main.Emit(format.Pop{Track: main.Track("roctx"), Unmatched: 1}).Exit()
	return run
}

func TestROCTxHasItsOwnNames(t *testing.T) {
	t.Parallel()
	expectStory(t, story(compare(t, exporttest.Text(t, Format, markers(), model.Interval{})), "roctx:"), `
1 roctx:range_push message = "outer", level = 0
1 roctx:range_start message = "across", id = 101
2 roctx:range_push message = "inner", level = 1
2 roctx:mark message = "here"
3 roctx:range_pop level = 1
3 roctx:get_thread_id tid = 100
5 roctx:range_pop level = 0
5 roctx:range_pop level = -1
5 roctx:range_stop id = 101
`)
}

func TestSelectionOpensAndClosesAtItsEdges(t *testing.T) {
	t.Parallel()
	x := exporttest.Text(t, Format, markers(), model.Interval{Begin: 3500 * model.Microsecond, End: 4 * model.Millisecond})
	events := compare(t, x)
	expectStory(t, story(events, "roctx:range_p", "holdup:wait_end"), `
3.5 roctx:range_push message = "outer", level = 0
4 holdup:wait_end name = "join", cut = 1
4 roctx:range_pop level = 0
`)
	expectStory(t, story(events, "roctx:range_s"), `
3.5 roctx:range_start message = "across", id = 101
4 roctx:range_stop id = 101
`)
}

func TestArgumentsKeepTheirTypes(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	function, name := main.FunctionRegion("solve"), main.Track("n")
	main.Define(format.TypeLabel{Type: 7, Label: "phase"}.At(0))
	main.Pass(1).Emit(format.Argument{Function: function, Name: name, Value: -1}).Emit(format.ArgumentAddress{Function: function, Name: name, Value: 0xbeef})
	main.Value("holdup", "residual", -0.25).Emit(format.Rename{Name: "a\x00\n\xff"}).TimeOut(format.WaitCondition, "ready", "main>await", 1).Exit()
	events := compare(t, exporttest.Text(t, Format, run, model.Interval{}))
	expectStory(t, story(events, "holdup:argument", "holdup:value", "holdup:rename", "holdup:type", "holdup:wait_end", "holdup:end"), `
0 holdup:type_label type = 7, label = "phase"
1 holdup:argument function = "solve", track = "function", name = "n", value = -1
1 holdup:argument_address function = "solve", track = "function", name = "n", value = 0xBEEF
1 holdup:value region = "residual", track = "holdup", value = -0.25
1 holdup:rename handle = "", name = "a�\n�"
2 holdup:end code = 110, child = 0
2 holdup:wait_end name = "condition ready", cut = 0
`)
	at := slices.IndexFunc(events, func(e event) bool { return e.name == "holdup:wait_begin" })
	frames, wait := events[at-1], events[at]
	if wait.field("timed") != "1" || frames.field("stack") != wait.field("stack") || frames.field("depth") != "2" || frames.field("function") != "await" {
		t.Errorf("%v follows %v", wait, frames)
	}
}

func TestFunctionsHaveSymbols(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	main.Leaf("two\nlines", 1).Exit()
	x := exporttest.Text(t, Format, run, model.Interval{})
	events := compare(t, x)
	entry := events[slices.IndexFunc(events, func(e event) bool { return strings.HasSuffix(e.name, "func_entry") })]
	symbols, err := os.ReadFile(filepath.Join(x.Path, "symbols", "functions.txt"))
	if want := fmt.Sprintf("%016s T two lines\n", strings.ToLower(entry.field("addr")[2:])); err != nil || string(symbols) != want {
		t.Errorf("%v, and the symbols are %q, want %q", err, symbols, want)
	}
}

func TestEventsFillManyPackets(t *testing.T) {
	t.Parallel()
	run, main := tracetest.New(64)
	main.Mark("holdup", strings.Repeat("long ", fullPacket/4))
	for i := range 1500 {
		main.Leaf(strings.Repeat("f", 200+i%7), float64(i%2))
	}
	main.Exit()
	compare(t, exporttest.Text(t, Format, run, model.Interval{}))
}

func TestManyThreadsShareFewStreams(t *testing.T) {
	t.Parallel()
	const size = 300
	run, ranks := tracetest.NewJob(size, 64)
	for i, rank := range ranks {
		rank.Join(rank.Create("helper").Leaf("help", float64(1+i%3)).Finish())
		rank.Send((i+1)%size, 0, "main", 1).Receive((i+size-1)%size, 0, "main", 3)
	}
	tracetest.Finalize(ranks)
	x := exporttest.Text(t, Format, run, model.Interval{})
	events := compare(t, x)
	streams, _ := filepath.Glob(filepath.Join(x.Path, "threads_*"))
	if len(streams) > maxStreams || !slices.ContainsFunc(events, func(e event) bool { return strings.HasSuffix(e.context, "rank = 299") }) {
		t.Errorf("%d streams, or no event of the last rank", len(streams))
	}
}
