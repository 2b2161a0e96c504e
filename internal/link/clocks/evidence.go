package clocks

import (
	"cmp"
	"context"
	"slices"

	"holdup/internal/clockfit"
	"holdup/internal/link/message"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// reading is a time on one of the clocks, and the length of the call that began or ended then.
type reading struct {
	clock      int
	time, call model.Nanos
}

func beginOf(p *model.Process, call model.Interval) reading {
	return reading{p.Translation.Clock.Number, call.Begin, call.Length()}
}

func endOf(p *model.Process, call model.Interval) reading {
	return reading{p.Translation.Clock.Number, call.End, call.Length()}
}

// lifeOf is the time from a transfer's start to its completion. One that never completes counts as long.
func lifeOf(t *model.Transfer) model.Interval {
	if !t.Closed {
		return model.Interval{Begin: t.Begin, End: t.Begin + model.Second}
	}
	return model.Interval{Begin: t.Begin, End: t.Closing.End}
}

// collector turns messages and collectives into evidence.
type collector struct {
	*clockfit.Evidence
	epoch model.Nanos
	// causes has the latest cause on each clock within one collective, and effects the earliest effect.
	causes, effects extremes
	// turn counts the collectives so far.
	turn int
}

// extremes has at most one reading of each clock.
type extremes struct {
	readings []reading
	// places has one more than each clock's place among the readings.
	places map[int]int
	last   int
}

// of returns the reading of a clock, which is first if it has none yet.
func (e *extremes) of(first reading) *reading {
	if e.last >= len(e.readings) || e.readings[e.last].clock != first.clock { // A host's ranks mostly follow each other.
		if e.places[first.clock] == 0 {
			e.readings = append(e.readings, first)
			e.places[first.clock] = len(e.readings)
		}
		e.last = e.places[first.clock] - 1
	}
	return &e.readings[e.last]
}

// take returns the readings in the order of their clocks, and starts anew. They last until the next call of `of`.
func (e *extremes) take() []reading {
	readings := e.readings
	slices.SortFunc(readings, func(a, b reading) int { return cmp.Compare(a.clock, b.clock) })
	e.readings = readings[:0]
	clear(e.places)
	return readings
}

func newCollector(trace *model.Trace) *collector {
	return &collector{
		Evidence: clockfit.New(len(trace.Clocks)), epoch: trace.Clocks[0].Anchor,
		causes: extremes{places: map[int]int{}}, effects: extremes{places: map[int]int{}},
	}
}

// gather collects the evidence of all communicators and ranks, by the clocks as they are now.
func gather(ctx context.Context, trace *model.Trace, traffic *message.Traffic, startOf Start) *clockfit.Evidence {
	all := newCollector(trace)
	var ranks []*model.Process
	for _, world := range trace.Worlds {
		// No runtime lets a rank out of its start before all have come to theirs.
		for _, p := range world.Ranks {
			if start, known := startOf(p); known {
				call := model.Interval{Begin: p.Translation.Time(start.Begin), End: p.Translation.Time(start.End)}
				all.cause(beginOf(p, call))
				all.effect(endOf(p, call))
			}
		}
		all.closeInstance()
		// Where events are missing, only aligned clocks can tell which endpoints belong together.
		if !traffic.Gapped {
			ranks = append(ranks, world.Ranks...)
		}
	}

	communicators := traffic.Communicators()
	_ = stage.Run(ctx, len(communicators)+len(ranks), func(task int) *clockfit.Evidence { // The caller asks the context.
		c := newCollector(trace)
		if task < len(communicators) {
			c.turn = task + 1
			c.addCollectives(traffic, communicators[task], trace.Objects[communicators[task]].Communicator)
		} else {
			c.addReceives(traffic, ranks[task-len(communicators)])
		}
		return c.Evidence
	}, func(_ int, evidence *clockfit.Evidence) { all.Merge(evidence) })
	return all.Evidence
}

func (c *collector) addReceives(traffic *message.Traffic, p *model.Process) {
	isRemote := func(peer *model.Process) bool { return peer != nil && peer.Translation.Clock != p.Translation.Clock }
	if !traffic.MayReceiveFrom(p, isRemote) {
		return
	}
	traffic.EachMessage(p, func(own *model.Transfer) bool {
		return own.Role != model.Sends && isRemote(p.World.Process(own.Peer))
	}, func(_ int, receive, send *model.Transfer, sender *model.Process) {
		c.order(beginOf(sender, lifeOf(send)), endOf(p, receive.Closing))
	})
}

func (c *collector) addCollectives(traffic *message.Traffic, id model.ObjectID, communicator *model.Communicator) {
	traffic.EachInstance(id, func(_ int32, calls []message.Call) {
		if len(calls) < communicator.Traced {
			return
		}
		for i := range calls {
			call := &calls[i]
			isNeeded := call.Shape == model.NToN || call.Shape == model.NToOne || call.Shape == model.OneToN && call.IsRoot()
			needsOthers := call.Shape == model.NToN || call.Shape == model.OneToN || call.Shape == model.NToOne && call.IsRoot()
			if isNeeded {
				c.cause(beginOf(call.Process, lifeOf(&call.Transfer)))
			}
			if needsOthers && call.Closed {
				c.effect(endOf(call.Process, call.Closing))
			}
		}
		c.closeInstance()
	})
}

// order notes that a cause came before an effect. If the effect's call was much the longer, it waited, and the two ended together.
func (c *collector) order(cause, effect reading) {
	const surelyWaited = 100 * model.Microsecond
	c.Add(cause.clock, float64(cause.time-c.epoch), effect.clock, float64(effect.time-c.epoch))
	if effect.call > 2*cause.call+surelyWaited {
		c.AddTransit(cause.clock, effect.clock, float64(cause.call))
	}
}

func (c *collector) cause(r reading) {
	if latest := c.causes.of(r); r.time > latest.time {
		*latest = r
	}
}

func (c *collector) effect(r reading) {
	if earliest := c.effects.of(r); r.time < earliest.time {
		*earliest = r
	}
}

// closeInstance orders every cause before the earliest effect, and the latest cause before every effect. All pairs would
// be too many, so beside those two, one clock takes its turn at being compared with all.
func (c *collector) closeInstance() {
	causes, effects := c.causes.take(), c.effects.take()
	if len(causes) == 0 || len(effects) == 0 {
		return
	}
	byTime := func(a, b reading) int { return cmp.Compare(a.time, b.time) }
	latest, earliest := slices.MaxFunc(causes, byTime), slices.MinFunc(effects, byTime)
	for _, cause := range causes {
		c.order(cause, earliest)
		c.order(cause, effects[c.turn%len(effects)])
	}
	for _, effect := range effects {
		c.order(latest, effect)
		c.order(causes[c.turn%len(causes)], effect)
	}
	c.turn++
}
