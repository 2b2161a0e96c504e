package report

// Windows is the part of a report on what was recorded, and on a program that still runs.
type Windows struct {
	// Paused is the time in which no process recorded. In Starved, some process paused for want of room.
	Paused  float64 `json:"paused_seconds"`
	Starved float64 `json:"starved_seconds"`
	// The run's first Folded seconds are there only as totals, and its first Dropped ones not at all.
	Folded  float64 `json:"folded_seconds"`
	Dropped float64 `json:"dropped_seconds"`
	// Running says that the program had not ended. Now then has what each of its threads was doing.
	Running bool    `json:"running"`
	Now     []Doing `json:"now,omitzero"`
}

// AllPaused reports whether the report is empty because of a pause.
func (r *Report) AllPaused() bool { return r.Paused > 0 && r.Wall-r.Paused < 1e-6 }

// Doing is a thread's present state. Its kind is "work" unless it waits or is blocked.
type Doing struct {
	Stuck
	// Seconds is how long it has waited so far.
	Seconds float64 `json:"seconds"`
}
