package whatif_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"holdup/internal/index"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
	"holdup/internal/whatif"
)

// trial asks questions about one run. Its times are milliseconds.
type trial struct {
	*testing.T
	ix *index.Index
}

func try(t *testing.T, run *tracetest.Run) trial {
	t.Helper()
	ix, err := index.Open(context.Background(), run.Write(t, t.TempDir()), index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ix.Close() })
	tr := trial{t, ix}
	tr.want(whatif.Changes{}, 1e3*ix.Length.Seconds())
	return tr
}

func cut(name string, percent float64) whatif.Changes {
	return whatif.Changes{Cuts: []whatif.Cut{{Name: name, Percent: percent}}}
}

func balance(name string) whatif.Changes { return whatif.Changes{Balance: []string{name}} }
func noLock(name string) whatif.Changes  { return whatif.Changes{NoLock: []string{name}} }

func (t trial) want(changes whatif.Changes, length float64) *whatif.Answer {
	t.Helper()
	return t.wantAbout(changes, length, 1e-3)
}

func (t trial) wantAbout(changes whatif.Changes, length, tolerance float64) *whatif.Answer {
	t.Helper()
	a, err := whatif.Predict(t.ix, changes)
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(1e3*a.Predicted-length) > tolerance || a.Low > a.Predicted || a.High < a.Predicted {
		t.Errorf("%+v makes %.3f ms of %.3f (%.3f to %.3f), not %.3f", changes, 1e3*a.Predicted, 1e3*a.Wall, 1e3*a.Low, 1e3*a.High, length)
	}
	return a
}

func (t trial) wantCaveats(a *whatif.Answer, kinds ...string) {
	t.Helper()
	if !slices.EqualFunc(a.Caveats, kinds, func(c whatif.Caveat, kind string) bool { return c.Kind == kind }) {
		t.Errorf("the caveats are %q, not %q", a.Caveats, kinds)
	}
}

func (t trial) wantError(changes whatif.Changes, part string) {
	t.Helper()
	if _, err := whatif.Predict(t.ix, changes); err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("%+v fails with %v, which lacks %s", changes, err, part)
	}
}

func TestCutsAreReadAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]whatif.Cut{
		"solve=30%": {"solve", 30}, " solve = 2,5 % ": {"solve", 2.5}, "solve=100": {"solve", 100}, "Mesh::operator===0.5%": {"Mesh::operator==", 0.5},
	} {
		if got, err := whatif.ParseCut(typed); got != want || err != nil {
			t.Errorf("%q is %v, %v", typed, got, err)
		}
	}
	for typed, want := range map[string]string{
		"solve": "solve=30%", "=5%": "solve=30%", "solve=": "30%", "solve=0.5": "percent sign", "solve=200%": "twice as fast", "solve=-1%": "negative", "solve=NaN": "30%",
	} {
		if _, err := whatif.ParseCut(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q fails with %v", typed, err)
		}
	}
}

func TestNames(t *testing.T) {
	run, main := tracetest.New(64)
	main.Work("main>mesh::refine>libc:memcpy", 40).Work("main>a::step", 20).Work("main>b::step", 10)
	main.Push("roctx", "output").Work("main>write", 10).Pop("roctx").Push("roctx", "blink").Pop("roctx").StartRange("roctx", "flight", 1).StopRange("roctx", 1).Exit()
	tr := try(t, run)
	for _, name := range []string{"mesh::refine", "refine", "mesh::refine(int)", "…h::refine", "memcpy", "libc.so.6"} {
		tr.wantCaveats(tr.want(cut(name, 50), 60))
	}
	tr.wantCaveats(tr.want(cut("output", 100), 70), "few-samples")
	tr.wantCaveats(tr.want(cut("blink", 100), 80), "few-samples")
	tr.want(whatif.Changes{Cuts: []whatif.Cut{{"main", 50}, {"refine", 50}}}, 30)
	tr.wantError(cut("refien", 50), `nearest to that: "mesh::refine"`)
	tr.wantError(cut("flight", 50), "a mark or a range")
	tr.wantError(cut("step", 50), `"a::step" or "b::step"`)
	tr.wantError(cut("zzzzzzzz", 50), `it has "mesh::refine", "a::step"`)
	tr.wantError(cut("main", 101), "twice as fast")
	tr.wantError(whatif.Changes{Cuts: []whatif.Cut{{"main", 5}, {"main", 6}}}, "twice")
	tr.wantError(noLock("lock"), "no contended lock, and so")
	tr.wantError(balance("main"), "no barrier")
	tr.wantError(whatif.Changes{IdealNetwork: true}, "no ranks")
}

func TestNamesOfOperatorsAndTemplates(t *testing.T) {
	run, main := tracetest.New(64)
	main.Work("main>mesh::Grid::operator()", 40).Work("main>mesh::Grid::operator<", 20).Exit()
	tr := try(t, run)
	for _, name := range []string{"operator()", "Grid::operator()", "operator()(void (*)(int)) const", "mesh::Grid<std::pair<int, long>>::operator()(int)"} {
		tr.want(cut(name, 50), 40)
	}
	tr.want(cut("Grid<int>::operator<", 50), 50)
	tr.wantError(cut(" ", 50), `it has "mesh::Grid::operator()"`)
}

func TestACutOfNothingBlamesNoOtherCode(t *testing.T) {
	run, main := tracetest.New(64)
	main.Work("main>solve", 40).Exit()
	var out strings.Builder
	if err := text.WritePrediction(&out, try(t, run).want(cut("solve", 0), 40), "app.trace"); err != nil || strings.Contains(out.String(), "Something else") {
		t.Errorf("%v:\n%s", err, &out)
	}
}
