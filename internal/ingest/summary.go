package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// Summary is all that one stream says, except for the records that went to its threads' sinks. Its ids and times
// are local.
type Summary struct {
	model.ProcessFacts
	model.Recording
	Tables model.TableLists
	// Objects is indexed by ObjectID. Its last entries are empty, and stand for Communicators.
	Objects       []Object
	Communicators []Communicator // each after its parent
	// Rank is nil unless the process is an MPI rank.
	Rank *format.Rank
	// Unknown and Startup are stacks of one frame in the executable, named model.Unknown and model.Startup.
	Unknown, Startup model.StackID

	// ClockID is the same for processes that share a clock.
	ClockID string
	// ToWall is what to add to a local time for the nanoseconds since 1970, or 0 if that is not known.
	ToWall model.Nanos
	// Started is when the probe started, and Latest is the time of the last event.
	Started, Latest model.Nanos
	// Initializing is when a rank called MPI_Init.
	Initializing model.Nanos
	// Finalized says that it called MPI_Finalize, so that Session has its End.
	Finalized bool
	// StopCode is the errno that stopped the recording at the time Stopped, or 0.
	StopCode uint64
	Stopped  model.Nanos
	// ExitedBy is the number of the thread that ended the process, or 0.
	ExitedBy int

	Threads                        []*Thread // sorted by number
	Creates, Forks, Execs, Renames []Action
	// Killed lists the children that it saw die of a signal.
	Killed []format.Killed
	// Reaps says when it reaped each child, by pid.
	Reaps map[int]model.Nanos
	Usage OpenUsage
	// Warnings say what was not traced, and Damage what could not be read.
	Warnings []string
	Damage   string

	live *format.Stream
}

// Action is something that a thread did to another thread or process: a create, fork, exec or rename.
type Action struct {
	Time  model.Nanos
	By    int // a thread's number
	Stack model.StackID
	// Target is the new process's pid, or the new thread's number.
	Target int
	// Handle is that of the renamed thread.
	Handle model.ObjectID
	// Text is the new name, or the path of the program to exec.
	Text string
	// ByRuntime says that it happened inside a call of an MPI or GPU runtime.
	ByRuntime bool
}

// LiveStream returns the stream as it was read if it was still being written, and otherwise nil. Second readings need
// it, as the file has changed by then. It does not survive encoding, so such a summary must stay in this process.
func (s *Summary) LiveStream() *format.Stream { return s.live }

// Close ends the threads and ranges that lasted as long as the process, at a local time, and returns the totals of its
// regions. The threads' last records go to sinks, which are in the order of Threads. It must be called only once.
func (s *Summary) Close(end model.Nanos, sinks []Sink) *model.Usage {
	for i, t := range s.Threads {
		t.sink = sinks[i]
		t.usage = &s.Usage
	}
	return s.close(end)
}

// close is Close for threads that still have the sinks that they were read with.
func (s *Summary) close(end model.Nanos) *model.Usage {
	for _, t := range s.Threads {
		if !t.Finished {
			t.close(end, model.Unfinished)
		}
	}
	s.closeRanges(end)
	return s.Usage.result()
}
