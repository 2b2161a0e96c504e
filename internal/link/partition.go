package link

import (
	"context"

	"holdup/internal/eventqueue"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/link/barrier"
	"holdup/internal/link/channel"
	"holdup/internal/link/device"
	"holdup/internal/link/join"
	"holdup/internal/link/lock"
	"holdup/internal/link/message"
	"holdup/internal/link/signal"
	"holdup/internal/link/sleep"
	"holdup/internal/link/wait"
	"holdup/internal/model"
	"holdup/internal/store"
)

// The priorities of events at one instant: teams start first, and waits begin before releases come and end after them.
const (
	forkFirst int32 = iota
	thenBegin
	thenRelease
	thenEnd
)

// player plays one partition's waits and releases in time order, and hands each to the linker for its rule.
type player struct {
	partition *wait.Partition
	locks     *lock.Linker
	signals   *signal.Linker
	barriers  *barrier.Linker
	channels  *channel.Linker
	byRule    [spec.RuleCount]wait.Linker
}

// newPlayer has the table of linkers. A new rule needs a package for its linker, and a line here.
func newPlayer(p *wait.Partition, waiters []*wait.Waiter, matched *message.Matched) *player {
	locks, signals, barriers, joins := lock.New(p), signal.New(p), barrier.New(p), join.New(p)
	channels := channel.New(p)
	return &player{p, locks, signals, barriers, channels, [spec.RuleCount]wait.Linker{
		spec.Lock:    locks,
		spec.Signal:  signals,
		spec.Barrier: barriers,
		spec.Pool:    barriers,
		spec.Spin:    barriers,
		spec.Join:    joins,
		spec.Child:   joins,
		spec.Message: message.New(p, matched),
		spec.Idle:    channels,
		spec.Storage: causeless(model.Blocked),
		spec.Outside: sleep.New(waiters, channels),
		spec.Unseen:  causeless(model.Unrecorded),
		spec.Device:  device.New(p),
		spec.Work:    causeless(model.Known),
	}}
}

// causeless is the linker for spans that no other thread has a part in. Each is one segment with this reason.
type causeless model.Reason

func (causeless) Begin(*wait.Waiter) {}

func (reason causeless) End(w *wait.Waiter) {
	segment := model.Segment{Reason: model.Reason(reason), Stack: w.Span.Stack}
	if segment.Reason == model.Unrecorded {
		segment.Stack = model.UnknownStack
	}
	w.Finish(&segment)
}

// cursor is a thread's progress through its spans, or else through its releases.
type cursor struct {
	waiter   *wait.Waiter
	spans    *store.Cursor[model.Span]
	releases *store.Cursor[model.Release]
	next     int
}

// linkedPartition is what linking one partition yields.
type linkedPartition struct {
	Threads        []graph.Linked
	Holds          map[model.ObjectID]store.Table[model.Segment]
	Arrivals       map[model.ObjectID]store.Table[model.Arrival]
	FirstWaits     map[model.ObjectID]model.StackID
	SharedSpinLock bool
}

func linkPartition(ctx context.Context, p *wait.Partition, matched *message.Matched) *linkedPartition {
	const stepsPerCheck = 1 << 16
	waiters := make([]*wait.Waiter, len(p.Threads))
	pl := newPlayer(p, waiters, matched)
	var queue eventqueue.Queue[*cursor]
	for i, thread := range p.Threads {
		t := p.Timeline(thread)
		waiters[i] = wait.NewWaiter(thread, i, p.Store)
		if t.Spans.Len() > 0 {
			queue.Add(t.Spans.At(0).Begin, thenBegin, &cursor{waiter: waiters[i], spans: new(t.Spans)})
		}
		if t.Releases.Len() > 0 {
			due, priority := dueOf(t.Releases.At(0))
			queue.Add(due, priority, &cursor{waiter: waiters[i], releases: new(t.Releases)})
		}
	}
	for steps := 1; queue.Len() > 0 && (steps%stepsPerCheck != 0 || ctx.Err() == nil); steps++ {
		if _, c := queue.First(); c.spans != nil {
			pl.playSpan(c, &queue)
		} else {
			pl.playRelease(c, &queue)
		}
	}

	linked := &linkedPartition{Holds: pl.locks.Holds(), Arrivals: pl.barriers.Arrivals(), FirstWaits: p.FirstWaits, SharedSpinLock: pl.locks.SharedSpinLock}
	for _, w := range waiters {
		linked.Threads = append(linked.Threads, w.Tables())
	}
	return linked
}

// playSpan begins a thread's next span, or ends the one that it is in.
func (pl *player) playSpan(c *cursor, queue *eventqueue.Queue[*cursor]) {
	w := c.waiter
	if !w.Open {
		pl.begin(c)
		queue.Postpone(w.Span.End, thenEnd)
		return
	}
	w.Open = false
	pl.byRule[w.Span.Kind.Rule()].End(w)
	c.next++
	if c.next == c.spans.Len() {
		queue.Drop()
		return
	}
	// The begin of a call to other ranks concerns no other thread, unless it lies in a team. So it needs no turn of its own.
	if next := c.spans.At(c.next); next.Kind.Rule() == spec.Message && next.Team == 0 {
		pl.begin(c)
		queue.Postpone(w.Span.End, thenEnd)
	} else {
		queue.Postpone(next.Begin, thenBegin)
	}
}

func (pl *player) begin(c *cursor) {
	w := c.waiter
	w.Turn(c.next, c.spans.At(c.next))
	w.Open = true
	if w.Span.Team != 0 {
		pl.barriers.EnterRegion(w)
	}
	if rule := w.Span.Kind.Rule(); rule != spec.Message {
		pl.partition.NoteWait(w.Span.Object, w.Span.Stack)
		pl.byRule[rule].Begin(w)
	}
}

func (pl *player) playRelease(c *cursor, queue *eventqueue.Queue[*cursor]) {
	release := wait.Release{Release: *c.releases.At(c.next), By: c.waiter.Thread.ID}
	c.waiter.LastRelease = release.Time
	if release.Object != 0 && !pl.channels.Release(&release) && !pl.barriers.Release(c.waiter.Index, &release) {
		pl.signals.Release(&release)
		pl.locks.Release(&release)
	}
	c.next++
	if c.next == c.releases.Len() {
		queue.Drop()
	} else {
		queue.Postpone(dueOf(c.releases.At(c.next)))
	}
}

func dueOf(release *model.Release) (model.Nanos, int32) {
	if release.Act == model.Fork {
		return release.Time, forkFirst
	}
	return release.Time, thenRelease
}

// partitions returns the threads of each process, or of processes that are joined by the objects that they share.
func partitions(trace *model.Trace) (all [][]*model.Thread) {
	leaders := make([]int, len(trace.Processes)) // a union-find forest
	leaderOf := func(at int) int {
		for leaders[at] != at {
			leaders[at] = leaders[leaders[at]]
			at = leaders[at]
		}
		return at
	}
	users := map[model.ObjectID]int{}
	for i, p := range trace.Processes {
		leaders[i] = i
		for _, object := range p.Translation.Objects {
			if !trace.Objects[object].Shared {
				continue
			}
			if other, known := users[object]; known {
				leaders[leaderOf(i)] = leaderOf(other)
			}
			users[object] = i
		}
	}
	places := map[int]int{}
	for i, p := range trace.Processes {
		at, known := places[leaderOf(i)]
		if !known {
			at, all = len(all), append(all, nil)
			places[leaderOf(i)] = at
		}
		all[at] = append(all[at], p.Threads...)
	}
	return all
}
