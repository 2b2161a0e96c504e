package spec

// Why a process is paused. These are the low bits of its control word.
const (
	PausedByProgram = 1 // by its own call, or from its start
	PausedByUser    = 2
	PausedForRoom   = 4 // the trace is at its size limit
	ReasonBits      = 3
)

var windowEvents = []Event{
	{Name: "window", Definition: true, Args: []Arg{{"nanos", Number}, {"paused", Number}, {"thread", Number}},
		Doc: "From this `CLOCK_MONOTONIC` on, the process, or one `thread`, is paused for these reasons: 1 the program's wish, " +
			"2 the user's, 4 no room. With none it records. Paused time counts for nothing, whatever events lie in it."},
}
