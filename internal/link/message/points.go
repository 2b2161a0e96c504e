package message

import (
	"holdup/internal/link/wait"
	"holdup/internal/model"
)

// points is a rank's last synchronisation points with the others.
//
// A wait is explained by what two ranks did since they last met, and they meet at every message and collective. But where
// one came later than the other and neither waited, its lag is older than that point. So the rank keeps, for each other
// rank, the last point at which that one was not behind.
type points struct {
	byRank wait.States[int32, point]
	// together says when all members of a communicator were last in one place.
	together wait.History[*model.Communicator, model.Nanos]
}

// point is when the rank itself and the other came to a synchronisation point.
type point struct {
	own, other model.Nanos
	known      bool
}

func (p *points) note(other int, own, theirs model.Nanos) {
	if last := p.byRank.Of(int32(other)); own >= last.own {
		*last = point{own, theirs, true}
	}
}

// lastMet returns when the rank and a late one came to their last synchronisation point.
func (r *rank) lastMet(late *model.Process) (own, other model.Nanos) {
	met := *r.points.byRank.Of(int32(late.Rank))
	if !met.known {
		met = point{own: r.Session.Begin, other: min(r.Session.Begin, late.Session.Begin)}
	}
	for _, visit := range r.points.together {
		if visit.Point <= met.own {
			break
		}
		if _, member := visit.Place.Place(int32(late.Rank)); member {
			return visit.Point, visit.Point
		}
	}
	return met.own, met.other
}

// noteArrival takes the start of a transfer. A rank that was waiting for it goes on from there together with this one.
func (l *Linker) noteArrival(r *rank, x *model.Transfer, partner *model.Partner) {
	if partner.Waited {
		r.points.note(int(x.Peer), x.Begin, x.Begin)
	}
	isAwaited := x.Shape == model.OneToN && r.isRoot(x) || x.Shape == model.NToOne && !r.isRoot(x)
	if x.Role != model.Collective || x.Void || !isAwaited {
		return
	}
	instance, found := l.instanceOf(r, x, &model.Span{Interval: model.Interval{End: x.Begin}})
	if !found {
		return
	}
	noteIfWaiting := func(thread model.ThreadID, waiting model.Interval) {
		if waiting.Length() > 0 && waiting.Begin < x.Begin {
			came := min(x.Begin, waiting.End)
			r.points.note(l.processOf(thread).Rank, came, came)
		}
	}
	if x.Shape == model.NToOne && instance.Root >= 0 {
		noteIfWaiting(instance.RootThread, instance.RootWaiting)
	}
	for at := 0; x.Shape == model.OneToN && at < int(instance.Root); at++ {
		arrival := instance.arrivals.At(int(instance.First) + at)
		noteIfWaiting(arrival.Thread, arrival.Waiting)
	}
}

// noteSyncPoints notes the synchronisation points of a transfer that a call has seen end.
func (l *Linker) noteSyncPoints(r *rank, s *matchedEndpoint, span *model.Span) {
	// needed says that the call depended on one of another rank.
	needed := func(other int, came model.Nanos) {
		came = min(came, span.End)
		r.points.note(other, max(came, span.Begin), came)
	}
	if s.Role != model.Collective {
		partner := l.partnerOf(s, span)
		if partner != nil && (s.Role != model.Sends || partner.Begin > span.Begin && partner.Begin < span.End) {
			needed(int(s.Peer), partner.Begin)
		}
		return
	}

	instance, found := l.instanceOf(r, &s.Transfer, span)
	switch {
	case !found:
	case (s.Shape == model.NToN || s.Shape == model.UnknownShape) && instance.LastTime <= span.End && instance.isComplete():
		r.points.together.Note(instance.communicator, instance.LastTime)
	case s.Shape == model.NToOne && r.isRoot(&s.Transfer):
		for at := range instance.came() {
			arrival := instance.arrival(at)
			needed(l.processOf(arrival.thread).Rank, arrival.time)
		}
	default:
		if arrival, _ := instance.dependencyOf(r, s, span); arrival.exists() {
			needed(l.processOf(arrival.thread).Rank, arrival.time)
		}
	}
}
