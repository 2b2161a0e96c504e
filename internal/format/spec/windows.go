package spec

// Why a process is paused. These are the low bits of its control word.
const (
	PausedByProgram = 1 // by its own call, or from its start
	PausedByUser    = 2
	PausedForRoom   = 4 // the trace is at its size limit
	ReasonBits      = 3
)

// RoomFile lies beside the streams while they are written.
const RoomFile = ".room"

var windowEvents = []Event{
	{Name: "window", Definition: true, Args: []Arg{{"nanos", Number}, {"paused", Number}, {"thread", Number}},
		Doc: "From this `CLOCK_MONOTONIC` on, the process, or one `thread`, is paused for these reasons: 1 the program's wish, " +
			"2 the user's, 4 no room. With none it records. Paused time counts for nothing, whatever events lie in it."},
	{Name: "forget", Definition: true,
		Doc: "What has a stack, object, name or region by now is defined anew when it is next needed."},
	{Name: "cut", Definition: true, Derived: true, Args: []Arg{{"nanos", Number}},
		Doc: "Events before this `CLOCK_MONOTONIC` were dropped, but for some that say what was open. That time counts as paused."},
	{Name: "alive", Definition: true, Derived: true, Args: []Arg{{"nanos", Number}},
		Doc: "The process was still running at this `CLOCK_MONOTONIC`, when the stream was read or copied."},
}
