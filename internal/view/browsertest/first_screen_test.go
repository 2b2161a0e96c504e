package browsertest_test

import (
	"slices"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"holdup/internal/format"
	"holdup/internal/tracetest"
	"holdup/internal/view/browsertest"
)

func TestFirstScreenHasTheAnswerAndFitsALaptop(t *testing.T) {
	tab := show(t, open(t, contended()), "")
	tab.WaitText("h1", "./app ran 120 ms on 2 cores. 25% of the core time was lost.")
	for _, want := range []string{"rehash", "app.c:6", "mutex", "It lost 30.0 ms of core time", "Usual fix: "} {
		tab.WaitText(".cause:nth-child(2)", want)
	}
	tab.WaitText(".cause:first-child", "Fixing it saves about 10.0 ms")
	if got := panelTitles(tab); !slices.Equal(got, []string{"Causes", "Blame", "Flame graph", "Source", "Critical path", "What if", "Threads", "Locks"}) {
		t.Errorf("the panels are %q", got)
	}
	tab.Wait(`document.documentElement.scrollHeight <= innerHeight && document.documentElement.scrollWidth <= innerWidth`)
	if timeline := tab.Find(".timeline-pane", ""); timeline.Height < 0.45*browsertest.Height {
		t.Errorf("the timeline has only %+v", timeline)
	}
}

func TestStripNamesTheCodeOfEachLoss(t *testing.T) {
	tab := show(t, open(t, contended()), "")
	strip := tab.Find(".strip-plot", "")
	tab.Wait(is("lock", ".strip-plot", strip.At(0.2, 0.2)) + "&&" + is("signal", ".strip-plot", strip.At(0.9, 0.2)))
	tab.WaitText(".episodes button", "rehash mutex, 75% of the loss here")
	if save := tab.Find(".episodes button", "save"); save.X < strip.At(0.8, 0).X {
		t.Errorf("the last sixth's caption is at %+v", save)
	}
	tab.Click(".episodes button", "save")
	tab.WaitText(".cause.chosen", "save")
	onTimeline(t, tab).waitColour("cause", "thread 1", 0.95)
}

func TestAddressRestoresTheViewAndBackUndoesAChoice(t *testing.T) {
	tab := show(t, open(t, contended()), "range=0.03_0.11&tab=blame")
	tab.WaitText("h1", "From 30.0 ms to 110 ms of 120 ms")
	tab.WaitText(".chip", "30.0 ms to 110 ms")
	tab.Click("tbody .name", "save")
	tab.Wait(`location.hash.includes("row=serial,save")`)
	tab.Visit(browsertest.Eval[string](tab, "location.href"))
	drawn(tab).WaitText("tr.chosen", "save")
	wantRow(t, tab, "Blame", "save", "10.0 ms")

	openPanel(tab, "Locks")
	wantRow(t, tab, "Locks", "lock", "10.0 ms")
	tab.Click(".chip", "")
	tab.Wait(`!location.hash.includes("range")`)
	wantRow(t, tab, "Locks", "40.0 ms", "mutex")
	tab.Do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	wantRow(t, tab, "Locks", "10.0 ms")
	tab.Do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	tab.WaitText("tr.chosen", "save")
	tab.Do(chromedp.Evaluate[chromedp.Void]("history.forward()"))
	tab.WaitText("[role=tab][aria-selected=true]", "Locks")
}

func TestDragOverTheStripRecomputesTheTables(t *testing.T) {
	tab := show(t, open(t, contended()), "")
	strip := tab.Find(".strip-plot", "")
	tab.Drag(strip.At(0.88, 0.4), strip.At(0.97, 0.4), 0)
	tab.WaitText(".cause:only-child", "100% of the loss")
	tab.WaitText(".cause", "save")
	tab.WaitText("h1", "of 120 ms, ./app ran on 2 cores. 50% of the core time was lost.")
}

func TestNonsenseInTheAddressIsIgnored(t *testing.T) {
	tab := show(t, open(t, contended()), "range=9_x&view=2_1&row=%25%25&wait=&tab=nothing&theme=pink&measure=toString&pairs=1&top=x&by=a")
	tab.WaitText(".cause", "rehash")
}

func TestKeyboardAloneWillDo(t *testing.T) {
	tab := show(t, open(t, contended()), "range=0_0.12")
	tab.WaitText(".cause", "rehash")
	for presses := 0; browsertest.Eval[string](tab, "document.activeElement.textContent") != "save"; presses++ {
		if tab.Press(kb.Tab); presses > 30 {
			t.Fatal("Tab does not reach the first row")
		}
	}
	tab.Wait(`getComputedStyle(document.activeElement).outlineStyle == "solid"`)
	tab.Press(kb.ArrowDown + kb.Enter)
	tab.WaitText(".cause.chosen", "rehash")
	tab.Press(kb.Escape)
	tab.Wait(`!document.querySelector(".cause.chosen") && document.querySelector(".chip")`)
	tab.Press(kb.Escape)
	tab.WaitText(".coverage", "The whole run")
	tab.Press("?")
	tab.WaitText("dialog[open]", "Lost time")
	tab.Press(kb.Escape + "[")
	tab.WaitText("[role=tab][aria-selected=true]", "Locks")
}

func TestDeadlockAndWarningsLead(t *testing.T) {
	run, main := tracetest.New(2)
	run.Manifest.Signal = int(syscall.SIGINT)
	worker := main.Create("worker").Take("b").Work("worker", 5)
	main.Take("a").Work("main", 5).Begin(tracetest.Wait{Kind: format.WaitMutex, On: "b", In: "main>transfer", Holder: worker}).Die(100)
	worker.Begin(tracetest.Wait{Kind: format.WaitMutex, On: "a", In: "worker>audit", Holder: main}).Die(100)
	tab := show(t, open(t, run), "")
	tab.WaitText(".stuck h2", "Deadlock: 2 threads wait for each other.")
	tab.WaitText(".stuck tr", "mutex btransfer, app.c:8thread 2")
	tab.WaitText(".verdict .warning", "Incomplete")
	tab.WaitText(".panel .empty", "stood still")
}

func TestShortRangeTellsItsEndsApartAndDoubtsItsNames(t *testing.T) {
	tab := show(t, open(t, contended()), "range=0.1101_0.1103")
	tab.WaitText("h1", "From 110.10 ms to 110.30 ms of")
	tab.WaitText(".chip", "110.10 ms to 110.30 ms (200 µs)")
	tab.WaitText(".remarks summary, .remarks > p", "No sample fell in this range")
}
