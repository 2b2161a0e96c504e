package table_test

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/export"
	"holdup/internal/export/exporttest"
	"holdup/internal/export/table"
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report/build"
	"holdup/internal/testenv"
	"holdup/internal/tracetest"
)

type row map[string]string

func (r row) number(column string) float64 {
	number, _ := strconv.ParseFloat(r[column], 64)
	return number
}

type tables struct{ events, waits, messages, blame, threads []row }

func TestCSVAgreesWithTheDump(t *testing.T) {
	t.Parallel()
	checkAll(t, table.CSV, testenv.Tool(t, "python3", "python3"), "testdata/reader/read.py")
}

func TestParquetAgreesWithTheDump(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("testdata/reader/node_modules"); err != nil {
		testenv.Missing(t, "a reader of Parquet", "hyparquet from npm")
	}
	checkAll(t, table.Parquet, testenv.Tool(t, "node", "nodejs"), "testdata/reader/read.js")
}

func TestARoundedValueIsToldOf(t *testing.T) {
	for value, isRounded := range map[uint64]bool{1 << 53: false, 1<<53 + 1: true, 1 << 63: false} {
		run, main := tracetest.New(1)
		main.Emit(format.Typed{Type: 7, Value: value}).Exit()
		warnings := exporttest.Text(t, table.CSV, run, model.Interval{}).Warnings
		if strings.Contains(strings.Join(warnings, ""), "last digits") != isRounded {
			t.Errorf("%d gives %q", value, warnings)
		}
	}
}

// checkAll starts the reader only once.
func checkAll(t *testing.T, as export.Format, interpreter, script string) {
	var exports []*exporttest.Export
	reader := exec.Command(interpreter, script)
	for _, fixture := range exporttest.Fixtures {
		x := exporttest.Run(t, as, fixture)
		exports, reader.Args = append(exports, x), append(reader.Args, x.Path)
		for _, ending := range as.Companions {
			reader.Args = append(reader.Args, strings.TrimSuffix(x.Path, as.Extensions[0])+ending)
		}
	}
	var complaints strings.Builder
	reader.Stderr = &complaints
	output, err := reader.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	decoder := json.NewDecoder(bytes.NewReader(output))
	for _, x := range exports {
		var got tables
		for _, rows := range []*[]row{&got.events, &got.waits, &got.messages, &got.blame, &got.threads} {
			if err := decoder.Decode(rows); err != nil {
				t.Fatal(err)
			}
		}
		t.Run(string(x.Fixture), func(t *testing.T) {
			checkEvents(t, x.Want, got.events)
			checkWaits(t, x, &got)
			checkMessages(t, x.Want, got.messages)
			checkBlame(t, x, got.blame)
		})
	}
}

func checkEvents(t *testing.T, want *exporttest.Expected, rows []row) {
	regions := exporttest.Totals{}
	got := map[string]exporttest.Totals{"function": regions, "annotation": regions, "call": {}, "range": {}, "mark": {}, "value": {}}
	for _, r := range rows {
		if totals := got[r["kind"]]; totals != nil {
			totals.Add(r["name"], model.Nanos(r.number("duration_ns")))
		}
	}
	if typed := len(slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r["kind"] != "typed" })); typed != want.Events["typed"] {
		t.Errorf("%d of %d typed events are there", typed, want.Events["typed"])
	}
	instants := func(counts map[string]int) exporttest.Totals {
		totals := exporttest.Totals{}
		for name, count := range counts {
			totals[name] = exporttest.Total{Count: count}
		}
		return totals
	}
	for kind, totals := range map[string]exporttest.Totals{
		"function": want.Regions, "call": want.Calls, "range": want.Ranges, "mark": instants(want.Marks), "value": instants(want.Curves),
	} {
		exporttest.Compare(t, kind, totals.Renamed(export.Plain), got[kind])
	}
}

func checkWaits(t *testing.T, x *exporttest.Export, got *tables) {
	waits, caused := exporttest.Totals{}, 0
	for _, r := range got.waits {
		name := r["call"]
		if name == "" {
			if name = r["kind"]; r["object"] != "" && !strings.HasPrefix(r["object"], "0x") {
				name += " " + r["object"]
			}
		}
		waits.Add(name, model.Nanos(r.number("duration_ns")))
		if r["cause_ns"] == "" {
			continue
		}
		since := r.number("cause_ns") - r.number("start_ns")
		if caused++; since < 0 || since > r.number("duration_ns") || !slices.ContainsFunc(got.threads, func(thread row) bool { return thread["thread"] == r["cause_thread"] }) {
			t.Errorf("the cause lies outside the wait or the export: %v", r)
		}
	}
	exporttest.Compare(t, "waits", x.Want.Waits.Renamed(export.Plain), waits)
	if len(got.threads) != x.Want.Threads || caused == 0 && !slices.Contains([]exporttest.Fixture{exporttest.Empty, exporttest.ROCTx, exporttest.Annotated}, x.Fixture) {
		t.Errorf("there are %d threads of %d, and %d waits with causes", len(got.threads), x.Want.Threads, caused)
	}
}

func checkMessages(t *testing.T, want *exporttest.Expected, rows []row) {
	got := map[bool]int{}
	for _, r := range rows {
		if got[r["kind"] == "collective"]++; r["end_ns"] != "" && r.number("end_ns") < r.number("start_ns") {
			t.Errorf("it ends before it starts: %v", r)
		}
		if r["kind"] == "message" && (r["from_rank"] == "" || r["to_rank"] == "" || r["from_rank"] == r["to_rank"]) {
			t.Errorf("its ranks are wrong: %v", r)
		}
	}
	if diff := cmp.Diff([]int{want.Sends + want.Receives - want.Messages, want.Collectives}, []int{got[false], got[true]}); diff != "" {
		t.Errorf("messages and collectives (-want +got):\n%s", diff)
	}
}

func checkBlame(t *testing.T, x *exporttest.Export, rows []row) {
	if x.Fixture == exporttest.Cut {
		return // A report cannot leave ranks out.
	}
	answer, err := build.FromDir(context.Background(), x.Dir, build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	left := map[[2]string][2]float64{}
	add := func(function, kind string, lost, wait float64) {
		sum := left[[2]string{function, kind}]
		left[[2]string{function, kind}] = [2]float64{sum[0] + lost, sum[1] + wait}
	}
	for _, blamed := range answer.Blame {
		add(export.Plain(blamed.Function), blamed.Kind, blamed.Lost, blamed.Wait)
	}
	for _, r := range rows {
		add(r["function"], r["kind"], -r.number("lost_seconds"), -r.number("wait_seconds"))
	}
	for key, sum := range left {
		if math.Abs(sum[0])+math.Abs(sum[1]) > 1e-9 {
			t.Errorf("the report has %v s more for %q", sum, key)
		}
	}
}
