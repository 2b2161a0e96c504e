package events_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/events"
	"holdup/internal/export/exporttest"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

// list writes a line for each event, with its time in milliseconds.
func list(p *events.Player, played []events.Event) string {
	var text strings.Builder
	for _, e := range played {
		fmt.Fprintf(&text, "%g t%d %v", float64(e.Time)/1e6, e.Thread, e.Kind)
		switch m := e.Message; {
		case m != nil:
			fmt.Fprintf(&text, " t%d>t%d whole=%v", m.From.Starter, m.To.Closer, m.Whole)
		case e.Kind == events.WaitBegin:
			fmt.Fprintf(&text, " %s (%v) by t%d", events.WaitName(p.Trace, &e), e.Why, e.Peer)
		case e.Kind == events.Woken:
			fmt.Fprintf(&text, " by t%d in %s", e.Peer, p.Trace.Stacks.Site(e.Stack).Function)
		case e.Kind == events.TeamBegin:
			fmt.Fprintf(&text, " of %d under t%d", e.Value, e.Peer)
		case e.Region != 0:
			fmt.Fprint(&text, " ", p.Trace.RegionName(e.Region))
		}
		if e.Cut {
			text.WriteString(", cut")
		}
		text.WriteString("\n")
	}
	return text.String()
}

func checkPlayed(t *testing.T, run *tracetest.Run, within model.Interval, thread int, kinds events.Kinds, want string) {
	t.Helper()
	p := open(t, run.Write(t, t.TempDir()), func(*index.Index) events.Options {
		return events.Options{Selection: events.Selection{Within: within}, Kinds: events.Everything}
	})
	checkRules(t, p)
	played := slices.DeleteFunc(eventsOf(p.Play(p.Trace.Threads[thread])), func(e events.Event) bool { return !kinds.Has(e.Kind) })
	if diff := cmp.Diff(want, "\n"+list(p, played)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

var unsampled = events.Everything &^ events.KindsOf(events.Sample)

func TestSelectionOpensAndClosesWhatCrossesItsEdges(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Take("lock").Create("worker").Enter("outer").Push("holdup", "step").Enter("inner").StartRange("roctx", "long", 1).Pass(1)
	worker.Wait(format.WaitMutex, "lock", "worker>get", 4).Leave().Pass(1).Wait(format.WaitSleep, "", "worker", 9).Leave().Finish()
	main.Pass(4).Release("lock", "main>put").Join(worker).Exit()
	checkPlayed(t, run, model.Interval{Begin: 2 * model.Millisecond, End: 8 * model.Millisecond}, 1, unsampled, `
2 t1 thread_begin, cut
2 t1 enter outer, cut
2 t1 enter step, cut
2 t1 enter inner, cut
2 t1 wait_begin mutex lock (mutex) by t0, cut
2 t1 range_start long, cut
4 t1 woken by t0 in put
5 t1 wait_end
5 t1 leave inner
6 t1 wait_begin sleep (sleep) by t-1
8 t1 range_stop long, cut
8 t1 wait_end, cut
8 t1 leave step, cut
8 t1 leave outer, cut
8 t1 thread_end, cut
`)
}

func TestTransfersLieInsideTheirCallsEvenIfThoseTakeNoTime(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main", 3).Send(1, 7, "main>send", 1).Exit()
	ranks[1].Post(1).Await("main>wait", 4, ranks[1].Got(0, 7, 1)).Stuck(format.WaitMessage, "MPI_Recv", "main", 0)
	checkPlayed(t, run, model.Interval{Begin: model.Millisecond}, 1, unsampled, `
1 t1 thread_begin, cut
1 t1 enter MPI_Init, cut
1 t1 wait_begin MPI_Init (init) by t-1, cut
1 t1 wait_end
1 t1 leave MPI_Init
1 t1 enter MPI_Irecv
1 t1 wait_begin MPI_Irecv (transfer) by t-1
1 t1 post t0>t1 whole=true
1 t1 wait_end
1 t1 leave MPI_Irecv
1 t1 enter MPI_Waitall
1 t1 wait_begin MPI_Waitall (late-sender) by t0
4 t1 woken by t0 in send
5 t1 receive t0>t1 whole=true
5 t1 wait_end
5 t1 leave MPI_Waitall
5 t1 enter MPI_Recv
5 t1 wait_begin MPI_Recv (message) by t-1
5 t1 wait_end, cut
5 t1 leave MPI_Recv, cut
5 t1 thread_end, cut
`)
}

func TestAMessageThatManyOthersOvertakeKeepsBothEnds(t *testing.T) {
	const others = 700
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Send(1, 7, "main", 1)
	for range others {
		ranks[0].Send(1, 0, "main", 1)
		ranks[1].Receive(0, 0, "main", 2)
	}
	ranks[1].Receive(0, 7, "main", 1)
	tracetest.Finalize(ranks)
	p := open(t, run.Write(t, t.TempDir()), func(*index.Index) events.Options {
		return events.Options{Kinds: events.KindsOf(events.Send)}
	})
	sends := eventsOf(p.Play(p.Threads[0]))
	if first := sends[0].Message; len(sends) != others+1 || !first.Whole || first.To.Closing.End != (2*others+2)*model.Millisecond {
		t.Errorf("the first of %d is %+v", len(sends), first)
	}
}

func TestAMemberLeavesItsTeamWhenItsLastBarrierTurnsIntoThePool(t *testing.T) {
	p := open(t, exporttest.OpenMP.Write(t), func(*index.Index) events.Options { return events.Options{Kinds: events.Everything} })
	var got []string
	for _, e := range eventsOf(p.Play(p.Threads[1])) {
		switch {
		case e.Kind == events.TeamBegin:
			got = append(got, fmt.Sprintf("%d under %d in %s", e.Value, e.Peer, p.Trace.Stacks.Site(e.Stack).Function))
		case e.Kind == events.TeamEnd, e.Kind == events.WaitBegin && e.Wait == format.WaitPool && len(got) > 0:
			got = append(got, e.Kind.String())
		}
	}
	if diff := cmp.Diff(slices.Repeat([]string{"2 under 0 in main", "team_end", "wait_begin"}, 3), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestALongTraceComesBackFromTheSpoolsFile(t *testing.T) {
	const count = 1200
	run, main := tracetest.New(1)
	name := strings.Repeat("x", 16<<10)
	for range count {
		main.Pass(1).Emit(format.Rename{Name: name})
	}
	p := open(t, run.Write(t, t.TempDir()), func(*index.Index) events.Options {
		return events.Options{Kinds: events.KindsOf(events.Raw), Raw: []format.Kind{format.KindRename}}
	})
	var whole int
	for batch := range p.MergedAhead(p.Threads) {
		for _, e := range batch {
			if string(e.Raw.Blobs[1]) == name && e.Time == model.Nanos(whole+1)*model.Millisecond {
				whole++
			}
		}
	}
	if whole != count {
		t.Errorf("%d events came back whole", whole)
	}
}

func TestARequestThatAnotherThreadCompletesHasAnEventOnEach(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main", 1).Send(1, 7, "main>send", 1).Send(1, 8, "main>send", 1).Exit()
	worker := ranks[1].In(ranks[1].Create("worker"))
	ranks[1].Post(1).Receive(0, 8, "main>receive", 4).Exit()
	worker.Pass(1)
	worker.Await("worker>wait", 2, worker.Got(0, 7, 1)).Finish()
	p := open(t, run.Write(t, t.TempDir()), func(*index.Index) events.Options {
		return events.Options{Kinds: events.KindsOf(events.Post, events.Receive)}
	})
	var got []string
	for _, e := range eventsOf(p.Merged(p.Threads)) {
		m := e.Message
		got = append(got, fmt.Sprintf("t%d %v request %d tag %d, from t%d to t%d and t%d", e.Thread, e.Kind, m.Request, m.Tag, m.From.Starter, m.To.Starter, m.To.Closer))
	}
	want := []string{
		"t1 post request 1 tag 7, from t0 to t1 and t2",
		"t2 receive request 1 tag 7, from t0 to t1 and t2",
		"t1 receive request 2 tag 8, from t0 to t1 and t1",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWithoutCallsKeepsTheirWaits(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Send(1, 7, "main", 1)
	ranks[1].Receive(0, 7, "main", 1)
	tracetest.Finalize(ranks)
	p := open(t, run.Write(t, t.TempDir()), func(*index.Index) events.Options {
		return events.Options{Kinds: events.Everything, WithoutCalls: true}
	})
	checkRules(t, p)
	if enters, waits := p.Counts[events.Enter], p.Counts[events.WaitBegin]; enters != 0 || waits != 6 {
		t.Errorf("there are %d enters and %d waits", enters, waits)
	}
}
