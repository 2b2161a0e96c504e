// Package lanes lays a trace out as timeline viewers draw it: lanes of nested slices, instants, levels, and arrows
// between threads. The formats that have just those shapes only encode them, each as a Canvas.
//
// A thread's own lane has a slice for its life, and inside that its waits. Each track of regions gets a lane below it,
// because regions of two tracks may cross, and slices of one lane must not.
package lanes

import "holdup/internal/model"

// LaneType says what a lane holds.
type LaneType uint8

// The types of lane.
const (
	Process LaneType = iota // threads and levels
	Thread                  // slices, instants, the ends of arrows, and further lanes
	Slices                  // slices and instants
	Levels
)

// Lane is one row of a viewer.
type Lane struct {
	// ID counts from 1.
	ID     int
	Type   LaneType
	Name   string
	Parent *Lane
	// PID and TID are the system's, unless another host or an earlier program had them too.
	PID, TID int
	// Order is its place among its parent's lanes.
	Order int
	// Source is the process of a lane of that sort.
	Source *model.Process
}

// Text is an interned string, which may hold any bytes. IDs count from 1 within one canvas, so that it can cache their
// encodings.
type Text struct {
	ID    int
	Value string
}

// Category says what an item stands for.
type Category uint8

// The categories.
const (
	Life Category = iota
	Wait
	Blocked
	Gap
	Region
	Range
	Team
	Virtual
	Mark
	Sample
	Message
	Wake
	Creation
	Event
	Categories // counts them
)

var categoryNames = [Categories]string{
	"thread", "wait", "blocked", "gap", "region", "range", "team", "virtual", "mark", "sample", "message", "wake", "create", "event",
}

func (c Category) String() string { return categoryNames[c] }

// Item is a slice or an instant. It is valid only during the call that gets it.
type Item struct {
	Name     *Text
	Category Category
	// Stack is 0 if it has none.
	Stack   model.StackID
	Details []Detail
}

// Form says how to read a detail.
type Form uint8

// The forms.
const (
	String Form = iota
	Unsigned
	Signed
	Address
	Real
)

// Detail is a key and a value that describe an item, such as a message's size. The value is Text if its form is String, and
// otherwise Bits.
type Detail struct {
	Key, Text *Text
	Bits      uint64
	Form      Form
}

// Tip is an instant on a thread's lane where an arrow starts or ends.
type Tip struct {
	Lane *Lane
	Time model.Nanos
	Item
}

// Arrow leads from one thread to another, and never backwards in time. Both of its tips have its category.
type Arrow struct {
	// ID counts from 1.
	ID       uint64
	From, To Tip
}

// Call is the begin of a function's slice, or without a Name the end of the innermost.
type Call struct {
	Time model.Nanos
	Name *Text
}

// Canvas encodes what one goroutine paints. It gets each thread's shapes in time order, and an arrow at the time of its
// start.
type Canvas interface {
	// Declare comes before a lane's first use. The levels of a process are declared to each canvas that uses them.
	Declare(lane *Lane, time model.Nanos)
	Begin(lane *Lane, time model.Nanos, item *Item)
	End(lane *Lane, time model.Nanos)
	// Calls does what Begin, with the category Region, and End would do for each. Most large traces have little else.
	Calls(lane *Lane, calls []Call)
	Instant(lane *Lane, time model.Nanos, item *Item)
	Arrow(arrow *Arrow)
	// Level sets the value of a counter or curve, which is always finite.
	Level(lane *Lane, time model.Nanos, value float64)
	// Drawn returns the buffer with the records so far. Between calls, the painter may write those and empty it.
	Drawn() *[]byte
}
