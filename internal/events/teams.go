package events

import (
	"sort"

	"holdup/internal/eventqueue"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// teams describes a process's parallel regions to their members. A member's own event names only the team.
type teams struct {
	reader *graph.Reader
	// masters has, for each team, the threads that led it in turn. Most teams only ever have one.
	masters map[model.ObjectID][]master
}

// master is a thread that led a team from some time on.
type master struct {
	from   model.Nanos
	thread model.ThreadID
}

// findTeams goes through the forks of all of a process's threads in time order.
func findTeams(g *graph.Graph, p *model.Process) *teams {
	t := &teams{reader: g.NewReader(), masters: map[model.ObjectID][]master{}}
	var queue eventqueue.Queue[*forkCursor]
	for _, thread := range p.Threads {
		if g.Recorded[thread.ID].Parallels.Len() == 0 {
			continue
		}
		if c := (&forkCursor{timeline: g.Timeline(thread)}); c.advance() {
			queue.Add(c.fork.Time, 0, c)
		}
	}
	for queue.Len() > 0 {
		_, c := queue.First()
		thread, earlier := c.timeline.Thread.ID, t.masters[c.fork.Object]
		if len(earlier) == 0 || earlier[len(earlier)-1].thread != thread {
			t.masters[c.fork.Object] = append(earlier, master{c.fork.Time, thread})
		}
		if c.advance() {
			queue.Postpone(c.fork.Time, 0)
		} else {
			queue.Drop()
		}
	}
	return t
}

// forkCursor goes through the parallel regions that one thread starts.
type forkCursor struct {
	timeline *graph.Timeline
	fork     model.Release
	next     int
}

// advance goes to the next fork, and reports whether there is one.
func (c *forkCursor) advance() bool {
	for c.next < c.timeline.Releases.Len() {
		c.fork = *c.timeline.Releases.At(c.next)
		c.next++
		if c.fork.Act == model.Fork {
			return true
		}
	}
	return false
}

// memberBegin returns the TeamBegin of a thread that enters a team, with what the team's last fork says.
func (t *teams) memberBegin(team model.ObjectID, now model.Nanos) Event {
	e := Event{Kind: TeamBegin, Time: now, Object: team, Peer: NoThread}
	masters := t.masters[team]
	after := sort.Search(len(masters), func(i int) bool { return masters[i].from > now })
	if after == 0 {
		return e
	}
	thread := masters[after-1].thread
	releases := &t.reader.Of(thread).Releases
	for i := releases.After(now) - 1; i >= 0; i-- {
		if fork := releases.At(i); fork.Act == model.Fork && fork.Object == team {
			e.Peer = thread
			e.Stack = fork.Stack
			e.Value = t.size(thread, fork.Time)
			break
		}
	}
	return e
}

// size returns the number of threads in the parallel region that a master began at some time, or 0 if that is not known.
func (t *teams) size(master model.ThreadID, begin model.Nanos) uint64 {
	regions := &t.reader.Of(master).Parallels
	// They are in the order of their ends, so any that are nested in it come first.
	for i := regions.After(begin - 1); i < regions.Len(); i++ {
		if region := regions.At(i); region.Begin == begin {
			return uint64(region.Threads)
		}
	}
	return 0
}
