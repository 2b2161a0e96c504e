package spec

// DeviceThread is the thread id of the events that a GPU's runtime reports after the fact. It is no thread of the program:
// it has no definition, start or finish, and its events are stamped when they were collected, in no useful order.
const DeviceThread = 1 << 31

// GPUAction is what a host's call asks of a GPU.
type GPUAction uint8

// The actions.
const (
	GPULaunch      GPUAction = iota + 1 // queues one kernel, so a gpu_kernel is missing if none has its call
	GPULaunchGraph                      // queues any number of operations, on any streams
	GPUTransfer                         // queues a copy or a set, and may wait for it or for earlier work of its stream
	GPURecordEvent                      // marks a point in a stream; see gpu_event
	GPUStreamWait                       // makes a stream wait for such a point; see gpu_await
	GPUSynchronize                      // waits for an event, a stream or a context; see gpu_await
	GPUManage                           // allocates, frees or the like, which may wait for any work of the process
	GPUCapture                          // a launch made while a graph was being captured, which may have queued nothing
)

// GPUMemory is where one side of a copy lies.
type GPUMemory uint8

// The kinds of memory.
const (
	UnknownMemory GPUMemory = iota
	PageableMemory
	PinnedMemory
	DeviceMemory
	ManagedMemory
)

// GPUState says what is recorded of a process's GPU work.
type GPUState uint8

// The states. Before the first gpu_state the process has not used a GPU.
const (
	GPUTimed      GPUState = iota + 1 // every launch and its operations
	GPUCounted                        // waits, and the number of launches: the time between two timed windows
	GPUUnrecorded                     // nothing, and a gave_up says why
	GPUFinished                       // the process exits, and every operation that had ended is in the stream
)

var deviceEvents = []Event{
	{
		Name: "gpu_device", Definition: true,
		Args: []Arg{{"device", Number}, {"uuid", Text}, {"name", Text}},
		Doc:  "A GPU, by the process's own number for it. Processes share it if they give the same `uuid`, which is empty if unknown.",
	},
	{
		Name: "gpu_context", Definition: true,
		Args: []Arg{{"context", Number}, {"device", Number}},
		Doc:  "The GPU of a context, which is a set of streams. One that never ran an operation may lack this.",
	},
	{
		Name: "gpu_stream", Definition: true,
		Args: []Arg{{"stream", Number}, {"context", Number}, {"number", Number}},
		Doc:  "A queue of operations. Events refer to it by `stream`, which counts from 1; `number` is what the vendor's tools call it.",
	},
	{
		Name: "gpu_state", Definition: true,
		Args: []Arg{{"nanos", Number}, {"state", Number}, {"launches", Number}},
		Doc: "Of the calls from this `CLOCK_MONOTONIC` on: 1 all are recorded with their operations, 2 only waits are recorded and launches counted, " +
			"3 nothing is recorded, 4 there are none, as the process exits with all its records collected. `launches` counts those of a state 2 that ends here.",
	},
	{
		Name: "gpu_lost", Definition: true,
		Args: []Arg{{"from", Number}, {"to", Number}, {"records", Number}},
		Doc:  "The runtime dropped this many records of calls that were made between these two times of `CLOCK_MONOTONIC`.",
	},
	{
		Name: "gpu_call", Running: true,
		Args: []Arg{{"length", Number}, {"call", Number}, {"action", Number}, {"function", Name}, {"kernel", Name}, {"stack", Stack}},
		Doc: "A call to a GPU's runtime, which began `length` ticks ago, has succeeded. If it was a wait of the kind `gpu`, this follows its `end` at the same tick. " +
			"A process's `call` numbers rise in the order in which the calls began. The `action` is 1 to launch the `kernel`, 2 to launch a graph, 3 to copy or set memory, " +
			"4 to record an event, 5 to make a stream wait, 6 to synchronise, 7 to allocate or free, or 8 a launch while a graph was captured.",
	},
	{
		Name: "gpu_kernel", Running: true,
		Args: []Arg{{"start", Number}, {"length", Number}, {"call", Number}, {"stream", Number}, {"name", Name}},
		Doc: "A kernel that this `call` queued ran for `length` nanoseconds from `start`, in `CLOCK_MONOTONIC` as the runtime estimates it. Its `name` may be mangled. " +
			"This event and the next four are those of the thread 2^31, which is none of the program's. They are stamped when they were collected.",
	},
	{
		Name: "gpu_copy", Running: true,
		Args: []Arg{{"start", Number}, {"length", Number}, {"call", Number}, {"stream", Number}, {"bytes", Number}, {"from", Number}, {"to", Number}},
		Doc:  "Likewise for a copy. The memory on each side is 0 unknown, 1 pageable, 2 pinned, 3 a GPU's or 4 managed.",
	},
	{
		Name: "gpu_set", Running: true,
		Args: []Arg{{"start", Number}, {"length", Number}, {"call", Number}, {"stream", Number}, {"bytes", Number}},
		Doc:  "Likewise for filling memory.",
	},
	{
		Name: "gpu_event", Running: true,
		Args: []Arg{{"call", Number}, {"stream", Number}, {"event", Number}},
		Doc:  "From this `call` until it is recorded again, the `event` stands for all that earlier calls queued on the `stream`. Events count from 1.",
	},
	{
		Name: "gpu_await", Running: true,
		Args: []Arg{{"call", Number}, {"context", Number}, {"stream", Number}, {"event", Number}},
		Doc: "What a `call` waited for. With both a `stream` and an `event`, it is the stream's later operations that wait for the event. " +
			"Otherwise the host waited: for the `event`, for the `stream`, or with neither for the whole `context`.",
	},
}
