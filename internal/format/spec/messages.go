package spec

// The events after the definitions follow the `end` of the call that they tell of, at the same tick.
// A peer or a root is a rank within the group, and in an intercommunicator's within its remote side.
var messageEvents = []Event{
	{
		Name: "rank", Definition: true,
		Args: []Arg{{"rank", Number}, {"size", Number}, {"job", Text}, {"library", Text}},
		Doc:  "The process is this rank of the `size` in its world. Those of one world have the same `job`.",
	},
	{
		Name: "group", Definition: true,
		Args: []Arg{{"id", Number}, {"parent", Object}, {"ordinal", Number}, {"members", Addresses}, {"remote", Addresses}},
		Doc: "An object that is a communicator, window or file. `members` and `remote` list world ranks as runs: first, count and stride, modulo 2^64. " +
			"Processes mean the same group if they agree on its `parent`, its two sides and its `ordinal`, which tells apart those that agree on the rest.",
	},
	{
		Name: "send",
		Args: []Arg{{"group", Object}, {"peer", Number}, {"tag", Number}, {"bytes", Number}, {"request", Number}},
		Doc:  "The call that has just ended started a message when it began. With a `request`, a later `complete` ends it. No two requests of a process have the same number.",
	},
	{
		Name: "post",
		Args: []Arg{{"group", Object}, {"peer", Number}, {"request", Number}},
		Doc:  "The call posted a receive when it began. Here `peer` is one more than the rank, or 0 for any.",
	},
	{
		Name: "receive",
		Args: []Arg{{"group", Object}, {"peer", Number}, {"tag", Number}, {"bytes", Number}, {"request", Number}},
		Doc:  "The call received a message. Without a `request`, it also posted the receive. A matched probe counts as the receive.",
	},
	{
		Name: "peek",
		Args: []Arg{{"group", Object}, {"peer", Number}, {"tag", Number}},
		Doc:  "The call found a message and left it to a later receive.",
	},
	{
		Name: "collective",
		Args: []Arg{{"group", Object}, {"round", Number}, {"shape", Number}, {"root", Number}, {"bytes", Number}, {"request", Number}},
		Doc: "The call began the group's collective number `round`, from 0, and gave it `bytes`. Who needs whom is its `shape`: " +
			"0 all need all, 1 all need the root, 2 the root needs all, 3 each needs those before it, 4 unknown.",
	},
	{
		Name: "complete",
		Args: []Arg{{"request", Number}, {"outcome", Number}},
		Doc:  "The call saw a send or a collective end. If `outcome` is 1, the request, of any sort, was cancelled or failed; if 2, it was freed and goes on unseen.",
	},
}
