package answers

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
	"holdup/internal/view/session"
)

// contended loses 40 ms to a lock and then, from 100 ms on, 20 ms to serial code.
func contended() *tracetest.Run {
	run, main := tracetest.New(2)
	worker := main.Create("libc:start_thread>worker")
	main.Take("lock").Work("main>insert>rehash", 30).Work("main>insert>libc:memcpy", 10).Release("lock", "main>insert").Work("main>draw", 60)
	worker.Wait(format.WaitMutex, "lock", "libc:start_thread>worker>get", 40).Work("libc:start_thread>worker>draw", 60).Finish()
	main.Work("main>save", 20).Exit()
	return run
}

type server struct {
	*testing.T
	*session.Session
	mux *http.ServeMux
}

func serve(t *testing.T, dir string) server {
	s, err := session.Open(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	mux := http.NewServeMux()
	Routes(mux, s)
	return server{t, s, mux}
}

func ask[T any](s server, url string, status int) (answer T) {
	s.Helper()
	response := httptest.NewRecorder()
	s.mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, url, nil))
	if err := json.Unmarshal(response.Body.Bytes(), &answer); err != nil || response.Code != status {
		s.Fatalf("%s gave %d, %s (%v)", url, response.Code, response.Body, err)
	}
	return answer
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 1e-9 })); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func lostBy(rows []report.Blame) map[string]float64 {
	lost := map[string]float64{}
	for _, row := range rows {
		lost[row.Function] += row.Lost
	}
	return lost
}

func TestOverviewSpeaksInTheTextReportsWords(t *testing.T) {
	dir := contended().Write(t, t.TempDir())
	o := ask[Overview](serve(t, dir), "/api/overview", http.StatusOK)
	r, err := build.FromDir(context.Background(), dir, build.Options{})
	var printed strings.Builder
	if err != nil || text.Write(&printed, r, text.Options{}) != nil {
		t.Fatal(err)
	}
	firstLine, _, _ := strings.Cut(printed.String(), "\n")
	equal(t, "verdict", o.Verdict, []text.Block{{Text: firstLine, Strong: true}})
	equal(t, "blame", lostBy(o.Blame), map[string]float64{"rehash": 0.03, "save": 0.02, "insert": 0.01})
	equal(t, "panels", o.Has, []string{"locks"})
	equal(t, "the first candidate", o.Candidates[0], r.Causes[0].Function)
}

func TestRangesDoNotMix(t *testing.T) {
	s := serve(t, contended().Write(t, t.TempDir()))
	for range 2 {
		equal(t, "early", lostBy(ask[Overview](s, "/api/overview?from=0&to=0.02", http.StatusOK).Blame), map[string]float64{"rehash": 0.02})
		equal(t, "late", lostBy(ask[report.Report](s, "/api/report?from=0.11&to=5", http.StatusOK).Blame), map[string]float64{"save": 0.01})
		equal(t, "late stacks", ask[Stacks](s, "/api/stacks?from=0.11", http.StatusOK).Flames[0].Seconds, Measures{0.01, 0, 0, 0.01})
		equal(t, "whole", ask[report.Report](s, "/api/report", http.StatusOK).Lost, 0.06)
	}
}

func TestSmallLossIsNoAllClear(t *testing.T) {
	o := ask[Overview](serve(t, contended().Write(t, t.TempDir())), "/api/overview?from=0.05&to=0.09", http.StatusOK)
	if !o.ShowProfile || len(o.Verdict) != 2 || !strings.Contains(o.Verdict[1].Text, "false sharing") {
		t.Errorf("the verdict is %+v", o.Verdict)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	s := serve(t, contended().Write(t, t.TempDir()))
	for _, c := range []struct {
		url    string
		status int
		want   string
	}{
		{"/api/overview?from=9", http.StatusBadRequest, "only 120 ms long"},
		{"/api/stacks?from=0.1&to=0.1", http.StatusBadRequest, "later than"},
		{"/api/matrix?to=soon", http.StatusBadRequest, "soon"},
		{"/api/whatif?cut=rehash", http.StatusBadRequest, "is not a valid --cut"},
		{"/api/comparison", http.StatusNotFound, "holdup view A B"},
	} {
		if got := ask[struct{ Error string }](s, c.url, c.status).Error; !strings.Contains(got, c.want) {
			t.Errorf("%s says %q", c.url, got)
		}
	}
}

func TestMatrixHasARouteOfItsOwn(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 3)
	ranks[0].Receive(2, 0, "main>fetch", 9)
	ranks[2].Work("main>pack", 8).Send(0, 0, "main>put", 1)
	tracetest.Finalize(ranks)
	s := serve(t, run.Write(t, t.TempDir()))
	equal(t, "the report's", ask[report.Report](s, "/api/report", http.StatusOK).MPI.Matrix, []report.Cell{})
	equal(t, "matrix", ask[Matrix](s, "/api/matrix", http.StatusOK), Matrix{"rank", 3, 1, [][4]uint64{{2, 0, 1, 8}}})
}

func TestEveryAnswerOfTheSnapshotCanBeGiven(t *testing.T) {
	s := serve(t, contended().Write(t, t.TempDir()))
	s.Other, s.SourceDirs = serve(t, contended().Write(t, t.TempDir())).Session, []string{t.TempDir()}
	wanted, err := Snapshot(t.Context(), s.Session)
	if err != nil {
		t.Fatal(err)
	}
	routes := map[string]int{}
	for _, want := range wanted {
		ask[any](s, want.URL, http.StatusOK)
		route, _, _ := strings.Cut(strings.TrimPrefix(want.URL, "/api/"), "?")
		routes[route]++
	}
	equal(t, "routes", routes, map[string]int{"overview": 1, "report": 1, "sheets": 1, "stacks": 1, "comparison": 1, "source": 1, "whatif": 6})
}

func TestSheetsHaveEveryRowAndWholeNames(t *testing.T) {
	long := strings.Repeat("VeryLong", 12)
	run, main := tracetest.New(64)
	for range 120 {
		main.Create(long).Work(long, 1).Finish()
	}
	main.Work("main", 1).Exit()
	blocks := ask[map[string][]text.Block](serve(t, run.Write(t, t.TempDir())), "/api/sheets", http.StatusOK)["threads"]
	equal(t, "blocks and rows", []int{len(blocks), len(blocks[0].Table)}, []int{1, 1 + 121})
	equal(t, "the last name", slices.Contains(blocks[0].Table[121], long), true)
}
