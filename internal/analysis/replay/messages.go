package replay

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
)

// usualEagerLimit is about the largest message that MPI libraries send before its receive is posted.
const usualEagerLimit = 8 << 10

// mail is what the extraction knows of transfers.
type mail struct {
	// eagerLimit follows what the latest sends were seen to do.
	eagerLimit  int64
	collectives map[*index.Round]*collective
}

// collective is a round that not all ranks have left yet.
type collective struct {
	number uint32
	left   int
	// seen counts the arrivals that have been looked at, and all is the cue for them.
	seen int
	all  cue
	// For a scan, byPlace has the arrivals and before the cues for all that precede a place.
	byPlace []*index.Side
	before  []cue
}

func newMail() mail {
	return mail{eagerLimit: usualEagerLimit, collectives: map[*index.Round]*collective{}}
}

func (x *extraction) deliver(side *index.Side) {
	if side.Closed && !side.Void {
		x.scribes[side.Process.Threads[side.Closer].ID].closing.Add(side.Closing.End, 0, side)
	}
}

func (x *extraction) startOf(side *index.Side) cue {
	return x.cueAt(x.scribes[side.Process.Threads[side.Thread].ID], side.Begin, side.Stack)
}

// awaitTransfers makes a call wait for all that the transfers which it ended had need of.
func (s *scribe) awaitTransfers() {
	for s.closing.Len() > 0 {
		end, side := s.closing.First()
		if end > s.span.End {
			break
		}
		switch s.closing.Drop(); {
		case side.Closing.Begin < s.span.Begin && end <= s.span.Begin:
		case side.Round != nil:
			s.needRound(side)
		case side.Role == model.Sends:
			s.needReceive(side)
		case side.Partner != nil:
			s.needs = append(s.needs, s.x.startOf(side.Partner))
		}
	}
	slices.SortFunc(s.needs, func(a, b cue) int { return cmp.Or(cmp.Compare(a.script, b.script), cmp.Compare(b.steps, a.steps)) })
	for i, need := range s.needs {
		if need.script != s.id && (i == 0 || need.script != s.needs[i-1].script) {
			s.await(need, plainEdge, 0)
		}
	}
	s.needs = s.needs[:0]
}

// needReceive makes a send wait for its receive, unless messages of its size are sent eagerly.
func (s *scribe) needReceive(send *index.Side) {
	x, receive := s.x, send.Partner
	if receive == nil || receive.Begin > s.span.End {
		x.eagerLimit = max(x.eagerLimit, send.Bytes)
		return
	}
	if send.Begin == s.span.Begin && s.late > slowestWakeUp && receive.Begin == s.span.Begin+s.late && s.leg.Stack == receive.Stack {
		x.eagerLimit = min(x.eagerLimit, send.Bytes-1)
	}
	if send.Bytes <= x.eagerLimit {
		return
	}
	need := x.startOf(receive)
	// Most networks move such a message only while the receiver is inside the library.
	if receive.Closing.Begin <= s.span.End {
		need = x.cueAt(x.scribes[receive.Process.Threads[receive.Closer].ID], receive.Closing.Begin, receive.ClosingStack)
	}
	s.needs = append(s.needs, need)
}

func (s *scribe) needRound(side *index.Side) {
	x, round := s.x, side.Round
	c := x.collectives[round]
	if c == nil {
		c = &collective{number: x.newRound()}
		x.collectives[round] = c
	}
	if c.left++; c.left >= round.Group.Traced {
		delete(x.collectives, round)
	}
	if s.span.Kind == format.WaitCollective || s.span.Kind == format.WaitFinalize {
		joinsAll := side.Shape == model.NToN || side.Shape == model.UnknownShape
		s.meet(Meeting{Site: s.span.Stack, Name: s.span.Name, Kind: s.span.Kind, joinsAll: joinsAll}, c.number, round.Group.Traced)
	}
	switch {
	case side.Shape == model.OneToN && round.Root != nil:
		s.needs = append(s.needs, x.startOf(round.Root))
	case side.Shape == model.OneToN, side.Shape == model.NToOne && side != round.Root:
	case side.Shape == model.Scan:
		s.needs = append(s.needs, x.earlierThan(side, c))
	default:
		g := x.gateOf(side.Communicator)
		for ; c.seen < len(round.Arrivals) && round.Arrivals[c.seen].Begin <= x.now; c.seen++ {
			g.admit(x.startOf(round.Arrivals[c.seen]))
			c.all = g.last()
		}
		s.needs = append(s.needs, c.all)
	}
}

// earlierThan returns the cue for the arrival of all ranks that precede a side in a scan.
func (x *extraction) earlierThan(side *index.Side, c *collective) cue {
	round, g := side.Round, x.gateOf(side.Communicator)
	placeOf := func(side *index.Side) int {
		place, _ := round.Group.Place(int32(side.Process.Rank))
		return int(place)
	}
	for ; c.seen < len(round.Arrivals); c.seen++ {
		place := placeOf(round.Arrivals[c.seen])
		c.byPlace = append(c.byPlace, make([]*index.Side, max(0, place+1-len(c.byPlace)))...)
		c.byPlace[place] = round.Arrivals[c.seen]
	}
	own := placeOf(side)
	for place := len(c.before); place <= own; place++ {
		if place > 0 && c.byPlace[place-1] != nil {
			g.admit(x.startOf(c.byPlace[place-1]))
			c.all = g.last()
		}
		c.before = append(c.before, c.all)
	}
	return c.before[own]
}
