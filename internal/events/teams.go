package events

import (
	"sort"

	"holdup/internal/eventqueue"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// masters says of each of a process's teams who led it from when on. That seldom changes.
type masters struct {
	reader *graph.Reader
	leads  map[model.ObjectID][]lead
}

type lead struct {
	from   model.Nanos
	master *model.Thread
}

func mastersOf(g *graph.Graph, p *model.Process) *masters {
	all := map[model.ObjectID][]lead{}
	var agenda eventqueue.Queue[*forks]
	for _, thread := range p.Threads {
		if g.Recorded[thread.ID].Parallels.Len() == 0 {
			continue
		}
		if f := (&forks{Timeline: g.Timeline(thread)}); f.advance() {
			agenda.Add(f.Time, 0, f)
		}
	}
	for agenda.Len() > 0 {
		_, f := agenda.First()
		if leads := all[f.Object]; len(leads) == 0 || leads[len(leads)-1].master != f.Thread {
			all[f.Object] = append(leads, lead{f.Time, f.Thread})
		}
		if f.advance() {
			agenda.Postpone(f.Time, 0)
		} else {
			agenda.Drop()
		}
	}
	return &masters{g.NewReader(), all}
}

// forks goes through the parallel regions that a thread starts.
type forks struct {
	model.Release
	*graph.Timeline
	next int
}

func (f *forks) advance() bool {
	for releases := &f.Releases; f.next < releases.Len(); {
		f.Release = *releases.At(f.next)
		if f.next++; f.Act == model.Fork {
			return true
		}
	}
	return false
}

// membersPart describes the region that a thread enters.
func (m *masters) membersPart(team model.ObjectID, now model.Nanos) Event {
	e, leads := Event{Kind: TeamBegin, Time: now, Object: team, Peer: NoThread}, m.leads[team]
	after := sort.Search(len(leads), func(i int) bool { return leads[i].from > now })
	if after == 0 {
		return e
	}
	master := m.reader.Of(leads[after-1].master.ID)
	releases := &master.Releases
	for i := releases.After(now) - 1; i >= 0; i-- {
		if fork := releases.At(i); fork.Act == model.Fork && fork.Object == team {
			e.Peer, e.Stack, e.Value = master.Thread.ID, fork.Stack, teamSize(master, fork.Time)
			break
		}
	}
	return e
}

// teamSize passes over the regions inside the one that begins, which end before it.
func teamSize(master *graph.Timeline, begin model.Nanos) uint64 {
	runs := &master.Parallels
	for i := runs.After(begin - 1); i < runs.Len(); i++ {
		if run := runs.At(i); run.Begin == begin {
			return uint64(run.Threads)
		}
	}
	return 0
}
