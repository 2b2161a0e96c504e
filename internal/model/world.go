package model

import "slices"

// World is the ranks that one launch started: an MPI_COMM_WORLD.
type World struct {
	Size    int
	Library string
	// Ranks are the processes of the ranks that left a trace, sorted by rank.
	Ranks []*Process
}

// Process returns a rank's process, or nil if it left no trace.
func (w *World) Process(rank int32) *Process {
	if len(w.Ranks) == w.Size && uint(rank) < uint(len(w.Ranks)) {
		return w.Ranks[rank]
	}
	return w.search(int(rank))
}

func (w *World) search(rank int) *Process {
	at, found := slices.BinarySearchFunc(w.Ranks, rank, func(p *Process, rank int) int { return p.Rank - rank })
	if !found {
		return nil
	}
	return w.Ranks[at]
}

// Session lasts from when the last rank returns from MPI_Init until the last calls MPI_Finalize.
func (w *World) Session() (session Interval) {
	for _, p := range w.Ranks {
		session = Interval{max(session.Begin, p.Session.Begin), max(session.End, p.Session.End)}
	}
	return session
}

// Session spans the sessions of all worlds, or the whole run if there are none.
func (t *Trace) Session() Interval {
	if len(t.Worlds) == 0 {
		return Interval{0, t.Length}
	}
	session := Interval{Begin: t.Length}
	for _, w := range t.Worlds {
		own := w.Session()
		session = Interval{min(session.Begin, own.Begin), max(session.End, own.End)}
	}
	return session
}
