package browsertest_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
	"holdup/internal/view"
	"holdup/internal/view/browsertest"
	"holdup/internal/view/session"
)

// contended loses 40 ms to a lock and then, from 100 ms on, 20 ms to serial code.
func contended() *tracetest.Run {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	main.Take("lock").Work("main>insert>rehash", 30).Work("main>insert", 10).Release("lock", "main>insert").Work("main>draw", 60)
	worker.Wait(format.WaitMutex, "lock", "worker>get", 40).Work("worker>draw", 60).Finish()
	main.Work("main>save", 20).Exit()
	return run
}

// withSource gives a session the file that its functions are in, whose first lines say their numbers.
func withSource(t *testing.T, s *session.Session, lines ...string) *session.Session {
	s.SourceDirs = []string{t.TempDir()}
	text := strings.Join(append(strings.Fields("one two three four five six"), lines...), "\n")
	if err := os.WriteFile(filepath.Join(s.SourceDirs[0], filepath.Base(tracetest.SourceFile)), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func open(t *testing.T, run *tracetest.Run) *session.Session {
	return openDir(t, run.Write(t, t.TempDir()))
}

func openDir(t *testing.T, dir string) *session.Session {
	s, err := session.Open(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// serve returns a session's address. The server ends with the test, or at stop.
func serve(t *testing.T, s *session.Session) (url string, stop func()) {
	server, err := view.Listen(s, 0)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := server.Serve(ctx); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-ended }
	t.Cleanup(stop)
	return server.URL, stop
}

// show opens a session's page at a fragment.
func show(t *testing.T, s *session.Session, fragment string) *browsertest.Tab {
	url, _ := serve(t, s)
	return drawn(browsertest.Open(t, url+"#"+fragment))
}

// drawn waits for the first picture. Until then things move, and a click could miss.
func drawn(tab *browsertest.Tab) *browsertest.Tab {
	tab.Wait("document.documentElement.dataset.ready")
	return tab
}

// save writes a self-contained page, and returns its address.
func save(t *testing.T, s *session.Session, options view.PageOptions) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "page.html"))
	if err == nil {
		_, err = view.WritePage(t.Context(), file, s, options)
	}
	if err != nil || file.Close() != nil {
		t.Fatal(err)
	}
	return "file://" + file.Name()
}

// wantRow waits for the row that has the first text, in a table whose label begins with table. It wants the other texts in that row.
func wantRow(t *testing.T, tab *browsertest.Tab, table string, texts ...string) {
	t.Helper()
	row := tab.WaitText(`[aria-busy=false] table[aria-label^="`+table+`"] tbody tr`, texts[0])
	if slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(row, text) }) {
		t.Errorf("the row %q of %s lacks one of %q", row, table, texts)
	}
}

func openPanel(tab *browsertest.Tab, title string) {
	tab.Click("[role=tab]", title)
	tab.WaitText("[role=tab][aria-selected=true]", title)
}

func panelTitles(tab *browsertest.Tab) []string {
	tab.WaitText("[role=tab]", "Threads")
	return browsertest.Eval[[]string](tab, `[...document.querySelectorAll("[role=tab]")].map(e => e.textContent)`)
}
