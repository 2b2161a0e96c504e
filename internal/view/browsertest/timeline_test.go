package browsertest_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"holdup/internal/format"
	"holdup/internal/tracetest"
	"holdup/internal/view"
	"holdup/internal/view/browsertest"
)

const hostileRegion = `<img src=x onerror="throw 1">`

// relayed lasts 100 ms. Thread 3 waits 50 ms for a lock whose holder waits 40 ms for thread 1.
func relayed() *tracetest.Run {
	run, main := tracetest.New(3)
	holder, victim := main.Create("holder"), main.Create("victim")
	main.Push("steps", hostileRegion).Work("main>load", 40).Pop("steps").Release("ready", "main>announce").Work("main>draw", 60)
	holder.Take("lock").Wait(format.WaitSemaphore, "ready", "holder>fetch", 40).Work("holder>store", 10).Release("lock", "holder>store").
		Work("holder>draw", 20).Work("holder>store", 5).Work("holder>draw", 25).Finish()
	victim.Wait(format.WaitMutex, "lock", "victim>get", 50).Work("victim>draw", 30).Block(format.WaitFile, "victim>save", 10).
		Block(format.WaitUnrecorded, "", 10).Finish()
	main.Exit()
	return run
}

// timeline reads the canvas as a user does: by a row's name and a share of the width.
type timeline struct {
	*browsertest.Tab
	t *testing.T
}

func onTimeline(t *testing.T, tab *browsertest.Tab) timeline {
	tab.Wait("window.holdupTimeline?.complete && document.documentElement.dataset.ready")
	tl := timeline{tab, t}
	tl.settle()
	return tl
}

func (tl timeline) settle() {
	browsertest.Eval[bool](tl.Tab, "holdupTimeline.settled().then(() => true)")
}

// at is near the top of a row, clear of its text.
func (tl timeline) at(row string, across float64) browsertest.Point {
	y := tl.Find("[role=treeitem]", row).Y + 3
	return browsertest.Point{X: tl.Find(".rows-plot", "").At(across, 0).X, Y: y}
}

// is says whether the pixel at a point has a colour of the palette.
func is(colour string, canvas string, p browsertest.Point) string {
	return fmt.Sprintf(`(canvas => {
		const box = canvas.getBoundingClientRect(), ratio = canvas.width / box.width;
		const rgb = canvas.getContext("2d").getImageData((%v - box.x) * ratio, (%v - box.y) * ratio, 1, 1).data.slice(0, 3);
		return "#" + [...rgb].map(c => c.toString(16).padStart(2, "0")).join("") === document.documentElement.style.getPropertyValue("--%s");
	})(document.querySelector("%s canvas"))`, p.X, p.Y, colour, canvas)
}

func (tl timeline) waitColour(colour, row string, across float64) {
	tl.Wait(is(colour, ".rows-plot", tl.at(row, across)))
}

// waitHatching waits until some pixels from a point on are of the lines over what is missing, and some are not.
func (tl timeline) waitHatching(canvas string, p browsertest.Point) {
	var lines []string
	for range 6 {
		p.X++
		lines = append(lines, is("unrecorded", canvas, p))
	}
	tl.Wait("new Set([" + strings.Join(lines, ",") + "]).size == 2")
}

// waitRange waits until a range in the URL is about these milliseconds.
func (tl timeline) waitRange(name string, from, to float64) {
	tl.Wait(fmt.Sprintf(`(([from, to]) => Math.abs(1000 * from - %v) < 0.3 && Math.abs(1000 * to - %v) < 0.3)(
		new URLSearchParams(location.hash.slice(1)).get(%q)?.split("_") ?? [])`, from, to, name))
}

func TestTimelineShowsStatesAndExplainsAWait(t *testing.T) {
	tl := onTimeline(t, show(t, open(t, relayed()), ""))
	strip := tl.Find(".strip-plot", "")
	tl.Wait(is("signal", ".strip-plot", strip.At(0.2, 0.2)) + "&&" + is("work", ".strip-plot", strip.At(0.6, 0.2)))
	for _, scheme := range []string{"dark", "light"} {
		tl.Prefer(scheme)
		tl.Wait(fmt.Sprintf("document.documentElement.style.colorScheme === %q", scheme))
		tl.waitColour("lock", "thread 3", 0.2)
		tl.waitColour("work", "thread 3", 0.6)
	}
	tl.waitHatching(".rows-plot", tl.at("thread 3", 0.95))

	tl.Hover(tl.at("steps", 0.2))
	tl.WaitText("[role=tooltip]", hostileRegion)

	tl.ClickAt(tl.at("thread 3", 0.2))
	details := tl.WaitText(".wait-details", "Mutex wait, 50.0 ms")
	for _, want := range []string{"lock", "get", "victim", "load", "40.0 ms", "Thread 2 held the lock for 50.0 ms", "Thread 1 ended it"} {
		if !strings.Contains(details, want) {
			t.Errorf("the details lack %q:\n%s", want, details)
		}
	}
	tl.Wait(`!document.querySelector("[role=tooltip]")`)
	tl.Click(".wait-cause button", "load")
	tl.waitColour("cause", "thread 1", 0.2)
	tl.waitColour("lock", "thread 3", 0.2)
	tl.Wait("!" + is("lock", ".rows-plot", tl.at("thread 3", 0.45)))

	tl.Click(".wait-chain button", "Thread 2")
	tl.WaitText(".wait-details", "Semaphore wait, 40.0 ms")
	tl.Wait(`(title => title.scrollWidth <= title.clientWidth)(document.querySelector(".wait-details h2"))`)
}

func TestTakingTurnsOnBusyCoresIsPale(t *testing.T) {
	run, main := tracetest.New(1)
	main.Create("worker").Share("worker>draw", 50, 0.5).Finish()
	main.Share("main>draw", 50, 0.5).Exit()
	tl := onTimeline(t, show(t, open(t, run), ""))
	top := tl.at("thread 2", 0.5)
	tl.Wait("!" + is("offCPU", ".rows-plot", top) + "&& !" + is("work", ".rows-plot", top) + "&& !" + is("background", ".rows-plot", top))
	tl.Wait(fmt.Sprintf(`(canvas => {
		const box = canvas.getBoundingClientRect(), key = [...document.querySelectorAll(".timeline-legend .keyed")].find(e => e.textContent == "off-cpu");
		const rgb = canvas.getContext("2d").getImageData(%v - box.x, %v - box.y, 1, 1).data.slice(0, 3);
		return getComputedStyle(key.firstChild).color == "rgb(" + rgb.join(", ") + ")";
	})(document.querySelector(".rows-plot canvas"))`, top.X, top.Y))
}

func TestNameOverMixedStatesGetsAHalo(t *testing.T) {
	run, main := tracetest.New(2)
	main.Share("main>preempted", 50, 0.5).Block(format.WaitSleep, "main", 5).Work("main>running", 50).Exit()
	tl := onTimeline(t, show(t, open(t, run), "theme=light"))
	haloed := browsertest.Eval[[]string](tl.Tab, `(async names => {
		CanvasRenderingContext2D.prototype.strokeText = name => names.add(name);
		await holdupTimeline.settled();
		return [...names];
	})(new Set())`)
	if !slices.Equal(haloed, []string{"preempted"}) {
		t.Errorf("%q have a halo, want only preempted", haloed)
	}
}

func TestTimelineMovesAndSelectsByPointer(t *testing.T) {
	tl := onTimeline(t, show(t, open(t, relayed()), ""))
	tl.Wheel(tl.at("thread 1", 0.8), -240, 0)
	tl.waitRange("view", 40, 90)
	tl.Drag(tl.at("thread 1", 0.3), tl.at("thread 1", 0.7), 0)
	tl.waitRange("view", 20, 70)
	tl.waitColour("lock", "thread 3", 0.58)
	tl.waitColour("work", "thread 3", 0.62)
	tl.Drag(tl.at("thread 1", 0.4), tl.at("thread 1", 0.6), int64(chromedp.ModifierShift))
	tl.waitRange("range", 40, 50)
	strip := tl.Find(".strip-plot", "")
	tl.Drag(strip.At(0.6, 0.3), strip.At(0.8, 0.3), 0)
	tl.waitRange("range", 60, 80)
	tl.waitRange("view", 55, 85)

	const touch = `(([type, pointerId, clientX]) => plot.dispatchEvent(new PointerEvent(type, {pointerId, clientX, bubbles: true})))`
	middle := tl.at("thread 1", 0.5).X
	browsertest.Eval[bool](tl.Tab, fmt.Sprintf(`{ const plot = document.querySelector(".rows-plot"); plot.setPointerCapture = () => {};
		[["pointerdown", 8, %v], ["pointerdown", 9, %v], ["pointermove", 9, %v]].every(%s) }`, middle, middle+100, middle+300, touch))
	tl.waitRange("view", 65, 75)
}

func TestTimelineWorksByKeyboardAndSpeaks(t *testing.T) {
	tl := onTimeline(t, show(t, open(t, relayed()), "open=-t0,-t1,-t2"))
	browsertest.Eval[bool](tl.Tab, `document.querySelector("[role=tree]").focus() ?? true`)
	tl.Press(kb.ArrowDown + kb.ArrowDown + kb.Enter)
	tl.WaitText("[role=treeitem][aria-selected=true][aria-expanded=true]", "thread 3")
	tl.Press(kb.ArrowRight + kb.ArrowRight)
	tl.WaitText("[aria-live]", "Blocked: file of 10.0 ms on thread 3")
	tl.Press(kb.ArrowLeft)
	tl.WaitText("[aria-live]", "and released it. Charged to load.")
	tl.Press("c")
	tl.WaitText("[aria-live]", "Semaphore wait of 40.0 ms on thread 2")
	tl.Press("c")
	tl.WaitText("[aria-live]", "Thread 1 is the root cause. Meanwhile it ran load.")
	tl.Press(kb.Escape + "0wdr")
	tl.waitRange("range", 26.67, 93.33)

	tl.Press("0/store" + kb.Enter)
	tl.WaitText("[aria-live]", "store, 10.0 ms from 40")
	tl.Press(kb.Enter)
	tl.WaitText("[aria-live]", "store, 5.00 ms from 70")
	tl.Click("[aria-label='Previous match']", "")
	tl.WaitText("[aria-live]", "store, 10.0 ms from 40")
}

func TestHeatMapIsSortedAndExpanded(t *testing.T) {
	const size, slow = 40, 25
	run, ranks := tracetest.NewJob(size, 20)
	for i, rank := range ranks {
		if rank.Work("main>smooth", 10); i == slow {
			rank.Work("main>refine", 30).Allreduce("main>residual", 0)
		} else {
			rank.Allreduce("main>residual", 30)
		}
	}
	tracetest.Finalize(ranks)
	tl := onTimeline(t, show(t, open(t, run), ""))
	tl.WaitText("[role=treeitem]", "rank 25 busiest")
	line := func(place float64) browsertest.Point {
		return browsertest.Point{X: tl.at("40 ranks", 0.6).X, Y: tl.Find(".row-name.heat", "").At(0, (place+0.5)/size).Y}
	}
	tl.Wait(is("work", ".rows-plot", line(slow)) + "&&" + is("barrier", ".rows-plot", line(0)))
	if pointer := tl.Find(`[data-name="rank 25"]`, "").At(0, 0.5); math.Abs(pointer.Y-line(slow).Y) > 1 {
		t.Errorf("the busiest rank's name is at %v, and its line at %v", pointer.Y, line(slow).Y)
	}
	tl.ClickAt(line(7))
	tl.waitColour("barrier", "rank 7", 0.6)
	browsertest.Eval[bool](tl.Tab, `(s => (s.value = "working", s.dispatchEvent(new Event("change"))))(document.querySelector(".timeline select"))`)
	tl.Wait(is("work", ".rows-plot", line(0)))
	tl.Click(".cause button", "refine")
	tl.settle()
	tl.Wait(is("cause", ".rows-plot", line(0)))

	tl.Click("[role=treeitem]", "List all 40 ranks")
	tl.Press(kb.End)
	tl.WaitText("[role=treeitem][aria-selected=true]", "rank 39")
	if listed := browsertest.Eval[int](tl.Tab, `document.querySelectorAll("[role=treeitem]").length`); listed >= size {
		t.Errorf("%d rows are in the page, though few can be seen", listed)
	}
}

func TestSavedTimelineExplainsAndSaysWhatItLacks(t *testing.T) {
	tl := onTimeline(t, browsertest.Open(t, save(t, open(t, relayed()), view.PageOptions{MaxSize: 1 << 20})+"#path=1"))
	tl.WaitText(".timeline-legend", "critical path")
	path := tl.Find("[role=treeitem]", "thread 1")
	tl.Wait(is("ink", ".rows-plot", browsertest.Point{X: tl.at("thread 1", 0.2).X, Y: math.Floor(path.Y + path.Height - 3)}))
	tl.ClickAt(tl.at("thread 3", 0.2))
	tl.Click(".wait-cause button", "load")
	tl.waitColour("cause", "thread 1", 0.2)
	tl.Press(kb.Escape + kb.Escape)
	tl.Click(".cause button", "load")
	tl.waitColour("cause", "thread 1", 0.2)
	tl.Press(kb.Escape)
	browsertest.Eval[bool](tl.Tab, "holdupTimeline.show(0.04999, 0.05001).then(() => true)")
	tl.WaitText(".timeline-notices", "no finer detail")
	tl.waitColour("lock", "thread 3", 0.49)
}
