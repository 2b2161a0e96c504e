package replay

import (
	"slices"

	"holdup/internal/eventqueue"
	"holdup/internal/model"
	"holdup/internal/store"
)

// mostUnused is how many nodes of one object are kept that nobody is waiting at. One that is needed again is made anew.
const mostUnused = 4

// barrierNodes are the rounds of one barrier, or the collectives of one communicator, that actors are passing.
type barrierNodes struct {
	object   model.ObjectID
	arrivals store.Cursor[model.Arrival]
	live     []*barrierNode
	spare    *barrierNode
}

// barrierNode is one round. With it, a round takes one look-up for each thread, and not one for each pair.
type barrierNode struct {
	*barrierNodes
	first int64
	// latest has, for each count of arrivals that has been looked up, the latest of their times in each variant.
	latest   []model.Nanos
	resolved int32
	// waiters are by the count that they need, of which wanted is the greatest. blocked says that a source will wake the node.
	waiters eventqueue.Queue[ticket]
	wanted  int32
	blocked bool
	// inside counts the actors that are waiting at it, and left those that have passed.
	inside, left int32
}

func (s *simulation) nodeFor(a *actor) *barrierNode {
	step := a.step
	if a.nodes == nil || a.nodes.object != step.Object {
		if s.barriers[step.Object] == nil {
			s.barriers[step.Object] = &barrierNodes{object: step.Object, arrivals: s.ix.ArrivalsAt(step.Object)}
		}
		a.nodes = s.barriers[step.Object]
	}
	nodes := a.nodes
	for _, node := range slices.Backward(nodes.live) {
		if node.first == step.First {
			return node
		}
	}
	if len(nodes.live) >= mostUnused {
		if at := slices.IndexFunc(nodes.live, func(node *barrierNode) bool { return node.inside == 0 }); at >= 0 {
			nodes.retire(nodes.live[at])
		}
	}
	node := nodes.spare
	if node == nil {
		node = &barrierNode{}
	}
	*node = barrierNode{barrierNodes: nodes, first: step.First, latest: node.latest[:0], waiters: node.waiters}
	nodes.live, nodes.spare = append(nodes.live, node), nil
	return node
}

func (nodes *barrierNodes) retire(node *barrierNode) {
	at := slices.Index(nodes.live, node)
	nodes.live, nodes.spare = slices.Delete(nodes.live, at, at+1), node
}

// waitForArrivals sets met as lookUp does, to when the last of the arrivals came that a step needs.
func (s *simulation) waitForArrivals(a *actor) bool {
	step := a.step
	if a.node == nil {
		a.node = s.nodeFor(a)
		a.node.inside++
	}
	node := a.node
	if node.resolved < step.Count {
		node.wanted = max(node.wanted, step.Count)
		s.resolve(node)
	}
	if node.resolved < step.Count {
		node.waiters.Add(model.Nanos(step.Count), 0, a.ticket())
		return false
	}

	copy(s.met, node.latest[int(step.Count-1)*len(s.met):])
	a.node = nil
	node.inside--
	node.left++
	if node.inside == 0 && (node.left >= step.Party || step.Awaits == someRanks && step.Count >= step.Party-1) {
		node.retire(node)
	}
	return true
}

// resolve looks up as many of a node's arrivals as have happened, and wakes the actors that need no more.
func (s *simulation) resolve(node *barrierNode) {
	for !node.blocked && node.resolved < node.wanted {
		arrival := node.arrivals.At(int(node.first) + int(node.resolved))
		if !s.lookUp(arrival.Thread, s.scale.of(arrival.Time), ticket{node: node}) {
			node.blocked = true
			break
		}
		for _, met := range s.met {
			if node.resolved > 0 {
				met = max(met, node.latest[len(node.latest)-len(s.met)])
			}
			node.latest = append(node.latest, met)
		}
		node.resolved++
	}
	for node.waiters.Len() > 0 {
		needed, waiter := node.waiters.First()
		if needed > model.Nanos(node.resolved) {
			return
		}
		node.waiters.Drop()
		s.ready = append(s.ready, waiter)
	}
}
