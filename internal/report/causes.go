package report

import "holdup/internal/model"

// Cause is one thing to fix: a function with all that it calls, a command, or a lock that is held across a wait.
// Causes do not overlap, so their lost times add up to no more than the report's.
type Cause struct {
	// Name is what the text shows, and what whatif takes: "refine_mesh", "xfree called from flush" or "gcc -O2 -c big.c".
	Name string `json:"name"`
	// Code is the function. It is empty if the cause is a whole command.
	Code
	// Command is the one that ran the code, if the run had several.
	Command string `json:"command"`
	// Kind is that of most of its lost time.
	Kind string  `json:"kind"`
	Wait float64 `json:"wait_seconds"`
	Lost float64 `json:"lost_seconds"`
	// Saving is the run time that fixing it could save. Only the leading causes of a whole run have one.
	Saving *float64 `json:"saving_seconds,omitempty"`
	// Object names the lock, condition or barrier that was waited for most, if it has a name in the source.
	Object string `json:"object,omitempty"`
	// Region is the instrumented region around the code, if it is in one.
	Region string `json:"region,omitempty"`
	// Ranks are those that spend clearly longer in it than the others, if it made ranks wait.
	Ranks []int `json:"ranks,omitempty"`
	// Note says what happened, and Advice what usually fixes that. Both are whole sentences, whose words may change.
	Note   string `json:"note"`
	Advice string `json:"advice"`
	// Rows lists the blame rows that it draws on, the largest part first. Only the leading few are listed.
	Rows []CausePart `json:"rows,omitempty"`
	// Figures are those that Finish adds to the note. A finished report has none.
	Figures NoteFigures `json:"figures,omitzero"`
}

// CausePart is the lost time that a cause has from the blame row with this function, module and kind.
type CausePart struct {
	Function string  `json:"function"`
	Module   string  `json:"module"`
	Kind     string  `json:"kind"`
	Lost     float64 `json:"lost_seconds"`
}

// IsUnknown reports whether the cause has neither code nor a command to show.
func (c *Cause) IsUnknown() bool { return c.Name == model.Unknown }
