package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/testenv"
)

// A reader that holds the streams keeps a cut from ending, as a slow fold would.
func TestTheProgramsEndCancelsACut(t *testing.T) {
	s, trace := startLong(t, "--max-size 256K", longRun(t), "calls")
	awaitReport(t, trace, "folding", func(r report.Report) bool { return r.Folded > 0 })
	hold := format.HoldStreams(trace)
	defer func() { _ = hold.Close() }()
	awaitReport(t, trace, "a full trace", func(r report.Report) bool { return r.Starved > 0 })
	if r := s.endLong(); longRegion(r, "main").Calls != 1 || longRegion(r, "all rounds").Calls != 1 || len(s.files("trace/*.packed")) != 1 {
		t.Errorf("the regions are %+v, in %q", r.Regions, s.files("trace/*"))
	}
}

// Naming never ends here, as the server for the stripped program's debug file does not answer.
func TestSIGTERMEndsTheFinishing(t *testing.T) {
	asked, stop := make(chan struct{}, 1), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		select {
		case asked <- struct{}{}:
		default:
		}
		<-stop
	}))
	defer server.Close()
	defer close(stop)
	program := longProgram(t, "longrun.c", "gcc", "-s", "-Wl,--build-id")
	t.Setenv("DEBUGINFOD_URLS", server.URL)
	t.Setenv("DEBUGINFOD_TIMEOUT", "3600")
	s := startSession(t, t.TempDir(), "run", "-o", "trace", "--", program, "calls", "100")
	select {
	case <-asked:
	case <-time.After(deadline):
		t.Fatalf("nothing was named\n%s", s.stderr())
	}
	time.Sleep(500 * time.Millisecond) // An earlier signal counts as meant for the program.
	s.signalHoldup(syscall.SIGTERM)
	s.expectStatus(0)
	if said := s.stderr(); !strings.Contains(said, "left uncompressed (interrupted)") || !strings.Contains(said, "holdup report trace") {
		t.Errorf("holdup said %s", said)
	}
	t.Setenv("DEBUGINFOD_URLS", "")
	s.expectReadable()
	if r := reportOf(t, filepath.Join(s.dir, "trace")); !r.Complete || len(r.Threads) != 2 {
		t.Errorf("the threads are %+v, with %q", r.Threads, r.Warnings)
	}
}

func TestRanksThatFoldNameTheLateCode(t *testing.T) {
	c := newCluster(t, "openmpi")
	prepareProbe(t)
	source, _ := filepath.Abs("testdata/late_rank.c")
	c.succeed(c.command(testenv.Tool(t, "mpicc.openmpi", "libopenmpi-dev"), "-g", "-O2", "-o", "late", source))
	const limit = 1 << 20
	c.succeed(c.job("-n 2 holdup record --max-size 1M -o trace ./late"))
	trace := filepath.Join(c.dir, "trace")
	r := reportOf(t, trace)
	var named float64
	for _, row := range r.Blame {
		if row.Function == "extra_work" && row.Kind == "collective" {
			named = row.Wait
		}
	}
	// The late rank spends 0.5 s in extra_work. How long the other waits depends on the machine's load.
	if !r.Estimated || r.Folded == 0 || named < 0.1 || bytesIn(trace) > limit {
		t.Errorf("%d bytes, with %q and %+v", bytesIn(trace), r.Warnings, r.Blame)
	}
	c.succeed(c.job("-n 2 holdup record --force -o trace true"))
	if left, _ := filepath.Glob(filepath.Join(trace, "*/*/*"+format.ExcerptSuffix)); len(left) > 0 {
		t.Errorf("--force left %q", left)
	}
}
