package report

import "holdup/internal/model"

// Waste says where CPU time went that is not, or may not be, the program's work.
type Waste struct {
	// Wasted is the part of Lost in which cores were busy. It is a part of the threads' Work too.
	Wasted float64 `json:"wasted_seconds"`
	// Kernel has the lines whose CPU time was the kernel's, the largest first.
	Kernel []KernelTime `json:"kernel,omitempty"`
	// Tasks has the OpenMP task constructs, those with the most tasks first.
	Tasks []TaskConstruct `json:"tasks,omitempty"`
}

// KernelTime is the CPU time that the kernel used for one line, outside waits.
type KernelTime struct {
	Code
	Seconds float64 `json:"seconds"`
	// Faults is the part of that in page faults, whether they were needed or not.
	Faults float64 `json:"page_fault_seconds"`
	// Call is the function through which most of the rest came, such as "write".
	Call string `json:"call,omitempty"`
}

// TaskConstruct sums the tasks of one task or taskloop directive.
type TaskConstruct struct {
	Code
	Count int64 `json:"count"`
	// Median is a task's length, with the tasks that ran inside it.
	Median float64 `json:"median_seconds"`
	// Runtime is its part of the time that was lost to making and scheduling tasks.
	Runtime float64 `json:"runtime_seconds"`
	// Saving is the run time that a cut-off would save. It is there if the function's row of blame has one.
	Saving *float64 `json:"saving_seconds,omitempty"`
	// Histogram has the tasks' lengths, so that totals can be added up. A finished report has none.
	Histogram *model.Histogram `json:"histogram,omitempty"`
}
