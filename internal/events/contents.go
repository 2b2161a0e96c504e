package events

import (
	"math/bits"

	"holdup/internal/format"
	"holdup/internal/model"
)

// Contents is what is known of some events before they are played, so that a format can write its header first.
type Contents struct {
	// Counts is by Kind.
	Counts [kindCount]int64
	// Regions, Counters, UsedTracks and RawKinds list what the events name, in rising order.
	Regions    []model.RegionID
	Counters   []model.NameID
	UsedTracks []TrackID
	RawKinds   []format.Kind
}

// Instances are consecutive collectives of one communicator, with the numbers from First up to but without End.
type Instances struct {
	Communicator model.ObjectID
	First, End   int32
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

// set is a bit set of small numbers.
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

// list returns the members in rising order.
func (s *set[T]) list() (members []T) {
	for at, word := range *s {
		for ; word != 0; word &= word - 1 {
			members = append(members, T(64*at+bits.TrailingZeros64(word)))
		}
	}
	return members
}

// usedIDs collects the ids that events name, for the lists of a Contents.
type usedIDs struct {
	regions  set[model.RegionID]
	counters set[model.NameID]
	tracks   set[TrackID]
	rawKinds set[format.Kind]
}

// noteIDs adds those of an event other than an Enter, a Leave or a Raw.
func (u *usedIDs) noteIDs(e *Event) {
	switch e.Kind {
	case RangeStart, Mark:
		u.regions.add(e.Region)
		u.tracks.add(e.Track)
	case Curve:
		u.regions.add(e.Region)
	case Reading:
		u.counters.add(e.Name)
	}
}

func (u *usedIDs) addAll(c *Contents) {
	u.regions.addAll(c.Regions)
	u.counters.addAll(c.Counters)
	u.tracks.addAll(c.UsedTracks)
	u.rawKinds.addAll(c.RawKinds)
}

// moveTo adds the ids to the lists of a Contents, and forgets them.
func (u *usedIDs) moveTo(c *Contents) {
	u.addAll(c)
	c.Regions = u.regions.list()
	c.Counters = u.counters.list()
	c.UsedTracks = u.tracks.list()
	c.RawKinds = u.rawKinds.list()
	*u = usedIDs{}
}

func (p *Player) sumContents() {
	var all usedIDs
	for _, thread := range p.Threads {
		own := p.Of(thread.ID)
		all.addAll(own)
		for kind, count := range own.Counts {
			p.Counts[kind] += count
		}
	}
	all.moveTo(&p.Contents)
}
