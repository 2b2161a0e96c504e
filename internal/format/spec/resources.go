package spec

var resourceEvents = []Event{
	{
		Name: "reading",
		Args: []Arg{{"counter", Name}, {"delta", Number}},
		Doc:  "How much a counter rose since the thread's last reading of it. It comes just before the edge that it was read at, with the same time.",
	},
	{
		Name: "counted", Definition: true,
		Args: []Arg{{"thread", Number}, {"counter", Name}, {"total", Number}, {"scaled", Number}},
		Doc:  "A thread's whole count, once it or its process ends. It is `scaled` up if the counter had to take turns with others.",
	},
}
