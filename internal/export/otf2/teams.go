package otf2

import (
	"holdup/internal/events"
	"holdup/internal/model"
)

// team stands for all teams of one size that one thread leads.
type team struct {
	master *model.Thread
	size   uint64
}

// teamMembers has the locations that took part in each team.
type teamMembers map[team][]uint64

func (w *threadWriter) beginTeam(e *events.Event) {
	key := team{w.thread.Process.Threads[0], e.Value}
	if e.Master {
		key.master = w.thread
		w.tagged(e.Time, recordFork, byte(paradigmOpenMP), max(1, e.Value))
	} else if e.Peer != events.NoThread {
		key.master = w.trace.Threads[e.Peer]
	}
	id := w.joined.Get(key, func() uint64 {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.teams[key] = append(w.teams[key], w.places[w.thread.ID])
		return w.comms.id(comm{team: key})
	})
	w.teamComms = append(w.teamComms, id)
	w.event(e.Time, recordTeamBegin, id)
	w.enter(e.Time, teamTrack, w.parallelRegion(e.Stack))
}

func (w *threadWriter) endTeam(e *events.Event) {
	last := len(w.teamComms) - 1
	w.leave(e.Time, teamTrack)
	w.event(e.Time, recordTeamEnd, w.teamComms[last])
	w.teamComms = w.teamComms[:last]
	if e.Master {
		w.tagged(e.Time, recordJoin, byte(paradigmOpenMP))
	}
}
