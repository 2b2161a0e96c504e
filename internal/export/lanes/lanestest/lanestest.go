// Package lanestest checks what a reader found in an export that is made of lanes.
package lanestest

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/export/exporttest"
	"holdup/internal/model"
)

// Point is a time on a thread, which is told from others by any text.
type Point struct {
	Thread string
	Time   model.Nanos
}

// Item is a slice, or an instant if it has the category of one.
type Item struct {
	Point
	End            model.Nanos
	Category, Name string
	Details        map[string]string
}

// Arrow has the category of its tips.
type Arrow struct {
	Category string
	From, To Point
}

// Level is one value of a counter or curve.
type Level struct {
	Name  string
	Time  model.Nanos
	Value float64
}

// Drawing is all that a reader found.
type Drawing struct {
	Processes, Threads []string
	Items              []Item
	Arrows             []Arrow
	Levels             []Level
}

// Of returns the items of some categories.
func (d *Drawing) Of(categories ...string) []Item {
	return slices.DeleteFunc(slices.Clone(d.Items), func(item Item) bool { return !slices.Contains(categories, item.Category) })
}

func (d *Drawing) totals(categories ...string) exporttest.Totals {
	totals := exporttest.Totals{}
	for _, item := range d.Of(categories...) {
		totals.Add(item.Name, item.End-item.Time)
	}
	return totals
}

// Check compares a drawing with a fixture's dump, whose names the format changes by rename.
func Check(t *testing.T, x *exporttest.Export, d *Drawing, rename func(string) string) {
	t.Helper()
	want := x.Want
	exporttest.Compare(t, "regions", want.Regions.Renamed(rename), d.totals("region"))
	exporttest.Compare(t, "ranges", want.Ranges.Renamed(rename), d.totals("range"))
	exporttest.Compare(t, "waits", want.Waits.Renamed(rename), d.totals("wait", "blocked"))
	marks := map[string]int{}
	curves := map[string]int{}
	events := map[string]int{}
	for _, mark := range d.Of("mark") {
		marks[mark.Name]++
	}
	for _, level := range d.Levels {
		// A thread's counter may have the thread in its name.
		switch name, _, _ := strings.Cut(level.Name, " of "); name {
		case "page-faults", "task-clock":
			events["reading"]++
		case "heap bytes":
			events["heap"]++
		default:
			curves[name]++
		}
	}
	if x.Fixture == exporttest.Hostile {
		curves["wild"] += 2 // which are not finite
	}
	for _, event := range d.Of("message", "event") {
		events[event.Name]++
	}
	wanted := []any{want.Processes, want.Threads, want.Threads, renamed(want.Marks, rename), renamed(want.Curves, rename)}
	got := []any{len(d.Processes), len(d.Threads), len(d.Of("thread")), marks, curves}
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("processes, threads, lives, marks and curves (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(
		[]int{want.Sends, want.Receives, want.Collectives, want.Events["reading"], want.Events["allocate"] + want.Events["free"], want.Events["io"]},
		[]int{events["send"], events["receive"], events["collective"], events["reading"], events["heap"], events["io"]},
	); diff != "" {
		t.Errorf("sends, receives, collectives, readings, heap sizes and I/O (-want +got):\n%s", diff)
	}
	checkArrows(t, x, d)
}

func renamed(counts map[string]int, rename func(string) string) map[string]int {
	renamed := map[string]int{}
	for name, count := range counts {
		renamed[rename(name)] += count
	}
	return renamed
}

func checkArrows(t *testing.T, x *exporttest.Export, d *Drawing) {
	t.Helper()
	waitEnds, counts := map[Point]bool{}, map[string]int{}
	for _, wait := range d.Of("wait", "blocked") {
		waitEnds[Point{wait.Thread, wait.End}] = true
	}
	for _, arrow := range d.Arrows {
		counts[arrow.Category]++
		if arrow.To.Time < arrow.From.Time {
			t.Errorf("%+v points backwards", arrow)
		}
		if arrow.Category == "wake" && (!waitEnds[arrow.To] || arrow.From.Thread == arrow.To.Thread) {
			t.Errorf("%+v does not lead from another thread to the end of a wait", arrow)
		}
	}
	someAreBackwards := strings.Contains(strings.Join(x.Warnings, "\n"), "received before they are sent")
	if got := counts["message"]; got > x.Want.Messages || got < x.Want.Messages != someAreBackwards {
		t.Errorf("%d arrows for %d messages, with the warnings %q", got, x.Want.Messages, x.Warnings)
	}
	// Each of the nine kernels has its launch, and in each of three steps a stream and the host wait for a stream.
	if x.Fixture == exporttest.GPU && counts["wake"] != 9+3+3 {
		t.Errorf("the arrows to and from the GPU are %v", counts)
	}
	if x.Fixture == exporttest.Threaded && (counts["wake"] == 0 || counts["create"] != x.Want.Threads-1) {
		t.Errorf("the arrows among %d threads are %v", x.Want.Threads, counts)
	}
}
