package spec

// Lifetime says for how long a thread's event matters to a reader of the events after it. When the start
// of a stream is left out, package carry goes by this to keep the events that still matter.
type Lifetime uint8

// The lifetimes. Definitions have none, as they stay for as long as something refers to them.
const (
	Instant           Lifetime = iota + 1 // says nothing about later times
	Latest                                // holds until the thread's next event of this kind
	LatestPerArgument                     // holds until the next of this kind with the same first argument
	Paired                                // opens, changes or closes a state; package carry has a rule for it
)

// Lifetimes has the lifetime of every event that is no definition. `make generate` fails if one is missing.
var Lifetimes = map[string]Lifetime{
	"start": Latest, "finish": Latest, "exit": Latest, "sample": Latest,
	"create": LatestPerArgument, "fork": LatestPerArgument, "rename": LatestPerArgument,
	"exec": Paired, "exec_failed": Paired,
	"detach": Instant, "killed": Instant, "gap": Instant, "preempted": Instant,

	"begin": Paired, "expired": Paired, "end": Paired,
	"release": Instant, "woken": Instant, "again": Instant, "within": Instant, "hold": Instant, "spinning": Instant,

	"team_begin": Paired, "team_end": Paired, "team_enter": Latest,

	// A request may stay open, but the event that ends a receive repeats what matching needs.
	"send": Instant, "post": Instant, "receive": Instant, "peek": Instant, "tests": Instant, "collective": Instant, "complete": Instant,

	"enter": Paired, "inside": Paired, "leave": Paired,
	"push": Paired, "push_again": Paired, "pop": Paired, "set_aside": Paired,
	"range_start": Paired, "range_stop": Paired,
	"brief": Instant, "mark": Instant, "value": Instant, "attributes": Instant,

	"virtual_resume": Paired, "virtual_suspend": Paired, "options": Latest,
	"typed": Instant, "callers": Instant, "user_send": Instant, "user_receive": Instant, "thread_id": Instant,

	"reading": Instant, "io": Instant, "allocate": Instant, "free": Instant, "loop_gap": Instant,
	"sample_detail": Instant, "tasks_ran": Instant,

	"argument": Instant, "argument_unsigned": Instant, "argument_real": Instant, "argument_address": Instant, "argument_text": Instant,

	// An operation may outlive the call that queued it, and then has none.
	"gpu_call": Instant, "gpu_kernel": Instant, "gpu_copy": Instant, "gpu_set": Instant, "gpu_event": Instant, "gpu_await": Instant,
}
