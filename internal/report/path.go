package report

import (
	"cmp"
	"slices"
)

// Names for parts of the critical path that lie in no code.
const (
	Launch     = "<launch>"     // before the first traced process, and after the last
	Folded     = "<folded>"     // the time of which only totals are left
	Unrecorded = "<unrecorded>" // paused or dropped
	// Ranks spend these inside their runtime.
	Starting = "<MPI_Init>"
	Ending   = "<MPI_Finalize>"
)

// Path is the part of a report on the critical path.
type Path struct {
	// CriticalPath adds up to the report's Wall.
	CriticalPath []PathCost   `json:"critical_path"`
	PathRegions  []PathRegion `json:"critical_path_regions"`
	PathThreads  []PathThread `json:"critical_path_threads"`
	// PathGuessed is the part of the path that follows a guess at what a wait was for.
	PathGuessed float64 `json:"critical_path_guessed_seconds"`
}

// PathCost is a function's time on the path. Blocked and HandOver are parts of it.
type PathCost struct {
	Cost
	Blocked  float64 `json:"blocked_seconds"`
	HandOver float64 `json:"hand_over_seconds"`
}

// PathRegion is the path's time inside a region, and inside those that it encloses.
type PathRegion struct {
	Name    string  `json:"name"`
	Track   string  `json:"track"`
	Seconds float64 `json:"seconds"`
}

// PathThread is the path's time on one thread.
type PathThread struct {
	ThreadName
	Seconds float64 `json:"seconds"`
}

// ExtendPath adds a part of the critical path that lies in no code, such as Launch.
func (p *Path) ExtendPath(name string, seconds float64) {
	if seconds > 0 {
		p.CriticalPath = append(p.CriticalPath, PathCost{Cost: Cost{Code{Function: name}, seconds}})
		slices.SortStableFunc(p.CriticalPath, func(a, b PathCost) int { return cmp.Compare(b.Seconds, a.Seconds) })
	}
}
