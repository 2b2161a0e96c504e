package model

// Role is a rank's part in a transfer.
type Role uint8

// The roles.
const (
	Sends Role = iota
	Receives
	Probes     // finds a message without receiving it, as MPI_Probe does
	Collective // takes part in a collective operation
	// Completes occurs only in a Step: it ends a request, as MPI_Wait does.
	Completes
)

// Shape says which members of a collective operation depend on which.
type Shape uint8

// The shapes.
const (
	NToN   Shape = iota // each depends on all, as in MPI_Allreduce
	OneToN              // each depends on the root, as in MPI_Bcast
	NToOne              // the root depends on all, as in MPI_Reduce
	Scan                // each depends on the lower ranks
	UnknownShape
)

// NoPeer stands for any rank, or for one that is not known.
const NoPeer = -1

// Transfer is one rank's endpoint of a message, or its part in a collective operation.
type Transfer struct {
	// Begin is when the call that started it began.
	Begin Nanos
	// Closing is the call that completed it, if it is Closed. For a blocking call, that is the same call.
	Closing      Interval
	Bytes        int64
	Communicator ObjectID
	// Peer is the world rank of the other endpoint, or of the root.
	Peer int32
	// Tag is a message's tag, or a collective's sequence number on its communicator.
	Tag                 int32
	Stack, ClosingStack StackID
	// Thread made the starting call, and Closer the completing one. They are places in the process's Threads.
	Thread, Closer int32
	Role           Role
	Shape          Shape
	Closed         bool
	// Void says that it was cancelled, or failed.
	Void bool
}

// Step is what one call did to a transfer. A blocking call is one step. A non-blocking transfer has one step that is
// not Closed, and a later one with the same Request, possibly in another thread, that completes it.
type Step struct {
	Transfer
	Request uint64
}
