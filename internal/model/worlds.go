package model

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/format"
	"holdup/internal/human"
)

// World is the ranks that one launch started.
type World struct {
	Size    int
	Library string
	// Ranks are those that left a trace, in order.
	Ranks  []*Process
	byRank ids[*Process]
}

// Process returns a rank's process, or nil if it left no trace.
func (w *World) Process(rank int32) *Process { return w.byRank.get(uint64(rank)) }

// joinWorlds sorts the ranks into worlds. Without a job's name, the second rank 0 is of a second world.
func (t *Trace) joinWorlds() {
	type key struct {
		job        string
		size, turn uint64
	}
	ranks := slices.DeleteFunc(slices.Clone(t.Processes), func(p *Process) bool {
		rank := p.digest.Rank
		if rank != nil && (rank.Rank >= rank.Size || rank.Size > format.MaxRanks) {
			t.Warn(fmt.Sprintf("a process claims to be rank %d of %d, so its messages are not matched; a job may have %d ranks", rank.Rank, rank.Size, format.MaxRanks))
			return true
		}
		return rank == nil || len(p.Threads) == 0
	})
	slices.SortStableFunc(ranks, func(a, b *Process) int {
		return cmp.Compare(a.digest.Started+a.digest.ToWall, b.digest.Started+b.digest.ToWall)
	})
	worlds, members, turns := map[key]*World{}, map[*World]map[uint64]*Process{}, map[format.Rank]uint64{}
	for _, p := range ranks {
		rank := p.digest.Rank
		seat := format.Rank{Rank: rank.Rank, Size: rank.Size, Job: rank.Job}
		at := key{rank.Job, rank.Size, turns[seat]}
		turns[seat]++
		if worlds[at] == nil {
			worlds[at] = &World{Size: int(rank.Size), Library: rank.Library}
			t.Worlds, members[worlds[at]] = append(t.Worlds, worlds[at]), map[uint64]*Process{}
		}
		p.World, p.Rank = worlds[at], int(rank.Rank)
		p.World.Ranks, members[p.World][rank.Rank] = append(p.World.Ranks, p), p
	}
	for _, w := range t.Worlds {
		w.byRank = idsOf(members[w])
		slices.SortFunc(w.Ranks, func(a, b *Process) int { return cmp.Compare(a.Rank, b.Rank) })
		t.noteAbsentRanks(w)
	}
}

func (t *Trace) noteAbsentRanks(w *World) {
	if len(w.Ranks) == w.Size {
		return
	}
	var absent []int
	for rank := range w.Size {
		if w.Process(int32(rank)) == nil {
			absent = append(absent, rank)
		}
	}
	t.Warn(fmt.Sprintf("%d of the %d ranks left no trace (%s), so waiting for them is not explained; put `holdup record` before every program of the job",
		len(absent), w.Size, human.Ranges(absent, 6)))
}

// dropLaunchers keeps only the ranks and the processes that their own code started.
func (t *Trace) dropLaunchers() {
	if len(t.Worlds) == 0 {
		return
	}
	kept := map[*Process]bool{}
	for _, p := range t.Processes { // Each comes after its creator.
		main := p.Threads[0]
		if kept[p] = p.World != nil || main.Creator != nil && kept[main.Creator.Process] && !main.Runtime; !kept[p] {
			t.Launchers = append(t.Launchers, p)
		} else if main.Creator != nil && !kept[main.Creator.Process] {
			main.Creator, main.Created, main.CreateStack = nil, main.Begin, main.Entry
		}
	}
	t.Processes = slices.DeleteFunc(t.Processes, func(p *Process) bool { return !kept[p] })
}

// Session lasts from when the last rank has started its runtime until the last begins to end it.
func (w *World) Session() (session Interval) {
	for _, p := range w.Ranks {
		session = Interval{max(session.Begin, p.Session.Begin), max(session.End, p.Session.End)}
	}
	return session
}

// Session spans those of the worlds, or the whole run if there are none.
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
