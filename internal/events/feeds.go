package events

import (
	"holdup/internal/eventqueue"
	"holdup/internal/model"
	"holdup/internal/store"
)

// cursor feeds on a series in time order.
type cursor[T any] struct {
	series store.Cursor[T]
	timeOf func(*T) model.Nanos
	take   func(*T)
	floor  model.Nanos
	next   int
	record T
	time   model.Nanos
}

// follow adds a feed, in which what lies before the window is due at its begin.
func follow[T any](r *recorder, series store.Cursor[T], timeOf func(*T) model.Nanos, take func(*T)) {
	if series.Len() == 0 {
		return
	}
	c := &cursor[T]{series: series, timeOf: timeOf, take: take, floor: r.window.Begin}
	c.load()
	r.feeds = append(r.feeds, c)
}

func (c *cursor[T]) load() {
	if c.time = never; c.next < c.series.Len() {
		c.record = *c.series.At(c.next)
		c.time, c.next = max(c.timeOf(&c.record), c.floor), c.next+1
	}
}

func (c *cursor[T]) due() model.Nanos { return c.time }

func (c *cursor[T]) play() {
	c.take(&c.record)
	c.load()
}

func (r *recorder) addFeeds(plan *plan, s *store.Store) {
	r.openings = r.followTransfers()
	follow(r, finish(&plan.told, s), toldTime, r.takeTold)
	follow(r, finish(&plan.ranges, s), rangeTime, r.takeRange)
	follow(r, finish(&plan.children, s), childTime, func(c *child) {
		if c.time >= r.window.Begin {
			r.instant(&Event{Kind: Create, Time: c.time, Peer: c.thread, Stack: c.stack})
		}
	})
	if r.kinds.Has(Sample) {
		follow(r, r.waits.timeline.Samples, func(s *model.Sample) model.Nanos { return s.Time }, func(s *model.Sample) {
			if s.Time >= r.window.Begin {
				r.write(&Event{Kind: Sample, Time: s.Time, Stack: s.Stack, Value: uint64(s.CPU)})
			}
		})
	}
}

func (r *recorder) takeRange(run *plannedRange) {
	within := r.player.Within
	if run.region == 0 || run.End < within.Begin {
		return
	}
	e := Event{
		Kind: RangeStart, Time: max(run.Begin, within.Begin), Until: min(run.End, within.End), Value: run.number, Given: run.given, Peer: run.stopper,
		Region: run.region, Track: r.player.trackOf[run.region], Cut: run.Begin < within.Begin,
	}
	r.write(&e)
	e.Kind, e.Time, e.Until, e.Cut = RangeStop, e.Until, 0, run.End > within.End || run.stopper == NoThread
	r.later.add(e, nil)
}

// later feeds on events that earlier ones have announced.
type later struct {
	*recorder
	agenda eventqueue.Queue[*announced]
	spare  []*announced
}

type announced struct {
	Event
	message Message
	// from is when the call began that it belongs to.
	from model.Nanos
}

func (l *later) add(e Event, own *End) {
	var a *announced
	if last := len(l.spare) - 1; last >= 0 {
		a, l.spare = l.spare[last], l.spare[:last]
	} else {
		a = &announced{}
	}
	if a.Event, a.from = e, 0; own != nil {
		a.message, a.Message, a.from = *e.Message, &a.message, own.Closing.Begin
	}
	l.agenda.Add(e.Time, int32(bit(a.from == e.Time)), a)
}

func (l *later) due() model.Nanos {
	if l.agenda.Len() == 0 {
		return never
	}
	time, _ := l.agenda.First()
	return time
}

func (l *later) play() {
	_, a := l.agenda.First()
	l.agenda.Drop()
	l.write(&a.Event)
	l.spare = append(l.spare, a)
}

// playInside plays what is due at a wait's end, but belongs to no later call.
func (l *later) playInside(wait model.Interval) {
	for l.due() <= wait.End {
		if _, a := l.agenda.First(); a.from == wait.End && wait.Length() > 0 {
			return
		}
		l.play()
	}
}
