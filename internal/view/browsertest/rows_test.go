package browsertest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"holdup/internal/format"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
	"holdup/internal/view/browsertest"
)

// crowded has more rows than fit: a main thread whose stacks are 60 deep, three workers, and a pool of 20 that never works.
func crowded() *tracetest.Run {
	run, main := tracetest.New(4)
	for range 20 {
		main.Create("spare").Begin(tracetest.Wait{Kind: format.WaitSemaphore, On: "jobs", In: "spare>park"})
	}
	for range 3 {
		main.Create("worker").Work("worker>draw", 100).Finish()
	}
	deep := "main"
	for depth := range 58 {
		deep += fmt.Sprint(">level", depth)
	}
	main.Work(deep+">needle", 20).Work("main>needle", 30).Work(deep+">needle", 50).Exit()
	return run
}

const scrolled = `document.querySelector(".timeline-rows").scrollTop`

func (tl timeline) rowNames() []string {
	tl.settle()
	return browsertest.Eval[[]string](tl.Tab, `[...document.querySelectorAll("[role=treeitem] .title")].map(e => e.textContent.trim())`)
}

// has is whether any pixel of the rows has a colour of the palette.
func has(colour string) string {
	return `(canvas => {
		const [r, g, b] = document.documentElement.style.getPropertyValue("--` + colour + `").match(/\w\w/g).map(hex => parseInt(hex, 16));
		return new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer).includes((255 << 24 | b << 16 | g << 8 | r) >>> 0);
	})(document.querySelector(".rows-plot canvas"))`
}

func TestSearchCountsItsMatchesAndScrollsToEach(t *testing.T) {
	tl := onTimeline(t, show(t, open(t, crowded()), ""))
	tl.Press("/needle")
	tl.WaitText("search output", "3 matches")
	for i, isDeep := range []bool{true, false, true, true} {
		tl.Press(kb.Enter)
		tl.WaitText("search output", fmt.Sprintf("%d of 3", i%3+1))
		tl.Wait(fmt.Sprintf("%s > 400 == %v", scrolled, isDeep))
		tl.settle()
		tl.Wait(has("accent"))
	}
	tl.Press(kb.Escape)
	tl.Wait(`document.activeElement == document.body && !document.querySelector("search input").value`)

	tl.Press("/thread 17" + kb.Enter)
	tl.WaitText("search output", "1 of 1")
	tl.WaitText("[role=treeitem][aria-selected=true]", "thread 17")
}

func TestTallLaneIsPagedThroughAndTheAddressKeepsThePlace(t *testing.T) {
	tl := onTimeline(t, show(t, open(t, crowded()), "open=t0"))
	browsertest.Eval[bool](tl.Tab, `document.querySelector("[role=tree]").focus() ?? true`)
	tl.Press(kb.ArrowDown + kb.PageDown)
	tl.Wait(scrolled + " > 200")
	tl.Press(kb.PageDown)
	tl.Wait(scrolled + ` > 500 && +location.hash.match(/top=l\d+_(\d+)/)?.[1] > 400`)
	top := browsertest.Eval[int](tl.Tab, scrolled)
	tl.Visit(browsertest.Eval[string](tl.Tab, "location.href"))
	onTimeline(t, tl.Tab).Wait(fmt.Sprint(scrolled, " == ", top))
}

func TestParkedPoolIsFoldedAway(t *testing.T) {
	tl := onTimeline(t, show(t, open(t, crowded()), "open=-t0,-t21,-t22,-t23"))
	if got := tl.rowNames(); len(got) != 5 || got[4] != "20 idle threads" {
		t.Errorf("the rows are %q", got)
	}
	tl.Click("[role=treeitem]", "20 idle threads")
	tl.WaitText("[role=treeitem]", "spare")
}

func TestMostWorkingSortsAcrossProcessesWithinTheRange(t *testing.T) {
	run, main := tracetest.New(4)
	child := main.Spawn("child")
	main.Create("second").Block(format.WaitFile, "second", 30).Work("second", 70).Finish()
	child.Create("second").Work("second", 20).Block(format.WaitFile, "second", 80).Finish()
	child.Work("main", 90).Block(format.WaitFile, "main", 10).Exit()
	main.Block(format.WaitFile, "main", 10).Work("main", 40).Block(format.WaitFile, "main", 50).Exit()
	tl := onTimeline(t, show(t, open(t, run), "sort=working"))
	order := func(want ...string) {
		t.Helper()
		var got []string
		for _, name := range tl.rowNames() {
			if parts := strings.Fields(name); len(parts) == 4 {
				got = append(got, parts[0]+" "+parts[3])
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the order is %q, want %q", got, want)
		}
	}
	order("child 1", "app 2", "app 1", "child 2")
	tl.Wait(`location.hash += "&range=0_0.025"`)
	tl.WaitText(".chip", "25.0 ms")
	order("child 1", "child 2", "app 1", "app 2")
}

func TestNothingMovesUnderADoubleClick(t *testing.T) {
	tl := onTimeline(t, show(t, open(t, relayed()), ""))
	plot, wait := tl.Find(".rows-plot", ""), tl.at("thread 3", 0.85)
	tl.ClickAt(wait)
	tl.WaitText(".wait-details", "Blocked: file")
	tl.settle()
	if now := tl.Find(".rows-plot", ""); now != plot || tl.at("thread 3", 0.85) != wait {
		t.Errorf("the plot moved from %v to %v", plot, now)
	}
	tl.DoubleClickAt(wait)
	tl.waitRange("view", 77.5, 92.5)
}

func TestFollowedHolderIsMarkedAndAnArrowLeavesWithItsWait(t *testing.T) {
	tl := onTimeline(t, show(t, open(t, contended()), "wait=1_0.02"))
	tl.Click(".wait-chain button", "Thread 1")
	tl.waitColour("cause", "thread 1", 0.2)
	tl.Wait("!" + is("work", ".rows-plot", tl.at("thread 1", 0.6)) + "&&" + has("ink"))

	tl.Wait(`location.hash = "wait=1_0.02&view=0.07_0.09&open=-t0,-t1"`)
	tl.WaitText(".corner", "20.0 ms shown")
	tl.settle()
	edge := browsertest.Eval[int](tl.Tab, `(canvas => new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, 3, canvas.height).data.buffer)).size)(document.querySelector(".rows-plot canvas"))`)
	if edge > 2 {
		t.Errorf("the left edge has %d colours, and should have only work and the background", edge)
	}
}

func TestGPURunOpensOnItsDeviceAndShowsItsStreams(t *testing.T) {
	run, main := tracetest.New(4)
	stream := main.OpenGPU("GPU-a").NewStream()
	for range 2 {
		main.Launch(stream, "main>forward", "gemm", 20).SyncStream(stream, "main>read_loss").Work("main>augment", 30)
	}
	main.Exit()
	s := open(t, run)
	tl := onTimeline(t, show(t, s, ""))
	tl.WaitText("h1", "The GPU was idle")
	tl.WaitText("[role=tab][aria-selected=true]", "GPU")
	var printed strings.Builder
	if err := text.Write(&printed, reportOf(t, s), text.Options{Devices: true}); err != nil {
		t.Fatal(err)
	}
	wantPrinted(t, tl.Tab, "GPU", printed.String())
	tl.waitColour("gpu", "thread 1", 0.1)
	tl.waitColour("work", "GPU 0 stream 7", 0.1)
	tl.ClickAt(tl.at("GPU 0 stream 7", 0.35))
	tl.WaitText(".wait-chain", "Thread 1 launched its next operation in forward")
}

func TestMinorProcessesAreFoldedButCanBeFound(t *testing.T) {
	run, main := tracetest.New(4)
	for _, name := range []string{"uname", "mkdir"} {
		main.Spawn(name).Work("main", 1).Exit()
	}
	main.Work("main", 100).Exit()
	tl := onTimeline(t, show(t, open(t, run), "open=-t0"))
	if got := tl.rowNames(); len(got) != 2 || got[1] != "2 minor processes" {
		t.Errorf("the rows are %q", got)
	}
	tl.Press("/mkdir" + kb.Enter)
	tl.WaitText("[role=treeitem][aria-selected=true]", "mkdir")
}
