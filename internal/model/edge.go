package model

// EdgeClass says what sort of dependency an edge is.
type EdgeClass uint8

// The classes. Those from FromBarrier on come from a synchronisation point, and the others from one thread.
const (
	FromMessage     EdgeClass = iota // another rank's call that started or moved a message
	FromEnd                          // the end of a thread or child that was over before it was joined
	FromDevice                       // the launch of a stream's operation, or the end of one
	FromProgress                     // how far the cause of an Unreleased segment had got by its end
	GuessedChildEnd                  // the end of a child seems to have ended a blocked call
	GuessedPace                      // a thread that worked meanwhile seems to have set the segment's length
	FromBarrier                      // the threads that came to a barrier
	FromAllRanks                     // the ranks that came to a collective which nobody leaves before all have come
	FromSomeRanks                    // those that a call needs of any other collective, which may be none
)

// Edge is a dependency of a span or segment on what other threads had done by some time. It is there whether or not the
// thread had to wait, since a faster thread might have had to.
type Edge struct {
	// Target is the place of the span or segment among its thread's.
	Target int64
	// Time is when the dependency was met. It is never later than the target's end.
	Time Nanos
	// The dependency is on Count arrivals from First on, among those of Object, if the class has a synchronisation point.
	// Closed is when the last of the point's Party came.
	First        int64
	Closed       Nanos
	Count, Party int32
	Object       ObjectID
	// Otherwise it is on the thread Source, which was in Stack if that is known.
	Source ThreadID
	Stack  StackID
	Class  EdgeClass
}

// IsGuess reports whether the trace only suggests the dependency.
func (e *Edge) IsGuess() bool { return e.Class == GuessedChildEnd || e.Class == GuessedPace }

// HasArrivals reports whether the edge comes from a synchronisation point.
func (e *Edge) HasArrivals() bool { return e.Class >= FromBarrier }

// Arrival is one thread's coming to a synchronisation point: a barrier's round, or an instance of a collective.
type Arrival struct {
	Time Nanos
	// Waiting is the call in which the thread waited for the point. It is empty if there was none.
	Waiting Interval
	Thread  ThreadID
	Stack   StackID
	// Place is its rank within the communicator, if the collective is a scan.
	Place int64
}

// Partner is the other endpoint of a message, with the trace's ids and times.
type Partner struct {
	// Begin is when Starter began the call that started it, from Stack.
	Begin Nanos
	// Closing is the call in which Closer saw it end, from ClosingStack, if it is Closed.
	Closing             Interval
	Stack, ClosingStack StackID
	Starter, Closer     ThreadID
	// Found is false if the message has no other endpoint in the trace. Nothing else is set then but the times.
	Found, Closed bool
	// Waited says that the partner was waiting already when this side started.
	Waited bool
}
