package paraver_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/export"
	"holdup/internal/export/exporttest"
	"holdup/internal/export/paraver"
	"holdup/internal/human"
	"holdup/internal/model"
)

func TestAgreesWithDump(t *testing.T) {
	for _, fixture := range exporttest.Fixtures {
		if fixture != exporttest.Empty {
			t.Run(string(fixture), func(t *testing.T) {
				t.Parallel()
				compare(t, exporttest.Run(t, paraver.Format, fixture))
			})
		}
	}
}

func TestNeedsAThread(t *testing.T) {
	dir := t.TempDir()
	_, err := export.Run(t.Context(), export.Request{Format: paraver.Format, Dir: exporttest.Empty.Write(t), Path: dir + "/out.prv"})
	if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "Paraver needs one") || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}

// unlabelled starts the name of a value that is a plain number in Paraver.
var unlabelled = regexp.MustCompile(`^type \d+: `)

func compare(t *testing.T, x *exporttest.Export) {
	tr, want := read(t, x.Path), x.Want
	rename := func(name string) string { return strings.TrimSuffix(human.Plain(name), "_thread") }
	// Only MPI's calls have types of their own. CUDA's are regions.
	for name, total := range want.Calls {
		if strings.HasPrefix(name, "cuda") {
			want.Regions[name] = total
			delete(want.Calls, name)
		}
	}
	calls := tr.stacked(t, exporttest.Totals{}, 50000001, 50000005)
	exporttest.Compare(t, "calls", want.Calls.Renamed(rename), calls)
	waits, wantedWaits := tr.stacked(t, exporttest.Totals{}, 91000001, 91000001), want.Waits.Renamed(rename)
	if len(calls) > 0 {
		// The wait in a call is named for its reason.
		inCall := func(name string) string {
			if strings.HasPrefix(name, "MPI_") || slices.Contains(strings.Fields("init finalize message collective transfer window late-sender late-receiver"), name) {
				return "in a call"
			}
			return name
		}
		waits, wantedWaits = waits.Renamed(inCall), wantedWaits.Renamed(inCall)
	}
	exporttest.Compare(t, "waits", wantedWaits, waits)
	exporttest.Compare(t, "regions", want.Regions.Renamed(func(name string) string {
		return human.Plain(unlabelled.ReplaceAllString(name, ""))
	}), tr.regions(t))
	exporttest.Compare(t, "ranges", want.Ranges.Renamed(human.Plain), tr.ranges())

	marks, curves, collectives := map[string]int{}, map[string]int{}, 0
	for _, e := range tr.pairs {
		switch {
		case e.kind == 91000004:
			marks[tr.name(e)]++
		case e.kind/1000000 == 93:
			curves[tr.labels.types[e.kind].label]++
		case e.kind == 50100004:
			collectives++
		}
	}
	if x.Fixture == exporttest.Hostile {
		curves["wild"] += 3 // which no integer holds
	}
	wanted := []any{want.Processes, want.Threads, want.Messages, want.Collectives, plain(want.Marks), plain(want.Curves)}
	if diff := cmp.Diff(wanted, []any{len(tr.tasks), tr.threads(), len(tr.messages), collectives, marks, curves}); diff != "" {
		t.Errorf("tasks, threads, messages, collectives, marks and curves (-want +got):\n%s", diff)
	}
	checkStates(t, tr, want)
	checkModel(t, tr, x.Fixture)
}

func plain(counts map[string]int) map[string]int {
	renamed := map[string]int{}
	for name, count := range counts {
		if name == "" {
			name = "(no name)"
		}
		renamed[human.Plain(name)] = count
	}
	return renamed
}

// stackedType is the one that the fixture registers as such.
const stackedType = 2000

// regions sums user functions, annotations and the program's own types.
func (tr *trace) regions(t *testing.T) exporttest.Totals {
	totals := tr.stacked(t, tr.stacked(t, exporttest.Totals{}, 60000019, 60000019), 92000000, 92999999)
	// In a type that is not stacked, each value ends the one before.
	for kind := range tr.labels.types {
		if kind < 10000 && kind != stackedType {
			open := map[object]entry{}
			for on, e := range tr.pairs {
				if e.kind == kind {
					if before := open[on.object]; before.value != 0 {
						totals.Add(tr.name(before.pair), model.Nanos(on.time-before.time))
					}
					open[on.object] = entry{e, on.time}
				}
			}
		}
	}
	return tr.stacked(t, totals, stackedType, stackedType)
}

func (tr *trace) ranges() exporttest.Totals {
	totals := exporttest.Totals{}
	for on, e := range tr.pairs {
		switch sum := totals[tr.name(e)]; e.kind {
		case 91000005:
			totals.Add(tr.name(e), -model.Nanos(on.time))
		case 91000006:
			totals[tr.name(e)] = exporttest.Total{Count: sum.Count, Time: sum.Time + model.Nanos(on.time)}
		}
	}
	return totals
}

// checkStates finds the time of all waits in the states that are not work, or else between states.
func checkStates(t *testing.T, tr *trace, want *exporttest.Expected) {
	var waited, stated model.Nanos
	for total := range maps.Values(want.Waits) {
		waited += total.Time
	}
	for _, s := range tr.states {
		if s.state != 1 && s.state != 2 && s.state != 14 {
			stated += model.Nanos(s.end - s.begin)
		}
	}
	if pool := tr.stacked(t, exporttest.Totals{}, 91000001, 91000001)["pool"].Time; stated+pool != waited {
		t.Errorf("%d ns in states and %d idle, but %d in waits", stated, pool, waited)
	}
}

// checkModel searches the .pcf as basicanalysis does.
func checkModel(t *testing.T, tr *trace, fixture exporttest.Fixture) {
	has := func(text string) bool { return strings.Contains(tr.pcfText, text) }
	var found []string
	if has("   500000") {
		found = append(found, "MPI")
	}
	if has("   610000") {
		found = append(found, "pthreads")
	} else if has("   60000") && strings.Index(tr.pcfText, "   60000") != strings.Index(tr.pcfText, "   60000019") {
		found = append(found, "OpenMP")
	}
	if has("    30000") {
		found = append(found, "sampling")
	}
	want, known := map[exporttest.Fixture]string{exporttest.Threaded: "pthreads", exporttest.OpenMP: "OpenMP", exporttest.MPI: "MPI"}[fixture]
	if known && strings.Join(found, "+") != want {
		t.Errorf("it would be taken for %v, and not for %s", found, want)
	}
}
