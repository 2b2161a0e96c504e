package spec

// These events tell what a trace lacks.
var coverageEvents = []Event{
	{
		Name: "account", Definition: true,
		Args: []Arg{{"cpu", Number}, {"peak_kib", Number}, {"unfollowed_cpu", Number}, {"followed_threads", Number}, {"threads", Number}},
		Doc: "The kernel's account of a process that exits: its CPU time in nanoseconds, earlier images included, and its peak memory. " +
			"`unfollowed_cpu` ran in threads that the probe did not follow. `threads` adds to `followed_threads` those that it has now and the probe never saw, or is 0 if they were not counted. The last one holds.",
	},
	{
		Name: "go_module", Definition: true, Derived: true,
		Args: []Arg{{"name", Text}},
		Doc:  "The program, or a library of it, has Go's runtime, which parks and wakes goroutines by itself.",
	},
	{
		Name: "preempted",
		Args: []Arg{{"sleeps", Number}},
		Doc:  "Since its last `sample`, the kernel has taken the thread off its core while it was ready to run. It gave the core up by itself `sleeps` times. The next `sample` follows at once.",
	},
}
