package model

import (
	"math"

	"holdup/internal/format"
)

// Role is a rank's part in a transfer.
type Role uint8

// The roles.
const (
	Sends Role = iota
	Receives
	Probes     // finds a message, and leaves it
	Collective // takes part in a collective
	// Completes is no transfer, but the step that ends one.
	Completes
)

// Shape says who needs whom in a collective.
type Shape uint8

// The shapes.
const (
	NToN Shape = iota
	OneToN
	NToOne
	Scan
	UnknownShape
)

// NoPeer stands for any rank, or for one that is not known.
const NoPeer = -1

// Transfer is one rank's side of a message or a collective.
type Transfer struct {
	// Begin is when the call that started it began. Closing is the call that saw it end, if it is Closed.
	Begin        Nanos
	Closing      Interval
	Bytes        int64
	Communicator ObjectID
	// Peer is the world rank of the other side, or of the root.
	Peer int32
	// Tag is a message's tag, or a collective's round.
	Tag                 int32
	Stack, ClosingStack StackID
	// Thread and Closer made those two calls. They are places in the process's Threads.
	Thread, Closer int32
	Role           Role
	Shape          Shape
	Closed         bool
	// Void says that it was cancelled, or failed.
	Void bool
}

// Step is what one call did to a transfer. Those with one Request belong together, and may be
// different threads'. A step that is not Closed opens its request.
type Step struct {
	Transfer
	Request uint64
}

// The outcomes of a complete event.
const (
	requestVoid  = 1
	requestFreed = 2
)

func (b *ThreadDigest) addStep(e *format.Event) {
	call := &b.lastCall
	step := Step{Transfer: Transfer{Begin: call.Begin, Closing: call.Interval, Stack: call.Stack, ClosingStack: call.Stack}}
	if call.End != b.Now {
		step.Begin, step.Closing = b.Now, Interval{b.Now, b.Now}
	}
	with := func(role Role, group, peer, tag, bytes, request uint64) {
		step.Role, step.Communicator, step.Tag, step.Request = role, b.source.ObjectOf(group), int32(tag), request
		step.Peer, step.Bytes = b.source.worldRank(step.Communicator, peer), int64(min(bytes, math.MaxInt64>>8))
		step.Closed = request == 0
	}
	switch e.Kind {
	case format.KindSend:
		send := e.Send()
		with(Sends, send.Group, send.Peer, send.Tag, send.Bytes, send.Request)
	case format.KindPost:
		post := e.Post()
		with(Receives, post.Group, post.Peer-1, 0, 0, post.Request)
		if step.Closed = false; post.Peer == 0 {
			b.Wildcards++
		}
	case format.KindReceive:
		receive := e.Receive()
		with(Receives, receive.Group, receive.Peer, receive.Tag, receive.Bytes, receive.Request)
		if step.Closed = true; receive.Request == 0 && call.Peer == 0 {
			b.Wildcards++
		}
	case format.KindPeek:
		peek := e.Peek()
		with(Probes, peek.Group, peek.Peer, peek.Tag, 0, 0)
		if call.Peer == 0 {
			b.Wildcards++
		}
	case format.KindCollective:
		collective := e.Collective()
		with(Collective, collective.Group, collective.Root, collective.Round, collective.Bytes, collective.Request)
		step.Shape = Shape(min(collective.Shape, uint64(UnknownShape)))
	case format.KindComplete:
		complete := e.Complete()
		step.Role, step.Request = Completes, complete.Request
		step.Void, step.Closed = complete.Outcome == requestVoid, complete.Outcome != requestFreed
	}
	b.sink.AddStep(step)
}

// beginNamed takes the start of a runtime's call.
func (b *ThreadDigest) beginNamed(span *Span) {
	s := b.source
	if span.Peer != 0 && s.group(span.Object) != nil {
		span.Peer = s.worldRank(span.Object, uint64(span.Peer-1)) + 1
	}
	if span.Kind == format.WaitFinalize {
		s.Session.End, s.Finalized = b.Now, true
	}
}
