package model

import "holdup/internal/format"

// Reason says why a thread was not working during a segment.
type Reason uint8

// The reasons.
const (
	Working     Reason = iota // the thread did work: this is the time between segments
	Known                     // it worked in Stack, which is known without samples
	Unrecorded                // nothing is known of it
	Blocked                   // it waited for something outside the traced program
	Held                      // Cause held the lock, and released it from Stack
	Queued                    // several threads held the lock in turn; the lock's holds list them, and Cause was the last
	Awaited                   // Cause ended the wait from Stack, or by ending
	Late                      // Cause was the last to reach the barrier or to make its call, from Stack
	WakeUp                    // the wait had been released, from Stack, and the thread had yet to run
	Anyone                    // no particular thread could have ended the wait
	Unexplained               // something that the trace does not show ended the wait
)

// Segment is a part of a span that has one reason and one cause. A wait for a mutex, for example, has a segment in which
// the holder still had it, and then one in which the waiter woke up.
//
// A segment with a cause is an edge of the graph: it could not end before the cause had got as far as it had at End.
type Segment struct {
	Interval
	// Met is when the thread came to its last synchronisation point with a Late cause, and CauseMet when that did.
	Met, CauseMet Nanos
	Cause         ThreadID
	// Stack is where the cause acted, and Site where the thread itself waited.
	Stack, Site StackID
	Object      ObjectID
	// Region is the stack of the parallel region that the thread is in, if it is in one.
	Region StackID
	// Waiters is how many threads it stands for, which is more than one only among a lock's holds.
	Waiters int32
	Kind    format.WaitKind
	Reason  Reason
	// Tracked says that samples list Object among the locks that they hold.
	Tracked bool
	// Holding says that the thread itself holds some lock.
	Holding bool
	// FailedPoll marks a test for a message that had not come yet. If it is Late, the wait's last segment has Met.
	FailedPoll bool
	// Unreleased says that the cause had not acted yet when the segment ended, as when a wait times out.
	Unreleased bool
	// Tied marks the wake-up of a thread that came to a barrier in the same tick of the clock as the one that counts as last.
	Tied bool
}

// Waits reports whether the thread waits for another during the segment.
func (s *Segment) Waits() bool { return s.Reason > Blocked }

// IsUnlinked reports whether it is a whole call to other ranks, in which a sparse graph does not tell waiting from transfer.
func (s *Segment) IsUnlinked() bool {
	return s.Reason == WakeUp && (s.Kind == format.WaitMessage || s.Kind == format.WaitCollective)
}

// HasCause reports whether Cause names a thread.
func (s *Segment) HasCause() bool { return s.Reason >= Held && s.Reason <= Late }
