package spec

// The bits of a `sample_detail`'s flags.
const (
	SampledInWrapper    = 1 << iota // in the probe's wrapper of the call that the stack ends in
	SampledInSystemCall             // at the return from a system call
	SampledScheduling               // between two tasks, inside the wait that the stack ends in
)

// WholeShare is a `sample_detail`'s `kernel` if all of the time was the kernel's.
const WholeShare = 100

var wasteEvents = []Event{
	{
		Name: "sample_detail",
		Args: []Arg{{"flags", Number}, {"kernel", Number}, {"faults", Number}, {"grown_kib", Number}},
		Doc: "Says more of the `sample` that follows. Its `flags` are 1 in a wrapper, 2 in a system call, and 4 between two tasks. " +
			"`kernel` is the percentage of the last tick that the kernel took. The thread has had these page `faults` since its last sample. The process's peak memory has grown by so much since the thread's last sample with a `kernel`.",
	},
	{
		Name: "tasks_ran",
		Args: []Arg{{"stack", Stack}, {"count", Number}, {"nanos", Number}},
		Doc:  "Stands for `count` OpenMP tasks of the construct `stack`. One of them has just ended after `nanos`, or with 0 was not timed.",
	},
}
