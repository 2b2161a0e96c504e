package model

import (
	"slices"
	"syscall"

	"holdup/internal/format"
)

// ProcessID is a process's place in Trace.Processes.
type ProcessID int32

// NoProcess is the ID of a process that is not in Trace.Processes, such as a launcher.
const NoProcess ProcessID = -1

// Process is one process image: an exec starts another.
type Process struct {
	Interval
	ProcessFacts
	ID ProcessID
	// Stream is the path of its stream.
	Stream  string
	Threads []*Thread // the first is the main thread
	// Last is the thread that ended it, by exit or exec, or else the main thread.
	Last      *Thread
	Recording Recording
	// Vanished says that it lived on unrecorded after End.
	Vanished bool
	// Exited says that it ended by exit or exec.
	Exited bool
	// Finalized says that it is a rank that reached MPI_Finalize.
	Finalized bool
	// Signal is what killed it, if its recorder or its parent saw that.
	Signal syscall.Signal
	// World is nil unless it is a rank.
	World       *World
	Rank        int
	Translation Translation
	Usage       *Usage

	// Recorder numbers the `holdup record` that traced it. A job has one for each rank.
	Recorder int32
	// WallStart is when it started, in nanoseconds since 1970, or 0 if that is not known.
	WallStart Nanos
	// LocalEnd is its end on its own clock. A second reading of its stream ends the threads there.
	LocalEnd Nanos
	// LiveStream is set if its stream was still being written. It keeps what the first pass saw, for second readings.
	LiveStream *format.Stream
}

// ProcessFacts is what a process's own stream says of it.
type ProcessFacts struct {
	PID, ParentPID int
	Host           string
	Executable     string
	Command        []string
	// CPUs is the affinity bit mask that it started with.
	CPUs   []byte
	Forked bool
	// Modules are the file names of the code that it was seen to use.
	Modules []string
	// OwnModules are those that came with no package, so that the user can probably rebuild them.
	OwnModules []string
	// Notes are the stream's definitions that are passed on to analyses as they are, such as labels and file names.
	Notes []Definition
	// Session is a rank's time from the return of MPI_Init to the call of MPI_Finalize.
	Session Interval
	// ProbeStart is about how long the probe took to load and start.
	ProbeStart Nanos
	// LacksChannels says that its probe was too old to tell who ended a blocked call.
	LacksChannels bool
	GPU           DeviceFacts
}

// Recording says which parts of a process's life were recorded.
type Recording struct {
	// Pauses are those of the whole process, in order.
	Pauses []Interval
	// Starved are the parts of Pauses that nobody asked for: the trace had no room.
	Starved []Interval
	// Cut is the time before which events were dropped, or 0.
	Cut Nanos
	// Alive is when the process was last known to run, if it was still running, or 0.
	Alive Nanos
}

// ProcessTableKey identifies a process or thread by its pid or tid. Those are unique only under one recorder, since
// ranks may run on different hosts or in different containers.
type ProcessTableKey struct {
	recorder int32
	id       int
}

// TableKey returns the key of a pid or tid that occurs in the process's events.
func (p *Process) TableKey(id int) ProcessTableKey { return ProcessTableKey{p.Recorder, id} }

// ThreadNumbered returns the process's thread with a Number, or nil.
func (p *Process) ThreadNumbered(number int) *Thread {
	at, found := slices.BinarySearchFunc(p.Threads, number, func(t *Thread, number int) int { return t.Number - number })
	if !found {
		return nil
	}
	return p.Threads[at]
}

// IsCrash reports whether a signal is one that a process brings on itself, such as SIGSEGV.
func IsCrash(signal syscall.Signal) bool {
	return slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, syscall.SIGILL, syscall.SIGFPE, syscall.SIGSYS}, signal)
}
