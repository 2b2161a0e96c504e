// Package report is the schema of a report, which is also its JSON form. Package build fills it in, and text prints it.
// Its fields are a public contract: add, but never rename or remove. Times are seconds.
package report

import "holdup/internal/model"

// Schema is the version of the JSON report.
const Schema = 1

// Report is the answer for one run, or a part of it.
type Report struct {
	Schema  int      `json:"schema"`
	Command []string `json:"command"`
	// From is where the reported part of the run begins, Wall its length, and Run that of the whole run.
	Run  float64 `json:"run_seconds"`
	From float64 `json:"from_seconds"`
	Wall float64 `json:"wall_seconds"`
	// Cores is the capacity: UsableCores, or Width if that is less.
	Cores       float64 `json:"cores"`
	UsableCores float64 `json:"usable_cores"`
	Width       int     `json:"width"`
	// OmittedThreads is how many of the run's threads the report was asked to leave out.
	OmittedThreads int `json:"omitted_threads,omitempty"`
	// CoreSeconds is the core time in which loss is counted.
	CoreSeconds float64 `json:"core_seconds"`
	Wait        float64 `json:"wait_seconds"`
	Lost        float64 `json:"lost_seconds"`
	Idle        float64 `json:"idle_seconds"`
	// GPUWait is the part of Idle in which threads waited for a GPU.
	GPUWait float64 `json:"gpu_wait_seconds,omitempty"`
	// Unexplained is the part of Lost that has no known cause.
	Unexplained float64 `json:"unexplained_seconds"`
	// Overhead is an estimate of the CPU time that holdup's probe used. Only a report on a whole trace has it.
	Overhead float64 `json:"overhead_seconds,omitempty"`
	Complete bool    `json:"complete"`
	// Estimated says that some blame comes from a part of the run. Error is then how far a leading row's lost time
	// may be off, as a share of all lost time.
	Estimated bool    `json:"estimated"`
	Error     float64 `json:"error,omitempty"`
	// Analysed is the share of the time whose waits were blamed and replayed, if the trace was too dense for all.
	Analysed float64 `json:"analysed_share,omitempty"`
	// Signal is the one that killed the program, if one did.
	Signal int `json:"signal,omitempty"`
	// Status is the one that it exited with, if that was not 0.
	Status int `json:"exit_status,omitempty"`
	// EndUnknown says that the trace lacks both, as when holdup was killed with the program. A warning tells of it.
	EndUnknown bool `json:"-"`

	Warnings        []string         `json:"warnings"`
	Hints           []string         `json:"hints"`
	Processes       []Process        `json:"processes"`
	Threads         []Thread         `json:"threads"`
	Parked          []ParkedPool     `json:"parked,omitempty"`
	Causes          []Cause          `json:"causes"`
	Blame           []Blame          `json:"blame"`
	Profile         []Cost           `json:"profile"`
	Idleness        []Cost           `json:"idleness"`
	ParallelRegions []ParallelRegion `json:"parallel_regions"`
	Objects         []Object         `json:"objects"`
	Deadlocks       []Deadlock       `json:"deadlocks"`
	Hung            []Stuck          `json:"hung"`
	// These are absent unless the run had ranks, several clocks, and ranks or teams.
	MPI        *MPI        `json:"mpi,omitempty"`
	Clocks     *Clocks     `json:"clocks,omitempty"`
	Efficiency *Efficiency `json:"efficiency,omitempty"`
	// GPU is absent unless an operation was recorded on one.
	GPU *GPU `json:"gpu,omitempty"`
	// Requests is absent unless the program answered requests from outside.
	Requests *Requests `json:"requests,omitempty"`
	Samples
	Waste
	Path
	Instrumented
	Markers
	Resources
	Windows
	// Callers and Slowest are there only when they were asked for.
	Callers []CallPath `json:"callers,omitzero"`
	Slowest []SlowWait `json:"slowest,omitzero"`
}

// Code is a place in the program.
type Code struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Module   string `json:"module"`
	// Caller is the nearest named caller of a function that has no name.
	Caller string `json:"caller,omitempty"`
	// Native is the native function that a Python function spends most of the time in, if there is one.
	Native string `json:"native,omitempty"`
}

// Process is one process image.
type Process struct {
	PID     int     `json:"pid"`
	Parent  int     `json:"parent_pid"`
	Host    string  `json:"host"`
	Command string  `json:"command"`
	Start   float64 `json:"start_seconds"`
	End     float64 `json:"end_seconds"`
	Rank    *int    `json:"rank,omitempty"`
}

// ThreadName identifies a thread.
type ThreadName struct {
	PID int `json:"pid"`
	TID int `json:"tid"`
	// Number counts a process's threads in the order of their creation, from 1.
	Number int    `json:"number"`
	Name   string `json:"name"`
	Rank   *int   `json:"rank,omitempty"`
	// Stream says that it is a GPU's stream, and no thread. It then has no TID.
	Stream bool `json:"gpu_stream,omitempty"`
}

// Thread is one thread's time, by state.
type Thread struct {
	ThreadName
	// Entry is its start routine, or "" for a main thread.
	Entry      string  `json:"entry"`
	Work       float64 `json:"work_seconds"`
	Wait       float64 `json:"wait_seconds"`
	Blocked    float64 `json:"blocked_seconds"`
	OffCPU     float64 `json:"off_cpu_seconds"`
	Unrecorded float64 `json:"unrecorded_seconds"`
	// CPUs are the cores that it was allowed, such as "0-3", if it was in an OpenMP team.
	CPUs string `json:"cpus,omitempty"`
	// Kernel is the part of Work in system calls and page faults.
	Kernel float64 `json:"kernel_seconds"`
	// Parked says that it belongs to a ParkedPool. Its waits for work then count as Blocked, unless it is a main thread.
	Parked bool `json:"parked,omitempty"`
}

// ParkedPool is threads that had next to no work, and so claim no core. Its Code is where they wait for some.
type ParkedPool struct {
	Code
	Threads int     `json:"threads"`
	Work    float64 `json:"work_seconds"`
}

// Blame is the time charged to one function for one reason. Its line is the one with the largest share.
type Blame struct {
	Code
	Kind string  `json:"kind"`
	Wait float64 `json:"wait_seconds"`
	Lost float64 `json:"lost_seconds"`
	// Saving is the run time that fixing it could save. Only the leading rows of a report on a whole run have one.
	Saving *float64 `json:"saving_seconds,omitempty"`
	// Region is the instrumented region around the code, if it is in one.
	Region string `json:"region"`
	// Ranks are those that spend clearly longer in it than the others, if it made ranks wait.
	Ranks []int `json:"ranks,omitempty"`
	// Note says more, in words that may change.
	Note string `json:"note"`
	// Figures are those that Finish adds to the note. A finished report has none.
	Figures NoteFigures `json:"figures,omitzero"`
}

// Cost is a function's share of the profile, or of idleness.
type Cost struct {
	Code
	Seconds float64 `json:"seconds"`
}

// ParallelRegion sums all instances of one parallel region. Seconds is its length; the other times are
// summed over its threads, and Imbalance is a part of Barriers.
type ParallelRegion struct {
	Code
	Instances     int     `json:"instances"`
	Threads       int     `json:"threads"`
	Seconds       float64 `json:"seconds"`
	ThreadSeconds float64 `json:"thread_seconds"`
	Imbalance     float64 `json:"imbalance_seconds"`
	Barriers      float64 `json:"barrier_seconds"`
	Locks         float64 `json:"lock_seconds"`
}

// Object sums the waits on one lock, condition, semaphore, barrier or futex.
type Object struct {
	Name    string  `json:"name"`
	Kind    string  `json:"kind"`
	PID     int     `json:"pid"`
	Waits   int     `json:"waits"`
	Wait    float64 `json:"wait_seconds"`
	Median  float64 `json:"median_seconds"`
	P99     float64 `json:"p99_seconds"`
	Longest float64 `json:"longest_seconds"`
	// Histogram has the waits' lengths, so that totals can be added up. A finished report has none.
	Histogram *model.Histogram `json:"histogram,omitempty"`
}

// Deadlock is a cycle: each thread's holder is the next thread.
type Deadlock struct {
	Threads []Stuck `json:"threads"`
}

// Stuck is a wait that never ended.
type Stuck struct {
	Thread ThreadName  `json:"thread"`
	Kind   string      `json:"kind"`
	Object string      `json:"object"`
	Code   Code        `json:"code"`
	Since  float64     `json:"since_seconds"`
	Holder *ThreadName `json:"holder"`
	// HolderEnded says that the holder ended without releasing the object.
	HolderEnded bool `json:"holder_ended"`
}

// CallPath is one way in which a function was reached, with its time and that of its callees.
type CallPath struct {
	// Frames starts with the function itself.
	Frames []Code  `json:"frames"`
	Lost   float64 `json:"lost_seconds"`
	Wait   float64 `json:"wait_seconds"`
	CPU    float64 `json:"cpu_seconds"`
	// GPU is the time of the operations that were launched there, and GPUIdle the idle time of devices that is charged there.
	GPU     float64 `json:"gpu_seconds,omitempty"`
	GPUIdle float64 `json:"gpu_idle_seconds,omitempty"`
}

// SlowWait is one long wait, and what it is charged to.
type SlowWait struct {
	Thread  ThreadName  `json:"thread"`
	Kind    string      `json:"kind"`
	Object  string      `json:"object"`
	Code    Code        `json:"code"`
	Start   float64     `json:"start_seconds"`
	Seconds float64     `json:"seconds"`
	EndedBy *ThreadName `json:"ended_by"`
	Causes  []Cost      `json:"causes"`
}

// LostShare is the part of the core time that was lost.
func (r *Report) LostShare() float64 {
	if r.Lost == 0 {
		return 0
	}
	return r.Lost / r.CoreSeconds
}

// LittleLost reports whether the profile says more than the blame does.
func (r *Report) LittleLost() bool { return r.LostShare() < 0.05 }
