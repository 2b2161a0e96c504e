// Package exporttest lets a format's test export the same traces as all others, and compare what a reader
// finds with what `holdup dump` lists.
//
//	exporttest.Each(t, perfetto.Format, func(t *testing.T, x *exporttest.Export) {
//		exporttest.Compare(t, "regions", x.Want.Regions, readBack(x.Path))
//	})
package exporttest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

// Fixture is a trace, or a part of one.
type Fixture string

// The fixtures. Those up to Killed are recordings of real programs.
const (
	Threaded  Fixture = "threaded"
	OpenMP    Fixture = "openmp"
	MPI       Fixture = "mpi"
	Annotated Fixture = "annotated" // instrumented functions, and the API's regions, ranges, marks and values
	ROCTx     Fixture = "roctx"
	Extrae    Fixture = "extrae" // typed events with labels, callers, user messages and virtual threads
	Killed    Fixture = "killed"
	Hostile   Fixture = "hostile" // HostileNames, as regions, marks, curves, threads and locks
	Paused    Fixture = "paused"
	GPU       Fixture = "gpu" // kernels on two streams, of which one waits for the other
	Cut       Fixture = "cut" // some ranks of MPI, from the middle of one call to that of another
	Empty     Fixture = "empty"
)

// Fixtures lists them all.
var Fixtures = []Fixture{Threaded, OpenMP, MPI, Annotated, ROCTx, Extrae, Killed, Hostile, Paused, GPU, Cut, Empty}

// HostileNames must stay text in every format.
var HostileNames = []string{`say "hi"`, "two\nlines", "a:b::c", "bad\xff\xfeutf8", "=1+1", `back\slash`, "semi;colon, comma", "nul\x00byte", "# 100% é"}

// Export is a fixture that has been exported.
type Export struct {
	Fixture Fixture
	// Dir is the trace, and Path the output, which has the format's first extension.
	Dir, Path string
	Warnings  []string
	Want      *Expected
}

// Run exports one fixture into a temporary directory.
func Run(t *testing.T, format export.Format, fixture Fixture) *Export {
	t.Helper()
	x := run(t, format, fixture.Write(t), fixture.Select)
	x.Fixture = fixture
	return x
}

// Text exports a part of a test's own trace. The zero interval is all of it.
func Text(t *testing.T, format export.Format, script *tracetest.Run, within model.Interval) *Export {
	t.Helper()
	return run(t, format, script.Write(t, t.TempDir()), func(*index.Index) (events.Selection, error) {
		return events.Selection{Within: within}, nil
	})
}

func run(t *testing.T, format export.Format, dir string, choose func(*index.Index) (events.Selection, error)) *Export {
	t.Helper()
	x := &Export{Dir: dir, Path: filepath.Join(t.TempDir(), "out")}
	if len(format.Extensions) > 0 {
		x.Path += format.Extensions[0]
	}
	var err error
	if x.Warnings, err = export.Run(t.Context(), export.Request{Format: format, Dir: x.Dir, Path: x.Path, Select: choose}); err != nil {
		t.Fatal(err)
	}
	said := strings.FieldsFunc(strings.Join(x.Warnings, ";"), func(r rune) bool { return r == ';' || r == ':' })
	slices.Sort(said)
	if len(slices.Compact(slices.Clone(said))) < len(said) {
		t.Errorf("something is said twice: %q", x.Warnings)
	}
	x.Want = Expect(t, dir, choose)
	return x
}

// Each exports all fixtures, and checks each in a parallel subtest.
func Each(t *testing.T, format export.Format, check func(*testing.T, *Export)) {
	t.Helper()
	for _, fixture := range Fixtures {
		t.Run(string(fixture), func(t *testing.T) {
			t.Parallel()
			check(t, Run(t, format, fixture))
		})
	}
}
