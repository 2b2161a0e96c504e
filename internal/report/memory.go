package report

// Heap is one process image's. Its sizes are the bytes that were asked for, estimated from a sample in every Step.
type Heap struct {
	PID         int     `json:"pid"`
	Host        string  `json:"host"`
	Name        string  `json:"name"`
	Step        uint64  `json:"step_bytes"`
	Peak        uint64  `json:"peak_bytes"`
	PeakTime    float64 `json:"peak_seconds"`
	Last        uint64  `json:"last_bytes"`
	Allocated   uint64  `json:"allocated_bytes"`
	Allocations int     `json:"allocations"`
	// Allocator is the sampled CPU time inside it, which Callers divides.
	Allocator float64     `json:"allocator_seconds"`
	Callers   []Cost      `json:"allocator_callers"`
	Curve     []HeapPoint `json:"curve"`
	AtPeak    []HeapStack `json:"peak_stacks"`
}

// HeapPoint is the largest that the heap was from this time until the next point's.
type HeapPoint struct {
	Time  float64 `json:"seconds"`
	Bytes uint64  `json:"bytes"`
}

// HeapStack is the blocks from one stack that were live at the peak.
type HeapStack struct {
	Code
	Bytes uint64 `json:"bytes"`
	// Callers are the program's frames above Code, innermost first.
	Callers []Code `json:"callers"`
}
