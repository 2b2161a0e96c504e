package events_test

import (
	"cmp"
	"context"
	"iter"
	"reflect"
	"slices"

	"holdup/internal/events"
	"holdup/internal/index"
	"holdup/internal/model"
)

// tester is what testing and rapid have in common.
type tester interface {
	Helper()
	Cleanup(func())
	Fatalf(string, ...any)
}

func open(t tester, dir string, options func(*index.Index) events.Options) *events.Player {
	t.Helper()
	ix, err := index.Open(context.Background(), dir, index.Options{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	p, err := events.Open(ix, options(ix))
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() {
		if err := cmp.Or(p.Close(), ix.Close()); err != nil {
			t.Fatalf("%v", err)
		}
	})
	return p
}

// eventsOf copies the events out of their batches.
func eventsOf(batches iter.Seq[[]events.Event]) (played []events.Event) {
	for batch := range batches {
		for _, e := range batch {
			if e.Message != nil {
				e.Message = new(*e.Message)
			}
			if e.Raw != nil {
				e.Raw = new(*e.Raw)
				for i, blob := range e.Raw.Blobs {
					e.Raw.Blobs[i] = append([]byte{}, blob...)
				}
			}
			played = append(played, e)
		}
	}
	return played
}

// checkRules checks what the kinds' comments promise of any player that has them all.
func checkRules(t tester, p *events.Player) {
	t.Helper()
	var all []events.Event
	for _, thread := range p.Threads {
		played := eventsOf(p.Play(thread))
		checkThread(t, p, played)
		if total := p.Of(thread.ID).Total(); total != int64(len(played)) {
			t.Fatalf("thread %d has %d events, and announces %d", thread.ID, len(played), total)
		}
		all = append(all, played...)
	}
	slices.SortStableFunc(all, func(a, b events.Event) int { return cmp.Compare(a.Time, b.Time) })
	if !reflect.DeepEqual(all, eventsOf(p.MergedAhead(p.Threads))) {
		t.Fatalf("the merged events are not those of the threads")
	}
	unpaired := map[[2]events.Endpoint]int{}
	for _, e := range all {
		if m := e.Message; (e.Kind == events.Send || e.Kind == events.Receive) && m.Whole {
			unpaired[[2]events.Endpoint{m.From, m.To}] += map[events.Kind]int{events.Send: 1, events.Receive: -1}[e.Kind]
		}
	}
	for ends, count := range unpaired {
		if count != 0 {
			t.Fatalf("the message %+v has %d more sends than receives", ends, count)
		}
	}
}

func checkThread(t tester, p *events.Player, played []events.Event) {
	t.Helper()
	var open []events.Event
	var wait *events.Event
	var now, worksUntil model.Nanos
	for i, e := range played {
		require := func(holds bool, rule string) {
			t.Helper()
			if !holds {
				t.Fatalf("event %d, %+v, breaks the rule: %s\n%s", i, e, rule, list(p, played))
			}
		}
		require(e.Time >= max(now, p.Within.Begin) && e.Time <= p.Within.End, "time order")
		require((e.Kind == events.ThreadBegin) == (i == 0), "the thread begins first")
		require(i == 0 || len(open) > 0 && open[0].Kind == events.ThreadBegin || e.Kind == events.RangeStop, "only ranges outlive it")
		now = e.Time
		switch e.Kind {
		case events.ThreadBegin:
			worksUntil = e.Until
		case events.WaitBegin, events.GapBegin, events.ThreadEnd:
			require(wait == nil && now == worksUntil, "work lasts as announced")
			wait = &e
		case events.WaitEnd, events.GapEnd:
			require(wait != nil && now == wait.Until, "a wait lasts as announced")
			wait, worksUntil = nil, e.Until
		case events.Woken:
			require(wait != nil && e.Until == wait.Until && e.Peer == wait.Peer && p.Of(e.Peer) != nil, "an arrow ends its wait")
		case events.Enter, events.Mark:
			require(wait == nil || wait.Kind != events.GapBegin, "gaps are empty")
			require(slices.Contains(p.Of(e.Thread).Regions, e.Region) && slices.Contains(p.UsedTracks, e.Track), "the contents are known")
		}
		if e.Kind > events.CollectiveEnd {
			continue
		}
		if e.Kind%2 == 0 {
			open = append(open, e)
			continue
		}
		at := len(open) - 1
		for at >= 0 && !ends(&e, &open[at]) {
			at--
		}
		require(at >= 0 && open[at].Region == e.Region && open[at].Depth == e.Depth, "an end has its begin")
		open = slices.Delete(open, at, at+1)
	}
	if len(open) > 0 {
		t.Fatalf("%+v never ends", open[0])
	}
}

func ends(end, begin *events.Event) bool {
	return begin.Kind+1 == end.Kind && begin.Track == end.Track && begin.Value == end.Value && begin.Master == end.Master &&
		(end.Message == nil || begin.Message.Request == end.Message.Request)
}
