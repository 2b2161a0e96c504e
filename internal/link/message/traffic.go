// Package message links the waits of ranks for each other.
//
// It works in four steps, none of which needs the ranks in one time order. A Router sorts each rank's transfers by peer and
// by communicator. Match then finds the partners of one rank's messages, from its peers' tables, and Gather the instances
// of one communicator's collectives. Last, the Linker cuts one rank's calls into segments.
package message

import (
	"maps"
	"slices"

	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// clockNoise is how far the clocks of one host's processes may seem apart, as each reads its own.
const clockNoise = 20 * model.Microsecond

// peerBuckets bounds a rank's tables in each direction, so that their number does not grow with the square of the job's size.
const peerBuckets = 256

// Routes are a process's transfers, with its stream's own ids and times.
type Routes struct {
	All store.Table[model.Transfer]
	// ByPeer has its messages, by routeOf, and ByCommunicator its collectives.
	ByPeer         map[int]store.Table[model.Transfer]
	ByCommunicator map[model.ObjectID]store.Table[model.Transfer]
	// Senders are the ranks that it received from, up to mostSenders.
	Senders []int32
}

const mostSenders = 32

func routeOf(peer int32, sends bool) int {
	if sends {
		return int(peer) % peerBuckets
	}
	return int(peer)%peerBuckets + peerBuckets
}

// hasPartner reports whether a transfer is an endpoint of a message. Only the end of a receive says what it got.
func hasPartner(x *model.Transfer) bool {
	return !x.Void && x.Role != model.Collective && x.Peer >= 0 && (x.Role == model.Sends || x.Closed)
}

// Router makes a process's routes from its transfers, which it is given in the order of their begins.
type Router struct {
	store          *store.Store
	all            route
	byPeer         *[2 * peerBuckets]*route
	byCommunicator map[model.ObjectID]*route
	senders        []int32
	// edited says that a transfer has changed since it was routed, so that all must be routed again.
	edited bool
}

type route = store.Builder[model.Transfer]

// NewRouter returns a router whose tables go to a store.
func NewRouter(s *store.Store) *Router {
	return &Router{store: s, all: store.NewBuilder[model.Transfer](s, graph.TransferLayout)}
}

func (r *Router) newRoute() *route {
	return new(store.NewBuilder[model.Transfer](r.store, graph.TransferLayout))
}

// Add takes the next transfer.
func (r *Router) Add(x *model.Transfer) {
	*r.all.Next() = *x
	if !r.edited {
		r.route(x)
	}
}

// Len counts the transfers so far.
func (r *Router) Len() int { return r.all.Len() }

// Edit returns an earlier transfer to be completed. That is slow.
func (r *Router) Edit(place int) *model.Transfer {
	r.edited = true
	return r.all.Edit(place)
}

func (r *Router) route(x *model.Transfer) {
	if r.byPeer == nil {
		r.byPeer, r.byCommunicator = new([2 * peerBuckets]*route), map[model.ObjectID]*route{}
	}
	switch {
	case hasPartner(x):
		own := &r.byPeer[routeOf(x.Peer, x.Role == model.Sends)]
		if *own == nil {
			*own = r.newRoute()
		}
		*(*own).Next() = *x
		if x.Role != model.Sends && len(r.senders) < mostSenders && !slices.Contains(r.senders, x.Peer) {
			r.senders = append(r.senders, x.Peer)
		}
	case x.Role == model.Collective && !x.Void:
		own := r.byCommunicator[x.Communicator]
		if own == nil {
			own = r.newRoute()
			r.byCommunicator[x.Communicator] = own
		}
		*own.Next() = *x
	}
}

// Finish returns the routes.
func (r *Router) Finish() Routes {
	all := r.all.Finish()
	if r.edited {
		*r = Router{store: r.store}
		transfers := all.Cursor(r.store, nil)
		for x := range transfers.All() {
			r.route(x)
		}
	}
	routes := Routes{All: all, Senders: r.senders}
	if r.byPeer == nil {
		return routes
	}
	routes.ByPeer, routes.ByCommunicator = map[int]store.Table[model.Transfer]{}, map[model.ObjectID]store.Table[model.Transfer]{}
	for key, own := range r.byPeer {
		if own != nil {
			routes.ByPeer[key] = own.Finish()
		}
	}
	for communicator, own := range r.byCommunicator {
		routes.ByCommunicator[communicator] = own.Finish()
	}
	return routes
}

// Traffic is the routes of all ranks. It is safe for concurrent use.
type Traffic struct {
	trace  *model.Trace
	store  *store.Store
	routes map[*model.Process]*Routes
	// members has the collectives of each communicator's members.
	members map[model.ObjectID][]member
	// Gapped says that some events are missing, so that counting alone would pair the wrong endpoints.
	Gapped bool
	// tolerance is how much earlier than its send a message may seem to arrive.
	tolerance model.Nanos
}

type member struct {
	process     *model.Process
	collectives store.Table[model.Transfer]
}

// NewTraffic lists the routes of a trace whose worlds are known, and whose clocks agree as well as an alignment says.
func NewTraffic(trace *model.Trace, s *store.Store, routes map[*model.Process]*Routes, alignment graph.Alignment) *Traffic {
	t := &Traffic{trace: trace, store: s, routes: routes, members: map[model.ObjectID][]member{}, tolerance: clockNoise + alignment.Worst}
	for _, p := range trace.Processes {
		if p.World == nil {
			continue
		}
		t.Gapped = t.Gapped || slices.ContainsFunc(p.Threads, func(thread *model.Thread) bool { return len(thread.Gaps) > 0 })
		for _, own := range slices.Sorted(maps.Keys(routes[p].ByCommunicator)) {
			if id := p.Translation.ObjectOf(uint64(own)); t.communicator(id) != nil {
				t.members[id] = append(t.members[id], member{p, routes[p].ByCommunicator[own]})
			}
		}
	}
	if t.Gapped {
		t.tolerance += alignment.Uncertainty
	}
	return t
}

// communicator returns nil for an object that is none.
func (t *Traffic) communicator(id model.ObjectID) *model.Communicator {
	return t.trace.Objects[id].Communicator
}

// Communicators lists those that had collectives.
func (t *Traffic) Communicators() []model.ObjectID { return slices.Sorted(maps.Keys(t.members)) }

// MayReceiveFrom is false if a rank has no receives from the peers that a test accepts. It is told nil for an untraced one.
func (t *Traffic) MayReceiveFrom(p *model.Process, accepts func(peer *model.Process) bool) bool {
	return slices.ContainsFunc(t.routes[p].Senders, func(rank int32) bool { return accepts(p.World.Process(rank)) }) ||
		len(t.routes[p].Senders) == mostSenders
}
