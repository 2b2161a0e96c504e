package ingest

import (
	"math"

	"holdup/internal/format"
	"holdup/internal/model"
)

// The outcomes of a complete event.
const (
	requestVoid  = 1
	requestFreed = 2
)

// maxBytes bounds a transfer's size, so that sums of sizes do not overflow.
const maxBytes = math.MaxInt64 >> 8

// applyStep takes an event with the details of a message or collective. It belongs to the call that has just ended.
func (t *Thread) applyStep(e *format.Event) {
	if t.watch != nil {
		return // A watcher has the transfers from the first pass.
	}
	t.HasTransfers = true
	step := &t.reader.step
	if t.makeStep(step, e) {
		t.Wildcards++
	}
	t.sink.AddStep(step)
}

// makeStep fills in a step, and reports whether it starts a receive from any rank.
func (t *Thread) makeStep(step *model.Step, e *format.Event) (isWildcard bool) {
	r, call := t.reader, &t.lastSpan
	*step = model.Step{}
	step.Begin = call.Begin
	if call.End != t.Now {
		step.Begin = t.Now // the call left no span
	}
	step.Closing = model.Interval{Begin: step.Begin, End: t.Now}
	step.Stack, step.ClosingStack = call.Stack, call.Stack
	switch e.Kind {
	case format.KindSend:
		send := e.Send()
		r.setEndpoint(step, model.Sends, send.Group, send.Peer, send.Request)
		setContent(step, send.Tag, send.Bytes)
	case format.KindPost:
		post := e.Post()
		r.setEndpoint(step, model.Receives, post.Group, post.Peer-1, post.Request)
		step.Closed = false
		return post.Peer == 0
	case format.KindReceive:
		receive := e.Receive()
		r.setEndpoint(step, model.Receives, receive.Group, receive.Peer, receive.Request)
		setContent(step, receive.Tag, receive.Bytes)
		step.Closed = true
		return receive.Request == 0 && call.Peer == 0
	case format.KindPeek:
		probe := e.Peek()
		r.setEndpoint(step, model.Probes, probe.Group, probe.Peer, 0)
		setContent(step, probe.Tag, 0)
		return call.Peer == 0
	case format.KindCollective:
		collective := e.Collective()
		r.setEndpoint(step, model.Collective, collective.Group, collective.Root, collective.Request)
		setContent(step, collective.Round, collective.Bytes)
		step.Shape = model.Shape(min(collective.Shape, uint64(model.UnknownShape)))
	case format.KindComplete:
		complete := e.Complete()
		step.Role = model.Completes
		step.Request = complete.Request
		step.Void = complete.Outcome == requestVoid
		step.Closed = complete.Outcome != requestFreed
	}
	return false
}

func (r *reader) setEndpoint(step *model.Step, role model.Role, communicator, peer, request uint64) {
	step.Role = role
	step.Communicator = r.ObjectOf(communicator)
	step.Peer = r.worldRank(step.Communicator, peer)
	step.Request = request
	step.Closed = request == 0
}

func setContent(step *model.Step, tag, bytes uint64) {
	step.Tag = int32(tag)
	step.Bytes = int64(min(bytes, maxBytes))
}
