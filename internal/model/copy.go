package model

import (
	"maps"
	"path/filepath"
	"slices"
)

// Copy returns a settled trace's twin, with empty slots, for an analysis that runs beside others. The two share only
// what no analysis changes, such as the tables.
func (t *Trace) Copy() *Trace {
	c := copier{map[*Process]*Process{}, map[*Thread]*Thread{}, map[*World]*World{}, map[*Clock]*Clock{}, map[*Communicator]*Communicator{}, map[*recorder]*recorder{}}
	twin := *t
	twin.Processes, twin.Launchers, twin.Threads = each(t.Processes, c.process), each(t.Launchers, c.process), each(t.Threads, c.thread)
	twin.Worlds, twin.Clocks, twin.Warnings = each(t.Worlds, c.world), each(t.Clocks, c.clock), slices.Clip(t.Warnings)
	twin.Objects = each(t.Objects, func(o Object) Object {
		o.Process, o.Communicator = c.process(o.Process), c.group(o.Communicator)
		return o
	})
	twin.recorders = maps.Clone(t.recorders)
	for dir, r := range t.recorders {
		twin.recorders[dir] = c.recorder(r)
	}
	return &twin
}

type copier struct {
	processes map[*Process]*Process
	threads   map[*Thread]*Thread
	worlds    map[*World]*World
	clocks    map[*Clock]*Clock
	groups    map[*Communicator]*Communicator
	recorders map[*recorder]*recorder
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
		p.Translation.Clock, p.recorder = c.clock(p.Translation.Clock), c.recorder(p.recorder)
	})
}

func (c *copier) thread(original *Thread) *Thread {
	return once(c.threads, original, func(t *Thread) { t.Slots, t.Process, t.Creator = Slots{}, c.process(t.Process), c.thread(t.Creator) })
}

func (c *copier) world(original *World) *World {
	return once(c.worlds, original, func(w *World) {
		members := map[uint64]*Process{}
		w.Ranks = each(w.Ranks, c.process)
		for _, p := range w.Ranks {
			members[uint64(p.Rank)] = p
		}
		w.byRank = idsOf(members)
	})
}

func (c *copier) clock(original *Clock) *Clock {
	return once(c.clocks, original, func(clock *Clock) { clock.Processes = each(clock.Processes, c.process) })
}

func (c *copier) group(original *Communicator) *Communicator {
	return once(c.groups, original, func(g *Communicator) { g.World = c.world(g.World) })
}

func (c *copier) recorder(original *recorder) *recorder {
	return once(c.recorders, original, func(r *recorder) { r.clock = c.clock(r.clock) })
}

// IsLive reports whether some stream was still being written when it was read.
func (t *Trace) IsLive() bool {
	return slices.ContainsFunc(slices.Concat(t.Processes, t.Launchers), func(p *Process) bool { return p.lingering != nil || p.Recording.Alive != 0 })
}

// Move gives a trace that was stored the name by which its directory is known now.
func (t *Trace) Move(dir string) {
	move := func(path string) string {
		inside, _ := filepath.Rel(t.Dir, path) // each was joined to Dir
		return filepath.Join(dir, inside)
	}
	t.Streams = each(t.Streams, move)
	for _, p := range slices.Concat(t.Processes, t.Launchers) {
		p.Stream = move(p.Stream)
	}
	recorders := map[string]*recorder{}
	for path, r := range t.recorders {
		r.Dir, recorders[move(path)] = move(path), r
	}
	t.Dir, t.recorders = dir, recorders
}
