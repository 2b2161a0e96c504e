package spec

var regionEvents = []Event{
	{
		Name: "region", Definition: true,
		Args: []Arg{{"id", Number}, {"track", Name}, {"name", Text}, {"stack", Stack}},
		Doc:  "Something to enter, push or mark. The `track` says who made it, such as `roctx`. Without a `name`, it is the function at `stack`.",
	},
	{
		Name: "enter",
		Args: []Arg{{"region", Region}},
		Doc:  "A function is called. These nest as the thread's frames do.",
	},
	{
		Name: "leave",
		Doc:  "The innermost function that was entered returns, or is jumped out of.",
	},
	{
		Name: "push",
		Args: []Arg{{"region", Region}, {"level", Number}},
		Doc:  "An annotation begins at this depth, from 0. Each track nests by itself within a thread.",
	},
	{
		Name: "pop",
		Args: []Arg{{"track", Name}, {"level", Number}, {"unmatched", Number}},
		Doc:  "The track's innermost annotation ends, unless there was none.",
	},
	{
		Name: "range_start",
		Args: []Arg{{"region", Region}, {"range", Number}},
		Doc:  "An annotation begins that any thread of the process may end.",
	},
	{
		Name: "range_stop",
		Args: []Arg{{"track", Name}, {"range", Number}},
		Doc:  "That range ends.",
	},
	{
		Name: "mark",
		Args: []Arg{{"region", Region}},
		Doc:  "An instant.",
	},
	{
		Name: "value",
		Args: []Arg{{"region", Region}, {"value", Float}},
		Doc:  "A curve of the program's own takes this value.",
	},
	{
		Name: "inside",
		Args: []Arg{{"region", Region}},
		Doc:  "Like `enter`, but no call: the function has run since before a fork, or since a pause.",
	},
	{
		Name: "brief",
		Args: []Arg{{"region", Region}},
		Doc:  "An `enter` that was taken back, as the call ended within `--min-duration`. It has no `leave`.",
	},
}

// Codes from ShortLeave on are short for `leave` and `enter`, whose bytes are much of a call's cost. The
// code's low six bits are the time since the event before, in units of ShortTicks. An enter's region follows.
// probe/functions/short.h writes them.
const (
	ShortLeave = 0x80
	ShortEnter = 0xc0
	ShortTicks = 8
)
