package message

import (
	"context"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/link/wait"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// mostSuspects bounds the missing ranks that a stuck call looks at, as thousands of calls may each lack thousands.
const mostSuspects = 32

// Culprit is the thread that a call which never ended is charged to, and where that was last seen.
type Culprit struct {
	Thread model.ThreadID
	Stack  model.StackID
}

// finalState is where a rank's communication stood at the end.
type finalState struct {
	// thread represents the rank. It was last seen in stack, and in the call span if it is stuck.
	thread  model.ThreadID
	stack   model.StackID
	span    model.Span
	waits   bool
	inCalls bool // of its runtime
	// begunCollectives counts the collectives that it had begun on each communicator.
	begunCollectives map[model.ObjectID]int32
	// open are its requests that never ended, and underway counts its sends without a receive.
	open     []matchedEndpoint
	underway map[destination]int
}

type destination struct {
	communicator model.ObjectID
	rank         int32
}

// instanceCall is an instance of a collective as the ranks in one blocking function see it. Without a name, the call is
// a non-blocking one.
type instanceCall struct {
	communicator model.ObjectID
	sequence     int32
	name         model.NameID
}

// ending is the final states of all ranks.
type ending struct {
	*graph.Graph
	states []*finalState // by ProcessID
	// missing remembers what thousands of ranks in one collective would each work out again.
	missing map[instanceCall]*graph.MissingPeers
}

// FindStuck says whom each call that never ended was waiting for. The graph must have its partners.
func FindStuck(ctx context.Context, g *graph.Graph) (map[model.ThreadID]*graph.MissingPeers, map[model.ThreadID]Culprit, error) {
	var stuck []*graph.Timeline
	for _, thread := range g.Threads {
		if thread.Process.World != nil && thread.Kinds.Has(spec.Message) {
			if t := g.Timeline(thread); t.IsStuckInRuntime() {
				stuck = append(stuck, t)
			}
		}
	}
	missing, culprits := map[model.ThreadID]*graph.MissingPeers{}, map[model.ThreadID]Culprit{}
	if len(stuck) == 0 {
		return missing, culprits, nil
	}

	e := &ending{Graph: g, states: make([]*finalState, len(g.Processes)), missing: map[instanceCall]*graph.MissingPeers{}}
	err := stage.Run(ctx, len(g.Processes), func(i int) *finalState { return finalStateOf(g, g.Processes[i]) }, func(i int, state *finalState) { e.states[i] = state })
	if err != nil {
		return nil, nil, err
	}
	for _, t := range stuck {
		span, _ := t.FinalWait()
		p := t.Thread.Process
		peers := e.missingFor(p, &span)
		missing[t.Thread.ID] = peers
		for _, rank := range peers.Ranks[:min(len(peers.Ranks), mostSuspects)] {
			// Of several, one that is not stuck itself is the nearest to the root cause.
			if other := p.World.Process(int32(rank)); other != nil {
				state := e.states[other.ID]
				if _, found := culprits[t.Thread.ID]; !found || !state.inCalls {
					culprits[t.Thread.ID] = Culprit{state.thread, state.stack}
				}
			}
		}
	}
	return missing, culprits, nil
}

func finalStateOf(g *graph.Graph, p *model.Process) *finalState {
	t := g.Representative(p)
	state := &finalState{thread: t.Thread.ID, stack: t.LastStack(), inCalls: t.IsStuckInRuntime(), begunCollectives: map[model.ObjectID]int32{}, underway: map[destination]int{}}
	state.span, state.waits = t.FinalWait()
	transfers, partners := g.Transfers(p), g.Partners(p)
	for i := range transfers.Len() {
		x, partner := transfers.At(i), partners.At(i)
		if x.Role == model.Collective && !x.Void {
			state.begunCollectives[x.Communicator] = x.Tag + 1
		}
		if x.Role == model.Sends && !x.Void && !partner.Found && p.World != nil && p.World.Process(x.Peer) != nil {
			state.underway[destination{x.Communicator, x.Peer}]++
		}
		if !x.Closed && x.ClosingStack == x.Stack && x.Closing.Begin == x.Begin { // It was not freed either.
			state.open = append(state.open, matchedEndpoint{*x, *partner})
		}
	}
	return state
}

func (e *ending) missingFor(p *model.Process, span *model.Span) *graph.MissingPeers {
	communicator := e.Objects[span.Object].Communicator
	switch {
	case communicator != nil && (span.Kind == format.WaitCollective || span.Kind == format.WaitFinalize):
		return e.missingFrom(instanceCall{span.Object, e.states[p.ID].begunCollectives[span.Object], span.Name})
	case span.Peer > 0:
		return &graph.MissingPeers{Ranks: []int{int(span.Peer - 1)}}
	case span.Kind != format.WaitMessage:
		return &graph.MissingPeers{}
	case communicator != nil:
		return &graph.MissingPeers{Any: true}
	}
	return e.missingForRequests(p)
}

// missingForRequests goes by all of a rank's open requests, as a call that never ended does not say which it had.
func (e *ending) missingForRequests(p *model.Process) *graph.MissingPeers {
	missing, posted := &graph.MissingPeers{}, map[destination]int{}
	var senders []int
	for _, s := range e.states[p.ID].open {
		peer := p.World.Process(s.Peer)
		switch {
		case s.Role == model.Collective && !s.Void && e.Objects[s.Communicator].Communicator != nil:
			missing.Ranks = append(missing.Ranks, e.missingFrom(instanceCall{communicator: s.Communicator, sequence: s.Tag}).Ranks...)
		case s.Peer == model.NoPeer:
			missing.Any = true
		case s.Role == model.Sends && !s.partner.Found && (peer == nil || !e.awaits(peer, p, s.Communicator)):
			missing.Ranks = append(missing.Ranks, int(s.Peer))
		case s.Role == model.Receives:
			from := destination{s.Communicator, s.Peer}
			posted[from]++
			if peer == nil || posted[from] > e.states[peer.ID].underway[destination{s.Communicator, int32(p.Rank)}] {
				missing.Ranks = append(missing.Ranks, int(s.Peer))
			}
			senders = append(senders, int(s.Peer))
		}
	}
	if len(missing.Ranks) == 0 && !missing.Any {
		missing.Ranks = senders // Each has a message under way, but it may have the wrong tag.
	}
	slices.Sort(missing.Ranks)
	missing.Ranks = slices.Compact(missing.Ranks)
	return missing
}

// awaits reports whether a rank has posted a receive that may be for a sender's message.
func (e *ending) awaits(receiver, sender *model.Process, communicator model.ObjectID) bool {
	return slices.ContainsFunc(e.states[receiver.ID].open, func(s matchedEndpoint) bool {
		return s.Role == model.Receives && s.Communicator == communicator && (s.Peer == model.NoPeer || int(s.Peer) == sender.Rank)
	})
}

// missingFrom lists the members that had not begun an instance. A call is written only when it ends, so a member that is
// stuck in the instance has only the ones before it. One that is stuck in another function is missing.
func (e *ending) missingFrom(call instanceCall) *graph.MissingPeers {
	if missing := e.missing[call]; missing != nil {
		return missing
	}
	missing, communicator := &graph.MissingPeers{}, e.Objects[call.communicator].Communicator
	for _, rank := range communicator.Members() {
		if p := communicator.World.Process(rank); p != nil {
			state := e.states[p.ID]
			begun := state.begunCollectives[call.communicator]
			if state.waits && state.span.Object == call.communicator && state.span.Name == call.name {
				begun++
			}
			if begun > call.sequence {
				continue
			}
		}
		missing.Ranks = append(missing.Ranks, int(rank))
	}
	slices.Sort(missing.Ranks)
	e.missing[call] = missing
	return missing
}

// endStuck charges a call that never ended to what the rank that it lacked did meanwhile.
func (l *Linker) endStuck(w *wait.Waiter, c *caller) {
	missing := l.partition.MissingPeers[w.Thread.ID]
	segment := model.Segment{Reason: model.Anyone, Kind: w.Span.Kind}
	if culprit, found := l.matched.Stuck[w.Thread.ID]; found {
		segment.Reason, segment.Cause, segment.Stack = model.Awaited, culprit.Thread, culprit.Stack
	} else if missing != nil && len(missing.Ranks) > 0 {
		segment.Reason = model.Unexplained
	}
	if missing != nil && segment.Reason != model.Unexplained {
		c.explainPolls(w, &segment)
	}
	w.Finish(&segment)
}
