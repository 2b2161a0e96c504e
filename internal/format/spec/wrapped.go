package spec

var wrappedEvents = []Event{
	{
		Name: "wrapped", Definition: true,
		Args: []Arg{{"library", Text}, {"functions", Number}},
		Doc:  "A library that `--wrap` or a module names was loaded, and this many of its functions are wrapped.",
	},
	{
		Name: "argument",
		Args: []Arg{{"function", Region}, {"name", Name}, {"value", Signed}},
		Doc:  "An argument or result of a wrapped call, as a module asked. This one is a signed integer.",
	},
	{
		Name: "argument_unsigned",
		Args: []Arg{{"function", Region}, {"name", Name}, {"value", Number}},
		Doc:  "The same, for an unsigned integer.",
	},
	{
		Name: "argument_real",
		Args: []Arg{{"function", Region}, {"name", Name}, {"value", Float}},
		Doc:  "The same, for a floating-point number.",
	},
	{
		Name: "argument_address",
		Args: []Arg{{"function", Region}, {"name", Name}, {"value", Address}},
		Doc:  "The same, for a pointer.",
	},
	{
		Name: "argument_text",
		Args: []Arg{{"function", Region}, {"name", Name}, {"value", Name}},
		Doc:  "The same, for a string.",
	},
}
