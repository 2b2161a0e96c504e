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
		Doc:  "A thread's whole count, once it or its image ends. The last one holds. It is `scaled` up if the counter had to take turns with others.",
	},
	{
		Name: "watching", Definition: true,
		Args: []Arg{{"io", Number}, {"heap_step", Number}, {"heap", Number}},
		Doc:  "The image records its I/O, or samples its heap once in `heap_step` allocated bytes. It starts with this `heap`.",
	},
	{
		Name: "io",
		Args: []Arg{{"operation", Number}, {"file", Name}, {"kind", Wait}, {"stack", Stack}, {"bytes", Number}, {"nanos", Number}, {"code", Number}},
		Doc: "A call that took `nanos` has read (0), written (1), synced (2), opened (3) or closed (4) a file, or failed with the errno `code`. " +
			"One that copies is a read and a write, each with half the time. Inside another call, it may have the time at which that began.",
	},
	{
		Name: "io_unseen", Definition: true,
		Args: []Arg{{"thread", Number}, {"read", Number}, {"written", Number}},
		Doc:  "The kernel counted this many more bytes for a thread than its `io` events have.",
	},
	{
		Name: "allocate",
		Args: []Arg{{"stack", Stack}, {"size", Number}, {"weight", Number}, {"heap", Number}},
		Doc:  "A block of `size` bytes was sampled, and stands for `weight` bytes. The weights of the process's live blocks now add up to `heap`. It is timed as `io` is.",
	},
	{
		Name: "free",
		Args: []Arg{{"stack", Stack}, {"weight", Number}, {"heap", Number}},
		Doc:  "A sampled block is freed. The `stack` that allocated it is 0 if that was not recorded in this image.",
	},
}
