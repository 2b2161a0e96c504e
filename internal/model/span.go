package model

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Outcome says how a wait ended.
type Outcome uint8

// The outcomes.
const (
	Done       Outcome = iota
	GaveUp             // timed out, or interrupted by a signal
	Paused             // another wait began inside it, or recording paused
	Failed             // an error, a cancellation or a jump
	Unfinished         // it lasted as long as the recording
)

// Span is an interval in which a thread waits or is blocked. Spans do not overlap, and between them the
// thread works. A span of kind work is work whose stack is known without samples.
type Span struct {
	Interval
	// Expired is when a condition wait's time ran out, if it went on well past that, or 0.
	Expired Nanos
	Stack   StackID
	Object  ObjectID
	// Team is that of the innermost parallel region that the thread is in, or was last in.
	Team ObjectID
	// Mutex is the lock that a condition wait takes again before it ends.
	Mutex ObjectID
	// Name is the name of the call, such as MPI_Recv, if it has one.
	Name NameID
	// Peer is the tid that held the lock when the wait began, the pid of the child, or one more than
	// the world rank that the call is for.
	Peer    int32
	Kind    format.WaitKind
	Outcome Outcome
	Timed   bool
	// Resumed says that it continues a wait whose earlier span ended as Paused.
	Resumed bool
	// Holding says that the thread holds some lock meanwhile.
	Holding bool
	// Untracked marks a wait for a lock that Sample.Held never includes.
	Untracked bool
	// OnFile marks a collective call that reads or writes a file, and OnPartition a test for one part of a message.
	OnFile, OnPartition bool
}

// KindSet is a set of kinds of wait, with a bit for each.
type KindSet uint64

// Has reports whether the set has a kind that follows a rule.
func (s KindSet) Has(rule spec.Rule) bool {
	for code, kind := range spec.Waits {
		if s>>code&1 != 0 && kind.Rule == rule {
			return true
		}
	}
	return false
}

// blockedKinds are the kinds in which a thread waits for no other thread.
var blockedKinds = func() (kinds KindSet) {
	for code, kind := range spec.Waits {
		if kind.Rule == spec.Idle || kind.Rule == spec.Storage || kind.Rule == spec.Outside {
			kinds |= 1 << code
		}
	}
	return kinds
}()

// IsBlocked reports whether a kind is a blocked call, such as a sleep or a read, and so no wait for another thread.
func IsBlocked(kind format.WaitKind) bool { return blockedKinds>>kind&1 != 0 }
