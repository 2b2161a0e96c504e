package events

import (
	"math"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// Kind says what an event is, and so which of its fields are set.
type Kind uint8

// The kinds up to CollectiveEnd come in pairs, on one thread. An end repeats its begin's fields, but for Time, Until and Cut.
const (
	// ThreadBegin is a thread's first event. Until is the time of its first wait or gap, or else of its end.
	ThreadBegin Kind = iota
	// ThreadEnd is its last, but for the stops of ranges that outlive it.
	ThreadEnd
	// Enter has Region, Track and Depth. Regions nest within their track, and tracks know nothing of each other.
	Enter
	Leave
	// WaitBegin starts a wait or a blocked call that lasts Until. It has Wait, Name, Object and Stack, and Why and
	// Reason from its main segment. If Peer is a thread, that ended the wait. Waits and gaps never overlap.
	// A runtime's call is a wait inside an Enter and a Leave on the track Calls.
	WaitBegin
	// WaitEnd has in Until the time of the next wait or gap, or else of the thread's end. It is played only if WaitBegin is.
	WaitEnd
	// GapBegin starts time that was not recorded. Regions, teams and virtual threads end before it, and begin
	// again after it. Until is as for waits.
	GapBegin
	GapEnd
	// TeamBegin starts the thread's part of a parallel region of the team Object. It has the region's Stack,
	// the master in Peer, and in Value the team's size, or 0. A member's part ends when it waits in the pool.
	TeamBegin
	TeamEnd
	// VirtualBegin says that the thread runs the virtual thread numbered Value.
	VirtualBegin
	VirtualEnd
	// RangeStart has Region, Track, Until, Given, and in Value a number that is unique in the process. Ranges overlap
	// freely, and go on through gaps. Both ends are on the thread that started it; Peer is the one that stopped it.
	RangeStart
	RangeStop
	// CollectiveBegin has a Message. Collectives that do not block may overlap.
	CollectiveBegin
	CollectiveEnd

	// Send has a Message, and comes just after the WaitBegin of the call that started it.
	Send
	// SendDone comes just before the WaitEnd of the call that saw a send end, unless the send was Blocking.
	SendDone
	// Post is to a receive what Send is to a send, unless the receive was Blocking.
	Post
	// Receive comes just before the WaitEnd of the call that got the message.
	Receive
	// Woken is an arrow from the thread Peer, at Time and in Stack, to the end of this thread's wait, at Until.
	// It lies inside that wait, and only comes if Peer is played.
	Woken
	// Release is an unlock, signal or post of Object, in Stack.
	Release
	// Create starts the thread Peer, or the process whose main thread that is, from Stack.
	Create
	// Launch queues an operation from Stack, which starts on the GPU's stream Peer at Until. It only comes if Peer is played.
	Launch
	// Sample has Stack, and in Value the nanoseconds of CPU time that it stands for.
	Sample
	// Mark has Region and Track.
	Mark
	// Reading has in Value what the thread's counter Name has risen by since the thread's first reading.
	Reading
	// Curve gives the process's own curve Region the value Float. That may be NaN or infinite.
	Curve
	// Heap has the process's live bytes in Value.
	Heap
	// Raw is an event as it was recorded. It comes just before what is made of it.
	Raw

	kindCount
)

var kindNames = [kindCount]string{
	"thread_begin", "thread_end", "enter", "leave", "wait_begin", "wait_end", "gap_begin", "gap_end", "team_begin", "team_end",
	"virtual_begin", "virtual_end", "range_start", "range_stop", "collective_begin", "collective_end", "send", "send_done",
	"post", "receive", "woken", "release", "create", "launch", "sample", "mark", "reading", "curve", "heap", "raw",
}

func (k Kind) String() string { return kindNames[k] }

// AllRaw lists every kind of recorded event.
func AllRaw() (kinds []format.Kind) {
	for code := range spec.Events {
		kinds = append(kinds, format.Kind(code))
	}
	return kinds
}

// Kinds is a set of kinds.
type Kinds uint32

// Everything is the set of all kinds. Raw events must still be asked for in Options.Raw.
const Everything Kinds = 1<<kindCount - 1

// KindsOf makes a set.
func KindsOf(kinds ...Kind) (set Kinds) {
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// Has reports whether a kind is in the set.
func (s Kinds) Has(kind Kind) bool { return s>>kind&1 != 0 }

// NoThread stands where there is no thread, or none is known.
const NoThread model.ThreadID = -1

// Event is one thing that a thread did, with the trace's ids and times. Fields that its kind does not name are zero.
type Event struct {
	Time, Until model.Nanos
	Value       uint64
	// Given is the id that the program gave a range.
	Given uint64
	// Message and Raw last as long as the batch.
	Message *Message
	Raw     *format.Event

	Thread model.ThreadID
	// Peer is NoThread in a wait without a cause. It need not be among the threads that are played.
	Peer   model.ThreadID
	Region model.RegionID
	Stack  model.StackID
	Object model.ObjectID
	Name   model.NameID
	Track  TrackID
	// Depth counts the regions of the track around this one.
	Depth int32

	Kind Kind
	// Wait is the kind as recorded, or WaitPool for what follows a team's last barrier. Why may say more, such as WaitLateSender.
	Wait, Why format.WaitKind
	Reason    model.Reason
	// Cut says that the program did not begin or end this here: a selection, a gap or the recording did.
	Cut bool
	// Master says that the thread leads the team.
	Master bool
}

// IsFunctionEdge reports whether it enters or leaves a function.
func (e *Event) IsFunctionEdge() bool {
	return (e.Kind == Enter || e.Kind == Leave) && e.Track == Functions
}

// Float is the value of a Curve.
func (e *Event) Float() float64 { return math.Float64frombits(e.Value) }
