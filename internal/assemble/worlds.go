package assemble

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
)

// joinWorlds sorts the ranks into worlds, by their job's name and size. If several processes have the same rank in
// those, the one that started first is in the first world, the next in the second, and so on.
func (b *Builder) joinWorlds() {
	type worldKey struct {
		job        string
		size, turn uint64
	}
	t := b.Trace
	worlds := map[worldKey]*model.World{}
	turns := map[format.Rank]uint64{}
	for _, p := range b.ranksByStart() {
		rank := p.summary.Rank
		seat := format.Rank{Rank: rank.Rank, Size: rank.Size, Job: rank.Job}
		key := worldKey{rank.Job, rank.Size, turns[seat]}
		turns[seat]++
		if worlds[key] == nil {
			worlds[key] = &model.World{Size: int(rank.Size), Library: rank.Library}
			t.Worlds = append(t.Worlds, worlds[key])
		}
		p.World = worlds[key]
		p.Rank = int(rank.Rank)
		p.World.Ranks = append(p.World.Ranks, p.Process)
	}
	for _, w := range t.Worlds {
		slices.SortFunc(w.Ranks, func(a, b *model.Process) int { return cmp.Compare(a.Rank, b.Rank) })
		b.warnOfAbsentRanks(w)
	}
	b.warnOfMixedJobs()
}

// ranksByStart returns the processes that are valid ranks, by the time of day at which they started.
func (b *Builder) ranksByStart() (ranks []*process) {
	for _, p := range b.processes {
		switch rank := p.summary.Rank; {
		case rank == nil:
		case rank.Rank >= rank.Size || rank.Size > format.MaxRanks:
			b.Trace.Warn(fmt.Sprintf("a process claims to be rank %d of %d, so its messages are not matched; a job may have %d ranks",
				rank.Rank, rank.Size, format.MaxRanks))
		case len(p.Threads) > 0:
			ranks = append(ranks, p)
		}
	}
	slices.SortStableFunc(ranks, func(a, b *process) int {
		return cmp.Compare(a.summary.Started+a.summary.ToWall, b.summary.Started+b.summary.ToWall)
	})
	return ranks
}

func (b *Builder) warnOfAbsentRanks(w *model.World) {
	if len(w.Ranks) == w.Size {
		return
	}
	var absent []int
	for rank := range w.Size {
		if w.Process(int32(rank)) == nil {
			absent = append(absent, rank)
		}
	}
	b.Trace.Warn(fmt.Sprintf("%d of the %d ranks left no trace (%s), so waiting for them is not explained; put `holdup record` before every program of the job",
		len(absent), w.Size, human.Ranges(absent, 6)))
}

// warnOfMixedJobs explains worlds of one size that each lack ranks: their recorders took several jobs for one.
func (b *Builder) warnOfMixedJobs() {
	partial := map[int]int{} // by size
	for _, w := range b.Trace.Worlds {
		if len(w.Ranks) == w.Size {
			continue
		}
		if partial[w.Size]++; partial[w.Size] == 2 {
			b.Trace.Warn(fmt.Sprintf("the trace has some ranks of several jobs of %d; if those ran at the same time, as in containers that hide their launcher, "+
				"give each its own name in HOLDUP_JOB", w.Size))
		}
	}
}

// markLaunchers marks the processes of a job that are neither ranks nor started by the ranks' own code, such as mpirun.
func (b *Builder) markLaunchers() {
	if len(b.Trace.Worlds) == 0 {
		return
	}
	kept := map[*model.Process]bool{}
	for _, p := range b.processes { // Each comes after its creator.
		if len(p.Threads) == 0 {
			continue
		}
		main := p.Threads[0]
		creatorKept := main.Creator != nil && kept[main.Creator.Process]
		kept[p.Process] = p.World != nil || creatorKept && !main.IsHelper()
		p.isLauncher = !kept[p.Process]
		if !p.isLauncher && main.Creator != nil && !creatorKept {
			main.Creator = nil
			main.Created = main.Begin
			main.CreateStack = main.Entry
		}
	}
}
