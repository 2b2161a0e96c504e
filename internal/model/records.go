package model

// Sample is a thread's stack at one time. It stands for the working time around it.
type Sample struct {
	Time Nanos
	// CPU and OffCPU divide the working time that is nearer to it than to any other sample.
	CPU, OffCPU Nanos
	Stack       StackID
	// Held has the locks that the thread held.
	Held LockSet
	// Running is the share of the working time since the previous sample that the thread was on a CPU.
	Running float32
	// Earlier is the share of that CPU time which the previous sample stands for.
	Earlier float32
	// Preempted says that the thread lost its core at some point in that time, and so was not just blocked.
	Preempted bool
}

// Act says what a Release does.
type Act uint8

// The acts.
const (
	Wake Act = iota // an unlock, signal or post
	Fork            // a master starts its team on the parallel region at Stack
	Join            // a master leaves its parallel region
)

// Release is an action that may end other threads' waits.
type Release struct {
	Time   Nanos
	Stack  StackID
	Object ObjectID
	// Wakes is how many waits it may end; 0 means all.
	Wakes int32
	Act   Act
}

// Parallel is one run of a parallel region, as its master saw it.
type Parallel struct {
	Interval
	Stack StackID
	// Threads is the team's size, or 0 if the region never ended.
	Threads int32
}
