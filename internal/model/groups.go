package model

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"

	"holdup/internal/format"
)

// Run is Count world ranks from First on, Stride apart. Before is how many the earlier runs have.
type Run struct{ First, Count, Stride, Before int32 }

// Ranks lists one side of a group. A rank within the group is a place in the list.
type Ranks []Run

func ranksOf(triples []uint64) (ranks Ranks) {
	for run := range slices.Chunk(triples, 3) {
		if len(run) == 3 && run[1] > 0 && run[1] <= uint64(format.MaxRanks-ranks.Len()) {
			ranks = append(ranks, Run{int32(run[0]), int32(run[1]), int32(run[2]), int32(ranks.Len())})
		}
	}
	return ranks
}

// Len counts the ranks.
func (r Ranks) Len() int {
	if len(r) == 0 {
		return 0
	}
	return int(r[len(r)-1].Before + r[len(r)-1].Count)
}

func (r Ranks) at(place uint64) int32 {
	if place >= uint64(r.Len()) {
		return NoPeer
	}
	run := &r[0]
	if len(r) > 1 {
		run = &r[sort.Search(len(r), func(i int) bool { return uint64(r[i].Before) > place })-1]
	}
	return max(NoPeer, run.First+(int32(place)-run.Before)*run.Stride)
}

// GroupDigest is a group as one of its members knows it.
type GroupDigest struct {
	Object, Parent  ObjectID
	Ordinal         uint64
	Members, Remote Ranks
}

func (s *Source) internGroups(groups []format.Group, objects map[uint64]ObjectID) {
	slices.SortStableFunc(groups, func(a, b format.Group) int { return cmp.Compare(a.ID, b.ID) })
	for _, group := range groups {
		id := ObjectID(len(s.Objects))
		s.Groups = append(s.Groups, GroupDigest{id, objects[group.Parent], group.Ordinal, ranksOf(group.Members), ranksOf(group.Remote)})
		objects[group.ID], s.Objects = id, append(s.Objects, ObjectDigest{})
	}
}

// group relies on the groups being the last objects.
func (s *Source) group(id ObjectID) *GroupDigest {
	if at := int(id) - (len(s.Objects) - len(s.Groups)); at >= 0 {
		return &s.Groups[at]
	}
	return nil
}

func (s *Source) worldRank(id ObjectID, peer uint64) int32 {
	switch group := s.group(id); {
	case group == nil:
		return NoPeer
	case len(group.Remote) > 0:
		return group.Remote.at(peer)
	default:
		return group.Members.at(peer)
	}
}

// Communicator is a communicator, window or file. An intercommunicator's two sides are in one list.
type Communicator struct {
	World *World
	// Traced counts the members that left a trace.
	Traced int
	ranks  Ranks
	places map[int32]int32 // if there are too many runs to go through
}

func newGroup(world *World, sides ...Ranks) *Communicator {
	const fewRuns = 8
	g := &Communicator{World: world}
	for _, run := range slices.Concat(sides...) {
		run.Before = int32(g.ranks.Len())
		g.ranks = append(g.ranks, run)
	}
	if len(g.ranks) > fewRuns {
		g.places = map[int32]int32{}
	}
	for place, rank := range g.Members() {
		if g.places != nil {
			g.places[rank] = int32(place)
		}
		if world.Process(rank) != nil {
			g.Traced++
		}
	}
	return g
}

// Size counts the members.
func (g *Communicator) Size() int { return g.ranks.Len() }

// Members yields each member's place and world rank.
func (g *Communicator) Members() iter.Seq2[int, int32] {
	return func(yield func(int, int32) bool) {
		for _, run := range g.ranks {
			for i := range run.Count {
				if !yield(int(run.Before+i), run.First+i*run.Stride) {
					return
				}
			}
		}
	}
}

// Place returns a world rank's place in the group, and whether it is a member.
func (g *Communicator) Place(rank int32) (int32, bool) {
	if g.places != nil {
		place, ok := g.places[rank]
		return place, ok
	}
	for _, run := range g.ranks {
		stride := cmp.Or(run.Stride, 1)
		if step := (rank - run.First) / stride; step >= 0 && step < run.Count && run.First+step*stride == rank {
			return run.Before + step, true
		}
	}
	return 0, false
}

// groupKey is what the members of a group agree on.
type groupKey struct {
	world   *World
	parent  ObjectID
	ordinal uint64
	sides   string
}

// joinGroups gives the groups that ranks share one object each.
func (t *Trace) joinGroups() {
	untraced := 0
	joined, lists := map[groupKey]ObjectID{}, map[groupKey]*Communicator{}
	for _, p := range t.Processes {
		if p.World == nil {
			continue
		}
		for _, group := range p.digest.Groups {
			if group.Members.Len()+group.Remote.Len() > p.World.Size {
				t.Warn("a communicator is damaged, as it has more ranks than the job, so its messages are not matched")
				continue
			}
			sides := []Ranks{group.Members, group.Remote}
			if len(group.Remote) > 0 && group.Remote.at(0) < group.Members.at(0) {
				slices.Reverse(sides)
			}
			list := groupKey{world: p.World, sides: fmt.Sprint(sides)}
			key := groupKey{p.World, p.Translation.ObjectOf(uint64(group.Parent)), group.Ordinal, list.sides}
			if lists[list] == nil && untraced > maxUntracedMembers {
				t.Warn("the communicators have too many members that left no trace, so the messages of the later ones are not matched")
				continue
			} else if lists[list] == nil {
				lists[list] = newGroup(p.World, sides...)
				untraced += lists[list].Size() - lists[list].Traced
			}
			if joined[key] == 0 {
				joined[key], t.Objects = ObjectID(len(t.Objects)), append(t.Objects, Object{Process: p, Communicator: lists[list]})
			}
			p.Translation.objects[group.Object] = joined[key]
		}
	}
}
