package report

// Resources has a part for each of --counters, --io and --memory that the recording was given.
type Resources struct {
	Counters *Counters `json:"counters,omitzero"`
	IO       *IO       `json:"io,omitzero"`
	Memory   []Heap    `json:"memory,omitzero"`
}

// Counters has the counts of all threads together, and of each.
type Counters struct {
	Counts
	Threads []ThreadCounts `json:"threads"`
}

// Counts leaves out what was not counted.
type Counts struct {
	Totals map[string]uint64 `json:"totals"`
	IPC    *float64          `json:"ipc,omitempty"`
	// Scaled says that counters took turns on the processor, so that the totals are estimates.
	Scaled bool `json:"scaled"`
	// Unfinished says that some count stops before its thread's end.
	Unfinished bool `json:"unfinished"`
}

// ThreadCounts is what one thread counted.
type ThreadCounts struct {
	ThreadName
	Counts
}

// PerCycle returns the instructions per cycle, or nil unless both were counted.
func PerCycle(totals map[string]uint64) *float64 {
	instructions, counted := totals["instructions"]
	if !counted || totals["cycles"] == 0 {
		return nil
	}
	return new(float64(instructions) / float64(totals["cycles"]))
}
