// Package model turns a trace's events into processes, threads and what each thread did.
package model

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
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
	Length  Nanos
	// Quota is the cgroup's limit in cores, or 0.
	Quota float64
	// Signal is the signal that killed the program, or 0.
	Signal    int
	Processes []*Process
	Threads   []*Thread // indexed by ThreadID
	Objects   []Object  // indexed by ObjectID
	Stacks    *Stacks
	// Missing says what was cut short, dropped or not traced.
	Missing []string

	origin    int64
	reapedAt  Nanos // when the recorder saw the program end, or 0
	launchPID int
}

// Miss notes something that the trace lacks, once.
func (t *Trace) Miss(what string) {
	if !slices.Contains(t.Missing, what) {
		t.Missing = append(t.Missing, what)
	}
}

// Process is one process image: an exec starts another.
type Process struct {
	Slots
	Interval
	PID, ParentPID int
	Host           string
	Executable     string
	Command        []string
	// CPUs is the affinity bit mask that it started with.
	CPUs    []byte
	Forked  bool
	Threads []*Thread // the first is the main thread
	// Last is the thread that ended it, by exit or exec, or else the main thread.
	Last *Thread
	// Vanished says that it lived on unrecorded after End.
	Vanished bool

	stream *stream
}

// Name is the program's file name.
func (p *Process) Name() string {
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
	Interval
	ID      ThreadID
	Process *Process
	// Number counts the process's threads in the order of their creation, from 1.
	Number int
	TID    int
	Name   string
	// Handle is the object that joins wait on.
	Handle ObjectID
	// Entry is its start routine. A main thread's is an unknown function of its executable.
	Entry StackID

	// Creator made it at the time Created, from CreateStack. A main thread's creator is the thread that
	// forked, spawned or exec'd its process.
	Creator     *Thread
	Created     Nanos
	CreateStack StackID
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
	// Background says that it does little but sleep, time out or wait for signals.
	Background bool
	// Holds lists the locks, of those that were waited for, that it held at the end.
	Holds []ObjectID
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
}
