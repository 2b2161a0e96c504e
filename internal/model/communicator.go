package model

import (
	"cmp"
	"iter"
	"slices"
	"sort"
)

// RankRange is Count world ranks from First on, Stride apart. Before counts the ranks of the ranges before it in its list.
type RankRange struct{ First, Count, Stride, Before int32 }

// RankList lists the world ranks of an MPI group. A rank within the group is a place in the list.
type RankList []RankRange

// Len counts the ranks.
func (l RankList) Len() int {
	if len(l) == 0 {
		return 0
	}
	return int(l[len(l)-1].Before + l[len(l)-1].Count)
}

// At returns the world rank at a place, or NoPeer.
func (l RankList) At(place uint64) int32 {
	if place >= uint64(l.Len()) {
		return NoPeer
	}
	r := &l[0]
	if len(l) > 1 {
		r = &l[sort.Search(len(l), func(i int) bool { return uint64(l[i].Before) > place })-1]
	}
	return max(NoPeer, r.First+(int32(place)-r.Before)*r.Stride)
}

// Communicator is the members of an MPI communicator, window or file. An intercommunicator's two groups are in one list.
type Communicator struct {
	World *World
	// Traced counts the members that left a trace.
	Traced int
	ranks  RankList
	places map[int32]int32 // by world rank, if there are too many ranges to search in turn
}

// NewCommunicator returns the communicator whose members are those of the groups, in order.
func NewCommunicator(world *World, groups ...RankList) *Communicator {
	const fewRanges = 8
	c := &Communicator{World: world}
	for _, r := range slices.Concat(groups...) {
		r.Before = int32(c.ranks.Len())
		c.ranks = append(c.ranks, r)
	}
	if len(c.ranks) > fewRanges {
		c.places = map[int32]int32{}
	}
	for place, rank := range c.Members() {
		if c.places != nil {
			c.places[rank] = int32(place)
		}
		if world.Process(rank) != nil {
			c.Traced++
		}
	}
	return c
}

// Size counts the members.
func (c *Communicator) Size() int { return c.ranks.Len() }

// Members yields each member's place and world rank.
func (c *Communicator) Members() iter.Seq2[int, int32] {
	return func(yield func(int, int32) bool) {
		for _, r := range c.ranks {
			for i := range r.Count {
				if !yield(int(r.Before+i), r.First+i*r.Stride) {
					return
				}
			}
		}
	}
}

// Place returns a world rank's place in the communicator, and whether it is a member.
func (c *Communicator) Place(rank int32) (int32, bool) {
	if c.places != nil {
		place, ok := c.places[rank]
		return place, ok
	}
	for _, r := range c.ranks {
		stride := cmp.Or(r.Stride, 1)
		if step := (rank - r.First) / stride; step >= 0 && step < r.Count && r.First+step*stride == rank {
			return r.Before + step, true
		}
	}
	return 0, false
}
