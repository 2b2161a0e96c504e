package events

import (
	"math"

	"holdup/internal/format"
	"holdup/internal/model"
)

// interpretedKinds are the recorded events that interpret turns into events of other kinds than Raw.
var interpretedKinds = []format.Kind{
	format.KindTeamBegin, format.KindTeamEnter, format.KindTeamEnd, format.KindVirtualResume, format.KindVirtualSuspend,
	format.KindRelease, format.KindMark, format.KindValue, format.KindReading, format.KindAllocate, format.KindFree,
}

// Event implements ingest.Watcher.
func (s *sequencer) Event(now model.Nanos, e *format.Event, counts bool) {
	s.advance(now)
	all := s.spooling
	if all.wantedRaw[e.Kind] && (counts || all.options.Paused) && now >= all.Within.Begin && now <= all.Within.End {
		s.writeRaw(now, e)
	}
	s.interpret(now, e)
}

func (s *sequencer) interpret(now model.Nanos, e *format.Event) {
	switch e.Kind {
	case format.KindTeamBegin:
		begin := e.TeamBegin()
		s.begin(&Event{
			Kind: TeamBegin, Time: now, Object: model.ObjectID(begin.Team), Stack: model.StackID(begin.Stack),
			Peer: s.thread.ID, Value: s.teams.size(s.thread.ID, now), Master: true,
		})
	case format.KindTeamEnd:
		s.end(TeamBegin, 0, true, now, false)
	case format.KindTeamEnter:
		s.leaveTeam(now)
		part := s.teams.memberBegin(model.ObjectID(e.TeamEnter().Team), now)
		s.begin(&part)
	case format.KindVirtualResume:
		s.end(VirtualBegin, 0, false, now, false)
		s.begin(&Event{Kind: VirtualBegin, Time: now, Value: e.VirtualResume().ID})
	case format.KindVirtualSuspend:
		s.end(VirtualBegin, 0, false, now, false)
	case format.KindRelease:
		release := e.Release()
		s.writeIfShown(&Event{Kind: Release, Time: now, Object: model.ObjectID(release.Object), Stack: model.StackID(release.Stack)})
	case format.KindMark:
		region := model.RegionID(e.Mark().Region)
		s.writeIfShown(&Event{Kind: Mark, Time: now, Region: region, Track: s.spooling.trackOf[region]})
	case format.KindValue:
		s.writeIfShown(&Event{Kind: Curve, Time: now, Region: model.RegionID(e.Value().Region), Value: math.Float64bits(e.Value().Value)})
	case format.KindReading:
		if s.readings == nil {
			s.readings = map[model.NameID]uint64{}
		}
		counter := model.NameID(e.Reading().Counter)
		s.readings[counter] += e.Reading().Delta
		s.writeIfShown(&Event{Kind: Reading, Time: now, Name: counter, Value: s.readings[counter]})
	case format.KindAllocate:
		s.writeIfShown(&Event{Kind: Heap, Time: now, Value: e.Allocate().Heap})
	case format.KindFree:
		s.writeIfShown(&Event{Kind: Heap, Time: now, Value: e.Free().Heap})
	}
}

// leaveTeam ends the thread's part of the parallel region that it is a member of, if there is one.
func (s *sequencer) leaveTeam(now model.Nanos) { s.end(TeamBegin, 0, false, now, false) }
