package tiles

import "encoding/json"

// State is what a thread does, as the timeline colours it.
type State int

// The states, in the order in which they are stacked.
const (
	work State = iota
	offCPU
	wasting
	lockWait
	barrierWait
	messageWait
	otherWait
	gpuWait
	spinning
	blocked
	idle
	unrecorded
	stateCount
)

// Totals are the seconds in each state.
type Totals [stateCount]float64

// LaneKind says what a lane shows.
type LaneKind string

const (
	summaryLane  LaneKind = "summary"
	statesLane   LaneKind = "states"
	stacksLane   LaneKind = "stacks"
	regionsLane  LaneKind = "regions"
	rangesLane   LaneKind = "ranges"
	virtualLane  LaneKind = "virtual"
	marksLane    LaneKind = "marks"
	counterLane  LaneKind = "counter"
	heapLane     LaneKind = "heap"
	messagesLane LaneKind = "messages"
)

// Layout lists what there is to draw. Its fields are explained in web/src/timeline/wire.ts.
type Layout struct {
	Seconds    float64   `json:"seconds"`
	Counted    Span      `json:"counted"`
	TopLevel   int       `json:"top_level"`
	StripLevel int       `json:"strip_level"`
	Cores      float64   `json:"cores"`
	Loading    bool      `json:"loading"`
	Warnings   []string  `json:"warnings"`
	Hosts      []Host    `json:"hosts"`
	Processes  []Process `json:"processes"`
	Threads    []Thread  `json:"threads"`
	Lanes      []Lane    `json:"lanes"`
}

// Span is a part of the run.
type Span struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// Host is a machine.
type Host struct {
	Name      string  `json:"name"`
	Cores     float64 `json:"cores"`
	Processes []int   `json:"processes"`
	Lanes     []int   `json:"lanes"`
	Totals    Totals  `json:"totals"`
}

// Process is a process image, or a rank.
type Process struct {
	Name    string  `json:"name"`
	PID     int     `json:"pid"`
	Rank    *int    `json:"rank,omitempty"`
	Host    int     `json:"host"`
	Begin   float64 `json:"begin"`
	End     float64 `json:"end"`
	Threads []int   `json:"threads"`
	Lanes   []int   `json:"lanes"`
	Totals  Totals  `json:"totals"`
}

// Thread is a thread, or a GPU's stream.
type Thread struct {
	Name       string  `json:"name"`
	TID        int     `json:"tid"`
	Process    int     `json:"process"`
	Begin      float64 `json:"begin"`
	End        float64 `json:"end"`
	Stream     bool    `json:"stream,omitempty"`
	Background bool    `json:"background"`
	Lanes      []int   `json:"lanes"`
	Totals     Totals  `json:"totals"`
}

// Lane is one thing that is drawn for a host, process or thread.
type Lane struct {
	Kind  LaneKind `json:"kind"`
	Name  string   `json:"name,omitempty"`
	Depth int      `json:"depth,omitempty"`
	Cut   bool     `json:"cut,omitempty"`
	Min   *float64 `json:"min,omitempty"`
	Max   *float64 `json:"max,omitempty"`
	Unit  string   `json:"unit,omitempty"`
}

// A layout and a lane are stored as their JSON, because encoding/gob keeps neither an empty list nor a pointer to 0.

// GobEncode implements gob.GobEncoder.
func (l *Layout) GobEncode() ([]byte, error) { return json.Marshal(l) }

// GobDecode implements gob.GobDecoder.
func (l *Layout) GobDecode(data []byte) error { return json.Unmarshal(data, l) }

// GobEncode implements gob.GobEncoder.
func (l *Lane) GobEncode() ([]byte, error) { return json.Marshal(l) }

// GobDecode implements gob.GobDecoder.
func (l *Lane) GobDecode(data []byte) error { return json.Unmarshal(data, l) }
