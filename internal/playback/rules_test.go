package playback_test

import (
	"cmp"
	"context"
	"iter"
	"reflect"
	"slices"

	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/playback"
)

// tester is what testing and rapid have in common.
type tester interface {
	Helper()
	Cleanup(func())
	Fatalf(string, ...any)
}

func open(t tester, dir string, options func(*index.Index) playback.Options) *playback.Player {
	t.Helper()
	ix, err := index.Open(context.Background(), dir, index.Options{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	p, err := playback.Open(ix, options(ix))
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
func eventsOf(batches iter.Seq[[]playback.Event]) (events []playback.Event) {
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
			events = append(events, e)
		}
	}
	return events
}

// checkRules checks what the kinds' comments promise of any playback that has them all.
func checkRules(t tester, p *playback.Player) {
	t.Helper()
	var all []playback.Event
	for _, thread := range p.Threads {
		events := eventsOf(p.Play(thread))
		checkThread(t, p, events)
		if total := p.Of(thread.ID).Total(); total != int64(len(events)) {
			t.Fatalf("thread %d has %d events, and announces %d", thread.ID, len(events), total)
		}
		all = append(all, events...)
	}
	slices.SortStableFunc(all, func(a, b playback.Event) int { return cmp.Compare(a.Time, b.Time) })
	if !reflect.DeepEqual(all, eventsOf(p.Merged(p.Threads))) {
		t.Fatalf("the merged events are not those of the threads")
	}
	unpaired := map[[2]playback.End]int{}
	for _, e := range all {
		if m := e.Message; (e.Kind == playback.Send || e.Kind == playback.Receive) && m.Whole {
			unpaired[[2]playback.End{m.From, m.To}] += map[playback.Kind]int{playback.Send: 1, playback.Receive: -1}[e.Kind]
		}
	}
	for ends, count := range unpaired {
		if count != 0 {
			t.Fatalf("the message %+v has %d more sends than receives", ends, count)
		}
	}
}

func checkThread(t tester, p *playback.Player, events []playback.Event) {
	t.Helper()
	var open []playback.Event
	var wait *playback.Event
	var now, worksUntil model.Nanos
	for i, e := range events {
		require := func(holds bool, rule string) {
			t.Helper()
			if !holds {
				t.Fatalf("event %d, %+v, breaks the rule: %s\n%s", i, e, rule, list(p, events))
			}
		}
		require(e.Time >= max(now, p.Within.Begin) && e.Time <= p.Within.End, "time order")
		require((e.Kind == playback.ThreadBegin) == (i == 0), "the thread begins first")
		require(i == 0 || len(open) > 0 && open[0].Kind == playback.ThreadBegin || e.Kind == playback.RangeStop, "only ranges outlive it")
		now = e.Time
		switch e.Kind {
		case playback.ThreadBegin:
			worksUntil = e.Until
		case playback.WaitBegin, playback.GapBegin, playback.ThreadEnd:
			require(wait == nil && now == worksUntil, "work lasts as announced")
			wait = &e
		case playback.WaitEnd, playback.GapEnd:
			require(wait != nil && now == wait.Until, "a wait lasts as announced")
			wait, worksUntil = nil, e.Until
		case playback.Woken:
			require(wait != nil && e.Until == wait.Until && e.Peer == wait.Peer && p.Of(e.Peer) != nil, "an arrow ends its wait")
		case playback.Enter, playback.Mark:
			require(wait == nil || wait.Kind != playback.GapBegin, "gaps are empty")
			require(slices.Contains(p.Of(e.Thread).Regions, e.Region) && slices.Contains(p.UsedTracks, e.Track), "the contents are known")
		}
		if e.Kind > playback.CollectiveEnd {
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

func ends(end, begin *playback.Event) bool {
	return begin.Kind+1 == end.Kind && begin.Track == end.Track && begin.Value == end.Value && begin.Master == end.Master &&
		(end.Message == nil || begin.Message.Request == end.Message.Request)
}
