package browsertest_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"holdup/internal/format"
	"holdup/internal/progress"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
	"holdup/internal/view"
	"holdup/internal/view/browsertest"
	"holdup/internal/view/session"
)

// intercepted serves a session, except for the requests that take says it has dealt with.
func intercepted(t *testing.T, s *session.Session, take func(http.ResponseWriter, *http.Request) bool) string {
	page := view.Handler(s)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !take(w, r) {
			page.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

func TestSlowRangeShowsProgressAndANewerOneCancelsIt(t *testing.T) {
	s, cancelled := open(t, contended()), make(chan bool, 1)
	tab := browsertest.Open(t, intercepted(t, s, func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/api/overview" || !strings.HasPrefix(r.FormValue("to"), "0.02") {
			return false
		}
		bar := progress.New(s.Progress, "pondering", 4)
		defer bar.Done()
		bar.Add(1)
		<-r.Context().Done()
		cancelled <- true
		return true
	})+"#range=0_0.02")
	tab.WaitText(".tasks", "pondering  25%")
	tab.WaitText(".panel [aria-busy=true]", "rehash")
	tab.Wait(`location.hash = "range=0.1_0.11"`)
	tab.WaitText("[aria-busy=false] .cause", "It lost 10.0 ms")
	<-cancelled
}

func TestServerThatHasGoneIsSaid(t *testing.T) {
	url, stop := serve(t, open(t, contended()))
	tab := drawn(browsertest.Open(t, url+"#tab=blame"))
	wantRow(t, tab, "Blame", "rehash")
	tab.ExpectRefusals()
	stop()
	openPanel(tab, "Threads")
	tab.WaitText(".outage", "The server does not answer")
	openPanel(tab, "Blame")
	wantRow(t, tab, "Blame", "rehash")
}

func TestRefusedTokenIsSaid(t *testing.T) {
	var refusing atomic.Bool
	tab := browsertest.Open(t, intercepted(t, open(t, contended()), func(w http.ResponseWriter, _ *http.Request) bool {
		if !refusing.Load() {
			return false
		}
		w.WriteHeader(http.StatusForbidden)
		return true
	}))
	drawn(tab).ExpectRefusals()
	refusing.Store(true)
	openPanel(tab, "Threads")
	tab.WaitText(".outage", "new token")
}

const hostile = `</script><img id="injected" src="data:," onerror="document.title='run'"><!-- & , = % ' ` + "\u202e"

func TestHostileNamesStayTextOnEveryPanel(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	main.Push(hostile, hostile).Take("lock").Work("main>culprit", 40).Release("lock", "main>culprit").Pop(hostile).Value(hostile, hostile, 1)
	worker.Wait(format.WaitMutex, "lock", "worker", 40).Finish()
	main.Exit()
	run.Manifest.Command, run.Manifest.Warnings = []string{"<img id=injected>"}, []string{hostile}
	for _, name := range []string{"culprit", "lock", "worker", "node"} {
		run.Rename(name, hostile)
	}
	s := withSource(t, open(t, run), hostile)
	served, _ := serve(t, s)
	tab := browsertest.Open(t, "about:blank")
	for _, url := range []string{served, save(t, s, view.PageOptions{})} {
		tab.Visit(url)
		drawn(tab).WaitText("h1", "<img id=injected> ran")
		tab.Click(".cause button", hostile)
		tab.Wait(`location.hash.includes("row=")`)
		tab.Visit(browsertest.Eval[string](tab, "location.href"))
		drawn(tab).WaitText(".cause.chosen", hostile)
		for _, title := range panelTitles(tab) {
			openPanel(tab, title)
			if text := settledPanel(tab); !strings.Contains(text, `<img id="injected"`) {
				t.Errorf("%s does not show the name: %q", title, text)
			}
			if browsertest.Eval[bool](tab, `!!document.querySelector("#injected") || document.title == "run"`) {
				t.Fatalf("a name became markup on %s", title)
			}
		}
	}
}

func TestANameThatIsNotUTF8LightsUpAllTheSame(t *testing.T) {
	run := relayed()
	run.Rename("load", "lo\xff\xfead")
	tl := onTimeline(t, show(t, open(t, run), ""))
	tl.Click(".cause button", "lo\ufffd\ufffdad")
	tl.waitColour("cause", "thread 1", 0.2)
	tl.Press(kb.Escape)
	tl.waitColour("work", "thread 1", 0.2)
	openPanel(tl.Tab, "Blame")
	tl.Click("tbody .name", "lo\ufffd\ufffdad")
	tl.waitColour("cause", "thread 1", 0.2)
}

func TestFoldedTraceOpensOnItsEventsAndHatchesTheRest(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	main.Take("lock").Work("main>early", 60).Release("lock", "main>early").Take("gate").Work("main>late", 40).Release("gate", "main>late").Exit()
	worker.Wait(format.WaitMutex, "lock", "worker>get", 60).Wait(format.WaitMutex, "gate", "worker>get", 40).Finish()
	const cut = 60e6
	dir := run.Write(t, t.TempDir())
	totals, err := build.Fold(t.Context(), build.Folding{Dir: dir, StreamDir: dir, Cut: cut, Bytes: 1 << 20})
	if err != nil || totals.Write(dir) != nil {
		t.Fatal(err)
	}
	main.Define(format.Cut{Nanos: cut}.At(0))
	tl := onTimeline(t, show(t, openDir(t, run.Write(t, dir)), "tab=blame"))
	wantRow(t, tl.Tab, "Blame", "early", "60.0 ms")
	tl.WaitText(".corner", "40.0 ms shown")
	tl.WaitText(".episodes button", "late")
	tl.Click("tbody .name", "early")
	tl.WaitText(".timeline-notices", "No recorded event is charged to early")
	tl.Press(kb.Escape)
	tl.Click(".timeline-toolbar button", "Whole run")
	tl.waitHatching(".strip-plot", tl.Find(".strip-plot", "").At(0.3, 0.3))
	tl.waitHatching(".rows-plot", tl.at("thread 2", 0.3))
	tl.waitColour("lock", "thread 2", 0.8)
}

func TestAWaitThatAKillEndedSaysSo(t *testing.T) {
	run, main := tracetest.New(2)
	run.Manifest.Signal = int(syscall.SIGKILL)
	main.Create("worker").Begin(tracetest.Wait{Kind: format.WaitMutex, On: "lock", In: "worker>get", Holder: main}).Die(50)
	main.Take("lock").Work("main>hog", 50).Die(0)
	tl := onTimeline(t, show(t, open(t, run), ""))
	tl.WaitText(".verdict .warning", "Incomplete")
	tl.ClickAt(tl.at("thread 2", 0.5))
	tl.WaitText(".wait-details", "It never ended.")
	tl.WaitText(".wait-cause", "hog")
	tl.WaitText(".wait-chain", "had not released it")
}

func TestOneThreadIsNoAllClear(t *testing.T) {
	run, main := tracetest.New(8)
	main.Work("main>crunch", 50).Exit()
	tl := onTimeline(t, show(t, open(t, run), ""))
	tl.WaitText(".verdict", "one thread")
	wantRow(t, tl.Tab, "CPU time", "crunch", "100%")
	tl.waitColour("work", "thread 1", 0.5)
}

func TestSavedPageWorksAloneAndSaysWhatItLacks(t *testing.T) {
	tab := browsertest.Open(t, save(t, open(t, contended()), view.PageOptions{})+"#range=0.1_0.11&tab=blame")
	wantRow(t, drawn(tab), "Blame", "rehash", "30.0 ms")
	tab.WaitText(".coverage", "A saved page has tables only for the whole run")
	openPanel(tab, "Flame graph")
	tab.Find(".flame", "rehash")
	openPanel(tab, "Source")
	tab.WaitText(".notice", "--source DIR")
	openPanel(tab, "What if")
	tab.Click("label.cut input", "")
	tab.WaitText(".outcome h2", "110 ms")
	tab.Click(".headline button", "Saved page")
	tab.WaitText(":popover-open li", "the text of source files")
	if requests := browsertest.Eval[int](tab, `performance.getEntriesByType("resource").length`); requests > 0 {
		t.Errorf("it made %d requests", requests)
	}
}
