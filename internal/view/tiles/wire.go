package tiles

import "holdup/internal/view/overview"

// The answers about tiles. Their fields are explained in web/src/timeline/wire.ts, beside the code that draws them.

// Strip has the mean cores in each column of a tile.
type Strip struct {
	Working    []float32       `json:"working"`
	Lost       []overview.Loss `json:"lost"`
	Idle       []float32       `json:"idle"`
	Unrecorded []float32       `json:"unrecorded"`
}

// Tiles is one tile of several lanes.
type Tiles struct {
	Labels []Label `json:"labels"`
	Tiles  []Tile  `json:"tiles"`
}

// Label names a slice or a mark.
type Label struct {
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
	State  State  `json:"state,omitempty"`
	Inner  bool   `json:"inner,omitempty"`
}

// Tile is what one lane shows in a tile.
type Tile struct {
	Lane   int     `json:"lane"`
	Shares []Share `json:"shares,omitempty"`
	Rows   []Row   `json:"rows,omitempty"`
	Marks  *Marks  `json:"marks,omitempty"`
	Curve  *Curve  `json:"curve,omitempty"`
	Arrows *Arrows `json:"arrows,omitempty"`
}

// Share is a state's part of each column, in 255ths.
type Share struct {
	State  State  `json:"state"`
	Values []byte `json:"values"`
}

// Row has the slices of one depth: the wide ones exactly, and the rest as crowds.
type Row struct {
	Depth  int       `json:"depth"`
	Begin  []float64 `json:"begin"`
	End    []float64 `json:"end"`
	Label  []int     `json:"label"`
	Crowds []int     `json:"crowds"`
	Fill   []byte    `json:"fill"`
}

// Marks has the first mark of each column.
type Marks struct {
	Time  []float64 `json:"time"`
	Label []int     `json:"label"`
	Count []int64   `json:"count"`
}

// Curve has the extremes of each column.
type Curve struct {
	Column []int     `json:"column"`
	Min    []float64 `json:"min"`
	Max    []float64 `json:"max"`
}

// Arrows are some of the messages that a thread sent or received.
type Arrows struct {
	Sender   []int     `json:"sender"`
	Sent     []float64 `json:"sent"`
	Receiver []int     `json:"receiver"`
	Received []float64 `json:"received"`
	Bytes    []int64   `json:"bytes"`
	LeftOut  int64     `json:"left_out"`
}

// Matches are the names that have some text.
type Matches struct {
	Matches     []Match `json:"matches"`
	LeftOut     int     `json:"left_out"`
	Occurrences int64   `json:"occurrences"`
	Loading     bool    `json:"loading"`
}

// Match is one of them.
type Match struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Count  int64  `json:"count"`
	Thread *int   `json:"thread,omitempty"`
}

// Found has no occurrence if there is no further one.
type Found struct {
	Occurrence *Occurrence `json:"occurrence,omitempty"`
}

// Counted says how many occurrences come before a place.
type Counted struct {
	Before int64 `json:"before"`
}

// Occurrence is a slice or a mark that was searched for.
type Occurrence struct {
	Name  string  `json:"name"`
	Lane  int     `json:"lane"`
	Depth int     `json:"depth"`
	Begin float64 `json:"begin"`
	End   float64 `json:"end"`
}
