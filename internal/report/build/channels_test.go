package build_test

import (
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

const (
	socket  = format.WaitSocket
	polled  = format.WaitPoll
	address = "127.0.0.1:5432"
)

var twoCores = build.Options{Cores: 2}

// clientAndServer returns two processes that share a channel.
func clientAndServer(sort spec.ChannelSort, names ...string) (run *tracetest.Run, client, server *tracetest.Thread) {
	run, client = tracetest.New(2)
	return run, client.Channel(sort, names...), client.Spawn("server").Channel(sort, names...)
}

func TestReadWaitsForTheWriter(t *testing.T) {
	run, client, server := clientAndServer(spec.StreamChannel, address)
	client.Wait(socket, address, "main>ask", 31).Work("main>use", 9).Exit()
	server.Work("main>serve", 30).Release(address, "main>reply").Work("main>decoy", 10).Exit()
	r := analyze(t, run, twoCores)
	wantBlame(t, r, rows{"socket serve": {30, 30}, "socket reply": {1, 1}})
	equal(t, "channel and idle time", []any{r.Objects[0].Name, r.Idle}, []any{address, 0.0})
	if !strings.Contains(r.Blame[0].Note, address) {
		t.Errorf("the note lacks the channel: %q", r.Blame[0].Note)
	}
}

func TestBlockedWriteWaitsForTheLastRead(t *testing.T) {
	const space = "pipe" + tracetest.ForSpace
	run, writer, reader := clientAndServer(spec.PrivateChannel, space)
	writer.Wait(format.WaitPipe, space, "main>send", 10).Exit()
	reader.Work("main>first", 4).Release(space, "main>take").Work("main>second", 6).Release(space, "main>take").Exit()
	wantBlame(t, analyze(t, run, twoCores), rows{"pipe first": {4, 4}, "pipe second": {6, 6}})
}

func TestOnlyTheLastCloseEndsARead(t *testing.T) {
	run, reader, writer := clientAndServer(spec.PrivateChannel, "pipe")
	reader.Wait(polled, "pipe", "main>collect", 10).Exit()
	writer.Work("main>first", 4).Broadcast("pipe", "main>drop").Work("main>second", 6).Broadcast("pipe", "main>drop").Exit()
	wantBlame(t, analyze(t, run, twoCores), rows{"poll first": {4, 4}, "poll second": {6, 6}})
}

func TestChainThatEndsOutsideIsIdle(t *testing.T) {
	run, worker, acceptor := clientAndServer(spec.PrivateChannel, "jobs")
	worker.Wait(polled, "jobs", "main>next", 52).Work("main>job", 8).Exit()
	acceptor.Block(socket, "main>accept", 50).Work("main>parse", 2).Release("jobs", "main>post").Work("main", 8).Exit()
	r := analyze(t, run, twoCores)
	equal(t, "lost and idle", [2]float64{ms(r.Lost), ms(r.Idle)}, [2]float64{2, 100})
}

func TestWaitForAPeerComesBeforeIdleThreads(t *testing.T) {
	run, waiter, holder := clientAndServer(spec.SignalChannel, "signals")
	waiter.Spawn("backend").Block(socket, "main>next_query", 40).Work("main>query", 10).Exit()
	waiter.Wait(polled, "signals", "main>latch", 40).Work("main>query", 10).Exit()
	holder.Work("main>query", 40).Release("signals", "main>commit").Exit()
	wantBlame(t, analyze(t, run, twoCores), rows{"poll query": {40, 40}})
}

func TestPollsThatTimeOutGetTheCauseOfTheNext(t *testing.T) {
	run, client, server := clientAndServer(spec.StreamChannel, address)
	client.TimeOut(polled, "", "main>ask", 10).TimeOut(polled, "", "main>ask", 10).Wait(polled, address, "main>ask", 5).Work("main>use", 25).Exit()
	server.Work("main>serve", 25).Release(address, "main>reply").Work("main", 25).Exit()
	wantBlame(t, analyze(t, run, twoCores), rows{"poll serve": {25, 25}})
}

func TestWaitWithoutAReleaseIsIdleOnlyIfTheOutsideMayHaveEndedIt(t *testing.T) {
	for sort, want := range map[spec.ChannelSort][2]float64{
		spec.PrivateChannel: {40, 0}, spec.StreamChannel: {0, 40}, spec.PublicChannel: {0, 40}, spec.SignalChannel: {0, 40},
	} {
		run, main, other := clientAndServer(sort, "channel")
		main.Wait(polled, "channel", "main>await", 40).Work("main", 40).Exit()
		other.Work("main", 80).Exit()
		r := analyze(t, run, twoCores)
		equal(t, "unexplained and idle", [2]float64{ms(r.Unexplained), ms(r.Idle)}, want)
		if sort == spec.PrivateChannel {
			wantBlame(t, r, rows{"unexplained await": {40, 40}})
		}
	}
}

func TestOldSignalDoesNotEndAWait(t *testing.T) {
	run, main, other := clientAndServer(spec.SignalChannel, "signals")
	main.Wait(format.WaitSignal, "signals", "main>await", 100).Work("main", 100).Exit()
	other.Work("main", 10).Release("signals", "main>nudge").Work("main", 190).Exit()
	equal(t, "lost", analyze(t, run, twoCores).Lost, 0)
}

func TestChildEndsAWaitForItsSignal(t *testing.T) {
	run, parent, child := clientAndServer(spec.SignalChannel, "signals")
	parent.Wait(polled, "signals", "main>await", 30).Work("main", 10).Exit()
	child.Work("main>step", 30).Exit()
	wantBlame(t, analyze(t, run, twoCores), rows{"poll step": {30, 30}, "serial main": {0, 10}})
}

func TestBackOffFromAFileLockNamesTheHolder(t *testing.T) {
	run, waiter, holder := clientAndServer(spec.LockChannel, "app.db")
	for range 3 {
		waiter.Begin(tracetest.Wait{Kind: format.WaitFileLock, On: "app.db", In: "main>busy", Holder: holder, Timed: true}).Pass(10).Emit(format.End{})
	}
	waiter.Work("main", 10).Exit()
	holder.Work("main>transaction", 24).Release("app.db", "main>commit").Work("main", 16).Exit()
	wantBlame(t, analyze(t, run, twoCores), rows{"file-lock transaction": {24, 24}, "file-lock busy": {6, 6}})
}

func TestLoopOfSleepsWaitsForTheThreadThatWorks(t *testing.T) {
	for sleeps, want := range map[int]rows{4: {"sleep compact": {20, 20}}, 1: {"serial compact": {0, 20}}} {
		run, main := tracetest.New(2)
		main.Create("compactor").Work("compactor>compact", 20).Work("compactor", 20).Finish()
		for range sleeps {
			main.Block(format.WaitSleep, "main>stall", 20/float64(sleeps))
		}
		main.Work("main", 20).Exit()
		wantBlame(t, analyze(t, run, twoCores), want)
	}
}
