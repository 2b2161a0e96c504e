package resources

import (
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Operation is what a call did to a file.
type Operation uint64

// The operations, as the io event numbers them.
const (
	Read Operation = iota
	Write
	Sync
	Open
	Close
)

// TinyBytes is the size below which a call's fixed cost outweighs its copying by far.
const TinyBytes = 512

// Use is one kind of call, from one stack, on one file.
type Use struct {
	Operation Operation
	File      model.NameID
	Kind      format.WaitKind
	Stack     model.StackID
}

// Traffic sums calls. The tiny ones moved some bytes, but fewer than TinyBytes.
type Traffic struct {
	Calls, Failed, Tiny int
	Bytes, TinyBytes    uint64
	Time, TinyTime      model.Nanos
}

// Add takes in other calls.
func (t *Traffic) Add(other Traffic) {
	t.Calls, t.Failed, t.Tiny = t.Calls+other.Calls, t.Failed+other.Failed, t.Tiny+other.Tiny
	t.Bytes, t.TinyBytes = t.Bytes+other.Bytes, t.TinyBytes+other.TinyBytes
	t.Time, t.TinyTime = t.Time+other.Time, t.TinyTime+other.TinyTime
}

// IO is a run's input and output.
type IO struct {
	Uses map[Use]*Traffic
	// UnseenRead and UnseenWritten are the bytes that only the kernel counted, for the threads that ended in the interval.
	UnseenRead, UnseenWritten uint64
	// Unchecked counts the processes whose end the probe did not see, so that the kernel was never asked.
	Unchecked int
}

// InputOutput returns nil if no process recorded its I/O.
func InputOutput(ix *index.Index, within model.Interval) (io *IO) {
	for _, p := range ix.Processes {
		if watching(p).IO == 0 {
			continue
		}
		if io == nil {
			io = &IO{Uses: map[Use]*Traffic{}}
		}
		if !p.Exited && contains(within, p.End) {
			io.Unchecked++
		}
		for _, note := range p.Notes {
			if note.Kind == format.KindIOUnseen && contains(within, note.Time) {
				io.UnseenRead, io.UnseenWritten = io.UnseenRead+note.IOUnseen().Read, io.UnseenWritten+note.IOUnseen().Written
			}
		}
		for _, thread := range p.Threads {
			for note := range notes(ix, thread, format.KindIO) {
				if contains(within, note.Time) {
					io.add(note.Event().IO())
				}
			}
		}
	}
	return io
}

func (io *IO) add(call format.IO) {
	one := Traffic{Calls: 1, Bytes: call.Bytes, Time: model.Nanos(call.Nanos)}
	if call.Code != 0 {
		one.Failed = 1
	}
	if call.Bytes > 0 && call.Bytes < TinyBytes {
		one.Tiny, one.TinyBytes, one.TinyTime = 1, one.Bytes, one.Time
	}
	use := Use{Operation(call.Operation), model.NameID(call.File), call.Kind, model.StackID(call.Stack)}
	if io.Uses[use] == nil {
		io.Uses[use] = &Traffic{}
	}
	io.Uses[use].Add(one)
}
