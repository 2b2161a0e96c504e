package model

import (
	"maps"
	"slices"
)

// Copy returns a settled trace's twin, with empty slots, for an analysis that runs beside others. The two share only
// what no analysis changes, such as the tables.
func (t *Trace) Copy() *Trace {
	c := copier{map[*Process]*Process{}, map[*Thread]*Thread{}, map[*World]*World{}, map[*Clock]*Clock{}, map[*Communicator]*Communicator{}}
	twin := *t
	twin.Processes, twin.Launchers, twin.Threads = each(t.Processes, c.process), each(t.Launchers, c.process), each(t.Threads, c.thread)
	twin.Worlds, twin.Clocks, twin.Warnings = each(t.Worlds, c.world), each(t.Clocks, c.clock), slices.Clip(t.Warnings)
	twin.Objects = each(t.Objects, func(o Object) Object {
		o.Process, o.Communicator = c.process(o.Process), c.group(o.Communicator)
		return o
	})
	twin.RecorderClocks = maps.Clone(t.RecorderClocks)
	for dir, clock := range t.RecorderClocks {
		twin.RecorderClocks[dir] = c.clock(clock)
	}
	return &twin
}

type copier struct {
	processes map[*Process]*Process
	threads   map[*Thread]*Thread
	worlds    map[*World]*World
	clocks    map[*Clock]*Clock
	groups    map[*Communicator]*Communicator
}

func each[T any](list []T, copyOf func(T) T) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = copyOf(list[i])
	}
	return list
}

// once copies a thing the first time that it is met, and lets relink point that at other copies.
func once[T any](copies map[*T]*T, original *T, relink func(*T)) *T {
	twin := copies[original]
	if twin == nil && original != nil {
		twin = new(*original)
		copies[original] = twin
		relink(twin)
	}
	return twin
}

func (c *copier) process(original *Process) *Process {
	return once(c.processes, original, func(p *Process) {
		p.Slots, p.Threads, p.Last, p.World = Slots{}, each(p.Threads, c.thread), c.thread(p.Last), c.world(p.World)
		p.Translation.Clock = c.clock(p.Translation.Clock)
	})
}

func (c *copier) thread(original *Thread) *Thread {
	return once(c.threads, original, func(t *Thread) { t.Slots, t.Process, t.Creator = Slots{}, c.process(t.Process), c.thread(t.Creator) })
}

func (c *copier) world(original *World) *World {
	return once(c.worlds, original, func(w *World) { w.Ranks = each(w.Ranks, c.process) })
}

func (c *copier) clock(original *Clock) *Clock {
	return once(c.clocks, original, func(clock *Clock) { clock.Processes = each(clock.Processes, c.process) })
}

func (c *copier) group(original *Communicator) *Communicator {
	return once(c.groups, original, func(g *Communicator) { g.World = c.world(g.World) })
}
