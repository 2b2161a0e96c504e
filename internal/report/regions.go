package report

import "holdup/internal/model"

// Instrumented is the part of a report on regions.
type Instrumented struct {
	Regions []Region `json:"regions"`
	// CallTree lists each node before its children.
	CallTree    []CallNode  `json:"call_tree"`
	CallTreeCut bool        `json:"call_tree_cut"`
	Curves      []Curve     `json:"curves"`
	Unmatched   []Unmatched `json:"unmatched"`
}

// Region is an instrumented part of the program. Its times are summed over threads.
type Region struct {
	Name   string `json:"name"`
	Track  string `json:"track"`
	Kind   string `json:"kind"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Module string `json:"module"`
	// Calls includes Marks, and those that are Unfinished.
	Calls      int     `json:"calls"`
	Marks      int     `json:"marks"`
	Unfinished int     `json:"unfinished_calls"`
	Seconds    float64 `json:"seconds"`
	Self       float64 `json:"self_seconds"`
	Wait       float64 `json:"wait_seconds"`
	Blocked    float64 `json:"blocked_seconds"`
	Lost       float64 `json:"lost_seconds"`
	// GPU is the time of the operations that were launched inside it, and GPUIdle the idle time that is charged to code inside it.
	GPU     float64 `json:"gpu_seconds,omitempty"`
	GPUIdle float64 `json:"gpu_idle_seconds,omitempty"`
	*Lengths
	// Histogram lets totals be added up. A finished report has none.
	Histogram *model.Histogram `json:"histogram,omitempty"`
	// Counters cover the Counted calls, which had a reading at both ends.
	Counters map[string]uint64 `json:"counters,omitempty"`
	Counted  int               `json:"counted_calls,omitempty"`
	IPC      *float64          `json:"ipc,omitempty"`
}

// Lengths describes the calls that were recorded from end to end.
type Lengths struct {
	Whole    int     `json:"whole_calls"`
	Shortest float64 `json:"shortest_seconds"`
	Median   float64 `json:"median_seconds"`
	P90      float64 `json:"p90_seconds"`
	P99      float64 `json:"p99_seconds"`
	Longest  float64 `json:"longest_seconds"`
}

// CallNode is a region as reached through the nodes before it that have each lesser depth.
type CallNode struct {
	Depth   int     `json:"depth"`
	Name    string  `json:"name"`
	Track   string  `json:"track"`
	Calls   int     `json:"calls"`
	Seconds float64 `json:"seconds"`
	Self    float64 `json:"self_seconds"`
	Wait    float64 `json:"wait_seconds"`
}

// Curve sums up the values that the program gave to one name. The figures leave out those that were not finite.
type Curve struct {
	Name   string   `json:"name"`
	Track  string   `json:"track"`
	Values int      `json:"values"`
	Min    *float64 `json:"min"`
	Mean   *float64 `json:"mean"`
	Max    *float64 `json:"max"`
	Last   *float64 `json:"last"`
}

// Unmatched counts a track's pops and stops that had nothing to end.
type Unmatched struct {
	Track string `json:"track"`
	Pops  int    `json:"pops"`
	Stops int    `json:"stops"`
}

// The kinds of region.
const (
	KindMark       = "mark"
	KindRange      = "range"
	KindCall       = "call"
	KindFunction   = "function"
	KindAnnotation = "annotation"
)

// Code is its place in the program.
func (r *Region) Code() Code {
	return Code{Function: r.Name, File: r.File, Line: r.Line, Module: r.Module}
}

// LengthsOf returns the percentiles of a histogram of call lengths.
func LengthsOf(h *model.Histogram) *Lengths {
	return &Lengths{int(h.Count()), h.Min.Seconds(), h.Percentile(50).Seconds(), h.Percentile(90).Seconds(), h.Percentile(99).Seconds(), h.Max.Seconds()}
}
