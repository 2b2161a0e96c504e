// Package spec states the trace format once. The Go types, the probe's C headers and the reference
// page are generated from it: run `make generate` after a change.
//
// Event kinds, their arguments and wait kinds are only ever appended. Every stream carries the
// signatures of its events, so a reader skips kinds and arguments that it does not know.
package spec

import "slices"

// Version changes only when older readers could no longer read a trace.
const Version = 1

// Type is how an argument is stored and shown.
type Type int

// The argument types.
const (
	Number    Type = iota // a varint
	Address               // a varint, shown in hex
	Wait                  // a varint that indexes Waits
	Stack                 // a varint, the id of a stack
	Object                // a varint, the id of an object
	Float                 // a varint, the bits of a float64 with its bytes reversed
	Signed                // a zigzag varint
	Name                  // a varint, the id of a name
	Region                // a varint, the id of a region
	Text                  // a length, then any bytes
	Addresses             // a length, then zigzag varints, each relative to the one before
)

// Blob reports whether values of the type start with their length in bytes.
func (t Type) Blob() bool { return t == Text || t == Addresses }

// Arg is one argument of an event.
type Arg struct {
	Name string
	Type Type
}

// Event describes one kind of event. Its code is its index in Events.
type Event struct {
	Name       string
	Definition bool // stored in chunks that are never dropped
	Derived    bool // made by holdup rather than the probe
	Running    bool // stores its RunningArgs as differences
	Args       []Arg
	Doc        string
}

// RunningArgs names the arguments that keep rising. A Running event stores such a one as a zigzag varint: its difference
// from the last of that name in the chunk, or from 0.
var RunningArgs = [...]string{"call", "start"}

// RunningPlace returns the index in RunningArgs of one of the event's arguments, or -1 if it is stored as it is.
func (e Event) RunningPlace(arg Arg) int {
	if !e.Running {
		return -1
	}
	return slices.Index(RunningArgs[:], arg.Name)
}

// MaxArgs bounds the arguments of one event.
const MaxArgs = 8

// Events is the event table. Code 0 ends a chunk.
var Events = slices.Concat(threadEvents, messageEvents, regionEvents, markerEvents, resourceEvents, windowEvents, wrappedEvents, scheduleEvents, coverageEvents, pythonEvents, channelEvents, deviceEvents, loopEvents, wasteEvents, pollEvents)

// Signature is an event's arguments as stored in a stream's header: n for a varint, b for a blob.
func (e Event) Signature() string {
	signature := make([]byte, len(e.Args))
	for i, arg := range e.Args {
		signature[i] = 'n'
		if arg.Type.Blob() {
			signature[i] = 'b'
		}
	}
	return string(signature)
}
