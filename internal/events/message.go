package events

import "holdup/internal/model"

// Message is a message, or one rank's part in a collective. The events of both endpoints of a message have the same
// fields, except for Request, Peer, Blocking and Void.
type Message struct {
	// Request is the same in the two events of one endpoint, and unique in the process.
	Request uint64
	// From and To have NoThread if they are not known. A collective has the thread's own part in From.
	From, To Endpoint
	Bytes    int64
	// Communicator is 0 for a user message, which the program declared through Extrae's API.
	Communicator model.ObjectID
	// Peer is the world rank of the other endpoint or of the root, or model.NoPeer.
	Peer int32
	// Tag is a message's tag, or a collective's number on its communicator.
	Tag   int32
	Shape model.Shape
	// Blocking says that one call started and ended this endpoint, and Void that it was cancelled or failed.
	Blocking, Void bool
	// Whole says that the message has both endpoints, and that its Send and its Receive are both played.
	Whole bool
}

// HasRoot reports whether a collective has a root, which is then its Peer.
func (m *Message) HasRoot() bool {
	return m.Peer != model.NoPeer && (m.Shape == model.OneToN || m.Shape == model.NToOne)
}

// Endpoint is the sending or the receiving of a message.
type Endpoint struct {
	// Begin is when Starter began the call that started it.
	Begin model.Nanos
	// Closing is the call in which Closer saw it end. If none did, it is empty and at Begin.
	Closing         model.Interval
	Starter, Closer model.ThreadID
}

var unknownEndpoint = Endpoint{Starter: NoThread, Closer: NoThread}

// unclosedEndpoint returns an endpoint that no call was seen to end.
func unclosedEndpoint(starter model.ThreadID, begin model.Nanos) Endpoint {
	return Endpoint{Begin: begin, Closing: model.Interval{Begin: begin, End: begin}, Starter: starter, Closer: starter}
}
