package events

import (
	"math"

	"holdup/internal/format"
	"holdup/internal/model"
)

// interpreted are the recorded events that interpret takes.
var interpreted = []format.Kind{
	format.KindTeamBegin, format.KindTeamEnter, format.KindTeamEnd, format.KindVirtualResume, format.KindVirtualSuspend,
	format.KindRelease, format.KindMark, format.KindValue, format.KindReading, format.KindAllocate, format.KindFree,
}

// Event implements ingest.Watcher.
func (r *recorder) Event(now model.Nanos, e *format.Event, counts bool) {
	r.reach(now)
	if within := r.player.Within; r.wantsRaw[e.Kind] && (counts || r.player.options.Paused) && now >= within.Begin && now <= within.End {
		r.write(&Event{Kind: Raw, Time: now, Raw: e})
	}
	r.interpret(now, e)
}

func (r *recorder) interpret(now model.Nanos, e *format.Event) {
	switch e.Kind {
	case format.KindTeamBegin:
		begin := e.TeamBegin()
		r.start(&Event{Kind: TeamBegin, Time: now, Object: model.ObjectID(begin.Team), Stack: model.StackID(begin.Stack), Peer: r.thread.ID, Value: teamSize(r.masters.reader.Of(r.thread.ID), now), Master: true})
	case format.KindTeamEnd:
		r.stop(TeamBegin, 0, true, now, false)
	case format.KindTeamEnter:
		r.leaveTeam(now)
		r.start(new(r.masters.membersPart(model.ObjectID(e.TeamEnter().Team), now)))
	case format.KindVirtualResume:
		r.stop(VirtualBegin, 0, false, now, false)
		r.start(&Event{Kind: VirtualBegin, Time: now, Value: e.VirtualResume().ID})
	case format.KindVirtualSuspend:
		r.stop(VirtualBegin, 0, false, now, false)
	case format.KindRelease:
		r.instant(&Event{Kind: Release, Time: now, Object: model.ObjectID(e.Release().Object), Stack: model.StackID(e.Release().Stack)})
	case format.KindMark:
		region := model.RegionID(e.Mark().Region)
		r.instant(&Event{Kind: Mark, Time: now, Region: region, Track: r.player.trackOf[region]})
	case format.KindValue:
		r.instant(&Event{Kind: Curve, Time: now, Region: model.RegionID(e.Value().Region), Value: math.Float64bits(e.Value().Value)})
	case format.KindReading:
		if r.readings == nil {
			r.readings = map[model.NameID]uint64{}
		}
		counter := model.NameID(e.Reading().Counter)
		r.readings[counter] += e.Reading().Delta
		r.instant(&Event{Kind: Reading, Time: now, Name: counter, Value: r.readings[counter]})
	case format.KindAllocate:
		r.instant(&Event{Kind: Heap, Time: now, Value: e.Allocate().Heap})
	case format.KindFree:
		r.instant(&Event{Kind: Heap, Time: now, Value: e.Free().Heap})
	}
}

func (r *recorder) leaveTeam(now model.Nanos) { r.stop(TeamBegin, 0, false, now, false) }
