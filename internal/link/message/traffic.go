// Package message links the waits of ranks for each other.
//
// It works in four steps, none of which needs the ranks in one time order. Route sorts each rank's transfers by peer and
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

// Route sorts a process's transfers.
func Route(s *store.Store, all store.Table[model.Transfer]) Routes {
	routes := Routes{All: all}
	if all.Len() == 0 {
		return routes
	}
	type builder = store.Builder[model.Transfer]
	var byPeer [2 * peerBuckets]*builder
	byCommunicator := map[model.ObjectID]*builder{}
	transfers := all.Cursor(s, nil)
	for x := range transfers.All() {
		switch {
		case hasPartner(x):
			route := &byPeer[routeOf(x.Peer, x.Role == model.Sends)]
			if *route == nil {
				*route = new(store.NewBuilder[model.Transfer](s, graph.TransferLayout))
			}
			*(*route).Next() = *x
			if x.Role != model.Sends && len(routes.Senders) < mostSenders && !slices.Contains(routes.Senders, x.Peer) {
				routes.Senders = append(routes.Senders, x.Peer)
			}
		case x.Role == model.Collective && !x.Void:
			route := byCommunicator[x.Communicator]
			if route == nil {
				route = new(store.NewBuilder[model.Transfer](s, graph.TransferLayout))
				byCommunicator[x.Communicator] = route
			}
			*route.Next() = *x
		}
	}

	routes.ByPeer, routes.ByCommunicator = map[int]store.Table[model.Transfer]{}, map[model.ObjectID]store.Table[model.Transfer]{}
	for route, b := range &byPeer {
		if b != nil {
			routes.ByPeer[route] = b.Finish()
		}
	}
	for communicator, b := range byCommunicator {
		routes.ByCommunicator[communicator] = b.Finish()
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
