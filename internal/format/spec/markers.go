package spec

// Labels may come after the events that they name. Those of Extrae's types and values hold for the whole
// trace, as often only one rank gives them.
var markerEvents = []Event{
	{
		Name: "typed",
		Args: []Arg{{"type", Number}, {"value", Number}},
		Doc: "One of Extrae's events, as it was given. Any `pop` and `push` on the track `extrae:TYPE` follow at the same tick. " +
			"Such a region's name is the value in decimal, or `*` for any beyond the type's first 1024 different ones, or empty if the value is an address of code.",
	},
	{
		Name: "type_label", Definition: true,
		Args: []Arg{{"type", Number}, {"label", Text}},
		Doc:  "What one of Extrae's types is called.",
	},
	{
		Name: "value_label", Definition: true,
		Args: []Arg{{"type", Number}, {"value", Number}, {"label", Text}},
		Doc:  "What a value of that type is called.",
	},
	{
		Name: "stacked_type", Definition: true,
		Args: []Arg{{"type", Number}},
		Doc:  "From now on the type's values nest, and 0 ends the innermost. Otherwise each ends the one before.",
	},
	{
		Name: "code_type", Definition: true,
		Args: []Arg{{"function_type", Number}, {"line_type", Number}},
		Doc:  "From now on the values of `line_type` are addresses of code, which Paraver shows under both types.",
	},
	{
		Name: "address_label", Definition: true,
		Args: []Arg{{"address", Address}, {"function", Text}, {"file", Text}, {"line", Number}},
		Doc:  "What such a value is called. The address need not be real.",
	},
	{
		Name: "callers",
		Args: []Arg{{"stack", Stack}},
		Doc:  "The stack that the program asked for with its events of this tick.",
	},
	{
		Name: "user_send",
		Args: []Arg{{"partner", Number}, {"tag", Number}, {"bytes", Number}, {"id", Number}},
		Doc:  "The program says that it sends to the task `partner`, which is its own if 2^32-1. A task is a process's rank, or else 0.",
	},
	{
		Name: "user_receive",
		Args: []Arg{{"partner", Number}, {"tag", Number}, {"bytes", Number}, {"id", Number}},
		Doc:  "It receives the oldest send from `partner` with this `id` and `tag`, which is any if 2^32-1.",
	},
	{
		Name: "task", Definition: true,
		Args: []Arg{{"task", Number}, {"tasks", Number}},
		Doc:  "The program's runtime says which task the process is, and of how many if it knows.",
	},
	{
		Name: "virtual_resume",
		Args: []Arg{{"id", Number}},
		Doc:  "The thread runs this virtual thread. A `push_again` follows for each of its stacked values.",
	},
	{
		Name: "virtual_suspend",
		Doc:  "The thread stops running its virtual thread. A `set_aside` came before for each of its stacked values.",
	},
	{
		Name: "set_aside",
		Args: []Arg{{"track", Name}, {"level", Number}},
		Doc:  "Like `pop`, but the annotation may go on later, in any thread of the process.",
	},
	{
		Name: "push_again",
		Args: []Arg{{"region", Region}, {"level", Number}, {"earlier", Number}},
		Doc:  "Like `push`, for an annotation that was set aside after `earlier` nanoseconds in all. It is not another call.",
	},
	{
		Name: "options",
		Args: []Arg{{"mask", Number}},
		Doc:  "The program sets Extrae's option bits.",
	},
	{
		Name: "thread_number", Definition: true,
		Args: []Arg{{"thread", Number}, {"number", Number}},
		Doc:  "What the program's runtime calls a thread. Without any, threads count from 0 in the order of their creation.",
	},
	{
		Name: "number_label", Definition: true,
		Args: []Arg{{"number", Number}, {"label", Text}},
		Doc:  "A name for the thread with that number.",
	},
	{
		Name: "tid_label", Definition: true,
		Args: []Arg{{"tid", Number}, {"label", Text}},
		Doc:  "A name for the thread with that `tid`.",
	},
	{
		Name: "thread_id",
		Args: []Arg{{"tid", Number}},
		Doc:  "What `roctxGetThreadId` answered.",
	},
	{
		Name: "device_label", Definition: true,
		Args: []Arg{{"sort", Text}, {"device", Address}, {"label", Text}},
		Doc:  "A name for a GPU's `agent`, `device` or `stream`.",
	},
	{
		Name: "attributes",
		Args: []Arg{{"category", Number}, {"color", Address}, {"payload_type", Number}, {"payload_bits", Address}, {"payload", Float}},
		Doc: "More about the `push`, `range_start` or `mark` just before. `color` is ARGB, or 0. " +
			"`payload_type` is NVTX's: 0 none, then u64, i64, double, u32, i32 and float.",
	},
	{
		Name: "category_label", Definition: true,
		Args: []Arg{{"track", Name}, {"category", Number}, {"label", Text}},
		Doc:  "What a category of that track is called.",
	},
	{
		Name: "object_label", Definition: true,
		Args: []Arg{{"object", Object}, {"label", Text}},
		Doc:  "What the program calls a lock of its own making.",
	},
}
