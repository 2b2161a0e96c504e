package browsertest_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"holdup/internal/tracetest"
	"holdup/internal/view/browsertest"
)

func TestFlameGraphsZoomAndSearch(t *testing.T) {
	tab := show(t, open(t, contended()), "tab=flames")
	all := tab.Find(".flame", "all").Width
	if share := tab.Find(".flame", "rehash").Width / all; share < 0.49 || share > 0.51 {
		t.Errorf("half of the loss takes %v of the width", share)
	}
	tab.Click(".flame", "insert")
	tab.Wait(`location.hash.includes("zoom=main,insert")`)
	if share := tab.Find(".flame", "rehash").Width / all; share < 0.74 || share > 0.76 {
		t.Errorf("three quarters of its caller take %v of the width", share)
	}
	tab.Press(kb.ArrowDown)
	tab.WaitText(".readout", "30.0 ms50%")
	tab.Click(".segments button", "CPU time")
	tab.Click(".flame", "all")
	tab.Press("/DRAW")
	tab.WaitText(".toolbar output", "120 ms, 67%")
	tab.Wait(`document.querySelectorAll(".flame.match").length == 2`)
}

func TestPlaceLeadsToItsSourceLine(t *testing.T) {
	tab := show(t, withSource(t, open(t, contended())), "")
	tab.Click(".place", "app.c:6")
	tab.WaitText(".source-line.chosen", "40.0 ms40.0 ms40.0 ms6six")
	tab.Click("tbody button", "app.c:3")
	tab.WaitText(".source-line.chosen", "40.0 ms3three")
}

func TestMissingSourceStillHasItsLines(t *testing.T) {
	tab := show(t, open(t, contended()), "tab=source")
	tab.WaitText(".notice", "Cannot show /src/app.c: the trace may be someone else's")
	tab.WaitText(".source-line.chosen", "40.0 ms")
}

func TestThreadsSortAndThePathHasItsTable(t *testing.T) {
	tab := show(t, open(t, contended()), "tab=threads")
	wantRow(t, tab, "Threads", "thread 2", "worker", "60.0 ms", "40.0 ms")
	tab.Click("th button", "waiting")
	tab.WaitText("tbody tr:first-child", "thread 2")
	openPanel(tab, "Causes")
	openPanel(tab, "Threads")
	tab.WaitText("tbody tr:first-child", "thread 2")
	openPanel(tab, "Critical path")
	wantRow(t, tab, "Critical path", "rehash", "30.0 ms", "25%")
	tab.Click(".panel button", "timeline")
	tab.Wait(`location.hash.includes("path=1")`)
}

func TestRanksHaveAMatrixAndAnEfficiencyTree(t *testing.T) {
	const size = 256
	run, ranks := tracetest.NewJob(size, 64)
	for i := 0; i < size; i += 2 {
		ranks[i].Work("main>pack", 8).Send(i+1, 0, "main>put", 1)
		ranks[i+1].Receive(i, 0, "main>fetch", 9)
	}
	tracetest.Finalize(ranks)
	tab := show(t, open(t, run), "tab=messages")
	wantRow(t, tab, "Pairs", "2 → 3", "8 B")
	tab.WaitText(".matrix-key", "A square sums 2 × 2 ranks")
	tab.ClickAt(tab.Find(".matrix canvas", "").At(0.99, 0.99))
	tab.WaitText(".matrix-key output", "255 → 255")
	tab.WaitText(".matrix-key button", "Show all 256 ranks")
	tab.Hover(tab.Find(".matrix canvas", "").At(1.5/32, 0.5/32))
	tab.WaitText(".matrix-key output", "224 → 2251 message, 8 B")
	tab.Wait(`(c => c.getContext("2d").getImageData(c.width * 1.5 / 32, 1, 1, 1).data[3] == 255 &&
		c.getContext("2d").getImageData(1, 1, 1, 1).data[3] == 0)(document.querySelector(".matrix canvas"))`)

	openPanel(tab, "Efficiency")
	tab.WaitText(".factor.low", "Load balance50%")
	openPanel(tab, "Ranks")
	wantRow(t, tab, "Ranks: calls", "MPI_Recv", "128", "1.02 s")
	for _, want := range [][]string{{"0", "1", "2"}, {"255", "254", "253"}} {
		tab.Click("th button", "rank")
		tab.Wait(`[...document.querySelectorAll('[aria-label^="Ranks: useful"] td > span.name')].slice(0, 3).map(e => e.textContent).join() == "` + strings.Join(want, ",") + `"`)
	}
}

func TestSliderPredicts(t *testing.T) {
	tab := show(t, open(t, contended()), "tab=whatif")
	tab.WaitText(".empty", "Move a slider")
	before := tab.Find("label.cut input", "")
	tab.Click("label.cut .name", "save")
	tab.Press(kb.End)
	tab.WaitText(".outcome h2", "100 ms")
	if after := tab.Find("label.cut input", ""); after != before {
		t.Errorf("the result moved a slider from %v to %v", before, after)
	}
	tab.ExpectRefusals()
	tab.Click(".suppose input[type=text]", "")
	tab.Press("rehsah" + kb.Enter)
	tab.WaitText(".failure", "rehash")
	tab.Click("[aria-label='Remove rehsah']", "")
	tab.WaitText(".outcome h2", "100 ms")
	tab.Wait(`!document.querySelector(".suppose").textContent.includes("rehsah")`)
}

func TestFlameGraphTellsTwoProgramsMainsApart(t *testing.T) {
	run, main := tracetest.New(2)
	main.Work("libz:main>libz:copy", 30).Work("main>spin", 60).Exit()
	tab := show(t, open(t, run), "tab=flames&measure=cpu")
	for _, callee := range []string{"copy", "spin"} {
		box := tab.Find(".flame", callee)
		tab.ClickAt(box.At(0.5, -0.5))
		tab.Wait(`[...document.querySelectorAll(".flame")].map(e => e.textContent).at(-1) == "` + callee + `" && document.querySelectorAll(".flame").length == 3`)
		tab.Click(".flame", "all")
		tab.Wait(`document.querySelectorAll(".flame").length == 5`)
	}
}

func TestHybridRunExplainsEachLoadBalanceByItsOwnUnits(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 4)
	for _, rank := range ranks {
		rank.NewTeam(2).Run("main>region", func(number int, thread *tracetest.Thread) { thread.Work("region>solve", 20-10*number) })
	}
	tracetest.Finalize(ranks)
	tab := show(t, open(t, run), "tab=efficiency")
	tab.WaitText(".efficiency > ul > li:nth-child(1) li", "busiest thread's")
	tab.WaitText(".efficiency > ul > li:nth-child(2) li", "busiest rank's")
	tab.WaitText(".efficiency > ul > li:nth-child(3) li", "divided by MPI's")
}

func TestEveryPanelOfAnEmptyTraceSaysSo(t *testing.T) {
	run, main := tracetest.New(2)
	main.Exit()
	tab := show(t, open(t, run), "")
	for _, title := range panelTitles(tab) {
		openPanel(tab, title)
		if text := settledPanel(tab); strings.TrimSpace(text) == "" || strings.Contains(text, "NaN") || strings.Contains(text, "undefined") {
			t.Errorf("%s shows %q", title, text)
		}
	}
}

func settledPanel(tab *browsertest.Tab) string {
	tab.Wait(`!document.querySelector(".panel [aria-busy=true]")`)
	return tab.WaitText(".panel", "")
}

func TestSpinsAndContentionHaveAColourAndASwitch(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Spin("worker>await", 20).Atomic("add>libz:add_up", 30).Work("crunch", 10).Finish()
	main.Work("main>prepare", 20).Atomic("add>libz:add_up", 30).Work("crunch", 10).Exit()
	tl := onTimeline(t, show(t, open(t, run), "tab=whatif"))
	tl.waitColour("wasted", "thread 2", 0.15)
	tl.waitColour("wasted", "thread 1", 0.6)
	tl.WaitText(".timeline-legend", "wasted CPU, spinning")
	tl.Click(".suppose label", "Nobody spins in await")
	tl.Click(".suppose label", "contention in add_up")
	tl.Wait(`document.querySelectorAll(".outcome tbody tr").length == 2`)
}
