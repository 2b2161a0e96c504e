package report

// Family groups the kinds of loss that one change to the code would mend together. A function that keeps threads waiting
// at a barrier and at a join is one cause; if it also holds a lock, that is another.
type Family string

// The families that several kinds share. Any other kind is a family by itself.
const (
	// Awaited code is work that other threads had to wait for, or that ran while cores were free.
	Awaited Family = "awaited"
	// Locked code runs under a lock that other threads want.
	Locked Family = "locked"
)

// Kind is what the report says of one kind of loss.
//
// In Happened and Advice, "{code}" stands for the cause, as in "this code" or "this command", and "{object}" for what
// was waited for, as in "the mutex cache_lock" or "a mutex".
type Kind struct {
	Family Family
	// Noun is what to call the object that is waited for.
	Noun string
	// Happened is one sentence on what went wrong, and Advice one on what usually fixes it.
	Happened, Advice string
}

// KindOf describes a kind of loss. A kind that the table lacks gets general words.
func KindOf(name string) Kind {
	kind, known := kinds[name]
	if !known {
		kind = Kind{Awaited, name, "Other threads waited on {object} while {code} ran.", speedUp}
	}
	if kind.Family == "" {
		kind.Family = Family(name)
	}
	return kind
}

// Sentences that several kinds share.
const (
	heldLock    = "Other threads waited for {object} while {code} held it."
	shortenHold = "Move this work out of the locked section, or split the lock so that threads take different ones."
	gaveWork    = "Other threads waited on {object} until {code} had finished."
	speedUp     = "Make {code} faster, run it on more threads, or give the waiting threads other work meanwhile."
	straggled   = "One thread was still running {code} after the others had finished."
	splitWork   = "Split this work into smaller pieces that any thread can take, and start the longest first."
	fedChannel  = "Other threads or processes waited on {object} while {code} ran at its other end."
	feedFaster  = "Make {code} faster, or let it serve several requests or items at once."
	evenRanks   = "Spread this work more evenly over the ranks, or make it faster."
)

// kinds has a line for each kind of blame. A line without a Family makes causes of that kind alone.
var kinds = map[string]Kind{
	"serial": {Awaited, "", "Too few threads had work while {code} ran, so cores stood idle.",
		"Run {code} in parallel, overlap it with other work, or make it faster."},

	"mutex":        {Locked, "mutex", heldLock, shortenHold},
	"rwlock":       {Locked, "read-write lock", heldLock, shortenHold},
	"spinlock":     {Locked, "spinlock", heldLock, shortenHold},
	"lock":         {Locked, "lock", heldLock, shortenHold},
	"rlock":        {Locked, "lock", heldLock, shortenHold},
	"process-lock": {Locked, "lock", "Other processes waited for {object} while {code} held it.", shortenHold},
	"sysv-lock":    {Locked, "semaphore", "Other processes waited for {object} while {code} held it.", shortenHold},
	"object-lock": {Locked, "lock", "Other threads waited for a Python object's own lock while {code} used that object.",
		"Give each thread an object of its own, and merge them at the end."},
	"file-lock": {Locked, "file lock", "Other threads or processes waited for {object} while {code} held it.",
		"Do this work before taking the lock or starting the transaction, or use separate files."},
	"once": {Locked, "one-time initialisation", "Other threads waited for {object} while {code} ran it.",
		"Initialise before the threads start, or make {code} faster."},
	"critical": {Locked, "critical section", "Other threads waited to enter {object} while {code} ran inside it.",
		"Move this work out of the critical section, or use a reduction or one result for each thread."},
	"atomic": {Locked, "atomic construct", "Threads took turns at an atomic construct in {code}, which the runtime guards with a lock.",
		"Use a reduction, or one result for each thread."},
	"ordered": {Locked, "ordered section", "Other threads waited for their turn while {code} ran in an ordered section.",
		"Move this work out of the ordered section."},
	"gil": {"", "interpreter's lock", "Other Python threads waited for the interpreter's lock (the GIL) while {code} held it.",
		"Move this work to processes, as with multiprocessing, or to native code that releases the lock."},

	"condition":     {Awaited, "condition variable", gaveWork, speedUp},
	"semaphore":     {Awaited, "semaphore", gaveWork, speedUp},
	"futex":         {Awaited, "futex", gaveWork, speedUp},
	"event":         {Awaited, "event", gaveWork, speedUp},
	"custom":        {Awaited, "marked wait", gaveWork, speedUp},
	"future":        {Awaited, "future", "A caller waited for a result while {code} computed it, and cores stood idle.", splitWork},
	"queue":         {Awaited, "queue", "Other threads waited on {object} while {code} ran at its other end.", speedUp},
	"process-queue": {Awaited, "queue", "Other processes waited on {object} while {code} ran at its other end.", speedUp},
	"yield":         {Awaited, "", "Other threads waited in a loop of yields while {code} ran.", speedUp},
	"spin":          {Awaited, "", "Other threads used their cores to wait in a spin loop while {code} ran.", speedUp},
	"sleep":         {Awaited, "", "Other threads waited in a loop of short sleeps while {code} ran.", speedUp},

	"barrier": {Awaited, "barrier", "Other threads waited at {object} while the last to arrive was still running {code}.",
		"Share this work more evenly among the threads, for example in smaller pieces that are handed out on demand."},
	"join":        {Awaited, "", straggled, splitWork},
	"thread-join": {Awaited, "", straggled, splitWork},
	"child": {Awaited, "", "A parent process waited for its child while {code} ran, and cores stood idle.",
		"Split {code} into parts that can run at once, start it earlier, or make it faster."},
	"taskwait":  {Awaited, "", "Other threads had no task left to run while {code} ran.", "Split this work into more tasks."},
	"workshare": {Awaited, "", "Other threads waited at a work-sharing construct while {code} ran.", speedUp},
	"pool": {Awaited, "", "The other threads waited for the next parallel region while {code} ran on one.",
		"Move {code} into a parallel region, or make it faster."},

	"pipe":   {Awaited, "pipe", fedChannel, feedFaster},
	"socket": {Awaited, "socket", fedChannel, feedFaster},
	"poll":   {Awaited, "poll", "Other threads or processes waited in a poll until {code} gave them something to do.", feedFaster},
	"signal": {Awaited, "signal", "Other threads or processes waited for a signal while {code} ran.", feedFaster},

	"late-sender":   {Awaited, "", "Other ranks waited for a message while its sender was still running {code}.", evenRanks},
	"late-receiver": {Awaited, "", "Other ranks waited to send while the receiver was still running {code}.", "Spread this work more evenly over the ranks, or post the receive before it."},
	"collective":    {Awaited, "", "Other ranks waited in a collective while the last to arrive was still running {code}.", evenRanks},
	"finalize":      {Awaited, "", "Other ranks had finished while one was still running {code}.", evenRanks},
	"window":        {Awaited, "", "Other ranks waited in one-sided synchronisation while {code} ran.", evenRanks},
	"message": {"", "", "Ranks waited inside MPI, and the trace does not show which rank was late.",
		"Record a shorter run, or raise --max-size, so that the trace keeps every rank's events."},
	"transfer": {"", "", "Ranks spent this time inside MPI with no rank late, so it went to moving the data.",
		"Send fewer or smaller messages, or overlap them with work by using nonblocking calls."},

	"contention": {"", "", "Threads used this CPU time to take turns at one lock or variable, and not for their work.",
		"Take the lock or update the variable less often: give each thread its own copy, and add those up at the end."},
	"page-faults": {"", "", "Memory that {code} allocates was given back to the kernel and faulted in again, over and over.",
		"Keep the buffer from one use to the next. Or let glibc keep it: set MALLOC_MMAP_MAX_=0 and MALLOC_TRIM_THRESHOLD_=-1."},
	"runtime": {"", "", "The OpenMP runtime used this CPU time to make and schedule the tasks, teams or chunks of {code}.",
		"Make them larger: below a cut-off, call the function without a task; for a loop, raise its chunk size or grainsize."},

	"off-cpu": {"", "", "Threads in {code} had work but were off the CPU: paging, in a system call that holdup does not trace, or without a core.",
		"Run again on a quiet machine. If the loss stays, look for disk access or swapping here."},
	"unexplained": {"", "", "Threads waited in {code}, and the trace does not show what ended the wait.",
		"If they waited for another program, start that one under the same `holdup record`."},
}
