package spec

// Rule says how a kind of wait finds its cause. Analyses go by the rule, never by the kind.
type Rule uint8

// The rules. Each has its linker in internal/link.
const (
	Work    Rule = iota // no wait: the thread works
	Lock                // successive holders
	Signal              // the thread that ended the wait
	Barrier             // the last arrival
	Join                // a thread that ends
	Child               // a process that ends
	Pool                // the thread that starts parallel regions
	Message             // the ranks that the call sent to, received from or met
	Spin                // nobody in particular
	Idle                // blocked, with nothing to do
	Storage             // blocked on a regular file
	Unseen              // nothing is known of the thread
	Outside             // blocked on anything else
	Device              // the work that was queued on a GPU
	RuleCount
)

var ruleNames = [RuleCount]string{
	Lock: "lock", Signal: "signal", Barrier: "barrier", Join: "join", Child: "child", Pool: "pool", Message: "message",
	Spin: "spin", Idle: "idle", Storage: "storage", Unseen: "unseen", Outside: "outside", Device: "device",
}

// String returns the rule's name. Work has none.
func (r Rule) String() string { return ruleNames[r] }

// WaitKind describes one kind of wait or blocked call. Its code is its index in Waits.
type WaitKind struct {
	Name string
	Rule Rule
}

// Waits is the table of wait kinds. Code 0 means that the thread works.
var Waits = []WaitKind{
	{"work", Work},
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
	{"file-lock", Lock},
	{"sysv-lock", Lock},
	{"gpu", Device},
	{"launch", Device}, // a GPU's stream that waits for its next operation
	{"spin", Spin},
}
