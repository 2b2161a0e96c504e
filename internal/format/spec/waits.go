package spec

// Rule says how a kind of wait finds its cause. Analyses go by the rule, never by the kind.
type Rule string

// The rules.
const (
	Lock    Rule = "lock"    // successive holders
	Signal  Rule = "signal"  // the thread that ended the wait
	Barrier Rule = "barrier" // the last arrival
	Join    Rule = "join"    // a thread that ends
	Child   Rule = "child"   // a process that ends
	Pool    Rule = "pool"    // the thread that starts parallel regions
	Message Rule = "message" // the ranks that the call sent to, received from or met
	Spin    Rule = "spin"    // nobody in particular
	Idle    Rule = "idle"    // blocked, with nothing to do
	Storage Rule = "storage" // blocked on a regular file
	Unseen  Rule = "unseen"  // nothing is known of the thread
	Outside Rule = "outside" // blocked on anything else
)

// WaitKind describes one kind of wait or blocked call. Its code is its index in Waits.
type WaitKind struct {
	Name string
	Rule Rule
}

// Waits is the table of wait kinds. Code 0 means that the thread works.
var Waits = []WaitKind{
	{"work", ""},
	{"mutex", Lock},
	{"rwlock", Lock},
	{"spinlock", Lock},
	{"once", Lock},
	{"condition", Signal},
	{"semaphore", Signal},
	{"futex", Signal},
	{"barrier", Barrier},
	{"join", Join},
	{"child", Child},
	{"yield", Spin},
	{"sleep", Outside},
	{"pipe", Outside},
	{"call", Outside},
	{"file", Storage},
	{"socket", Idle},
	{"terminal", Idle},
	{"poll", Idle},
	{"signal", Idle},
	{"critical", Lock},
	{"atomic", Lock},
	{"ordered", Lock},
	{"taskwait", Spin},
	{"workshare", Spin},
	{"pool", Pool},
	{"init", Outside},
	{"finalize", Message},
	{"message", Message},
	{"collective", Message},
	{"window", Message},
	{"transfer", Message},
	{"late-sender", Message},
	{"late-receiver", Message},
	{"gil", Lock},
	{"custom", Signal},
	{"unrecorded", Unseen},
	{"lock", Lock},
	{"rlock", Lock},
	{"process-lock", Lock},
	{"object-lock", Lock},
	{"queue", Signal},
	{"process-queue", Signal},
	{"event", Signal},
	{"future", Signal},
	{"thread-join", Signal},
}
