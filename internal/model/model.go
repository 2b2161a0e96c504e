// Package model turns a trace's events into processes, threads and what each thread did.
//
// Each stream is first reduced by itself to a Digest, with ids and a clock of its own, so that this
// can happen in parallel or on the rank's node. A Trace then takes the digests in: Add merges their
// tables, Assemble finds what ranks share, and Settle, once the clocks are aligned, relates the
// processes. What went to a Sink still has the stream's ids and times, until a Translation is applied.
package model

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"

	"holdup/internal/format"
	"holdup/internal/symbol"
)

// Nanos is a time since the run began, or a length of time.
type Nanos int64

// Lengths of time.
const (
	Microsecond Nanos = 1000
	Millisecond Nanos = 1000 * Microsecond
	Second      Nanos = 1000 * Millisecond
)

// Seconds converts to seconds.
func (n Nanos) Seconds() float64 { return float64(n) / float64(Second) }

// Interval is the time from Begin up to End.
type Interval struct{ Begin, End Nanos }

// Always contains every other interval.
var Always = Interval{0, math.MaxInt64}

// Length is never negative.
func (i Interval) Length() Nanos { return max(0, i.End-i.Begin) }

// Within returns the part that lies in another interval.
func (i Interval) Within(other Interval) Interval {
	return Interval{max(i.Begin, other.Begin), min(i.End, other.End)}
}

// Trace is one recorded run.
type Trace struct {
	Dir     string
	Command []string
	// Streams are the paths of the streams to reduce and add.
	Streams     []string
	StreamSizes []int64
	Length      Nanos
	// Quota is the cgroup's limit in cores, or 0.
	Quota float64
	// Signal is the signal that killed the program, or 0.
	Signal int
	// Status is the highest that it or a rank exited with.
	Status int
	// EndUnknown says that some recorder has not told how its program ended.
	EndUnknown bool
	Processes  []*Process
	Threads    []*Thread // indexed by ThreadID
	Objects    []Object  // indexed by ObjectID
	Tables
	Worlds []*World
	Clocks []*Clock
	// Launchers are the processes that were left out, because they only started the ranks.
	Launchers []*Process
	// Missing says what was cut short, dropped or not traced.
	Warnings []string
	// Losses are those of them that come from the events, and will not change as the run goes on.
	Losses []string
	// Resolver names the code of raw streams. If it is nil, each reading makes its own.
	Resolver *symbol.Resolver

	recorders map[string]*recorder // by directory
	shared    map[sharedPlace]ObjectID
}

// Warn notes something that the trace lacks, once.
func (t *Trace) Warn(what string) {
	const most = 1000
	if len(t.Warnings) > most {
		return
	} else if len(t.Warnings) == most {
		what = "there are more warnings than these, which are left out"
	}
	if !slices.Contains(t.Warnings, what) {
		t.Warnings = append(t.Warnings, what)
	}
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
	// Notes are the definitions that the model itself has no use for.
	Notes []Definition
	// Session lasts from the end of its runtime's start to the start of its end, if it is a rank.
	Session Interval
}

// Process is one process image: an exec starts another.
type Process struct {
	Slots
	Interval
	ProcessFacts
	// Stream is the path of its stream.
	Stream  string
	Threads []*Thread // the first is the main thread
	// Last is the thread that ended it, by exit or exec, or else the main thread.
	Last *Thread
	// Recording has times of the run.
	Recording Recording
	// Vanished says that it lived on unrecorded after End.
	Vanished bool
	// Exited says that it ended by exit or exec, and Finalized that it began to end its runtime as a rank.
	Exited, Finalized bool
	// Signal is what killed it, if its recorder or its parent saw that.
	Signal syscall.Signal
	// World is nil unless it is a rank.
	World       *World
	Rank        int
	Translation Translation
	Usage       *Usage
	// Abandoned, once it is set and true, makes reading its stream again fail.
	Abandoned *atomic.Bool

	closed    Nanos // its end, on its own clock
	startedAt Nanos // since 1970, or 0
	digest    *Digest
	recorder  *recorder
	// lingering is its stream as it was first read, if that was still being written.
	lingering *format.Stream
}

// ProcessTableKey identifies a process or thread by its number, which is unique only under one recorder.
type ProcessTableKey struct {
	recorder *recorder
	id       int
}

// TableKey returns the key of a pid or tid that the process speaks of.
func (p *Process) TableKey(id int) ProcessTableKey { return ProcessTableKey{p.recorder, id} }

// Name is the program's file name.
func (p *ProcessFacts) Name() string {
	if len(p.Command) > 0 && p.Command[0] != "" {
		return filepath.Base(p.Command[0])
	}
	if p.Executable != "" {
		return filepath.Base(p.Executable)
	}
	return "process " + strconv.Itoa(p.PID)
}

// ThreadID is a thread's place in Trace.Threads.
type ThreadID int32

// Thread is one thread of one process image.
type Thread struct {
	Slots
	ThreadFacts
	ID      ThreadID
	Process *Process

	// Creator made it at the time Created, from CreateStack. A main thread's creator is the thread that
	// forked, spawned or exec'd its process.
	Creator     *Thread
	Created     Nanos
	CreateStack StackID
	// Runtime says that an MPI or GPU runtime started it, inside a call of its own.
	Runtime bool
}

// Is reports whether it is the other.
func (t *Thread) Is(other *Thread) bool { return t == other }

// ThreadFacts is what a thread's own events say of it.
type ThreadFacts struct {
	Interval
	// Number counts the process's threads in the order of their creation, from 1.
	Number int
	TID    int
	Name   string
	// Handle is the object that joins wait on.
	Handle ObjectID
	// Entry is its start routine. A main thread's is an unknown function of its executable.
	Entry StackID
	// Finished says that it ended by itself, and not with its process.
	Finished bool

	// Work is the CPU time of its working stretches, of which Unsampled is covered by no sample.
	Work, Unsampled Nanos
	// InLibcLocks is the part of its off-cpu time that went on libc's own locks.
	InLibcLocks Nanos
	// TailRunning is the share of its working time after the last sample that it was on a CPU.
	TailRunning float32
	// OnlyTimesOut says that no other thread ever ended one of its waits, and some timed out.
	OnlyTimesOut bool
	// CPUs is its affinity bit mask, if it took part in a team.
	CPUs []byte
	// Background says that it does little but sleep, time out or wait for signals, or is a runtime's.
	Background bool
	// Holds lists the locks, of those that were waited for, that it held at the end.
	Holds []ObjectID
	// Kinds are those of its spans, so that an analysis can pass over a thread that has none for it.
	Kinds KindSet
	// Wildcards counts its receives from any rank.
	Wildcards int
	// Stalled is how long it had been in its last wait or blocked call, if that never ended.
	Stalled Nanos
	// Gaps are the stretches that were not recorded.
	Gaps []Interval
}

// ObjectID is an object's place in Trace.Objects. 0 is none.
type ObjectID int32

// Object is something that threads wait on.
type Object struct {
	Process *Process // the first that used it
	Address uint64
	// Variable is its name, if it is a global.
	Variable string
	Shared   bool
	// Group is nil unless it is a communicator, window or file.
	Communicator *Communicator

	bit LockSet
}

// IsHelper reports whether an MPI or GPU runtime started the thread.
func (t *Thread) IsHelper() bool { return t.Runtime }
