package spec

var threadEvents = []Event{
	{},
	{
		Name: "process", Definition: true,
		Args: []Arg{{"pid", Number}, {"parent", Number}, {"forked", Number}, {"host", Text}, {"executable", Text}, {"command", Text}, {"cpus", Text}},
		Doc:  "A process image starts, by fork or else by exec. `command` is NUL-separated; `cpus` is the affinity bit mask.",
	},
	{
		Name: "clock", Definition: true,
		Args: []Arg{{"nanos", Number}},
		Doc:  "`CLOCK_MONOTONIC` at this tick. Without any, ticks are nanoseconds.",
	},
	{
		Name: "module", Definition: true,
		Args: []Arg{{"id", Number}, {"start", Address}, {"end", Address}, {"bias", Address}, {"path", Text}, {"build_id", Text}, {"size", Number}, {"modified", Number}},
		Doc:  "From now on these addresses belong to this file. One without a build id is known by its `size`, and when it was `modified`, in nanoseconds since 1970.",
	},
	{
		Name: "stack", Definition: true,
		Args: []Arg{{"id", Number}, {"callers", Stack}, {"pcs", Addresses}},
		Doc:  "Innermost first, continued by the stack `callers`. Return addresses are stored less one.",
	},
	{
		Name: "object", Definition: true,
		Args: []Arg{{"id", Number}, {"address", Address}, {"device", Number}, {"inode", Number}, {"offset", Address}},
		Doc:  "Something to wait on. One in shared memory has its file and offset. An address may get several ids.",
	},
	{
		Name: "thread", Definition: true,
		Args: []Arg{{"id", Number}, {"tid", Number}, {"handle", Object}, {"entry", Stack}, {"name", Text}},
		Doc:  "A thread. Joins wait on the object `handle`; the stack `entry` is its start routine.",
	},
	{
		Name: "gave_up", Definition: true,
		Args: []Arg{{"reason", Text}},
		Doc:  "The probe leaves something untraced.",
	},
	{
		Name: "stop", Definition: true, Derived: true,
		Args: []Arg{{"code", Number}},
		Doc:  "Recording stopped with this `errno`. Read from the header.",
	},
	{
		Name: "symbol", Definition: true, Derived: true,
		Args: []Arg{{"module", Number}, {"pc", Address}, {"function", Text}, {"file", Text}, {"line", Number}},
		Doc:  "A frame at `pc`. Inlined frames repeat it, innermost first.",
	},
	{
		Name: "variable", Definition: true, Derived: true,
		Args: []Arg{{"object", Object}, {"name", Text}},
		Doc:  "The global that an object is.",
	},
	{
		Name: "named", Definition: true, Derived: true,
		Args: []Arg{{"problem", Text}},
		Doc:  "The stream holds its own names. Repeated for each file that could not be read.",
	},
	{
		Name: "start",
		Args: []Arg{{"cpu", Number}},
		Doc:  "The thread starts. `cpu` is always its CPU clock in nanoseconds.",
	},
	{
		Name: "finish",
		Args: []Arg{{"cpu", Number}},
		Doc:  "The thread ends, by return, `pthread_exit` or cancellation.",
	},
	{
		Name: "create",
		Args: []Arg{{"thread", Number}, {"stack", Stack}},
		Doc:  "The thread creates another.",
	},
	{
		Name: "detach",
		Args: []Arg{{"handle", Object}},
		Doc:  "A thread is detached.",
	},
	{
		Name: "rename",
		Args: []Arg{{"handle", Object}, {"name", Text}},
		Doc:  "A thread gets a name.",
	},
	{
		Name: "begin",
		Args: []Arg{{"kind", Wait}, {"object", Object}, {"stack", Stack}, {"timed", Number}, {"holder", Number}, {"mutex", Object}, {"held", Number}, {"name", Name}},
		Doc:  "A wait or blocked call begins, or with kind 0 some work inside a wait. `holder` is the tid that holds the lock, the child's pid, or one more than the peer's rank in the group `object`. A condition wait retakes `mutex`. The thread holds `held` locks. A call with a `name` is also a region.",
	},
	{
		Name: "end",
		Args: []Arg{{"code", Number}, {"child", Number}},
		Doc:  "The innermost wait ends with this `errno` (`ECANCELED` if the thread jumped out). `child` is the pid that it reaped.",
	},
	{
		Name: "release",
		Args: []Arg{{"object", Object}, {"stack", Stack}, {"wakes", Number}},
		Doc:  "An unlock, signal or post that may end `wakes` waits; 0 means all. On an rwlock, a reader's has 1.",
	},
	{
		Name: "sample",
		Args: []Arg{{"stack", Stack}, {"cpu", Number}, {"held", Addresses}},
		Doc:  "Where the thread works, and the locks that it holds.",
	},
	{
		Name: "fork",
		Args: []Arg{{"pid", Number}, {"stack", Stack}},
		Doc:  "The thread forks a child.",
	},
	{
		Name: "exec",
		Args: []Arg{{"pid", Number}, {"path", Text}},
		Doc:  "This process, or a child that it spawns, is about to run a program.",
	},
	{
		Name: "exec_failed",
		Args: []Arg{{"pid", Number}},
		Doc:  "The last `exec` for that process failed.",
	},
	{
		Name: "exit",
		Args: []Arg{{"cpu", Number}},
		Doc:  "The thread ends the process.",
	},
	{
		Name: "within",
		Args: []Arg{{"kind", Wait}, {"object", Object}, {"stack", Stack}, {"name", Name}},
		Doc:  "Opens a chunk that starts inside a wait, so that the chunk reads without the one before.",
	},
	{
		Name: "hold", Derived: true,
		Args: []Arg{{"address", Address}},
		Doc:  "The thread still held this lock at the end. Read from its status.",
	},
	{
		Name: "spinning", Derived: true,
		Doc: "The thread was last found running in its call. It says how long a killed program was stuck. Read from its status.",
	},
	{
		Name: "gap", Derived: true,
		Doc: "The thread's events are missing from here to its next one.",
	},
	{
		Name: "team_begin",
		Args: []Arg{{"team", Object}, {"stack", Stack}},
		Doc:  "The thread starts a parallel region as its master. The team's barriers are waits on the object `team`.",
	},
	{
		Name: "team_enter",
		Args: []Arg{{"team", Object}},
		Doc:  "The thread starts its part of another's parallel region.",
	},
	{
		Name: "team_end",
		Args: []Arg{{"team", Object}, {"threads", Number}},
		Doc:  "The master leaves the region. A member that is still in the team's barrier waits for the next region from now on.",
	},
	{
		Name: "affinity", Definition: true,
		Args: []Arg{{"thread", Number}, {"cpus", Text}},
		Doc:  "A thread's affinity bit mask when it first took part in a team.",
	},
	{
		Name: "expired",
		Doc:  "The condition wait's time ran out here, and it went on only to retake its mutex.",
	},
	{
		Name: "killed",
		Args: []Arg{{"pid", Number}, {"signal", Number}},
		Doc:  "The child that the thread reaped had died of a signal.",
	},
	{
		Name: "again",
		Args: []Arg{{"length", Number}, {"slot", Number}},
		Doc: "Short for a `begin`, `length` ticks ago, and an `end` with no error now. Readers give those two. It repeats the chunk's last wait whose `stack` and `holder` add up to `slot`, modulo 16. " +
			"With 16 added, it also repeats the last `send` or `receive` that came right after an `again` of that slot.",
	},
	{
		Name: "name", Definition: true,
		Args: []Arg{{"id", Number}, {"text", Text}},
		Doc:  "A text that events refer to.",
	},
	{
		Name: "clock_source", Definition: true,
		Args: []Arg{{"id", Text}, {"wall", Number}},
		Doc:  "Processes with one `id` share their `CLOCK_MONOTONIC`; without the event, those of one host do. `wall` is `CLOCK_REALTIME` at this tick.",
	},
}
