package message

import (
	"sort"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/store"
)

// collectives is a rank's cursors on the tables of one communicator.
type collectives struct {
	communicator *model.Communicator
	instances    store.Cursor[Instance]
	arrivals     store.Cursor[model.Arrival]
}

// seenInstance is an instance of a collective as it was when a call ended.
type seenInstance struct {
	*Instance
	*collectives
	// until is the call's end, plus the clocks' error.
	until model.Nanos
}

// instanceOf finds the instance that a transfer is a part of. The result lasts until the next call.
func (l *Linker) instanceOf(r *rank, x *model.Transfer, span *model.Span) (seen seenInstance, found bool) {
	c := r.communicators.Of(x.Communicator)
	if c.communicator == nil {
		instances := l.matched.Instances[x.Communicator]
		c.communicator, c.arrivals = l.matched.communicator(x.Communicator), l.partition.ArrivalsAt(x.Communicator)
		c.instances = instances.Cursor(l.partition.Store, nil)
	}
	at := c.instances.After(model.Nanos(x.Tag) - 1)
	if at == c.instances.Len() || c.instances.At(at).Round != int64(x.Tag) {
		return seen, false
	}
	return seenInstance{c.instances.At(at), c, span.End + l.matched.tolerance}, true
}

// came counts the ranks that had begun it. The rank itself is always one.
func (i *seenInstance) came() int { return max(1, i.cameBy(i.until)) }

// cameBy counts the ranks that had come by a time.
func (i *seenInstance) cameBy(time model.Nanos) int {
	if i.LastTime <= time {
		return int(i.Count)
	}
	return sort.Search(int(i.Count), func(at int) bool { return i.arrivals.At(int(i.First)+at).Time > time })
}

// arrival returns the dependency on the rank that came at a place in time order.
func (i *seenInstance) arrival(at int) dependency {
	switch at {
	case int(i.Count) - 1:
		return dependency{i.LastTime, i.LastThread, i.LastStack, format.WaitCollective}
	case int(i.Root):
		return dependency{i.RootTime, i.RootThread, i.RootStack, format.WaitCollective}
	}
	arrival := i.arrivals.At(int(i.First) + at)
	return dependency{arrival.Time, arrival.Thread, arrival.Stack, format.WaitCollective}
}

// isComplete reports whether every traced member had come.
func (i *seenInstance) isComplete() bool { return i.came() >= i.communicator.Traced }

func (i *seenInstance) hasRoot() bool { return i.Root >= 0 && i.RootTime <= i.until }

func (r *rank) isRoot(x *model.Transfer) bool { return int(x.Peer) == r.Rank }

// dependencyOf returns the arrival that a call waited for, and whether all that it may have waited for is known.
func (i *seenInstance) dependencyOf(r *rank, s *matchedEndpoint, span *model.Span) (needed dependency, known bool) {
	switch {
	case s.Shape == model.NToN, s.Shape == model.NToOne && r.isRoot(&s.Transfer):
		needed, known = i.arrival(i.came()-1), i.came() == i.communicator.Size()
	case s.Shape == model.OneToN && i.hasRoot():
		needed, known = i.arrival(int(i.Root)), true
	case s.Shape == model.Scan:
		own, _ := i.communicator.Place(int32(r.Rank))
		for at := i.cameBy(span.End) - 1; at >= 0 && !needed.exists(); at-- {
			if i.arrivals.At(int(i.First)+at).Place < int64(own) {
				needed = i.arrival(at)
			}
		}
	case s.Shape == model.UnknownShape:
		needed = i.lastBy(span.End)
	}
	// A tree makes a rank wait for more than the operation itself requires.
	if span.Length() > longestMove(s) {
		if last := i.lastBy(span.End); last.exists() && last.time > needed.time && stalled(s, span, needed.time, last.time) {
			needed = last
		}
	}
	if needed.exists() && span.Kind == format.WaitFinalize {
		needed.kind = span.Kind
	}
	return needed, known || s.Shape != model.NToN && i.communicator.Traced == i.communicator.Size()
}

// lastBy returns the last arrival by a time, if there was one.
func (i *seenInstance) lastBy(time model.Nanos) (last dependency) {
	if came := i.cameBy(time); came > 0 {
		last = i.arrival(came - 1)
	}
	return last
}

// edgeTo returns a call's dependency on the instance, whether or not it had to wait.
func (i *seenInstance) edgeTo(r *rank, s *matchedEndpoint, span *model.Span) model.Edge {
	edge := model.Edge{Class: model.FromSomeRanks, Object: s.Communicator, First: i.First, Closed: i.LastTime, Party: int32(i.communicator.Traced)}
	switch {
	case s.Shape == model.OneToN, s.Shape == model.NToOne && !r.isRoot(&s.Transfer):
		// The edge from a root is a message's, since it is the only arrival that counts.
	case s.Shape == model.Scan:
		own, _ := i.communicator.Place(int32(r.Rank))
		edge.First += int64(i.Count)
		for ; edge.Count < i.Count; edge.Count++ {
			earlier := i.arrivals.At(int(edge.First) + int(edge.Count))
			if earlier.Place >= int64(own) || earlier.Time > span.End {
				break
			}
			edge.Time = max(edge.Time, earlier.Time)
		}
	default:
		edge.Count, edge.Time = int32(i.cameBy(span.End)), i.lastBy(span.End).time
		if s.Shape != model.NToOne {
			edge.Class = model.FromAllRanks
		}
	}
	return edge
}
