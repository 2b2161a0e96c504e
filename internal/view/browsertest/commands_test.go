package browsertest_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/diff"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/index"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
	"holdup/internal/view/browsertest"
	"holdup/internal/view/session"
	"holdup/internal/whatif"
)

// everything is a job that has something for every panel. Rank 0 packs for so many milliseconds while rank 1 waits.
func everything(pack int) *tracetest.Run {
	run, ranks := tracetest.NewJob(2, 4)
	for _, rank := range ranks {
		rank.Declare(format.Watching{IO: 1, HeapStep: 4096}).Reading("task-clock", 0)
		worker := rank.Create("worker").Wait(format.WaitMutex, "lock", "worker>get", 8).Finish()
		rank.Push("steps", "setup").Reading("task-clock", 0).Take("lock").Work("main>rehash", 8).Release("lock", "main>rehash").Join(worker)
		rank.Reading("task-clock", 8e6).Pop("steps").Value("physics", "atoms", 1.6e22)
		rank.IO("/in", "main>load", format.IO{Kind: format.WaitFile, Bytes: 5_000_000, Nanos: 2e6})
	}
	ranks[0].Allocate("main>grow", 3_000_000, 3_000_000, 3_000_000).Work("main>grow>libc:malloc", 4).Work("main>pack", pack)
	ranks[0].Send(1, 0, "main>put", 1)
	ranks[1].Receive(0, 0, "main>fetch", float64(pack+5))
	for _, rank := range ranks {
		rank.Counted("task-clock", 8e6, 0)
	}
	tracetest.Finalize(ranks)
	return run
}

func reportOf(t *testing.T, s *session.Session) *report.Report {
	r, err := build.FromDir(t.Context(), s.Dir, build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

// wantPrinted opens a panel, and wants each line that a command prints to be on the page in the same words.
func wantPrinted(t *testing.T, tab *browsertest.Tab, panel, printed string) {
	t.Helper()
	openPanel(tab, panel)
	settledPanel(tab)
	page := words(browsertest.Eval[string](tab, `(document.querySelectorAll(".remarks details").forEach(e => e.open = true), document.body.innerText)`))
	for line := range strings.Lines(printed) {
		if !strings.HasPrefix(line, "Next: ") && !strings.Contains(line, "--json has") && !strings.Contains(page, words(line)) {
			t.Errorf("%s lacks %q. The page says:\n%s", panel, words(line), page)
			return
		}
	}
}

func TestEveryPanelSaysWhatItsCommandSays(t *testing.T) {
	s := open(t, everything(61))
	s.Other = open(t, everything(20))
	r := reportOf(t, s)
	printed := func(write func(*strings.Builder) error) string {
		var out strings.Builder
		if err := write(&out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	reported := func(options text.Options) string {
		return printed(func(out *strings.Builder) error { return text.Write(out, r, options) })
	}
	tab := show(t, s, "cut=pack%253D50%2525")

	resources := reported(text.Options{Counters: true, IO: true, Memory: true})
	for _, part := range []string{"9.54 MiB", "in calls", "allocator", "task-clock"} {
		if !strings.Contains(resources, part) {
			t.Errorf("the test's trace lacks %q:\n%s", part, resources)
		}
	}
	wantPrinted(t, tab, "Resources", resources)
	tab.WaitText(".panel", "stayed too small to be sampled")
	for panel, options := range map[string]text.Options{
		"Threads": {Threads: true}, "Locks": {Locks: true}, "Critical path": {Path: true}, "Ranks": {Ranks: true}, "Regions": {Regions: true, Tree: true},
	} {
		wantPrinted(t, tab, panel, reported(options))
	}
	wantPrinted(t, tab, "Compare", printed(func(out *strings.Builder) error {
		return text.WriteDiff(out, diff.Compare(r, reportOf(t, s.Other)), s.Dir, s.Other.Dir)
	}))
	wantPrinted(t, tab, "What if", printed(func(out *strings.Builder) error {
		return s.WithIndex(t.Context(), func(ix *index.Index) error {
			answer, err := whatif.Predict(ix, whatif.Changes{Cuts: []whatif.Cut{{Name: "pack", Percent: 50}}})
			if err != nil {
				return err
			}
			return text.WritePrediction(out, answer, s.Dir)
		})
	}))

	overview := reported(text.Options{})
	explained := regexp.MustCompile(`(?m)^1\. (\w+).*\n((?:   .*\n)+)`).FindStringSubmatch(overview)
	if explained == nil {
		t.Fatalf("the report explains no cause:\n%s", overview)
	}
	wantPrinted(t, tab, "Causes", explained[1]+"\n"+explained[2])
	e := r.Efficiency
	wantPrinted(t, tab, "Efficiency", fmt.Sprintf("Parallel efficiency %s\nLoad balance %s\nCommunication %s",
		human.Percent(e.Parallel), human.Percent(e.LoadBalance), human.Percent(e.Communication)))
	wantPrinted(t, tab, "Blame", fmt.Sprint(human.Seconds(r.Blame[0].Lost), " ", human.Percent(r.Blame[0].Lost/r.Lost)))
	wantPrinted(t, tab, "Messages", fmt.Sprint("0 → 1 1 ", human.Bytes(uint64(r.MPI.Matrix[0].Bytes))))
}

func TestPageSpellsFiguresAsTheCommandsDo(t *testing.T) {
	// Ties, the edges between units, and a sweep over all sizes.
	values := []float64{0, 0.125, 0.375, 0.005, 0.995, 0.9995, 1.125, 10.25, 99.95, 100.5, 101.5, 999.5, 1023, 1024, 1152, 2.5e-9}
	for value := 1e-10; value < 1e15; value *= 1.37 {
		values = append(values, value)
	}
	var want [][]string
	for _, v := range values {
		want = append(want, []string{human.Seconds(v), human.Percent(v), human.Bytes(uint64(v)), human.Span(v, v*1.001+1e-9), human.Span(v, 2*v+1)})
	}
	encoded, err := json.Marshal(values)
	if err != nil {
		t.Fatal(err)
	}
	tab := show(t, open(t, contended()), "")
	got := browsertest.Eval[[][]string](tab, fmt.Sprintf(`(({seconds, percent, bytes, span}) =>
		%s.map(v => [seconds(v), percent(v), bytes(Math.floor(v)), span(v, v * 1.001 + 1e-9), span(v, 2 * v + 1)]))(holdupFigures)`, encoded))
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("(-commands +page):\n%s", d)
	}
	tab.Wait(`[1.6e22, 1234.56, 0].map(holdupFigures.quantity).join(" ") == "1.6e+22 1,235 0"`)
	tab.Wait(`["-2.00 s", "·", "0", "999 µs", "<1%", "1.00 s", "1,000 B", "1.00 KiB", "1.6e+22"].map(text => holdupFigures.figureIn(text) ?? -1)
		.every((value, i, all) => i == 0 || value > all[i - 1])`)
}
