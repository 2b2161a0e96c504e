package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// OpenTeam is a run of a parallel region that has not ended yet.
type OpenTeam struct {
	model.Parallel
	Team model.ObjectID
}

// team returns the innermost team that the thread is the master of, or else the one that it last entered.
func (t *Thread) team() model.ObjectID {
	if len(t.Teams) > 0 {
		return t.Teams[len(t.Teams)-1].Team
	}
	return t.Member
}

func (t *Thread) applyTeam(e *format.Event) {
	r := t.reader
	t.InTeams = true
	switch e.Kind {
	case format.KindTeamBegin:
		if len(t.Teams) == maxNesting {
			r.exceeded |= nestingLimit
			return
		}
		begin := e.TeamBegin()
		stack, team := t.stackHere(begin.Stack), r.ObjectOf(begin.Team)
		t.Teams = append(t.Teams, OpenTeam{model.Parallel{Interval: model.Interval{Begin: t.Now}, Stack: stack}, team})
		r.inheritance.noteFork(t, team)
		t.addRelease(t.Now, stack, team, 0, model.Fork)
	case format.KindTeamEnter:
		t.Member = r.ObjectOf(e.TeamEnter().Team)
		r.inheritance.noteMember(t)
	case format.KindTeamEnd:
		if len(t.Teams) > 0 {
			t.addRelease(t.Now, model.UnknownStack, t.team(), 0, model.Join)
			t.leaveTeam(int32(e.TeamEnd().Threads))
		}
	}
}

// leaveTeam ends the innermost parallel region.
func (t *Thread) leaveTeam(threads int32) {
	run := &t.Teams[len(t.Teams)-1].Parallel
	run.End = t.Now
	run.Threads = max(0, threads)
	t.sink.AddParallel(run)
	t.Teams = t.Teams[:len(t.Teams)-1]
}
