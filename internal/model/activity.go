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
	Paused             // something else began inside it
	Failed             // an error, a cancellation or a jump
	Unfinished         // it lasted as long as the recording
)

// Span is a stretch in which a thread waits or is blocked. Spans do not overlap, and between them the
// thread works. A span of kind work is work whose stack is known without samples.
type Span struct {
	Interval
	// Expired is when a condition wait's time ran out, if it went on well past that, or 0.
	Expired Nanos
	Stack   StackID
	Object  ObjectID
	// Team is that of the innermost parallel region that the thread is in, or was last in.
	Team ObjectID
	// Mutex is what a condition wait takes again before it ends.
	Mutex ObjectID
	// Name is that of the call, if it has one.
	Name NameID
	// Peer is the tid that held the lock when the wait began, the pid of the child, or one more than
	// the world rank that the call is for.
	Peer    int32
	Kind    format.WaitKind
	Outcome Outcome
	Timed   bool
	// Resumed says that it continues a wait which something interrupted.
	Resumed bool
	// Holding says that the thread holds some lock meanwhile.
	Holding bool
	// Untracked marks a lock that samples do not list among those held.
	Untracked bool
}

// KindSet is a set of kinds of wait.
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

// Sample stands for the working time around it.
type Sample struct {
	Time Nanos
	// CPU and OffCPU are the working time that is nearer to it than to any other sample.
	CPU, OffCPU Nanos
	Stack       StackID
	Held        LockSet
	// Running is the share of the working time since the sample before that the thread was on a CPU.
	Running float32
}

// LockSet may claim a lock that it does not have, but never denies one that it has.
type LockSet uint32

// lockBit goes by what every process that shares the lock knows of it.
func (o *ObjectDigest) lockBit() LockSet {
	const golden = 0x9e3779b97f4a7c15
	if o.Place.Device != 0 {
		return 1 << (o.Place.Offset * golden >> 59)
	}
	return 1 << (o.Address * golden >> 59)
}

// Has reports whether the set may contain the lock.
func (s LockSet) Has(lock *Object) bool { return s&lock.bit != 0 }

// Act says what a Release does.
type Act uint8

// The acts.
const (
	Wake Act = iota // an unlock, signal or post
	Fork            // a master starts its team on the region at Stack
	Join            // and leaves it
)

// Release is something that may end other threads' waits.
type Release struct {
	Time   Nanos
	Stack  StackID
	Object ObjectID
	// Wakes is how many waits it may end; 0 means all.
	Wakes int32
	Act   Act
}

// Parallel is one run of a parallel region, as its master saw it.
type Parallel struct {
	Interval
	Stack StackID
	// Threads is the team's size, or 0 if the region never ended.
	Threads int32
}

// Sink receives what one thread did, each kind of record in time order.
type Sink interface {
	AddSpan(Span)
	AddSample(Sample)
	AddRelease(Release)
	AddParallel(Parallel) // in the order of their ends
	AddStep(Step)
	AddNote(Note)
}
