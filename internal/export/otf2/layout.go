package otf2

import (
	"slices"

	"holdup/internal/events"
	"holdup/internal/model"
)

// layout numbers what is exported. Readers want location groups that are numbered as their ranks, and a location for
// every member of a communicator. So ranks come first, and those that are left out of the export leave no hole.
type layout struct {
	processes []*process // by location group
	// threads are by location. A process's are together.
	threads []*model.Thread
	// places has each thread's location, by its id. It is undefined for one that is not exported.
	places    []uint64
	processOf map[*model.Process]*process
	// communicating lists the processes that may send, receive or meet.
	communicating []*process
}

type process struct {
	*model.Process
	id uint64
	// threads are those that are exported, and first is the location of the first.
	threads []*model.Thread
	first   uint64
	// rank is its place in layout.communicating.
	rank uint64
}

func layOut(player *events.Player) *layout {
	l := &layout{places: slices.Repeat([]uint64{undefined}, len(player.Trace.Threads)), processOf: map[*model.Process]*process{}}
	for _, p := range player.ByRank() {
		l.processOf[p] = &process{Process: p}
		l.processes = append(l.processes, l.processOf[p])
	}
	for _, thread := range player.Threads {
		p := l.processOf[thread.Process]
		p.threads = append(p.threads, thread)
	}
	for id, p := range l.processes {
		p.id = uint64(id)
		p.first = uint64(len(l.threads))
		for _, thread := range p.threads {
			l.places[thread.ID] = uint64(len(l.threads))
			l.threads = append(l.threads, thread)
		}
		if p.World != nil || slices.ContainsFunc(p.threads, func(thread *model.Thread) bool {
			counts := &player.Of(thread.ID).Counts
			return counts[events.Send]+counts[events.Receive] > 0
		}) {
			p.rank = uint64(len(l.communicating))
			l.communicating = append(l.communicating, p)
		}
	}
	return l
}

// locationOf returns a thread's location. That is undefined for NoThread, and for a thread that is not exported.
func (l *layout) locationOf(thread model.ThreadID) uint64 {
	if thread == events.NoThread {
		return undefined
	}
	return l.places[thread]
}

// members lists a communicator's exported processes, in the order of their ranks in it. The nil communicator is that of user
// messages, and has all processes that communicate.
func (l *layout) members(communicator *model.Communicator) (members []*process) {
	if communicator == nil {
		return l.communicating
	}
	for _, rank := range communicator.Members() {
		if p := l.processOf[communicator.World.Process(rank)]; p != nil {
			members = append(members, p)
		}
	}
	return members
}
