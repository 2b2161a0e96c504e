package report

// Samples is the part of a report that divides time by where samples fell, beyond the profile by function.
type Samples struct {
	// Commands has the CPU time of each command, if the run had several.
	Commands []CommandCost `json:"commands,omitempty"`
	// TopDown and Lines are there only when they were asked for.
	TopDown []Branch `json:"top_down,omitzero"`
	Lines   []Cost   `json:"profile_lines,omitzero"`
}

// CommandCost is the CPU time of one command, without the commands that it started.
type CommandCost struct {
	Command string  `json:"command"`
	Seconds float64 `json:"seconds"`
}

// Branch is a command or a function in the tree of a run's time. It comes before those that it calls, and its times include theirs.
type Branch struct {
	Depth int    `json:"depth"`
	Name  string `json:"name"`
	// Module is empty for a command.
	Module string  `json:"module"`
	Lost   float64 `json:"lost_seconds"`
	CPU    float64 `json:"cpu_seconds"`
}
