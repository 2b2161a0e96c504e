package index

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// Reason says why a thread was not working during a leg.
type Reason uint8

// The reasons.
const (
	Working     Reason = iota // it was: this is the time between legs
	Known                     // it was working, in Stack
	Unrecorded                // nothing is known of it
	Blocked                   // on the outside
	Held                      // Cause held the lock, and released it from Stack
	Queued                    // as the object's Queue says; Cause released it last
	Awaited                   // Cause ended the wait from Stack, or by ending
	Late                      // Cause reached the barrier last, from Stack
	WakeUp                    // the wait had been released, from Stack
	Anyone                    // no particular thread could have ended it
	Unexplained               // something ended it that the trace does not show
)

// Leg is a part of a span that has one reason and one cause.
type Leg struct {
	model.Interval
	// Met and CauseMet are when the thread and a late Cause came to where they last met.
	Met, CauseMet model.Nanos
	Cause         model.ThreadID
	Stack         model.StackID
	Site          model.StackID // the thread's own stack
	Object        model.ObjectID
	// Region is the stack of the parallel region that the thread is in, if it is in one.
	Region model.StackID
	// Waiters is how many threads it stands for, which is more than one only in a Queue.
	Waiters int32
	Kind    format.WaitKind
	Reason  Reason
	// Tracked says that samples list Object among the locks that they hold.
	Tracked bool
	// Holding says that the thread itself holds some lock.
	Holding bool
	// FailedPoll marks an early part of a wait for a message. If that is Late, its last leg has the times of the meeting.
	FailedPoll bool
}

// Waits reports whether the thread waits for another during the leg.
func (l *Leg) Waits() bool { return l.Reason > Blocked }

// HasCause reports whether Cause names a thread.
func (l *Leg) HasCause() bool { return l.Reason >= Held && l.Reason <= Late }
