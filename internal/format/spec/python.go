package spec

// PythonFrames is added to the id of a python_frame to give its address in a stack. No code lies that high.
const PythonFrames = 1 << 60

var pythonEvents = []Event{
	{
		Name: "python_frame", Definition: true,
		Args: []Arg{{"id", Number}, {"function", Text}, {"file", Text}, {"line", Number}, {"first_line", Number}},
		Doc: "A line of Python code, which stacks hold as the address 2^60 + `id`. Before Python 3.11, `function` lacks its class, and " +
			"the function starts at `first_line`. A `symbol` for that address may then give the qualified name.",
	},
	{
		Name: "loop_gap",
		Args: []Arg{{"micros", Number}},
		Doc:  "A Python thread is about to call `epoll_wait`, and its last such call ended this long ago, which is at least 20 ms.",
	},
}
