package model

// ThreadID is a thread's place in Trace.Threads.
type ThreadID int32

// TimelineType says what a Thread stands for.
type TimelineType uint8

// The types of timeline.
const (
	ProgramThread TimelineType = iota // a thread that the program started, or its main thread
	HelperThread                      // a thread that an MPI or GPU runtime started for its own use
	DeviceStream                      // a queue of work on a device, such as a GPU's stream
)

// Thread is one timeline of one process image: a thread, or a device's stream.
type Thread struct {
	ThreadFacts
	ID      ThreadID
	Process *Process

	// Creator started it at the time Created, from CreateStack. A main thread's creator is the thread that
	// forked, spawned or exec'd its process.
	Creator     *Thread
	Created     Nanos
	CreateStack StackID

	Type TimelineType
	// Device is that of a DeviceStream.
	Device Device
}

// Is reports whether it is the other thread.
func (t *Thread) Is(other *Thread) bool { return t == other }

// IsHelper reports whether it is a HelperThread.
func (t *Thread) IsHelper() bool { return t.Type == HelperThread }

// Resource is what timelines occupy while they work: a host's cores, or one of its devices.
type Resource struct {
	Host string
	// Device is empty for the host's cores.
	Device string
}

// Resource returns what the timeline occupies while it works.
func (t *Thread) Resource() Resource {
	if t.Type == DeviceStream {
		return Resource{Host: t.Process.Host, Device: t.Device.Key}
	}
	return Resource{Host: t.Process.Host}
}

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

	// Work is the CPU time that it used outside waits. Unsampled is the part of that which no sample covers.
	Work, Unsampled Nanos
	// TailRunning is the share of its working time after the last sample that it was on a CPU.
	TailRunning float32
	// OnlyTimesOut says that some of its waits timed out, and no other thread ever ended one.
	OnlyTimesOut bool
	// CPUs is its affinity bit mask, if it took part in a team.
	CPUs []byte
	// Background says that it does little but sleep, time out or wait for signals, or that it is a helper thread.
	Background bool
	// Holds lists the locks that it held at its end. Only locks that some thread waited for are known.
	Holds []ObjectID
	// Kinds has the kinds of its spans, so that an analysis can skip a thread with none of interest.
	Kinds KindSet
	// HasTransfers says that it started or completed a message or a collective.
	HasTransfers bool
	// Wildcards counts its receives from any rank.
	Wildcards int
	// Stalled is how long it had been in its last wait or blocked call, if that never ended.
	Stalled Nanos
	// Gaps are the intervals that were not recorded.
	Gaps []Interval
}
