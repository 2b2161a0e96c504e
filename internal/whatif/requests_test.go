package whatif_test

import (
	"math"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
	"holdup/internal/whatif"
)

// wantThroughput takes the time that the requests need under load, before the changes and after.
func (t trial) wantThroughput(changes whatif.Changes, before, after float64) *whatif.Answer {
	t.Helper()
	a := t.want(changes, 1e3*t.ix.Length.Seconds()-(before-after))
	if r := a.Requests; r == nil || math.Abs(1e3*r.Seconds-before) > 1e-3 || math.Abs(r.Throughput-before/after) > 1e-6 || r.Low > r.Throughput || r.High < r.Throughput {
		t.Errorf("%+v gives %+v, not %v ms and a throughput of %v", changes, r, before, before/after)
	}
	return a
}

func (t trial) wantVerdict(a *whatif.Answer, want string) {
	t.Helper()
	if verdict := text.PredictionVerdict(a); !strings.Contains(verdict, want) {
		t.Errorf("the verdict %q lacks %q", verdict, want)
	}
}

func TestServerGainsThroughputThoughItRunsUntilItIsStopped(t *testing.T) {
	tr := try(t, tracetest.HotRow(64, 5))
	a := tr.wantThroughput(noLock("row"), 100, 50)
	tr.wantCaveats(a)
	tr.wantVerdict(a, "could answer 2.00× as many requests a second")
	tr.wantThroughput(cut("query", 20), 100, 80)
	tr.wantThroughput(whatif.Changes{NoLock: []string{"row"}, Cores: 1}, 100, 100)
}

func TestServersStartIsNoPartOfItsRequests(t *testing.T) {
	tr := try(t, tracetest.HotRow(64, 5))
	a := tr.want(cut("start", 100), 450)
	if a.Requests.Throughput != 1 {
		t.Errorf("a quicker start gives a throughput of %v", a.Requests.Throughput)
	}
	tr.wantVerdict(a, "That saves 20.0 ms")
}

// Each request comes only once the worker has answered the one before, and no edge shows that.
func TestWorkerBehindAnAcceptorSetsTheThroughput(t *testing.T) {
	run, acceptor := tracetest.New(64)
	worker := acceptor.Create("worker")
	for _, idle := range []float64{40, 32, 32, 32, 32, 32, 32, 32, 32, 32} {
		acceptor.Request("main>accept", 38).Work("main>parse", 2).Release("jobs", "main>post")
		worker.Wait(format.WaitSemaphore, "jobs", "worker>take", idle).Work("worker>answer", 8)
	}
	worker.Begin(tracetest.Wait{Kind: format.WaitSemaphore, On: "jobs", In: "worker>take"})
	acceptor.Block(format.WaitPoll, "main>accept", 100).Exit()
	tr := try(t, run)
	tr.wantCaveats(tr.wantThroughput(cut("answer", 50), 82, 42), "light-load")
	tr.wantThroughput(cut("answer", 100), 82, 20)
	if a, err := whatif.Predict(tr.ix, cut("parse", 50)); err != nil || math.Abs(a.Requests.Throughput-82.0/81) > 1e-6 {
		t.Errorf("a quicker acceptor gives %+v: %v", a.Requests, err)
	}
}

// Its requests met at the lock only once, but under full load they always would.
func TestLockLimitsALightlyLoadedServer(t *testing.T) {
	run, main := tracetest.New(64)
	first, second := main.Create("server"), main.Create("server")
	first.Request("server>next", 1)
	second.Request("server>next", 1).Wait(format.WaitMutex, "table", "server>update", 10)
	for _, server := range []*tracetest.Thread{first, second} {
		for range 10 {
			server.Take("table").Work("server>update", 10).Release("table", "server>update").Request("server>next", 90)
		}
		server.Finish()
	}
	main.Join(first).Join(second).Exit()
	tr := try(t, run)
	tr.wantThroughput(noLock("table"), 200, 100)
	tr.wantThroughput(cut("update", 50), 200, 100)
}

func TestServersWaitForItsDatabaseKeepsItsLength(t *testing.T) {
	run, main := tracetest.New(64)
	for range 10 {
		main.Request("main>next", 1).Work("main>render", 10).Block(format.WaitSocket, "main>ask_database", 0.5).Request("main>next", 1).Work("main>render", 10)
	}
	main.Exit()
	try(t, run).wantThroughput(cut("render", 50), 205, 105)
}

func TestProgramThatIsNoServerHasNoThroughput(t *testing.T) {
	for name, script := range map[string]func(*tracetest.Thread){
		"a client": func(main *tracetest.Thread) {
			main.Channel(spec.StreamChannel, "server").Wait(format.WaitSocket, "server", "main>ask", 10).Work("main>solve", 100)
		},
		"a job with a monitor": func(main *tracetest.Thread) {
			main.Create("monitor").Request("monitor", 10).Work("monitor", 1).Request("monitor", 80).Work("monitor", 1).Finish()
			main.Work("main>solve", 100)
		},
		"a job that hands its result to a client": func(main *tracetest.Thread) {
			main.Work("main>solve", 100).Request("main>accept", 5).Work("main>send", 5)
		},
		"a server whose clients are traced": func(main *tracetest.Thread) {
			main.Spawn("client").Channel(spec.StreamChannel, "port").Work("main", 10).Release("port", "main").Exit()
			main.Channel(spec.RequestChannel, "port").Wait(format.WaitSocket, "port", "main>next", 10).Work("main>solve", 100)
		},
	} {
		run, main := tracetest.New(64)
		script(main)
		main.Exit()
		if a, err := whatif.Predict(try(t, run).ix, cut("solve", 50)); err != nil || a.Requests != nil {
			t.Errorf("%s has the prediction %+v: %v", name, a, err)
		}
	}
}

func TestNoLockTakesTheNameOfAServersTurns(t *testing.T) {
	a := try(t, tracetest.TakingTurns()).wantThroughput(noLock("query"), 100, 50)
	if change := a.Changes[0]; change.Name != "the turns at query" || math.Abs(change.Seconds-0.09) > 1e-9 {
		t.Errorf("the change is %+v", change)
	}
}
