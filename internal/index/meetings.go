package index

import "holdup/internal/model"

// rankState is what the linker knows of one rank's past.
//
// A wait is explained by what two ranks did since they last met, and they meet at every message and
// collective. But where one came later than the other and neither waited, its lag is older than that
// meeting. So each direction keeps the last meeting at which the would-be late rank was not behind.
type rankState struct {
	met        map[int32]rendezvous                      // by the rank that may turn out late
	gatherings history[*model.Communicator, model.Nanos] // when all of a group were last in one place
	rounds     map[model.ObjectID]int32
	open       []*Side // that never ended
}

// rendezvous is when each of two ranks came to a meeting.
type rendezvous struct{ own, other model.Nanos }

func (l *linker) rankOf(p *model.Process) *rankState {
	state := &l.ranks[p.Threads[0].ID]
	if *state == nil {
		*state = &rankState{met: map[int32]rendezvous{}, rounds: map[model.ObjectID]int32{}}
	}
	return *state
}

func (l *linker) lastMet(waiting, late *model.Process) (own, other model.Nanos) {
	state := l.rankOf(waiting)
	met, known := state.met[int32(late.Rank)]
	if !known {
		met = rendezvous{waiting.Session.Begin, late.Session.Begin}
		met.other = min(met.other, met.own)
	}
	for _, g := range state.gatherings {
		if g.meeting <= met.own {
			break
		}
		if _, member := g.place.Place(int32(late.Rank)); member {
			return g.meeting, g.meeting
		}
	}
	return met.own, met.other
}

// meet notes the meetings of a side that has ended.
func (l *linker) meet(side *Side, span *model.Span) {
	round := side.Round
	switch {
	case round == nil && side.Partner == nil:
	case round == nil && side.Role == model.Sends:
		if side.Partner.Begin > span.Begin && side.Partner.Begin < span.End {
			l.meetWith(side.Process, side.Partner.Process, side.Partner.Begin, span)
		}
	case round == nil:
		l.meetWith(side.Process, side.Partner.Process, side.Partner.Begin, span)
	case round.Full() && (side.Shape == model.NToN || side.Shape == model.UnknownShape) && round.Arrivals[len(round.Arrivals)-1].Begin <= span.End:
		l.rankOf(side.Process).gatherings.note(round.Group, round.Arrivals[len(round.Arrivals)-1].Begin)
	case side.Shape == model.NToOne && side == round.Root:
		for _, other := range round.Arrivals {
			l.meetWith(side.Process, other.Process, other.Begin, span)
		}
	default:
		if n, _ := needInRound(side, span); n.thread != nil {
			l.meetWith(side.Process, n.thread.Process, n.time, span)
		}
	}
}

// meetWith notes that a rank's call had need of another's.
func (l *linker) meetWith(p, other *model.Process, came model.Nanos, span *model.Span) {
	note := func(waiting, late *model.Process, met rendezvous) {
		if state := l.rankOf(waiting); met.own >= state.met[int32(late.Rank)].own {
			state.met[int32(late.Rank)] = met
		}
	}
	came = min(came, span.End)
	if note(p, other, rendezvous{max(came, span.Begin), came}); came > span.Begin {
		note(other, p, rendezvous{came, came})
	}
}
