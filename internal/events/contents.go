package events

import (
	"math/bits"

	"holdup/internal/format"
	"holdup/internal/model"
)

// Contents is what is known of events before they are played.
type Contents struct {
	Counts [kindCount]int64
	// Regions, Counters, UsedTracks and RawKinds list what the events name, in rising order.
	Regions    []model.RegionID
	Counters   []model.NameID
	UsedTracks []TrackID
	RawKinds   []format.Kind
}

// Rounds are collectives of one communicator that follow each other, from First up to but without End.
type Rounds struct {
	Group      model.ObjectID
	First, End int32
}

// Total counts the events of all kinds.
func (c *Contents) Total() (total int64) {
	for _, count := range c.Counts {
		total += count
	}
	return total
}

// HasAny reports whether there are events of some of these kinds.
func (c *Contents) HasAny(kinds Kinds) bool {
	for kind, count := range c.Counts {
		if count > 0 && kinds.Has(Kind(kind)) {
			return true
		}
	}
	return false
}

// set holds small numbers.
type set[T ~int32 | ~uint8] []uint64

func (s *set[T]) add(member T) {
	word := int(member) / 64
	if word >= len(*s) {
		*s = append(*s, make([]uint64, word+1-len(*s))...)
	}
	(*s)[word] |= 1 << (uint(member) % 64)
}

func (s *set[T]) addAll(members []T) {
	for _, member := range members {
		s.add(member)
	}
}

func (s *set[T]) list() (members []T) {
	for at, word := range *s {
		for ; word != 0; word &= word - 1 {
			members = append(members, T(64*at+bits.TrailingZeros64(word)))
		}
	}
	return members
}

// named collects the lists of a Contents.
type named struct {
	regions  set[model.RegionID]
	counters set[model.NameID]
	tracks   set[TrackID]
	raw      set[format.Kind]
}

func (n *named) note(e *Event) {
	switch e.Kind {
	case RangeStart, Mark:
		n.regions.add(e.Region)
		n.tracks.add(e.Track)
	case Curve:
		n.regions.add(e.Region)
	case Reading:
		n.counters.add(e.Name)
	}
}

func (n *named) addAll(c *Contents) {
	n.regions.addAll(c.Regions)
	n.counters.addAll(c.Counters)
	n.tracks.addAll(c.UsedTracks)
	n.raw.addAll(c.RawKinds)
}

// moveTo adds to a Contents' lists, and starts anew.
func (n *named) moveTo(c *Contents) {
	n.addAll(c)
	c.Regions, c.Counters, c.UsedTracks, c.RawKinds = n.regions.list(), n.counters.list(), n.tracks.list(), n.raw.list()
	*n = named{}
}

func (p *Player) sumContents() {
	var all named
	for _, thread := range p.Threads {
		own := p.Of(thread.ID)
		all.addAll(own)
		for kind, count := range own.Counts {
			p.Counts[kind] += count
		}
	}
	all.moveTo(&p.Contents)
}
