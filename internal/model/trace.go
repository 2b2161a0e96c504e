package model

import (
	"path/filepath"
	"slices"
	"time"
)

// Trace is one recorded run.
type Trace struct {
	Dir     string
	Command []string
	// Streams are the paths of the trace's streams, and StreamSizes their sizes in bytes.
	Streams     []string
	StreamSizes []int64
	Length      Nanos
	// Quota is the cgroup's limit in cores, or 0.
	Quota float64
	// Signal is the signal that killed the program, or 0.
	Signal int
	// Status is the highest exit status of the program or its ranks.
	Status int
	// EndUnknown says that some recorder did not note how its program ended.
	EndUnknown bool

	Processes []*Process // indexed by ProcessID
	Threads   []*Thread  // indexed by ThreadID
	Objects   []Object   // indexed by ObjectID
	Tables
	// Commands is indexed by CommandID. It is empty if the run had only one.
	Commands []Command
	Worlds   []*World
	Clocks   []*Clock
	// Launchers are the processes that are left out of Processes, because they only started the ranks.
	Launchers []*Process

	// Warnings say what was cut short, dropped or not traced.
	Warnings []string
	// Losses are the warnings that come from the events, and so stay true however the run goes on.
	Losses []string

	// RecorderClocks has the clock of each recorder that traced a process, by the recorder's directory.
	RecorderClocks map[string]*Clock
	// ClockOrigin is the first clock's reading at the start of the run.
	ClockOrigin Nanos
}

// Warn adds a warning, unless the trace already has it.
func (t *Trace) Warn(warning string) {
	const most = 1000
	if len(t.Warnings) > most {
		return
	}
	if len(t.Warnings) == most {
		warning = "there are more warnings than these, which are left out"
	}
	if !slices.Contains(t.Warnings, warning) {
		t.Warnings = append(t.Warnings, warning)
	}
}

// Size returns the number of bytes in all streams.
func (t *Trace) Size() (size int64) {
	for _, one := range t.StreamSizes {
		size += one
	}
	return size
}

// IsLive reports whether some stream was still being written when it was read.
func (t *Trace) IsLive() bool {
	isLive := func(p *Process) bool { return p.LiveStream != nil || p.Recording.Alive != 0 }
	return slices.ContainsFunc(t.Processes, isLive) || slices.ContainsFunc(t.Launchers, isLive)
}

// TimeOn turns a clock reading of the recorder in dir into a time of the run. It fails if that recorder traced nothing.
func (t *Trace) TimeOn(dir string, nanos int64) (Nanos, bool) {
	clock := t.RecorderClocks[filepath.Clean(dir)]
	if clock == nil {
		return 0, false
	}
	return max(0, clock.At(min(Nanos(nanos), Forever))-t.ClockOrigin), true
}

// Origin returns when the run began, in nanoseconds since 1970, or 0 if that is not known.
func (t *Trace) Origin() Nanos {
	if p := t.firstWithWallTime(); p != nil {
		return p.WallStart - p.Begin
	}
	return 0
}

// StartedAt returns the time of day at which the first process started, or zero if that is not known.
func (t *Trace) StartedAt() time.Time {
	if p := t.firstWithWallTime(); p != nil {
		return time.Unix(0, int64(p.WallStart))
	}
	return time.Time{}
}

func (t *Trace) firstWithWallTime() *Process {
	for _, p := range t.Processes {
		if p.WallStart != 0 {
			return p
		}
	}
	return nil
}

// ThreadsByHost returns the threads of each host, in the order of the hosts' first processes.
func (t *Trace) ThreadsByHost() (hosts [][]*Thread) {
	places := map[string]int{}
	for _, p := range t.Processes {
		at, known := places[p.Host]
		if !known {
			at, hosts = len(hosts), append(hosts, nil)
			places[p.Host] = at
		}
		hosts[at] = append(hosts[at], p.Threads...)
	}
	return hosts
}
