package model

import "holdup/internal/symbol"

// DeviceModule is the module of a frame that stands for an operation on a device: a kernel, a copy or a set. Such a frame
// lies on top of the stack that launched the operation, and is always that stack's site.
const DeviceModule = "<gpu>"

// DeviceTrack is the track of the regions that stand for operations, in exports and the viewer.
const DeviceTrack = "gpu"

// OnDevice reports whether a stack is that of an operation on a device.
func (s *Stacks) OnDevice(stack StackID) bool {
	return s.frames[s.nodes[stack].frame].Module == DeviceModule
}

// LaunchOf returns the stack that launched an operation, without its scope.
func (s *Stacks) LaunchOf(operation StackID) StackID { return s.nodes[operation].caller }

// launchSite returns the site of a stack that has entered a kernel's launch stub. The function that bears the kernel's
// name on the host is nvcc's too, so the site is its caller.
func (s *Stacks) launchSite(site StackID, stub string) StackID {
	node := &s.nodes[site]
	if outer := s.nodes[node.caller].site; outer != UnknownStack && symbol.IsStubOf(stub, s.frames[node.frame].Function) {
		return outer
	}
	return site
}

// Device is a GPU, as one process knows it.
type Device struct {
	// Key is equal for the processes of a host that share the device.
	Key        string
	UUID, Name string
	// Number is the process's own for it, which depends on CUDA_VISIBLE_DEVICES.
	Number int
}

// IsStream reports whether the timeline is a DeviceStream, and so no thread.
func (t *Thread) IsStream() bool { return t.Type == DeviceStream }

// SplitStreams returns new lists of the threads and of the devices' streams among some timelines.
func SplitStreams(timelines []*Thread) (threads, streams []*Thread) {
	threads = make([]*Thread, 0, len(timelines))
	for _, timeline := range timelines {
		if timeline.IsStream() {
			streams = append(streams, timeline)
		} else {
			threads = append(threads, timeline)
		}
	}
	return threads, streams
}

// DeviceFacts is what a process's stream says of its use of devices, beyond the timelines of their streams.
type DeviceFacts struct {
	// Traced says that the probe took part in it, even if no operation was recorded.
	Traced bool
	// Gaps are the intervals in which operations may have run that have no record, as Union gives them.
	Gaps []Interval
	// Untimed counts the launches that the probe only counted, to save time.
	Untimed int64
	// Pending counts the launches since the last one that has a record or was waited for: the process was killed, or a kernel hung.
	// FirstPending is the stack of the first one's operation.
	Pending      int
	FirstPending StackID
}

// OperationSort says what an operation does.
type OperationSort uint8

// The sorts.
const (
	Kernel OperationSort = iota
	Copy
	Set
	// Communication is a kernel of a collective library such as NCCL. It spins until its peers come, so it is no work.
	Communication
)

func (s OperationSort) String() string {
	return [...]string{"kernel", "copy", "set", "communication"}[s]
}

// Operation is one run of a kernel, copy or set on a stream. The stream's timeline has a span of work for each.
type Operation struct {
	// Interval is never empty, and leaves out any time that overlaps the stream's earlier operations.
	Interval
	// Launched is when the host queued it, which is never after Begin.
	Launched Nanos
	// Duration is its own time, including any overlap.
	Duration Nanos
	Bytes    int64
	// Stack is LaunchStack with the operation's frame on top.
	Stack, LaunchStack StackID
	Region             RegionID
	// Launcher is the Number of the thread that queued it, or 0 if the launch was not recorded.
	Launcher int32
	Sort     OperationSort
	// Pageable marks a copy between a device and host memory that is not pinned.
	Pageable bool
}

// Prerequisite is something that had to happen before a wait for a device could end, or before a stream's next operation
// could start: a launch, or the end of an operation. The runtime's ordering rules give it, whether or not anyone had to wait.
type Prerequisite struct {
	// Interval is the host's call, or the stream's time between two operations.
	Interval
	// Time is when it happened, which is never after End.
	Time Nanos
	// Source is the Number of the thread or stream on which it happened, in Stack.
	Source int32
	Stack  StackID
}

// Operation translates an operation in place.
func (t *Translation) Operation(o *Operation) {
	o.Interval = t.Interval(o.Interval)
	o.Launched = t.Time(o.Launched)
	o.Stack = t.Stack(o.Stack)
	o.LaunchStack = t.Stack(o.LaunchStack)
	o.Region = t.RegionOf(uint64(o.Region))
}

// Prerequisite translates a prerequisite in place.
func (t *Translation) Prerequisite(p *Prerequisite) {
	p.Interval = t.Interval(p.Interval)
	p.Time = t.Time(p.Time)
	p.Stack = t.Stack(p.Stack)
}
