package otf2

import (
	"fmt"
	"slices"

	"holdup/internal/export"
	"holdup/internal/model"
)

// comm identifies one of OTF2's communicators: a team, the threads of a process that create and join each other, or one of
// MPI's.
type comm struct {
	team      team
	threadsOf *process
	object    model.ObjectID
}

func (c comm) paradigm() paradigm {
	switch {
	case c.team.master != nil:
		return paradigmOpenMP
	case c.threadsOf != nil:
		return paradigmPthread
	}
	return paradigmMPI
}

// defineComms defines a group with each paradigm's locations, and then each comm with a group of places in that.
func (a *archive) defineComms(out *records) {
	const ofLocations, ofPlaces = 4, 5
	groups := uint64(0)
	defineGroupOf := func(groupType byte, p paradigm, members []uint64) uint64 {
		out.add(defineGroup, numbers(groups, a.text("")).bytes(noOldType).number(uint64(len(members))).numbers(members...).
			bytes(groupType, byte(p)).number(0))
		groups++
		return groups - 1
	}
	var ranks []uint64
	for _, p := range a.communicating {
		ranks = append(ranks, p.first)
	}
	if len(ranks) > 0 {
		defineGroupOf(ofLocations, paradigmMPI, ranks)
	}
	for _, p := range []paradigm{paradigmOpenMP, paradigmPthread} {
		if slices.ContainsFunc(a.comms.values, func(c comm) bool { return c.paradigm() == p }) {
			defineGroupOf(ofLocations, p, sequence(0, len(a.threads)))
		}
	}
	var shared export.Cache[*model.Communicator, uint64] // Duplicates of a communicator have one group.
	world := a.worldObject()
	for id, c := range a.comms.values {
		var name string
		var group uint64
		switch p := c.paradigm(); p {
		case paradigmOpenMP:
			name = fmt.Sprint("team of ", c.team.master.TID)
			group = defineGroupOf(ofPlaces, p, a.teamOf(c.team))
		case paradigmPthread:
			name = fmt.Sprint("threads of ", c.threadsOf.PID)
			group = defineGroupOf(ofPlaces, p, sequence(c.threadsOf.first, len(c.threadsOf.threads)))
		default:
			members := a.player.Trace.Objects[c.object].Communicator
			name = a.commName(c.object, world)
			group = shared.Get(members, func() uint64 { return defineGroupOf(ofPlaces, p, a.ranksOf(members)) })
		}
		out.add(defineComm, numbers(uint64(id), a.text(name), group, undefined, 0))
	}
}

func sequence(first uint64, count int) []uint64 {
	values := make([]uint64, count)
	for i := range values {
		values[i] = first + uint64(i)
	}
	return values
}

// teamOf lists a team's locations, its master's first.
func (a *archive) teamOf(t team) []uint64 {
	members := slices.Sorted(slices.Values(a.teams[t]))
	if at := slices.Index(members, a.places[t.master.ID]); at > 0 {
		members = slices.Insert(slices.Delete(members, at, at+1), 0, a.places[t.master.ID])
	}
	return members
}

func (a *archive) ranksOf(communicator *model.Communicator) (ranks []uint64) {
	for _, p := range a.members(communicator) {
		ranks = append(ranks, p.rank)
	}
	return ranks
}

// worldObject returns the first communicator that has all ranks of the only world, or -1.
func (a *archive) worldObject() model.ObjectID {
	trace := a.player.Trace
	return model.ObjectID(slices.IndexFunc(trace.Objects, func(object model.Object) bool {
		return len(trace.Worlds) == 1 && object.Communicator != nil && object.Communicator.Size() == object.Communicator.World.Size
	}))
}

func (a *archive) commName(object, world model.ObjectID) string {
	switch object {
	case 0:
		return "the program's own messages"
	case world:
		return "MPI_COMM_WORLD"
	}
	return a.player.Trace.ObjectName(object)
}
