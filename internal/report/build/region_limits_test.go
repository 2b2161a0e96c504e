package build_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

// composed reports on one thread whose events, too many for text, come a microsecond apart.
func composed(t *testing.T, script func(define, emit func(tracetest.Event))) *report.Report {
	t.Helper()
	stream, dir, now := format.Composition{}, t.TempDir(), uint64(0)
	define := func(event tracetest.Event) { stream.Add(0, event.At(0)) }
	define(format.Process{PID: 1})
	define(format.Named{})
	script(define, func(event tracetest.Event) { stream.Add(1, event.At(now)); now += 1000 })
	if err := format.WriteWhole(filepath.Join(dir, "a"+format.PackedSuffix), stream.Pack); err != nil {
		t.Fatal(err)
	}
	r, err := build.FromDir(context.Background(), dir, build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestDeepRecursionKeepsItsTotals(t *testing.T) {
	const depth = 100_000
	r := composed(t, func(define, emit func(tracetest.Event)) {
		define(format.Region{ID: 1, Name: "even"})
		define(format.Region{ID: 2, Name: "odd"})
		for level := range uint64(depth) {
			emit(format.Enter{Region: 1 + level%2})
		}
		for range depth + 1 {
			emit(format.Leave{})
		}
	})
	even, odd := regionNamed(t, r, "even"), regionNamed(t, r, "odd")
	equal(t, "totals", []any{even.Calls, odd.Calls, ms(even.Seconds), ms(even.Self + odd.Self)}, []any{depth / 2, depth / 2, 199.999, 199.999})
	equal(t, "tree", []any{len(r.CallTree), r.CallTreeCut}, []any{model.MaxPathDepth, true})
}

func TestNamesBeyondTheLimitShareARow(t *testing.T) {
	r := composed(t, func(define, emit func(tracetest.Event)) {
		for id := range uint64(ingest.MaxRegionNames + 50) {
			define(format.Region{ID: id + 1, Name: fmt.Sprint("step ", id)})
			emit(format.Push{Region: id + 1})
			emit(format.Pop{})
		}
	})
	warned := slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, model.OtherNames) })
	equal(t, "rows", []any{len(r.Regions), regionNamed(t, r, model.OtherNames).Calls, warned}, []any{ingest.MaxRegionNames + 1, 50, true})
}

func TestRangesBeyondTheLimitAreLeftOut(t *testing.T) {
	const limit = 1 << 18
	r := composed(t, func(define, emit func(tracetest.Event)) {
		define(format.Region{ID: 1, Name: "leaked"})
		for id := range uint64(limit + 50) {
			emit(format.RangeStart{Region: 1, Range: id})
		}
	})
	warned := slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, "ranges were open at once") })
	equal(t, "ranges", []any{regionNamed(t, r, "leaked").Calls, warned}, []any{limit, true})
}

func TestScopesBeyondTheLimitKeepTotals(t *testing.T) {
	const side = 450 // whose square is over MaxScopes
	r := composed(t, func(define, emit func(tracetest.Event)) {
		define(format.Stack{ID: 1, PCs: []uint64{1}})
		for id := range uint64(2 * side) {
			define(format.Region{ID: id + 1, Name: fmt.Sprint("f", id)})
		}
		for pair := range uint64(side * side) {
			emit(format.Enter{Region: 1 + pair/side})
			emit(format.Enter{Region: 1 + side + pair%side})
			emit(format.Sample{Stack: 1})
			emit(format.Leave{})
			emit(format.Leave{})
		}
	})
	warned := slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, "too many different regions") })
	equal(t, "scopes", []any{len(r.Regions), regionNamed(t, r, "f899").Calls, warned}, []any{2 * side, side, true})
}

// An event between any two calls keeps them off the path for long runs of calls.
func TestRunsOfCallsCountAsSingleCallsDo(t *testing.T) {
	var reports []report.Instrumented
	for _, apart := range []bool{false, true} {
		run, main := tracetest.New(64)
		main.Declare(format.Window{Nanos: 900e6, Paused: 1}).Declare(format.Window{Nanos: 950e6})
		random := rand.New(rand.NewPCG(1, 2))
		for range 4000 {
			switch choice := random.IntN(100); {
			case choice < 45:
				main.Enter(fmt.Sprint("f", choice%3))
			case choice < 95:
				main.Leave()
			case choice < 97:
				main.Block(format.WaitFile, "main", 1)
			default:
				main.Reading("cycles", 5).Enter("f0")
			}
			if apart {
				main.Emit(format.Detach{})
			}
			main.Unsampled(float64(random.IntN(3)))
		}
		reports = append(reports, analyze(t, run).Instrumented, analyze(t, run, part(500, 3000)).Instrumented)
	}
	equal(t, "regions", reports[:2], reports[2:])
}
