// Code generated from internal/format/spec. DO NOT EDIT.

package format

// The kinds of event.
const (
	KindProcess          Kind = 1
	KindClock            Kind = 2
	KindModule           Kind = 3
	KindStack            Kind = 4
	KindObject           Kind = 5
	KindThread           Kind = 6
	KindGaveUp           Kind = 7
	KindStop             Kind = 8
	KindSymbol           Kind = 9
	KindVariable         Kind = 10
	KindNamed            Kind = 11
	KindStart            Kind = 12
	KindFinish           Kind = 13
	KindCreate           Kind = 14
	KindDetach           Kind = 15
	KindRename           Kind = 16
	KindBegin            Kind = 17
	KindEnd              Kind = 18
	KindRelease          Kind = 19
	KindSample           Kind = 20
	KindFork             Kind = 21
	KindExec             Kind = 22
	KindExecFailed       Kind = 23
	KindExit             Kind = 24
	KindWithin           Kind = 25
	KindHold             Kind = 26
	KindSpinning         Kind = 27
	KindGap              Kind = 28
	KindTeamBegin        Kind = 29
	KindTeamEnter        Kind = 30
	KindTeamEnd          Kind = 31
	KindAffinity         Kind = 32
	KindExpired          Kind = 33
	KindKilled           Kind = 34
	KindAgain            Kind = 35
	KindName             Kind = 36
	KindClockSource      Kind = 37
	KindRank             Kind = 38
	KindGroup            Kind = 39
	KindSend             Kind = 40
	KindPost             Kind = 41
	KindReceive          Kind = 42
	KindPeek             Kind = 43
	KindCollective       Kind = 44
	KindComplete         Kind = 45
	KindRegion           Kind = 46
	KindEnter            Kind = 47
	KindLeave            Kind = 48
	KindPush             Kind = 49
	KindPop              Kind = 50
	KindRangeStart       Kind = 51
	KindRangeStop        Kind = 52
	KindMark             Kind = 53
	KindValue            Kind = 54
	KindInside           Kind = 55
	KindBrief            Kind = 56
	KindTyped            Kind = 57
	KindTypeLabel        Kind = 58
	KindValueLabel       Kind = 59
	KindStackedType      Kind = 60
	KindCodeType         Kind = 61
	KindAddressLabel     Kind = 62
	KindCallers          Kind = 63
	KindUserSend         Kind = 64
	KindUserReceive      Kind = 65
	KindTask             Kind = 66
	KindVirtualResume    Kind = 67
	KindVirtualSuspend   Kind = 68
	KindSetAside         Kind = 69
	KindPushAgain        Kind = 70
	KindOptions          Kind = 71
	KindThreadNumber     Kind = 72
	KindNumberLabel      Kind = 73
	KindTIDLabel         Kind = 74
	KindThreadID         Kind = 75
	KindDeviceLabel      Kind = 76
	KindAttributes       Kind = 77
	KindCategoryLabel    Kind = 78
	KindObjectLabel      Kind = 79
	KindReading          Kind = 80
	KindCounted          Kind = 81
	KindWatching         Kind = 82
	KindIO               Kind = 83
	KindIOUnseen         Kind = 84
	KindAllocate         Kind = 85
	KindFree             Kind = 86
	KindWindow           Kind = 87
	KindForget           Kind = 88
	KindCut              Kind = 89
	KindAlive            Kind = 90
	KindWrapped          Kind = 91
	KindArgument         Kind = 92
	KindArgumentUnsigned Kind = 93
	KindArgumentReal     Kind = 94
	KindArgumentAddress  Kind = 95
	KindArgumentText     Kind = 96
	KindDynamicLoop      Kind = 97
	KindAccount          Kind = 98
	KindGoModule         Kind = 99
	KindPreempted        Kind = 100
	KindPythonFrame      Kind = 101
	KindLoopGap          Kind = 102
	KindChannel          Kind = 103
	KindWoken            Kind = 104
	KindGPUDevice        Kind = 105
	KindGPUContext       Kind = 106
	KindGPUStream        Kind = 107
	KindGPUState         Kind = 108
	KindGPULost          Kind = 109
	KindGPUCall          Kind = 110
	KindGPUKernel        Kind = 111
	KindGPUCopy          Kind = 112
	KindGPUSet           Kind = 113
	KindGPUEvent         Kind = 114
	KindGPUAwait         Kind = 115
	KindLoop             Kind = 116
	KindSampleDetail     Kind = 117
	KindTasksRan         Kind = 118
	KindTests            Kind = 119
)

// The kinds of wait.
const (
	WaitWork         WaitKind = 0
	WaitMutex        WaitKind = 1
	WaitRwlock       WaitKind = 2
	WaitSpinlock     WaitKind = 3
	WaitOnce         WaitKind = 4
	WaitCondition    WaitKind = 5
	WaitSemaphore    WaitKind = 6
	WaitFutex        WaitKind = 7
	WaitBarrier      WaitKind = 8
	WaitJoin         WaitKind = 9
	WaitChild        WaitKind = 10
	WaitYield        WaitKind = 11
	WaitSleep        WaitKind = 12
	WaitPipe         WaitKind = 13
	WaitCall         WaitKind = 14
	WaitFile         WaitKind = 15
	WaitSocket       WaitKind = 16
	WaitTerminal     WaitKind = 17
	WaitPoll         WaitKind = 18
	WaitSignal       WaitKind = 19
	WaitCritical     WaitKind = 20
	WaitAtomic       WaitKind = 21
	WaitOrdered      WaitKind = 22
	WaitTaskwait     WaitKind = 23
	WaitWorkshare    WaitKind = 24
	WaitPool         WaitKind = 25
	WaitInit         WaitKind = 26
	WaitFinalize     WaitKind = 27
	WaitMessage      WaitKind = 28
	WaitCollective   WaitKind = 29
	WaitWindow       WaitKind = 30
	WaitTransfer     WaitKind = 31
	WaitLateSender   WaitKind = 32
	WaitLateReceiver WaitKind = 33
	WaitGIL          WaitKind = 34
	WaitCustom       WaitKind = 35
	WaitUnrecorded   WaitKind = 36
	WaitLock         WaitKind = 37
	WaitRlock        WaitKind = 38
	WaitProcessLock  WaitKind = 39
	WaitObjectLock   WaitKind = 40
	WaitQueue        WaitKind = 41
	WaitProcessQueue WaitKind = 42
	WaitEvent        WaitKind = 43
	WaitFuture       WaitKind = 44
	WaitThreadJoin   WaitKind = 45
	WaitFileLock     WaitKind = 46
	WaitSysvLock     WaitKind = 47
	WaitGPU          WaitKind = 48
	WaitLaunch       WaitKind = 49
	WaitSpin         WaitKind = 50
)

// HeaderRecord opens a stream.
type HeaderRecord struct {
	Magic      [8]uint8
	Version    uint32
	StopCode   uint32
	StopTicks  uint64
	Size       uint64
	Control    uint64
	Earlier    [3]uint64
	AliveNanos uint64
	Free       [11]uint32
	Padding    uint32
	Signatures [904]uint8
}

// ChunkRecord opens each run of events, and each status.
type ChunkRecord struct {
	Magic    uint32
	Size     uint32
	Thread   uint32
	Sequence uint32
	Ticks    uint64
	Role     uint32
	Sealed   uint32
}

// StatusRecord is what a thread is in the middle of. It is overwritten in place.
type StatusRecord struct {
	Thread    uint32
	Kind      uint16
	Timed     uint16
	Object    uint32
	Stack     uint32
	Holder    uint32
	Mutex     uint32
	Name      uint32
	HeldCount uint32
	Ticks     uint64
	Seen      uint64
	Held      [22]uint64
}

// RoomRecord is the file `.room`, which a recorder and its processes share while they run.
type RoomRecord struct {
	Taken        uint64
	PauseAt      uint64
	StopAt       uint64
	Refusals     uint64
	Starved      uint64
	Paused       uint64
	LargestChunk uint64
	ForgetAfter  uint64
}

// Process is the event process. A process image starts, by fork or else by exec. `command` is NUL-separated; `cpus` is the affinity bit mask.
type Process struct {
	PID        uint64
	Parent     uint64
	Forked     uint64
	Host       string
	Executable string
	Command    string
	CPUs       string
}

// Process returns the arguments of an event of KindProcess.
func (e *Event) Process() Process {
	return Process{e.Numbers[0], e.Numbers[1], e.Numbers[2], string(e.Blobs[3]), string(e.Blobs[4]), string(e.Blobs[5]), string(e.Blobs[6])}
}

// At returns the event with these arguments.
func (a Process) At(ticks uint64) *Event {
	e := &Event{Kind: KindProcess, Ticks: ticks}
	e.Numbers[0] = a.PID
	e.Numbers[1] = a.Parent
	e.Numbers[2] = a.Forked
	e.Blobs[3] = []byte(a.Host)
	e.Blobs[4] = []byte(a.Executable)
	e.Blobs[5] = []byte(a.Command)
	e.Blobs[6] = []byte(a.CPUs)
	return e
}

// Clock is the event clock. `CLOCK_MONOTONIC` at this tick. Without any, ticks are nanoseconds.
type Clock struct {
	Nanos uint64
}

// Clock returns the arguments of an event of KindClock.
func (e *Event) Clock() Clock {
	return Clock{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Clock) At(ticks uint64) *Event {
	e := &Event{Kind: KindClock, Ticks: ticks}
	e.Numbers[0] = a.Nanos
	return e
}

// Module is the event module. From now on these addresses belong to this file. One without a build id is known by its `size`, and when it was `modified`, in nanoseconds since 1970.
type Module struct {
	ID       uint64
	Start    uint64
	End      uint64
	Bias     uint64
	Path     string
	BuildID  string
	Size     uint64
	Modified uint64
}

// Module returns the arguments of an event of KindModule.
func (e *Event) Module() Module {
	return Module{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], string(e.Blobs[4]), string(e.Blobs[5]), e.Numbers[6], e.Numbers[7]}
}

// At returns the event with these arguments.
func (a Module) At(ticks uint64) *Event {
	e := &Event{Kind: KindModule, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Numbers[1] = a.Start
	e.Numbers[2] = a.End
	e.Numbers[3] = a.Bias
	e.Blobs[4] = []byte(a.Path)
	e.Blobs[5] = []byte(a.BuildID)
	e.Numbers[6] = a.Size
	e.Numbers[7] = a.Modified
	return e
}

// Stack is the event stack. Innermost first, continued by the stack `callers`. Return addresses are stored less one.
type Stack struct {
	ID      uint64
	Callers uint64
	PCs     []uint64
}

// Stack returns the arguments of an event of KindStack.
func (e *Event) Stack() Stack {
	return Stack{e.Numbers[0], e.Numbers[1], decodeAddresses(e.Blobs[2])}
}

// At returns the event with these arguments.
func (a Stack) At(ticks uint64) *Event {
	e := &Event{Kind: KindStack, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Numbers[1] = a.Callers
	e.Blobs[2] = encodeAddresses(a.PCs)
	return e
}

// Object is the event object. Something to wait on. One in shared memory has its file and offset. An address may get several ids.
type Object struct {
	ID      uint64
	Address uint64
	Device  uint64
	Inode   uint64
	Offset  uint64
}

// Object returns the arguments of an event of KindObject.
func (e *Event) Object() Object {
	return Object{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4]}
}

// At returns the event with these arguments.
func (a Object) At(ticks uint64) *Event {
	e := &Event{Kind: KindObject, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Numbers[1] = a.Address
	e.Numbers[2] = a.Device
	e.Numbers[3] = a.Inode
	e.Numbers[4] = a.Offset
	return e
}

// Thread is the event thread. A thread. Joins wait on the object `handle`; the stack `entry` is its start routine.
type Thread struct {
	ID     uint64
	TID    uint64
	Handle uint64
	Entry  uint64
	Name   string
}

// Thread returns the arguments of an event of KindThread.
func (e *Event) Thread() Thread {
	return Thread{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], string(e.Blobs[4])}
}

// At returns the event with these arguments.
func (a Thread) At(ticks uint64) *Event {
	e := &Event{Kind: KindThread, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Numbers[1] = a.TID
	e.Numbers[2] = a.Handle
	e.Numbers[3] = a.Entry
	e.Blobs[4] = []byte(a.Name)
	return e
}

// GaveUp is the event gave_up. The probe leaves something untraced.
type GaveUp struct {
	Reason string
}

// GaveUp returns the arguments of an event of KindGaveUp.
func (e *Event) GaveUp() GaveUp {
	return GaveUp{string(e.Blobs[0])}
}

// At returns the event with these arguments.
func (a GaveUp) At(ticks uint64) *Event {
	e := &Event{Kind: KindGaveUp, Ticks: ticks}
	e.Blobs[0] = []byte(a.Reason)
	return e
}

// Stop is the event stop. Recording stopped with this `errno`. Read from the header.
type Stop struct {
	Code uint64
}

// Stop returns the arguments of an event of KindStop.
func (e *Event) Stop() Stop {
	return Stop{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Stop) At(ticks uint64) *Event {
	e := &Event{Kind: KindStop, Ticks: ticks}
	e.Numbers[0] = a.Code
	return e
}

// Symbol is the event symbol. A frame at `pc`. Inlined frames repeat it, innermost first.
type Symbol struct {
	Module   uint64
	PC       uint64
	Function string
	File     string
	Line     uint64
}

// Symbol returns the arguments of an event of KindSymbol.
func (e *Event) Symbol() Symbol {
	return Symbol{e.Numbers[0], e.Numbers[1], string(e.Blobs[2]), string(e.Blobs[3]), e.Numbers[4]}
}

// At returns the event with these arguments.
func (a Symbol) At(ticks uint64) *Event {
	e := &Event{Kind: KindSymbol, Ticks: ticks}
	e.Numbers[0] = a.Module
	e.Numbers[1] = a.PC
	e.Blobs[2] = []byte(a.Function)
	e.Blobs[3] = []byte(a.File)
	e.Numbers[4] = a.Line
	return e
}

// Variable is the event variable. The global that an object is.
type Variable struct {
	Object uint64
	Name   string
}

// Variable returns the arguments of an event of KindVariable.
func (e *Event) Variable() Variable {
	return Variable{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a Variable) At(ticks uint64) *Event {
	e := &Event{Kind: KindVariable, Ticks: ticks}
	e.Numbers[0] = a.Object
	e.Blobs[1] = []byte(a.Name)
	return e
}

// Named is the event named. The stream holds its own names. Repeated for each file that could not be read.
type Named struct {
	Problem string
}

// Named returns the arguments of an event of KindNamed.
func (e *Event) Named() Named {
	return Named{string(e.Blobs[0])}
}

// At returns the event with these arguments.
func (a Named) At(ticks uint64) *Event {
	e := &Event{Kind: KindNamed, Ticks: ticks}
	e.Blobs[0] = []byte(a.Problem)
	return e
}

// Start is the event start. The thread starts. `cpu` is always its CPU clock in nanoseconds.
type Start struct {
	CPU uint64
}

// Start returns the arguments of an event of KindStart.
func (e *Event) Start() Start {
	return Start{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Start) At(ticks uint64) *Event {
	e := &Event{Kind: KindStart, Ticks: ticks}
	e.Numbers[0] = a.CPU
	return e
}

// Finish is the event finish. The thread ends, by return, `pthread_exit` or cancellation.
type Finish struct {
	CPU uint64
}

// Finish returns the arguments of an event of KindFinish.
func (e *Event) Finish() Finish {
	return Finish{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Finish) At(ticks uint64) *Event {
	e := &Event{Kind: KindFinish, Ticks: ticks}
	e.Numbers[0] = a.CPU
	return e
}

// Create is the event create. The thread creates another.
type Create struct {
	Thread uint64
	Stack  uint64
}

// Create returns the arguments of an event of KindCreate.
func (e *Event) Create() Create {
	return Create{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Create) At(ticks uint64) *Event {
	e := &Event{Kind: KindCreate, Ticks: ticks}
	e.Numbers[0] = a.Thread
	e.Numbers[1] = a.Stack
	return e
}

// Detach is the event detach. A thread is detached.
type Detach struct {
	Handle uint64
}

// Detach returns the arguments of an event of KindDetach.
func (e *Event) Detach() Detach {
	return Detach{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Detach) At(ticks uint64) *Event {
	e := &Event{Kind: KindDetach, Ticks: ticks}
	e.Numbers[0] = a.Handle
	return e
}

// Rename is the event rename. A thread gets a name.
type Rename struct {
	Handle uint64
	Name   string
}

// Rename returns the arguments of an event of KindRename.
func (e *Event) Rename() Rename {
	return Rename{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a Rename) At(ticks uint64) *Event {
	e := &Event{Kind: KindRename, Ticks: ticks}
	e.Numbers[0] = a.Handle
	e.Blobs[1] = []byte(a.Name)
	return e
}

// Begin is the event begin. A wait or blocked call begins, or with kind 0 some work inside a wait. `holder` is the tid that holds the lock, the child's pid, or one more than the peer's rank in the group `object`. A condition wait retakes `mutex`. The thread holds `held` locks. A call with a `name` is also a region.
type Begin struct {
	Kind   WaitKind
	Object uint64
	Stack  uint64
	Timed  uint64
	Holder uint64
	Mutex  uint64
	Held   uint64
	Name   uint64
}

// Begin returns the arguments of an event of KindBegin.
func (e *Event) Begin() Begin {
	return Begin{waitKindOf(e.Numbers[0]), e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4], e.Numbers[5], e.Numbers[6], e.Numbers[7]}
}

// At returns the event with these arguments.
func (a Begin) At(ticks uint64) *Event {
	e := &Event{Kind: KindBegin, Ticks: ticks}
	e.Numbers[0] = uint64(a.Kind)
	e.Numbers[1] = a.Object
	e.Numbers[2] = a.Stack
	e.Numbers[3] = a.Timed
	e.Numbers[4] = a.Holder
	e.Numbers[5] = a.Mutex
	e.Numbers[6] = a.Held
	e.Numbers[7] = a.Name
	return e
}

// End is the event end. The innermost wait ends with this `errno` (`ECANCELED` if the thread jumped out). `child` is the pid that it reaped.
type End struct {
	Code  uint64
	Child uint64
}

// End returns the arguments of an event of KindEnd.
func (e *Event) End() End {
	return End{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a End) At(ticks uint64) *Event {
	e := &Event{Kind: KindEnd, Ticks: ticks}
	e.Numbers[0] = a.Code
	e.Numbers[1] = a.Child
	return e
}

// Release is the event release. An unlock, signal or post that may end `wakes` waits; 0 means all. On an rwlock, a reader's has 1.
type Release struct {
	Object uint64
	Stack  uint64
	Wakes  uint64
}

// Release returns the arguments of an event of KindRelease.
func (e *Event) Release() Release {
	return Release{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a Release) At(ticks uint64) *Event {
	e := &Event{Kind: KindRelease, Ticks: ticks}
	e.Numbers[0] = a.Object
	e.Numbers[1] = a.Stack
	e.Numbers[2] = a.Wakes
	return e
}

// Sample is the event sample. Where the thread works, and the locks that it holds.
type Sample struct {
	Stack uint64
	CPU   uint64
	Held  []uint64
}

// Sample returns the arguments of an event of KindSample.
func (e *Event) Sample() Sample {
	return Sample{e.Numbers[0], e.Numbers[1], decodeAddresses(e.Blobs[2])}
}

// At returns the event with these arguments.
func (a Sample) At(ticks uint64) *Event {
	e := &Event{Kind: KindSample, Ticks: ticks}
	e.Numbers[0] = a.Stack
	e.Numbers[1] = a.CPU
	e.Blobs[2] = encodeAddresses(a.Held)
	return e
}

// Fork is the event fork. The thread forks a child.
type Fork struct {
	PID   uint64
	Stack uint64
}

// Fork returns the arguments of an event of KindFork.
func (e *Event) Fork() Fork {
	return Fork{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Fork) At(ticks uint64) *Event {
	e := &Event{Kind: KindFork, Ticks: ticks}
	e.Numbers[0] = a.PID
	e.Numbers[1] = a.Stack
	return e
}

// Exec is the event exec. This process, or a child that it spawns, is about to run a program.
type Exec struct {
	PID  uint64
	Path string
}

// Exec returns the arguments of an event of KindExec.
func (e *Event) Exec() Exec {
	return Exec{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a Exec) At(ticks uint64) *Event {
	e := &Event{Kind: KindExec, Ticks: ticks}
	e.Numbers[0] = a.PID
	e.Blobs[1] = []byte(a.Path)
	return e
}

// ExecFailed is the event exec_failed. The last `exec` for that process failed.
type ExecFailed struct {
	PID uint64
}

// ExecFailed returns the arguments of an event of KindExecFailed.
func (e *Event) ExecFailed() ExecFailed {
	return ExecFailed{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a ExecFailed) At(ticks uint64) *Event {
	e := &Event{Kind: KindExecFailed, Ticks: ticks}
	e.Numbers[0] = a.PID
	return e
}

// Exit is the event exit. The thread ends the process.
type Exit struct {
	CPU uint64
}

// Exit returns the arguments of an event of KindExit.
func (e *Event) Exit() Exit {
	return Exit{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Exit) At(ticks uint64) *Event {
	e := &Event{Kind: KindExit, Ticks: ticks}
	e.Numbers[0] = a.CPU
	return e
}

// Within is the event within. Opens a chunk that starts inside a wait, so that the chunk reads without the one before.
type Within struct {
	Kind   WaitKind
	Object uint64
	Stack  uint64
	Name   uint64
}

// Within returns the arguments of an event of KindWithin.
func (e *Event) Within() Within {
	return Within{waitKindOf(e.Numbers[0]), e.Numbers[1], e.Numbers[2], e.Numbers[3]}
}

// At returns the event with these arguments.
func (a Within) At(ticks uint64) *Event {
	e := &Event{Kind: KindWithin, Ticks: ticks}
	e.Numbers[0] = uint64(a.Kind)
	e.Numbers[1] = a.Object
	e.Numbers[2] = a.Stack
	e.Numbers[3] = a.Name
	return e
}

// Hold is the event hold. The thread still held this lock at the end. Read from its status.
type Hold struct {
	Address uint64
}

// Hold returns the arguments of an event of KindHold.
func (e *Event) Hold() Hold {
	return Hold{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Hold) At(ticks uint64) *Event {
	e := &Event{Kind: KindHold, Ticks: ticks}
	e.Numbers[0] = a.Address
	return e
}

// Spinning is the event spinning. The thread was last found running in its call. It says how long a killed program was stuck. Read from its status.
type Spinning struct {
}

// At returns the event with these arguments.
func (a Spinning) At(ticks uint64) *Event {
	e := &Event{Kind: KindSpinning, Ticks: ticks}
	return e
}

// Gap is the event gap. The thread's events are missing from here to its next one.
type Gap struct {
}

// At returns the event with these arguments.
func (a Gap) At(ticks uint64) *Event {
	e := &Event{Kind: KindGap, Ticks: ticks}
	return e
}

// TeamBegin is the event team_begin. The thread starts a parallel region as its master. The team's barriers are waits on the object `team`.
type TeamBegin struct {
	Team  uint64
	Stack uint64
}

// TeamBegin returns the arguments of an event of KindTeamBegin.
func (e *Event) TeamBegin() TeamBegin {
	return TeamBegin{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a TeamBegin) At(ticks uint64) *Event {
	e := &Event{Kind: KindTeamBegin, Ticks: ticks}
	e.Numbers[0] = a.Team
	e.Numbers[1] = a.Stack
	return e
}

// TeamEnter is the event team_enter. The thread starts its part of another's parallel region.
type TeamEnter struct {
	Team uint64
}

// TeamEnter returns the arguments of an event of KindTeamEnter.
func (e *Event) TeamEnter() TeamEnter {
	return TeamEnter{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a TeamEnter) At(ticks uint64) *Event {
	e := &Event{Kind: KindTeamEnter, Ticks: ticks}
	e.Numbers[0] = a.Team
	return e
}

// TeamEnd is the event team_end. The master leaves the region. A member that is still in the team's barrier waits for the next region from now on.
type TeamEnd struct {
	Team    uint64
	Threads uint64
}

// TeamEnd returns the arguments of an event of KindTeamEnd.
func (e *Event) TeamEnd() TeamEnd {
	return TeamEnd{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a TeamEnd) At(ticks uint64) *Event {
	e := &Event{Kind: KindTeamEnd, Ticks: ticks}
	e.Numbers[0] = a.Team
	e.Numbers[1] = a.Threads
	return e
}

// Affinity is the event affinity. A thread's affinity bit mask when it first took part in a team.
type Affinity struct {
	Thread uint64
	CPUs   string
}

// Affinity returns the arguments of an event of KindAffinity.
func (e *Event) Affinity() Affinity {
	return Affinity{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a Affinity) At(ticks uint64) *Event {
	e := &Event{Kind: KindAffinity, Ticks: ticks}
	e.Numbers[0] = a.Thread
	e.Blobs[1] = []byte(a.CPUs)
	return e
}

// Expired is the event expired. The condition wait's time ran out here, and it went on only to retake its mutex.
type Expired struct {
}

// At returns the event with these arguments.
func (a Expired) At(ticks uint64) *Event {
	e := &Event{Kind: KindExpired, Ticks: ticks}
	return e
}

// Killed is the event killed. The child that the thread reaped had died of a signal.
type Killed struct {
	PID    uint64
	Signal uint64
}

// Killed returns the arguments of an event of KindKilled.
func (e *Event) Killed() Killed {
	return Killed{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Killed) At(ticks uint64) *Event {
	e := &Event{Kind: KindKilled, Ticks: ticks}
	e.Numbers[0] = a.PID
	e.Numbers[1] = a.Signal
	return e
}

// Again is the event again. Short for a `begin`, `length` ticks ago, and an `end` with no error now. Readers give those two. It repeats the chunk's last wait whose `stack` and `holder` add up to `slot`, modulo 16. With 16 added, it also repeats the last `send` or `receive` that came right after an `again` of that slot.
type Again struct {
	Length uint64
	Slot   uint64
}

// Again returns the arguments of an event of KindAgain.
func (e *Event) Again() Again {
	return Again{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Again) At(ticks uint64) *Event {
	e := &Event{Kind: KindAgain, Ticks: ticks}
	e.Numbers[0] = a.Length
	e.Numbers[1] = a.Slot
	return e
}

// Name is the event name. A text that events refer to.
type Name struct {
	ID   uint64
	Text string
}

// Name returns the arguments of an event of KindName.
func (e *Event) Name() Name {
	return Name{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a Name) At(ticks uint64) *Event {
	e := &Event{Kind: KindName, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Blobs[1] = []byte(a.Text)
	return e
}

// ClockSource is the event clock_source. Processes with one `id` share their `CLOCK_MONOTONIC`; without the event, those of one host do. `wall` is `CLOCK_REALTIME` at this tick.
type ClockSource struct {
	ID   string
	Wall uint64
}

// ClockSource returns the arguments of an event of KindClockSource.
func (e *Event) ClockSource() ClockSource {
	return ClockSource{string(e.Blobs[0]), e.Numbers[1]}
}

// At returns the event with these arguments.
func (a ClockSource) At(ticks uint64) *Event {
	e := &Event{Kind: KindClockSource, Ticks: ticks}
	e.Blobs[0] = []byte(a.ID)
	e.Numbers[1] = a.Wall
	return e
}

// Rank is the event rank. The process is this rank of the `size` in its world. Those of one world have the same `job`.
type Rank struct {
	Rank    uint64
	Size    uint64
	Job     string
	Library string
}

// Rank returns the arguments of an event of KindRank.
func (e *Event) Rank() Rank {
	return Rank{e.Numbers[0], e.Numbers[1], string(e.Blobs[2]), string(e.Blobs[3])}
}

// At returns the event with these arguments.
func (a Rank) At(ticks uint64) *Event {
	e := &Event{Kind: KindRank, Ticks: ticks}
	e.Numbers[0] = a.Rank
	e.Numbers[1] = a.Size
	e.Blobs[2] = []byte(a.Job)
	e.Blobs[3] = []byte(a.Library)
	return e
}

// Group is the event group. An object that is a communicator, window or file. `members` and `remote` list world ranks as runs: first, count and stride, modulo 2^64. Processes mean the same group if they agree on its `parent`, its two sides and its `ordinal`, which tells apart those that agree on the rest.
type Group struct {
	ID      uint64
	Parent  uint64
	Ordinal uint64
	Members []uint64
	Remote  []uint64
}

// Group returns the arguments of an event of KindGroup.
func (e *Event) Group() Group {
	return Group{e.Numbers[0], e.Numbers[1], e.Numbers[2], decodeAddresses(e.Blobs[3]), decodeAddresses(e.Blobs[4])}
}

// At returns the event with these arguments.
func (a Group) At(ticks uint64) *Event {
	e := &Event{Kind: KindGroup, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Numbers[1] = a.Parent
	e.Numbers[2] = a.Ordinal
	e.Blobs[3] = encodeAddresses(a.Members)
	e.Blobs[4] = encodeAddresses(a.Remote)
	return e
}

// Send is the event send. The call that has just ended started a message when it began. With a `request`, a later `complete` ends it. No two requests of a process have the same number.
type Send struct {
	Group   uint64
	Peer    uint64
	Tag     uint64
	Bytes   uint64
	Request uint64
}

// Send returns the arguments of an event of KindSend.
func (e *Event) Send() Send {
	return Send{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4]}
}

// At returns the event with these arguments.
func (a Send) At(ticks uint64) *Event {
	e := &Event{Kind: KindSend, Ticks: ticks}
	e.Numbers[0] = a.Group
	e.Numbers[1] = a.Peer
	e.Numbers[2] = a.Tag
	e.Numbers[3] = a.Bytes
	e.Numbers[4] = a.Request
	return e
}

// Post is the event post. The call posted a receive when it began. Here `peer` is one more than the rank, or 0 for any.
type Post struct {
	Group   uint64
	Peer    uint64
	Request uint64
}

// Post returns the arguments of an event of KindPost.
func (e *Event) Post() Post {
	return Post{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a Post) At(ticks uint64) *Event {
	e := &Event{Kind: KindPost, Ticks: ticks}
	e.Numbers[0] = a.Group
	e.Numbers[1] = a.Peer
	e.Numbers[2] = a.Request
	return e
}

// Receive is the event receive. The call received a message. Without a `request`, it also posted the receive. A matched probe counts as the receive.
type Receive struct {
	Group   uint64
	Peer    uint64
	Tag     uint64
	Bytes   uint64
	Request uint64
}

// Receive returns the arguments of an event of KindReceive.
func (e *Event) Receive() Receive {
	return Receive{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4]}
}

// At returns the event with these arguments.
func (a Receive) At(ticks uint64) *Event {
	e := &Event{Kind: KindReceive, Ticks: ticks}
	e.Numbers[0] = a.Group
	e.Numbers[1] = a.Peer
	e.Numbers[2] = a.Tag
	e.Numbers[3] = a.Bytes
	e.Numbers[4] = a.Request
	return e
}

// Peek is the event peek. The call found a message and left it to a later receive.
type Peek struct {
	Group uint64
	Peer  uint64
	Tag   uint64
}

// Peek returns the arguments of an event of KindPeek.
func (e *Event) Peek() Peek {
	return Peek{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a Peek) At(ticks uint64) *Event {
	e := &Event{Kind: KindPeek, Ticks: ticks}
	e.Numbers[0] = a.Group
	e.Numbers[1] = a.Peer
	e.Numbers[2] = a.Tag
	return e
}

// Collective is the event collective. The call began the group's collective number `round`, from 0, and gave it `bytes`. Who needs whom is its `shape`: 0 all need all, 1 all need the root, 2 the root needs all, 3 each needs those before it, 4 unknown.
type Collective struct {
	Group   uint64
	Round   uint64
	Shape   uint64
	Root    uint64
	Bytes   uint64
	Request uint64
}

// Collective returns the arguments of an event of KindCollective.
func (e *Event) Collective() Collective {
	return Collective{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4], e.Numbers[5]}
}

// At returns the event with these arguments.
func (a Collective) At(ticks uint64) *Event {
	e := &Event{Kind: KindCollective, Ticks: ticks}
	e.Numbers[0] = a.Group
	e.Numbers[1] = a.Round
	e.Numbers[2] = a.Shape
	e.Numbers[3] = a.Root
	e.Numbers[4] = a.Bytes
	e.Numbers[5] = a.Request
	return e
}

// Complete is the event complete. The call saw a send or a collective end. If `outcome` is 1, the request, of any sort, was cancelled or failed; if 2, it was freed and goes on unseen.
type Complete struct {
	Request uint64
	Outcome uint64
}

// Complete returns the arguments of an event of KindComplete.
func (e *Event) Complete() Complete {
	return Complete{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Complete) At(ticks uint64) *Event {
	e := &Event{Kind: KindComplete, Ticks: ticks}
	e.Numbers[0] = a.Request
	e.Numbers[1] = a.Outcome
	return e
}

// Region is the event region. Something to enter, push or mark. The `track` says who made it, such as `roctx`. Without a `name`, it is the function at `stack`.
type Region struct {
	ID    uint64
	Track uint64
	Name  string
	Stack uint64
}

// Region returns the arguments of an event of KindRegion.
func (e *Event) Region() Region {
	return Region{e.Numbers[0], e.Numbers[1], string(e.Blobs[2]), e.Numbers[3]}
}

// At returns the event with these arguments.
func (a Region) At(ticks uint64) *Event {
	e := &Event{Kind: KindRegion, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Numbers[1] = a.Track
	e.Blobs[2] = []byte(a.Name)
	e.Numbers[3] = a.Stack
	return e
}

// Enter is the event enter. A function is called. These nest as the thread's frames do.
type Enter struct {
	Region uint64
}

// Enter returns the arguments of an event of KindEnter.
func (e *Event) Enter() Enter {
	return Enter{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Enter) At(ticks uint64) *Event {
	e := &Event{Kind: KindEnter, Ticks: ticks}
	e.Numbers[0] = a.Region
	return e
}

// Leave is the event leave. The innermost function that was entered returns, or is jumped out of.
type Leave struct {
}

// At returns the event with these arguments.
func (a Leave) At(ticks uint64) *Event {
	e := &Event{Kind: KindLeave, Ticks: ticks}
	return e
}

// Push is the event push. An annotation begins at this depth, from 0. Each track nests by itself within a thread.
type Push struct {
	Region uint64
	Level  uint64
}

// Push returns the arguments of an event of KindPush.
func (e *Event) Push() Push {
	return Push{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Push) At(ticks uint64) *Event {
	e := &Event{Kind: KindPush, Ticks: ticks}
	e.Numbers[0] = a.Region
	e.Numbers[1] = a.Level
	return e
}

// Pop is the event pop. The track's innermost annotation ends, unless there was none.
type Pop struct {
	Track     uint64
	Level     uint64
	Unmatched uint64
}

// Pop returns the arguments of an event of KindPop.
func (e *Event) Pop() Pop {
	return Pop{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a Pop) At(ticks uint64) *Event {
	e := &Event{Kind: KindPop, Ticks: ticks}
	e.Numbers[0] = a.Track
	e.Numbers[1] = a.Level
	e.Numbers[2] = a.Unmatched
	return e
}

// RangeStart is the event range_start. An annotation begins that any thread of the process may end.
type RangeStart struct {
	Region uint64
	Range  uint64
}

// RangeStart returns the arguments of an event of KindRangeStart.
func (e *Event) RangeStart() RangeStart {
	return RangeStart{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a RangeStart) At(ticks uint64) *Event {
	e := &Event{Kind: KindRangeStart, Ticks: ticks}
	e.Numbers[0] = a.Region
	e.Numbers[1] = a.Range
	return e
}

// RangeStop is the event range_stop. That range ends.
type RangeStop struct {
	Track uint64
	Range uint64
}

// RangeStop returns the arguments of an event of KindRangeStop.
func (e *Event) RangeStop() RangeStop {
	return RangeStop{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a RangeStop) At(ticks uint64) *Event {
	e := &Event{Kind: KindRangeStop, Ticks: ticks}
	e.Numbers[0] = a.Track
	e.Numbers[1] = a.Range
	return e
}

// Mark is the event mark. An instant.
type Mark struct {
	Region uint64
}

// Mark returns the arguments of an event of KindMark.
func (e *Event) Mark() Mark {
	return Mark{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Mark) At(ticks uint64) *Event {
	e := &Event{Kind: KindMark, Ticks: ticks}
	e.Numbers[0] = a.Region
	return e
}

// Value is the event value. A curve of the program's own takes this value.
type Value struct {
	Region uint64
	Value  float64
}

// Value returns the arguments of an event of KindValue.
func (e *Event) Value() Value {
	return Value{e.Numbers[0], DecodeFloat(e.Numbers[1])}
}

// At returns the event with these arguments.
func (a Value) At(ticks uint64) *Event {
	e := &Event{Kind: KindValue, Ticks: ticks}
	e.Numbers[0] = a.Region
	e.Numbers[1] = encodeFloat(a.Value)
	return e
}

// Inside is the event inside. Like `enter`, but no call: the function has run since before a fork, or since a pause.
type Inside struct {
	Region uint64
}

// Inside returns the arguments of an event of KindInside.
func (e *Event) Inside() Inside {
	return Inside{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Inside) At(ticks uint64) *Event {
	e := &Event{Kind: KindInside, Ticks: ticks}
	e.Numbers[0] = a.Region
	return e
}

// Brief is the event brief. An `enter` that was taken back, as the call ended within `--min-duration`. It has no `leave`.
type Brief struct {
	Region uint64
}

// Brief returns the arguments of an event of KindBrief.
func (e *Event) Brief() Brief {
	return Brief{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Brief) At(ticks uint64) *Event {
	e := &Event{Kind: KindBrief, Ticks: ticks}
	e.Numbers[0] = a.Region
	return e
}

// Typed is the event typed. One of Extrae's events, as it was given. Any `pop` and `push` on the track `extrae:TYPE` follow at the same tick. Such a region's name is the value in decimal, or `*` for any beyond the type's first 1024 different ones, or empty if the value is an address of code.
type Typed struct {
	Type  uint64
	Value uint64
}

// Typed returns the arguments of an event of KindTyped.
func (e *Event) Typed() Typed {
	return Typed{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Typed) At(ticks uint64) *Event {
	e := &Event{Kind: KindTyped, Ticks: ticks}
	e.Numbers[0] = a.Type
	e.Numbers[1] = a.Value
	return e
}

// TypeLabel is the event type_label. What one of Extrae's types is called.
type TypeLabel struct {
	Type  uint64
	Label string
}

// TypeLabel returns the arguments of an event of KindTypeLabel.
func (e *Event) TypeLabel() TypeLabel {
	return TypeLabel{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a TypeLabel) At(ticks uint64) *Event {
	e := &Event{Kind: KindTypeLabel, Ticks: ticks}
	e.Numbers[0] = a.Type
	e.Blobs[1] = []byte(a.Label)
	return e
}

// ValueLabel is the event value_label. What a value of that type is called.
type ValueLabel struct {
	Type  uint64
	Value uint64
	Label string
}

// ValueLabel returns the arguments of an event of KindValueLabel.
func (e *Event) ValueLabel() ValueLabel {
	return ValueLabel{e.Numbers[0], e.Numbers[1], string(e.Blobs[2])}
}

// At returns the event with these arguments.
func (a ValueLabel) At(ticks uint64) *Event {
	e := &Event{Kind: KindValueLabel, Ticks: ticks}
	e.Numbers[0] = a.Type
	e.Numbers[1] = a.Value
	e.Blobs[2] = []byte(a.Label)
	return e
}

// StackedType is the event stacked_type. From now on the type's values nest, and 0 ends the innermost. Otherwise each ends the one before.
type StackedType struct {
	Type uint64
}

// StackedType returns the arguments of an event of KindStackedType.
func (e *Event) StackedType() StackedType {
	return StackedType{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a StackedType) At(ticks uint64) *Event {
	e := &Event{Kind: KindStackedType, Ticks: ticks}
	e.Numbers[0] = a.Type
	return e
}

// CodeType is the event code_type. From now on the values of `line_type` are addresses of code, which Paraver shows under both types.
type CodeType struct {
	FunctionType uint64
	LineType     uint64
}

// CodeType returns the arguments of an event of KindCodeType.
func (e *Event) CodeType() CodeType {
	return CodeType{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a CodeType) At(ticks uint64) *Event {
	e := &Event{Kind: KindCodeType, Ticks: ticks}
	e.Numbers[0] = a.FunctionType
	e.Numbers[1] = a.LineType
	return e
}

// AddressLabel is the event address_label. What such a value is called. The address need not be real.
type AddressLabel struct {
	Address  uint64
	Function string
	File     string
	Line     uint64
}

// AddressLabel returns the arguments of an event of KindAddressLabel.
func (e *Event) AddressLabel() AddressLabel {
	return AddressLabel{e.Numbers[0], string(e.Blobs[1]), string(e.Blobs[2]), e.Numbers[3]}
}

// At returns the event with these arguments.
func (a AddressLabel) At(ticks uint64) *Event {
	e := &Event{Kind: KindAddressLabel, Ticks: ticks}
	e.Numbers[0] = a.Address
	e.Blobs[1] = []byte(a.Function)
	e.Blobs[2] = []byte(a.File)
	e.Numbers[3] = a.Line
	return e
}

// Callers is the event callers. The stack that the program asked for with its events of this tick.
type Callers struct {
	Stack uint64
}

// Callers returns the arguments of an event of KindCallers.
func (e *Event) Callers() Callers {
	return Callers{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Callers) At(ticks uint64) *Event {
	e := &Event{Kind: KindCallers, Ticks: ticks}
	e.Numbers[0] = a.Stack
	return e
}

// UserSend is the event user_send. The program says that it sends to the task `partner`, which is its own if 2^32-1. A task is a process's rank, or else 0.
type UserSend struct {
	Partner uint64
	Tag     uint64
	Bytes   uint64
	ID      uint64
}

// UserSend returns the arguments of an event of KindUserSend.
func (e *Event) UserSend() UserSend {
	return UserSend{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3]}
}

// At returns the event with these arguments.
func (a UserSend) At(ticks uint64) *Event {
	e := &Event{Kind: KindUserSend, Ticks: ticks}
	e.Numbers[0] = a.Partner
	e.Numbers[1] = a.Tag
	e.Numbers[2] = a.Bytes
	e.Numbers[3] = a.ID
	return e
}

// UserReceive is the event user_receive. It receives the oldest send from `partner` with this `id` and `tag`, which is any if 2^32-1.
type UserReceive struct {
	Partner uint64
	Tag     uint64
	Bytes   uint64
	ID      uint64
}

// UserReceive returns the arguments of an event of KindUserReceive.
func (e *Event) UserReceive() UserReceive {
	return UserReceive{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3]}
}

// At returns the event with these arguments.
func (a UserReceive) At(ticks uint64) *Event {
	e := &Event{Kind: KindUserReceive, Ticks: ticks}
	e.Numbers[0] = a.Partner
	e.Numbers[1] = a.Tag
	e.Numbers[2] = a.Bytes
	e.Numbers[3] = a.ID
	return e
}

// Task is the event task. The program's runtime says which task the process is, and of how many if it knows.
type Task struct {
	Task  uint64
	Tasks uint64
}

// Task returns the arguments of an event of KindTask.
func (e *Event) Task() Task {
	return Task{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Task) At(ticks uint64) *Event {
	e := &Event{Kind: KindTask, Ticks: ticks}
	e.Numbers[0] = a.Task
	e.Numbers[1] = a.Tasks
	return e
}

// VirtualResume is the event virtual_resume. The thread runs this virtual thread. A `push_again` follows for each of its stacked values.
type VirtualResume struct {
	ID uint64
}

// VirtualResume returns the arguments of an event of KindVirtualResume.
func (e *Event) VirtualResume() VirtualResume {
	return VirtualResume{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a VirtualResume) At(ticks uint64) *Event {
	e := &Event{Kind: KindVirtualResume, Ticks: ticks}
	e.Numbers[0] = a.ID
	return e
}

// VirtualSuspend is the event virtual_suspend. The thread stops running its virtual thread. A `set_aside` came before for each of its stacked values.
type VirtualSuspend struct {
}

// At returns the event with these arguments.
func (a VirtualSuspend) At(ticks uint64) *Event {
	e := &Event{Kind: KindVirtualSuspend, Ticks: ticks}
	return e
}

// SetAside is the event set_aside. Like `pop`, but the annotation may go on later, in any thread of the process.
type SetAside struct {
	Track uint64
	Level uint64
}

// SetAside returns the arguments of an event of KindSetAside.
func (e *Event) SetAside() SetAside {
	return SetAside{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a SetAside) At(ticks uint64) *Event {
	e := &Event{Kind: KindSetAside, Ticks: ticks}
	e.Numbers[0] = a.Track
	e.Numbers[1] = a.Level
	return e
}

// PushAgain is the event push_again. Like `push`, for an annotation that was set aside after `earlier` nanoseconds in all. It is not another call.
type PushAgain struct {
	Region  uint64
	Level   uint64
	Earlier uint64
}

// PushAgain returns the arguments of an event of KindPushAgain.
func (e *Event) PushAgain() PushAgain {
	return PushAgain{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a PushAgain) At(ticks uint64) *Event {
	e := &Event{Kind: KindPushAgain, Ticks: ticks}
	e.Numbers[0] = a.Region
	e.Numbers[1] = a.Level
	e.Numbers[2] = a.Earlier
	return e
}

// Options is the event options. The program sets Extrae's option bits.
type Options struct {
	Mask uint64
}

// Options returns the arguments of an event of KindOptions.
func (e *Event) Options() Options {
	return Options{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Options) At(ticks uint64) *Event {
	e := &Event{Kind: KindOptions, Ticks: ticks}
	e.Numbers[0] = a.Mask
	return e
}

// ThreadNumber is the event thread_number. What the program's runtime calls a thread. Without any, threads count from 0 in the order of their creation.
type ThreadNumber struct {
	Thread uint64
	Number uint64
}

// ThreadNumber returns the arguments of an event of KindThreadNumber.
func (e *Event) ThreadNumber() ThreadNumber {
	return ThreadNumber{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a ThreadNumber) At(ticks uint64) *Event {
	e := &Event{Kind: KindThreadNumber, Ticks: ticks}
	e.Numbers[0] = a.Thread
	e.Numbers[1] = a.Number
	return e
}

// NumberLabel is the event number_label. A name for the thread with that number.
type NumberLabel struct {
	Number uint64
	Label  string
}

// NumberLabel returns the arguments of an event of KindNumberLabel.
func (e *Event) NumberLabel() NumberLabel {
	return NumberLabel{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a NumberLabel) At(ticks uint64) *Event {
	e := &Event{Kind: KindNumberLabel, Ticks: ticks}
	e.Numbers[0] = a.Number
	e.Blobs[1] = []byte(a.Label)
	return e
}

// TIDLabel is the event tid_label. A name for the thread with that `tid`.
type TIDLabel struct {
	TID   uint64
	Label string
}

// TIDLabel returns the arguments of an event of KindTIDLabel.
func (e *Event) TIDLabel() TIDLabel {
	return TIDLabel{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a TIDLabel) At(ticks uint64) *Event {
	e := &Event{Kind: KindTIDLabel, Ticks: ticks}
	e.Numbers[0] = a.TID
	e.Blobs[1] = []byte(a.Label)
	return e
}

// ThreadID is the event thread_id. What `roctxGetThreadId` answered.
type ThreadID struct {
	TID uint64
}

// ThreadID returns the arguments of an event of KindThreadID.
func (e *Event) ThreadID() ThreadID {
	return ThreadID{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a ThreadID) At(ticks uint64) *Event {
	e := &Event{Kind: KindThreadID, Ticks: ticks}
	e.Numbers[0] = a.TID
	return e
}

// DeviceLabel is the event device_label. A name for a GPU's `agent`, `device` or `stream`.
type DeviceLabel struct {
	Sort   string
	Device uint64
	Label  string
}

// DeviceLabel returns the arguments of an event of KindDeviceLabel.
func (e *Event) DeviceLabel() DeviceLabel {
	return DeviceLabel{string(e.Blobs[0]), e.Numbers[1], string(e.Blobs[2])}
}

// At returns the event with these arguments.
func (a DeviceLabel) At(ticks uint64) *Event {
	e := &Event{Kind: KindDeviceLabel, Ticks: ticks}
	e.Blobs[0] = []byte(a.Sort)
	e.Numbers[1] = a.Device
	e.Blobs[2] = []byte(a.Label)
	return e
}

// Attributes is the event attributes. More about the `push`, `range_start` or `mark` just before. `color` is ARGB, or 0. `payload_type` is NVTX's: 0 none, then u64, i64, double, u32, i32 and float.
type Attributes struct {
	Category    uint64
	Color       uint64
	PayloadType uint64
	PayloadBits uint64
	Payload     float64
}

// Attributes returns the arguments of an event of KindAttributes.
func (e *Event) Attributes() Attributes {
	return Attributes{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], DecodeFloat(e.Numbers[4])}
}

// At returns the event with these arguments.
func (a Attributes) At(ticks uint64) *Event {
	e := &Event{Kind: KindAttributes, Ticks: ticks}
	e.Numbers[0] = a.Category
	e.Numbers[1] = a.Color
	e.Numbers[2] = a.PayloadType
	e.Numbers[3] = a.PayloadBits
	e.Numbers[4] = encodeFloat(a.Payload)
	return e
}

// CategoryLabel is the event category_label. What a category of that track is called.
type CategoryLabel struct {
	Track    uint64
	Category uint64
	Label    string
}

// CategoryLabel returns the arguments of an event of KindCategoryLabel.
func (e *Event) CategoryLabel() CategoryLabel {
	return CategoryLabel{e.Numbers[0], e.Numbers[1], string(e.Blobs[2])}
}

// At returns the event with these arguments.
func (a CategoryLabel) At(ticks uint64) *Event {
	e := &Event{Kind: KindCategoryLabel, Ticks: ticks}
	e.Numbers[0] = a.Track
	e.Numbers[1] = a.Category
	e.Blobs[2] = []byte(a.Label)
	return e
}

// ObjectLabel is the event object_label. What the program calls a lock of its own making.
type ObjectLabel struct {
	Object uint64
	Label  string
}

// ObjectLabel returns the arguments of an event of KindObjectLabel.
func (e *Event) ObjectLabel() ObjectLabel {
	return ObjectLabel{e.Numbers[0], string(e.Blobs[1])}
}

// At returns the event with these arguments.
func (a ObjectLabel) At(ticks uint64) *Event {
	e := &Event{Kind: KindObjectLabel, Ticks: ticks}
	e.Numbers[0] = a.Object
	e.Blobs[1] = []byte(a.Label)
	return e
}

// Reading is the event reading. How much a counter rose since the thread's last reading of it. It comes just before the edge that it was read at, with the same time.
type Reading struct {
	Counter uint64
	Delta   uint64
}

// Reading returns the arguments of an event of KindReading.
func (e *Event) Reading() Reading {
	return Reading{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Reading) At(ticks uint64) *Event {
	e := &Event{Kind: KindReading, Ticks: ticks}
	e.Numbers[0] = a.Counter
	e.Numbers[1] = a.Delta
	return e
}

// Counted is the event counted. A thread's whole count, once it or its image ends. The last one holds. It is `scaled` up if the counter had to take turns with others.
type Counted struct {
	Thread  uint64
	Counter uint64
	Total   uint64
	Scaled  uint64
}

// Counted returns the arguments of an event of KindCounted.
func (e *Event) Counted() Counted {
	return Counted{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3]}
}

// At returns the event with these arguments.
func (a Counted) At(ticks uint64) *Event {
	e := &Event{Kind: KindCounted, Ticks: ticks}
	e.Numbers[0] = a.Thread
	e.Numbers[1] = a.Counter
	e.Numbers[2] = a.Total
	e.Numbers[3] = a.Scaled
	return e
}

// Watching is the event watching. The image records its I/O, or samples its heap once in `heap_step` allocated bytes. It starts with this `heap`.
type Watching struct {
	IO       uint64
	HeapStep uint64
	Heap     uint64
}

// Watching returns the arguments of an event of KindWatching.
func (e *Event) Watching() Watching {
	return Watching{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a Watching) At(ticks uint64) *Event {
	e := &Event{Kind: KindWatching, Ticks: ticks}
	e.Numbers[0] = a.IO
	e.Numbers[1] = a.HeapStep
	e.Numbers[2] = a.Heap
	return e
}

// IO is the event io. A call that took `nanos` has read (0), written (1), synced (2), opened (3) or closed (4) a file, or failed with the errno `code`. One that copies is a read and a write, each with half the time. Inside another call, it may have the time at which that began.
type IO struct {
	Operation uint64
	File      uint64
	Kind      WaitKind
	Stack     uint64
	Bytes     uint64
	Nanos     uint64
	Code      uint64
}

// IO returns the arguments of an event of KindIO.
func (e *Event) IO() IO {
	return IO{e.Numbers[0], e.Numbers[1], waitKindOf(e.Numbers[2]), e.Numbers[3], e.Numbers[4], e.Numbers[5], e.Numbers[6]}
}

// At returns the event with these arguments.
func (a IO) At(ticks uint64) *Event {
	e := &Event{Kind: KindIO, Ticks: ticks}
	e.Numbers[0] = a.Operation
	e.Numbers[1] = a.File
	e.Numbers[2] = uint64(a.Kind)
	e.Numbers[3] = a.Stack
	e.Numbers[4] = a.Bytes
	e.Numbers[5] = a.Nanos
	e.Numbers[6] = a.Code
	return e
}

// IOUnseen is the event io_unseen. The kernel counted this many more bytes for a thread than its `io` events have.
type IOUnseen struct {
	Thread  uint64
	Read    uint64
	Written uint64
}

// IOUnseen returns the arguments of an event of KindIOUnseen.
func (e *Event) IOUnseen() IOUnseen {
	return IOUnseen{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a IOUnseen) At(ticks uint64) *Event {
	e := &Event{Kind: KindIOUnseen, Ticks: ticks}
	e.Numbers[0] = a.Thread
	e.Numbers[1] = a.Read
	e.Numbers[2] = a.Written
	return e
}

// Allocate is the event allocate. A block of `size` bytes was sampled, and stands for `weight` bytes. The weights of the process's live blocks now add up to `heap`. It is timed as `io` is.
type Allocate struct {
	Stack  uint64
	Size   uint64
	Weight uint64
	Heap   uint64
}

// Allocate returns the arguments of an event of KindAllocate.
func (e *Event) Allocate() Allocate {
	return Allocate{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3]}
}

// At returns the event with these arguments.
func (a Allocate) At(ticks uint64) *Event {
	e := &Event{Kind: KindAllocate, Ticks: ticks}
	e.Numbers[0] = a.Stack
	e.Numbers[1] = a.Size
	e.Numbers[2] = a.Weight
	e.Numbers[3] = a.Heap
	return e
}

// Free is the event free. A sampled block is freed. The `stack` that allocated it is 0 if that was not recorded in this image.
type Free struct {
	Stack  uint64
	Weight uint64
	Heap   uint64
}

// Free returns the arguments of an event of KindFree.
func (e *Event) Free() Free {
	return Free{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a Free) At(ticks uint64) *Event {
	e := &Event{Kind: KindFree, Ticks: ticks}
	e.Numbers[0] = a.Stack
	e.Numbers[1] = a.Weight
	e.Numbers[2] = a.Heap
	return e
}

// Window is the event window. From this `CLOCK_MONOTONIC` on, the process, or one `thread`, is paused for these reasons: 1 the program's wish, 2 the user's, 4 no room. With none it records. Paused time counts for nothing, whatever events lie in it.
type Window struct {
	Nanos  uint64
	Paused uint64
	Thread uint64
}

// Window returns the arguments of an event of KindWindow.
func (e *Event) Window() Window {
	return Window{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a Window) At(ticks uint64) *Event {
	e := &Event{Kind: KindWindow, Ticks: ticks}
	e.Numbers[0] = a.Nanos
	e.Numbers[1] = a.Paused
	e.Numbers[2] = a.Thread
	return e
}

// Forget is the event forget. What has a stack, object, name or region by now is defined anew when it is next needed.
type Forget struct {
}

// At returns the event with these arguments.
func (a Forget) At(ticks uint64) *Event {
	e := &Event{Kind: KindForget, Ticks: ticks}
	return e
}

// Cut is the event cut. Events before this `CLOCK_MONOTONIC` were dropped, but for some that say what was open. That time counts as paused.
type Cut struct {
	Nanos uint64
}

// Cut returns the arguments of an event of KindCut.
func (e *Event) Cut() Cut {
	return Cut{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Cut) At(ticks uint64) *Event {
	e := &Event{Kind: KindCut, Ticks: ticks}
	e.Numbers[0] = a.Nanos
	return e
}

// Alive is the event alive. The process was still running at this `CLOCK_MONOTONIC`, when the stream was read or copied.
type Alive struct {
	Nanos uint64
}

// Alive returns the arguments of an event of KindAlive.
func (e *Event) Alive() Alive {
	return Alive{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Alive) At(ticks uint64) *Event {
	e := &Event{Kind: KindAlive, Ticks: ticks}
	e.Numbers[0] = a.Nanos
	return e
}

// Wrapped is the event wrapped. A library that `--wrap` or a module names was loaded, and this many of its functions are wrapped.
type Wrapped struct {
	Library   string
	Functions uint64
}

// Wrapped returns the arguments of an event of KindWrapped.
func (e *Event) Wrapped() Wrapped {
	return Wrapped{string(e.Blobs[0]), e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Wrapped) At(ticks uint64) *Event {
	e := &Event{Kind: KindWrapped, Ticks: ticks}
	e.Blobs[0] = []byte(a.Library)
	e.Numbers[1] = a.Functions
	return e
}

// Argument is the event argument. An argument or result of a wrapped call, as a module asked. This one is a signed integer.
type Argument struct {
	Function uint64
	Name     uint64
	Value    int64
}

// Argument returns the arguments of an event of KindArgument.
func (e *Event) Argument() Argument {
	return Argument{e.Numbers[0], e.Numbers[1], DecodeSigned(e.Numbers[2])}
}

// At returns the event with these arguments.
func (a Argument) At(ticks uint64) *Event {
	e := &Event{Kind: KindArgument, Ticks: ticks}
	e.Numbers[0] = a.Function
	e.Numbers[1] = a.Name
	e.Numbers[2] = encodeSigned(a.Value)
	return e
}

// ArgumentUnsigned is the event argument_unsigned. The same, for an unsigned integer.
type ArgumentUnsigned struct {
	Function uint64
	Name     uint64
	Value    uint64
}

// ArgumentUnsigned returns the arguments of an event of KindArgumentUnsigned.
func (e *Event) ArgumentUnsigned() ArgumentUnsigned {
	return ArgumentUnsigned{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a ArgumentUnsigned) At(ticks uint64) *Event {
	e := &Event{Kind: KindArgumentUnsigned, Ticks: ticks}
	e.Numbers[0] = a.Function
	e.Numbers[1] = a.Name
	e.Numbers[2] = a.Value
	return e
}

// ArgumentReal is the event argument_real. The same, for a floating-point number.
type ArgumentReal struct {
	Function uint64
	Name     uint64
	Value    float64
}

// ArgumentReal returns the arguments of an event of KindArgumentReal.
func (e *Event) ArgumentReal() ArgumentReal {
	return ArgumentReal{e.Numbers[0], e.Numbers[1], DecodeFloat(e.Numbers[2])}
}

// At returns the event with these arguments.
func (a ArgumentReal) At(ticks uint64) *Event {
	e := &Event{Kind: KindArgumentReal, Ticks: ticks}
	e.Numbers[0] = a.Function
	e.Numbers[1] = a.Name
	e.Numbers[2] = encodeFloat(a.Value)
	return e
}

// ArgumentAddress is the event argument_address. The same, for a pointer.
type ArgumentAddress struct {
	Function uint64
	Name     uint64
	Value    uint64
}

// ArgumentAddress returns the arguments of an event of KindArgumentAddress.
func (e *Event) ArgumentAddress() ArgumentAddress {
	return ArgumentAddress{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a ArgumentAddress) At(ticks uint64) *Event {
	e := &Event{Kind: KindArgumentAddress, Ticks: ticks}
	e.Numbers[0] = a.Function
	e.Numbers[1] = a.Name
	e.Numbers[2] = a.Value
	return e
}

// ArgumentText is the event argument_text. The same, for a string.
type ArgumentText struct {
	Function uint64
	Name     uint64
	Value    uint64
}

// ArgumentText returns the arguments of an event of KindArgumentText.
func (e *Event) ArgumentText() ArgumentText {
	return ArgumentText{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a ArgumentText) At(ticks uint64) *Event {
	e := &Event{Kind: KindArgumentText, Ticks: ticks}
	e.Numbers[0] = a.Function
	e.Numbers[1] = a.Name
	e.Numbers[2] = a.Value
	return e
}

// DynamicLoop is the event dynamic_loop. A function in the stream's stacks has an OpenMP loop whose iterations go to whichever thread is free.
type DynamicLoop struct {
	Function string
}

// DynamicLoop returns the arguments of an event of KindDynamicLoop.
func (e *Event) DynamicLoop() DynamicLoop {
	return DynamicLoop{string(e.Blobs[0])}
}

// At returns the event with these arguments.
func (a DynamicLoop) At(ticks uint64) *Event {
	e := &Event{Kind: KindDynamicLoop, Ticks: ticks}
	e.Blobs[0] = []byte(a.Function)
	return e
}

// Account is the event account. The kernel's account of a process that exits: its CPU time in nanoseconds, earlier images included, and its peak memory. `unfollowed_cpu` ran in threads that the probe did not follow. `threads` adds to `followed_threads` those that it has now and the probe never saw, or is 0 if they were not counted. The last one holds.
type Account struct {
	CPU             uint64
	PeakKib         uint64
	UnfollowedCPU   uint64
	FollowedThreads uint64
	Threads         uint64
}

// Account returns the arguments of an event of KindAccount.
func (e *Event) Account() Account {
	return Account{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4]}
}

// At returns the event with these arguments.
func (a Account) At(ticks uint64) *Event {
	e := &Event{Kind: KindAccount, Ticks: ticks}
	e.Numbers[0] = a.CPU
	e.Numbers[1] = a.PeakKib
	e.Numbers[2] = a.UnfollowedCPU
	e.Numbers[3] = a.FollowedThreads
	e.Numbers[4] = a.Threads
	return e
}

// GoModule is the event go_module. The program, or a library of it, has Go's runtime, which parks and wakes goroutines by itself.
type GoModule struct {
	Name string
}

// GoModule returns the arguments of an event of KindGoModule.
func (e *Event) GoModule() GoModule {
	return GoModule{string(e.Blobs[0])}
}

// At returns the event with these arguments.
func (a GoModule) At(ticks uint64) *Event {
	e := &Event{Kind: KindGoModule, Ticks: ticks}
	e.Blobs[0] = []byte(a.Name)
	return e
}

// Preempted is the event preempted. Since its last `sample`, the kernel has taken the thread off its core while it was ready to run. It gave the core up by itself `sleeps` times. The next `sample` follows at once.
type Preempted struct {
	Sleeps uint64
}

// Preempted returns the arguments of an event of KindPreempted.
func (e *Event) Preempted() Preempted {
	return Preempted{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Preempted) At(ticks uint64) *Event {
	e := &Event{Kind: KindPreempted, Ticks: ticks}
	e.Numbers[0] = a.Sleeps
	return e
}

// PythonFrame is the event python_frame. A line of Python code, which stacks hold as the address 2^60 + `id`. Before Python 3.11, `function` lacks its class, and the function starts at `first_line`. A `symbol` for that address may then give the qualified name.
type PythonFrame struct {
	ID        uint64
	Function  string
	File      string
	Line      uint64
	FirstLine uint64
}

// PythonFrame returns the arguments of an event of KindPythonFrame.
func (e *Event) PythonFrame() PythonFrame {
	return PythonFrame{e.Numbers[0], string(e.Blobs[1]), string(e.Blobs[2]), e.Numbers[3], e.Numbers[4]}
}

// At returns the event with these arguments.
func (a PythonFrame) At(ticks uint64) *Event {
	e := &Event{Kind: KindPythonFrame, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Blobs[1] = []byte(a.Function)
	e.Blobs[2] = []byte(a.File)
	e.Numbers[3] = a.Line
	e.Numbers[4] = a.FirstLine
	return e
}

// LoopGap is the event loop_gap. A Python thread is about to call `epoll_wait`, and its last such call ended this long ago, which is at least 20 ms.
type LoopGap struct {
	Micros uint64
}

// LoopGap returns the arguments of an event of KindLoopGap.
func (e *Event) LoopGap() LoopGap {
	return LoopGap{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a LoopGap) At(ticks uint64) *Event {
	e := &Event{Kind: KindLoopGap, Ticks: ticks}
	e.Numbers[0] = a.Micros
	return e
}

// Channel is the event channel. An object that the kernel keeps, such as one direction of a pipe or connection. All processes of a host give it the same `key`. Writers wait for space on `key` + 1. Its `sort` says who can end a wait: 1 one peer, 2 only the program, 3 anyone, 4 a signal, 5 a lock's holder or a semaphore's post, 6 a server's client. One channel of sort 6 stands for all of a process's listeners and accepted connections that no traced thread served. A `release` is stamped as its call begins, and wakes 0 if it is a close.
type Channel struct {
	ID   uint64
	Key  uint64
	Sort uint64
	Name string
}

// Channel returns the arguments of an event of KindChannel.
func (e *Event) Channel() Channel {
	return Channel{e.Numbers[0], e.Numbers[1], e.Numbers[2], string(e.Blobs[3])}
}

// At returns the event with these arguments.
func (a Channel) At(ticks uint64) *Event {
	e := &Event{Kind: KindChannel, Ticks: ticks}
	e.Numbers[0] = a.ID
	e.Numbers[1] = a.Key
	e.Numbers[2] = a.Sort
	e.Blobs[3] = []byte(a.Name)
	return e
}

// Woken is the event woken. The innermost call was waiting on this channel, which was not known when its `begin` was written.
type Woken struct {
	Object uint64
}

// Woken returns the arguments of an event of KindWoken.
func (e *Event) Woken() Woken {
	return Woken{e.Numbers[0]}
}

// At returns the event with these arguments.
func (a Woken) At(ticks uint64) *Event {
	e := &Event{Kind: KindWoken, Ticks: ticks}
	e.Numbers[0] = a.Object
	return e
}

// GPUDevice is the event gpu_device. A GPU, by the process's own number for it. Processes share it if they give the same `uuid`, which is empty if unknown.
type GPUDevice struct {
	Device uint64
	UUID   string
	Name   string
}

// GPUDevice returns the arguments of an event of KindGPUDevice.
func (e *Event) GPUDevice() GPUDevice {
	return GPUDevice{e.Numbers[0], string(e.Blobs[1]), string(e.Blobs[2])}
}

// At returns the event with these arguments.
func (a GPUDevice) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUDevice, Ticks: ticks}
	e.Numbers[0] = a.Device
	e.Blobs[1] = []byte(a.UUID)
	e.Blobs[2] = []byte(a.Name)
	return e
}

// GPUContext is the event gpu_context. The GPU of a context, which is a set of streams. One that never ran an operation may lack this.
type GPUContext struct {
	Context uint64
	Device  uint64
}

// GPUContext returns the arguments of an event of KindGPUContext.
func (e *Event) GPUContext() GPUContext {
	return GPUContext{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a GPUContext) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUContext, Ticks: ticks}
	e.Numbers[0] = a.Context
	e.Numbers[1] = a.Device
	return e
}

// GPUStream is the event gpu_stream. A queue of operations. Events refer to it by `stream`, which counts from 1; `number` is what the vendor's tools call it.
type GPUStream struct {
	Stream  uint64
	Context uint64
	Number  uint64
}

// GPUStream returns the arguments of an event of KindGPUStream.
func (e *Event) GPUStream() GPUStream {
	return GPUStream{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a GPUStream) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUStream, Ticks: ticks}
	e.Numbers[0] = a.Stream
	e.Numbers[1] = a.Context
	e.Numbers[2] = a.Number
	return e
}

// GPUState is the event gpu_state. Of the calls from this `CLOCK_MONOTONIC` on: 1 all are recorded with their operations, 2 only waits are recorded and launches counted, 3 nothing is recorded, 4 there are none, as the process exits with all its records collected. `launches` counts those of a state 2 that ends here.
type GPUState struct {
	Nanos    uint64
	State    uint64
	Launches uint64
}

// GPUState returns the arguments of an event of KindGPUState.
func (e *Event) GPUState() GPUState {
	return GPUState{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a GPUState) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUState, Ticks: ticks}
	e.Numbers[0] = a.Nanos
	e.Numbers[1] = a.State
	e.Numbers[2] = a.Launches
	return e
}

// GPULost is the event gpu_lost. The runtime dropped this many records of calls that were made between these two times of `CLOCK_MONOTONIC`.
type GPULost struct {
	From    uint64
	To      uint64
	Records uint64
}

// GPULost returns the arguments of an event of KindGPULost.
func (e *Event) GPULost() GPULost {
	return GPULost{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a GPULost) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPULost, Ticks: ticks}
	e.Numbers[0] = a.From
	e.Numbers[1] = a.To
	e.Numbers[2] = a.Records
	return e
}

// GPUCall is the event gpu_call. A call to a GPU's runtime, which began `length` ticks ago, has succeeded. If it was a wait of the kind `gpu`, this follows its `end` at the same tick. A process's `call` numbers rise in the order in which the calls began. The `action` is 1 to launch the `kernel`, 2 to launch a graph, 3 to copy or set memory, 4 to record an event, 5 to make a stream wait, 6 to synchronise, 7 to allocate or free, or 8 a launch while a graph was captured.
type GPUCall struct {
	Length   uint64
	Call     uint64
	Action   uint64
	Function uint64
	Kernel   uint64
	Stack    uint64
}

// GPUCall returns the arguments of an event of KindGPUCall.
func (e *Event) GPUCall() GPUCall {
	return GPUCall{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4], e.Numbers[5]}
}

// At returns the event with these arguments.
func (a GPUCall) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUCall, Ticks: ticks}
	e.Numbers[0] = a.Length
	e.Numbers[1] = a.Call
	e.Numbers[2] = a.Action
	e.Numbers[3] = a.Function
	e.Numbers[4] = a.Kernel
	e.Numbers[5] = a.Stack
	return e
}

// GPUKernel is the event gpu_kernel. A kernel that this `call` queued ran for `length` nanoseconds from `start`, in `CLOCK_MONOTONIC` as the runtime estimates it. Its `name` may be mangled. This event and the next four are those of the thread 2^31, which is none of the program's. They are stamped when they were collected.
type GPUKernel struct {
	Start  uint64
	Length uint64
	Call   uint64
	Stream uint64
	Name   uint64
}

// GPUKernel returns the arguments of an event of KindGPUKernel.
func (e *Event) GPUKernel() GPUKernel {
	return GPUKernel{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4]}
}

// At returns the event with these arguments.
func (a GPUKernel) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUKernel, Ticks: ticks}
	e.Numbers[0] = a.Start
	e.Numbers[1] = a.Length
	e.Numbers[2] = a.Call
	e.Numbers[3] = a.Stream
	e.Numbers[4] = a.Name
	return e
}

// GPUCopy is the event gpu_copy. Likewise for a copy. The memory on each side is 0 unknown, 1 pageable, 2 pinned, 3 a GPU's or 4 managed.
type GPUCopy struct {
	Start  uint64
	Length uint64
	Call   uint64
	Stream uint64
	Bytes  uint64
	From   uint64
	To     uint64
}

// GPUCopy returns the arguments of an event of KindGPUCopy.
func (e *Event) GPUCopy() GPUCopy {
	return GPUCopy{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4], e.Numbers[5], e.Numbers[6]}
}

// At returns the event with these arguments.
func (a GPUCopy) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUCopy, Ticks: ticks}
	e.Numbers[0] = a.Start
	e.Numbers[1] = a.Length
	e.Numbers[2] = a.Call
	e.Numbers[3] = a.Stream
	e.Numbers[4] = a.Bytes
	e.Numbers[5] = a.From
	e.Numbers[6] = a.To
	return e
}

// GPUSet is the event gpu_set. Likewise for filling memory.
type GPUSet struct {
	Start  uint64
	Length uint64
	Call   uint64
	Stream uint64
	Bytes  uint64
}

// GPUSet returns the arguments of an event of KindGPUSet.
func (e *Event) GPUSet() GPUSet {
	return GPUSet{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3], e.Numbers[4]}
}

// At returns the event with these arguments.
func (a GPUSet) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUSet, Ticks: ticks}
	e.Numbers[0] = a.Start
	e.Numbers[1] = a.Length
	e.Numbers[2] = a.Call
	e.Numbers[3] = a.Stream
	e.Numbers[4] = a.Bytes
	return e
}

// GPUEvent is the event gpu_event. From this `call` until it is recorded again, the `event` stands for all that earlier calls queued on the `stream`. Events count from 1.
type GPUEvent struct {
	Call   uint64
	Stream uint64
	Event  uint64
}

// GPUEvent returns the arguments of an event of KindGPUEvent.
func (e *Event) GPUEvent() GPUEvent {
	return GPUEvent{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a GPUEvent) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUEvent, Ticks: ticks}
	e.Numbers[0] = a.Call
	e.Numbers[1] = a.Stream
	e.Numbers[2] = a.Event
	return e
}

// GPUAwait is the event gpu_await. What a `call` waited for. With both a `stream` and an `event`, it is the stream's later operations that wait for the event. Otherwise the host waited: for the `event`, for the `stream`, or with neither for the whole `context`.
type GPUAwait struct {
	Call    uint64
	Context uint64
	Stream  uint64
	Event   uint64
}

// GPUAwait returns the arguments of an event of KindGPUAwait.
func (e *Event) GPUAwait() GPUAwait {
	return GPUAwait{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3]}
}

// At returns the event with these arguments.
func (a GPUAwait) At(ticks uint64) *Event {
	e := &Event{Kind: KindGPUAwait, Ticks: ticks}
	e.Numbers[0] = a.Call
	e.Numbers[1] = a.Context
	e.Numbers[2] = a.Stream
	e.Numbers[3] = a.Event
	return e
}

// Loop is the event loop. The code at `pc` may be no work. Its `sort` is 1 an atomic operation, 2 an attempt in a loop that spins if that fails, 3 a loop of nothing but attempts, 4 a spin loop. If it is a `call`, the same goes for the code that it calls.
type Loop struct {
	Module uint64
	PC     uint64
	Sort   uint64
	Call   uint64
}

// Loop returns the arguments of an event of KindLoop.
func (e *Event) Loop() Loop {
	return Loop{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3]}
}

// At returns the event with these arguments.
func (a Loop) At(ticks uint64) *Event {
	e := &Event{Kind: KindLoop, Ticks: ticks}
	e.Numbers[0] = a.Module
	e.Numbers[1] = a.PC
	e.Numbers[2] = a.Sort
	e.Numbers[3] = a.Call
	return e
}

// SampleDetail is the event sample_detail. Says more of the `sample` that follows. Its `flags` are 1 in a wrapper, 2 in a system call, and 4 between two tasks. `kernel` is the percentage of the last tick that the kernel took. The thread has had these page `faults` since its last sample. The process's peak memory has grown by so much since the thread's last sample with a `kernel`.
type SampleDetail struct {
	Flags    uint64
	Kernel   uint64
	Faults   uint64
	GrownKib uint64
}

// SampleDetail returns the arguments of an event of KindSampleDetail.
func (e *Event) SampleDetail() SampleDetail {
	return SampleDetail{e.Numbers[0], e.Numbers[1], e.Numbers[2], e.Numbers[3]}
}

// At returns the event with these arguments.
func (a SampleDetail) At(ticks uint64) *Event {
	e := &Event{Kind: KindSampleDetail, Ticks: ticks}
	e.Numbers[0] = a.Flags
	e.Numbers[1] = a.Kernel
	e.Numbers[2] = a.Faults
	e.Numbers[3] = a.GrownKib
	return e
}

// TasksRan is the event tasks_ran. Stands for `count` OpenMP tasks of the construct `stack`. One of them has just ended after `nanos`, or with 0 was not timed.
type TasksRan struct {
	Stack uint64
	Count uint64
	Nanos uint64
}

// TasksRan returns the arguments of an event of KindTasksRan.
func (e *Event) TasksRan() TasksRan {
	return TasksRan{e.Numbers[0], e.Numbers[1], e.Numbers[2]}
}

// At returns the event with these arguments.
func (a TasksRan) At(ticks uint64) *Event {
	e := &Event{Kind: KindTasksRan, Ticks: ticks}
	e.Numbers[0] = a.Stack
	e.Numbers[1] = a.Count
	e.Numbers[2] = a.Nanos
	return e
}

// Tests is the event tests. Since the last such event, the thread has made so many more calls with this `name` than have a `begin`. They were tests that found nothing.
type Tests struct {
	Name  uint64
	Calls uint64
}

// Tests returns the arguments of an event of KindTests.
func (e *Event) Tests() Tests {
	return Tests{e.Numbers[0], e.Numbers[1]}
}

// At returns the event with these arguments.
func (a Tests) At(ticks uint64) *Event {
	e := &Event{Kind: KindTests, Ticks: ticks}
	e.Numbers[0] = a.Name
	e.Numbers[1] = a.Calls
	return e
}
