package build_test

import (
	"context"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

const (
	mutex     = format.WaitMutex
	condition = format.WaitCondition
	semaphore = format.WaitSemaphore
	barrier   = format.WaitBarrier
)

// analyze counts all pools, so that a script need not give work to a thread that is only there to wait.
func analyze(t *testing.T, run *tracetest.Run, options ...build.Options) *report.Report {
	t.Helper()
	chosen := append(options, build.Options{})[0]
	chosen.AllPools = true
	return analyzeAsUsual(t, run, chosen)
}

// analyzeAsUsual leaves parked pools out, as the command does.
func analyzeAsUsual(t *testing.T, run *tracetest.Run, options ...build.Options) *report.Report {
	t.Helper()
	r, err := build.FromDir(context.Background(), run.Write(t, t.TempDir()), append(options, build.Options{})[0])
	if err != nil {
		t.Fatal(err)
	}
	checkSums(t, r)
	checkLists(t, reflect.ValueOf(r))
	return r
}

// checkLists wants an empty list to be [] in the JSON, and not null.
func checkLists(t *testing.T, value reflect.Value) {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Slice:
		for i := range value.Len() {
			checkLists(t, value.Index(i))
		}
	case reflect.Struct:
		for field, part := range value.Fields() {
			if tag := field.Tag.Get("json"); part.Kind() == reflect.Slice && part.IsNil() && tag != "" && tag != "-" && !strings.Contains(tag, ",omit") {
				t.Errorf("%s is null", tag)
			}
			checkLists(t, part)
		}
	}
}

// checkSums holds for every trace: each waiting second is charged exactly once.
func checkSums(t interface{ Errorf(string, ...any) }, r *report.Report) {
	var waited, chargedWait, chargedLost float64
	for _, thread := range r.Threads {
		waited += thread.Wait
	}
	for _, row := range r.Blame {
		chargedWait, chargedLost = chargedWait+row.Wait, chargedLost+row.Lost
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-7+a/1e6 }
	if !near(waited, r.Wait) || !near(chargedWait, r.Wait) || !near(chargedLost, r.Lost) {
		t.Errorf("threads waited %v and rows have %v of %v; rows lost %v of %v", waited, chargedWait, r.Wait, chargedLost, r.Lost)
	}
	var inCauses float64
	for _, cause := range r.Causes {
		inCauses += cause.Lost
		if cause.Name == "" || cause.Note == "" || cause.Advice == "" || strings.Contains(cause.Note+cause.Advice, "{") {
			t.Errorf("a cause lacks words: %+v", cause)
		}
	}
	if inCauses > r.Lost && !near(inCauses, r.Lost) {
		t.Errorf("causes have %v of the %v that was lost", inCauses, r.Lost)
	}
	var path float64
	for _, row := range r.CriticalPath {
		path += row.Seconds
	}
	if !near(path, r.Wall) {
		t.Errorf("the critical path is %v long, and the run %v", path, r.Wall)
	}
	if total := r.Cores * r.Wall; r.Lost+r.Idle > total*(1+1e-6)+1e-7 {
		t.Errorf("%v was lost and %v idle, of %v", r.Lost, r.Idle, total)
	}
}

// ms rounds to the microsecond.
func ms(seconds float64) float64 { return math.Round(seconds*1e6) / 1e3 }

// rows maps "kind function" to milliseconds of waiting and of lost time.
type rows map[string][2]float64

func wantBlame(t *testing.T, r *report.Report, want rows) {
	t.Helper()
	got := rows{}
	for _, row := range r.Blame {
		if amounts := [2]float64{ms(row.Wait), ms(row.Lost)}; amounts != [2]float64{} {
			got[row.Kind+" "+row.Function] = amounts
		}
	}
	equal(t, "blame", got, want)
}

func byFunction(costs []report.Cost) map[string]float64 {
	sums := map[string]float64{}
	for _, cost := range costs {
		if ms(cost.Seconds) > 0 {
			sums[cost.Function] += ms(cost.Seconds)
		}
	}
	return sums
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
