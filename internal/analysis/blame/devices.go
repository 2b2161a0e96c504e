package blame

import (
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
)

// IdleCharge is a device's idle time that is charged to one stack, in seconds.
type IdleCharge struct {
	Stack   model.StackID
	Seconds float64
	// Detail is shared by the charges of one root cause.
	Detail *IdleDetail
}

// IdleDetail describes how some code kept a device idle.
type IdleDetail struct {
	IdleRoute
	// Sampled, Blocked and WakeUp are as in Detail.
	Sampled, WakeUp bool
	Blocked         format.WaitKind
	// Culprits are the threads that ran the code, in order.
	Culprits []model.ThreadID
}

// IdleRoute is the first step from an idle stream towards the root cause.
type IdleRoute struct {
	// Launched says that the stream's next operation had been launched already.
	Launched bool
	// Kind is that of the launching thread's wait, in Site, or work if it did not wait for another thread.
	Kind format.WaitKind
	Site model.StackID
}

// IdleExplainer follows a device's idle time to its root causes, as any wait is followed. It has buckets of its own, so
// that only the samples of the idle time divide them.
type IdleExplainer struct {
	follower
	// swept is the ledger of the hosts' sweeps. Only those can divide lateness and unattributed waits.
	swept *ledger
	// routes reads the timelines that the follower is in the middle of.
	routes   *graph.Reader
	stream   model.ThreadID
	accounts []*idleAccount
	places   map[idleEntry]*idleAccount
}

type idleEntry struct {
	IdleRoute
	cause *bucket
}

type idleAccount struct {
	idleEntry
	nanos    model.Nanos
	culprits map[model.ThreadID]bool
}

// NewIdleExplainer returns an explainer for the time that the result covers.
func (r *Result) NewIdleExplainer(ix *index.Index) *IdleExplainer {
	e := &IdleExplainer{swept: r.ledger, routes: ix.NewReader(), places: map[idleEntry]*idleAccount{}}
	e.follower = follower{Reader: ix.NewReader(), ledger: newLedger(), weight: 1, found: e.enter}
	e.preempted = e.ledger.preemptedBucket(ix.Stacks)
	return e
}

// Add takes a time in which a device was idle, and the stream whose next operation ended that.
func (e *IdleExplainer) Add(stream *model.Thread, during model.Interval) {
	e.stream = stream.ID
	e.untilRelease(stream.ID, during, model.UnknownStack, false, 0)
}

func (e *IdleExplainer) enter(part model.Interval, cause *bucket) bool {
	key := idleEntry{e.routeAt(part.End), cause}
	account := e.places[key]
	if account == nil {
		account = &idleAccount{idleEntry: key, culprits: map[model.ThreadID]bool{}}
		e.places[key] = account
		e.accounts = append(e.accounts, account)
	}
	account.nanos += part.Length()
	if e.culprit != noThread && cause.isActivity() && !e.Threads[e.culprit].IsStream() {
		account.culprits[e.culprit] = true
	}
	return true
}

// routeAt says what the stream and its launching thread were doing in the instant before a time.
func (e *IdleExplainer) routeAt(time model.Nanos) IdleRoute {
	stream := e.routes.Of(e.stream)
	launcher := stream.Thread.Creator
	if time > stream.Thread.Begin {
		segment, _ := stream.SegmentBefore(time)
		if launcher = nil; segment.HasCause() {
			launcher = e.Threads[segment.Cause]
		}
	}
	if launcher == nil || launcher.IsStream() {
		return IdleRoute{Launched: true}
	}
	if own, _ := e.routes.Of(launcher.ID).SegmentBefore(time); own.Waits() {
		return IdleRoute{Kind: own.Kind, Site: e.Stacks.Plain(own.Site)}
	}
	return IdleRoute{}
}

// Charges divides the time among stacks. Nothing may be added afterwards.
func (e *IdleExplainer) Charges() (charges []IdleCharge) {
	for _, account := range e.accounts {
		key := account.cause.Key
		var shares []share
		if key.Purpose == forLateness || key.Purpose == forUnattributed {
			shares = e.swept.divide(e.swept.bucket(key))
		} else {
			shares = e.ledger.divide(account.cause)
		}
		detail := &IdleDetail{
			IdleRoute: account.IdleRoute, Sampled: key.Purpose > forUnexplained, WakeUp: key.Purpose == forWakeUp, Blocked: key.Blocked,
			Culprits: slices.Sorted(maps.Keys(account.culprits)),
		}
		for _, part := range shares {
			charges = append(charges, IdleCharge{part.stack, account.nanos.Seconds() * part.fraction, detail})
		}
	}
	return charges
}

// isOnDevice reports whether an entry is a wait for a device, or one that leads to an operation on a device.
func (l *ledger) isOnDevice(e entry) bool {
	return e.Kind == Kind(format.WaitGPU) || l.Buckets[e.Cause].Key.Purpose == forDevice
}
