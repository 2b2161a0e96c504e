package message

import (
	"cmp"
	"math"
	"slices"

	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Call is one rank's part in an instance of a collective.
type Call struct {
	model.Transfer
	Process *model.Process
}

// IsRoot reports whether the rank is the collective's root.
func (c *Call) IsRoot() bool { return int(c.Peer) == c.Process.Rank }

// EachInstance visits a communicator's collectives in order, each with the calls of the members that were recorded.
func (t *Traffic) EachInstance(communicator model.ObjectID, visit func(sequence int32, calls []Call)) {
	// Each member gives several instances at a time, since thousands of members do not fit the processor's caches.
	var batch [16][]Call
	members := t.members[communicator]
	cursors, next := make([]store.Cursor[model.Transfer], len(members)), make([]int, len(members))
	first := int64(math.MaxInt64)
	for i := range members {
		cursors[i] = graph.TransfersOf(members[i].process, &members[i].collectives, t.store)
		first = min(first, int64(cursors[i].At(0).Tag))
	}
	for first != math.MaxInt64 {
		following := int64(math.MaxInt64)
		for i := range members {
			for ; next[i] < cursors[i].Len(); next[i]++ {
				call := cursors[i].At(next[i])
				at := int64(call.Tag) - first
				if at >= int64(len(batch)) {
					following = min(following, int64(call.Tag))
					break
				}
				if at >= 0 { // In a damaged trace, sequence numbers may run backwards.
					batch[at] = append(batch[at], Call{*call, members[i].process})
				}
			}
		}
		for at, calls := range &batch {
			if len(calls) > 0 {
				visit(int32(first)+int32(at), calls)
			}
			batch[at] = calls[:0]
		}
		first = following
	}
}

// Instance is one collective call of a communicator. It repeats the arrivals that every member needs.
type Instance struct {
	Round int64
	// First is the place of the first of its Count arrivals, which are in time order. A scan has them a second time
	// after those, in the order of their places.
	First int64
	// The last arrival was at LastTime, and the root's at RootTime. The root then waited during RootWaiting.
	LastTime, RootTime     model.Nanos
	RootWaiting            model.Interval
	LastThread, RootThread model.ThreadID
	LastStack, RootStack   model.StackID
	Count                  int32
	// Root is the root's place among the arrivals, or -1 if it has none.
	Root int32
}

var instanceLayout = store.Instants(5)

// Collectives are those of one communicator.
type Collectives struct {
	Instances store.Table[Instance]
	Arrivals  store.Table[model.Arrival]
}

// Gather finds the instances of a communicator's collectives. The trace must be settled.
func (t *Traffic) Gather(id model.ObjectID) Collectives {
	communicator := t.communicator(id)
	instances := store.NewBuilder[Instance](t.store, instanceLayout)
	arrivals := store.NewBuilder[model.Arrival](t.store, graph.ArrivalLayout)
	type sortKey struct {
		key  int64
		call int
	}
	var order []sortKey
	// add appends the calls in the order of a key.
	add := func(calls []Call, keyOf func(*Call) int64) {
		order = order[:0]
		for i := range calls {
			order = append(order, sortKey{keyOf(&calls[i]), i})
		}
		slices.SortFunc(order, func(a, b sortKey) int {
			if a.key != b.key {
				return cmp.Compare(a.key, b.key)
			}
			return a.call - b.call
		})
		for _, each := range order {
			arrivals.Append(arrivalOf(&calls[each.call], communicator))
		}
	}

	t.EachInstance(id, func(sequence int32, calls []Call) {
		instance := Instance{Round: int64(sequence), First: int64(arrivals.Len()), Count: int32(len(calls)), Root: -1}
		add(calls, func(call *Call) int64 { return int64(call.Begin) })
		last := arrivalOf(&calls[order[len(order)-1].call], communicator)
		instance.LastTime, instance.LastThread, instance.LastStack = last.Time, last.Thread, last.Stack
		for at, each := range order {
			if calls[each.call].IsRoot() {
				root := arrivalOf(&calls[each.call], communicator)
				instance.Root, instance.RootWaiting = int32(at), root.Waiting
				instance.RootTime, instance.RootThread, instance.RootStack = root.Time, root.Thread, root.Stack
			}
		}
		if slices.ContainsFunc(calls, func(call Call) bool { return call.Shape == model.Scan }) {
			add(calls, func(call *Call) int64 { return arrivalOf(call, communicator).Place })
		}
		instances.Append(instance)
	})
	return Collectives{instances.Finish(), arrivals.Finish()}
}

func arrivalOf(call *Call, communicator *model.Communicator) model.Arrival {
	arrival := model.Arrival{Time: call.Begin, Waiting: call.Closing, Thread: call.Process.Threads[call.Thread].ID, Stack: call.Stack}
	if call.Shape == model.Scan {
		place, _ := communicator.Place(int32(call.Process.Rank))
		arrival.Place = int64(place)
	}
	if !call.Closed {
		arrival.Waiting = model.Interval{Begin: call.Begin, End: call.Begin}
	}
	return arrival
}
