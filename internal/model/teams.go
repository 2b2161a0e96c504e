package model

import "holdup/internal/format"

type openRegion struct {
	Region
	team ObjectID
}

// team returns the innermost team that the thread is in.
func (b *builder) team() ObjectID {
	if len(b.teams) > 0 {
		return b.teams[len(b.teams)-1].team
	}
	return b.member
}

func (b *builder) applyTeam(e *Event) {
	b.inTeams = true
	switch e.Kind {
	case format.KindTeamBegin:
		if begin := e.TeamBegin(); len(b.teams) < maxNesting {
			open := openRegion{Region{Interval: Interval{Begin: b.now}, Stack: e.StackOf(begin.Stack)}, e.ObjectOf(begin.Team)}
			b.teams = append(b.teams, open)
			b.sink.AddRelease(Release{Time: b.now, Stack: open.Stack, Object: open.team, Act: Fork})
		}
	case format.KindTeamEnter:
		b.member = e.ObjectOf(e.TeamEnter().Team)
	case format.KindTeamEnd:
		if len(b.teams) > 0 {
			b.sink.AddRelease(Release{Time: b.now, Object: b.team(), Act: Join})
			b.leaveTeam(int32(e.TeamEnd().Threads))
		}
	}
}

func (b *builder) leaveTeam(threads int32) {
	region := b.teams[len(b.teams)-1].Region
	region.End, region.Threads = b.now, max(0, threads)
	b.sink.AddRegion(region)
	b.teams = b.teams[:len(b.teams)-1]
}
