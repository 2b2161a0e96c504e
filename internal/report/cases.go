package report

import "cmp"

// This file has the words for the cases in which a kind's own sentences would mislead.

// AnotherThread is a Cause's HeldAcross if the lock's holder waited for a thread, and not in a blocked call.
const AnotherThread = "thread"

// AGPU is a Cause's HeldAcross if the lock's holder waited for an operation on a GPU.
const AGPU = "gpu"

// Advice that fits one case better than its kind's.
const (
	ImportAdvice     = "Import large modules only where they are needed, or once, before the workers start."
	BusyHolderAdvice = "Make {code} faster. Removing the lock would not help by itself, usually because its holder has the most to do anyway."
	ScheduleAdvice   = "Share the iterations more evenly among the threads, for example with schedule(dynamic) or schedule(guided)."
)

// StartingUp describes time that was lost while programs were loaded.
var StartingUp = Kind{
	Happened: "Cores stood idle while programs and their libraries were being loaded.",
	Advice:   "Start fewer processes, give each more work, or link fewer shared libraries.",
}

// Preempted describes threads that were ready to run while something else had their cores.
var Preempted = Kind{
	Happened: "Threads were ready to run, but other programs or a CPU quota took their cores. That is no fault of this program.",
	Advice:   "Run again on a quiet machine.",
}

// LoneCommand describes a command that ran while there was nothing else to run.
var LoneCommand = Kind{
	Happened: "This command ran while too little else could, so cores stood idle.",
	Advice:   "Start it earlier, beside the other commands: drop what it waits for needlessly, or allow more jobs, as with make -j. Or split it into parts that can run at once.",
}

// SlowestCommand describes one that ran throughout, as a pipeline's slowest stage does.
var SlowestCommand = Kind{
	Happened: "This command ran throughout and set the pace, while the other cores had too little to do.",
	Advice:   "Make it faster, or let it use more cores: look for an option for threads, or split its input among several copies.",
}

// ManyCommands describes several commands of one program, none of which lost much by itself.
var ManyCommands = Kind{
	Happened: "Several commands of this program each ran while too little else could, so cores stood idle.",
	Advice:   "Run more of them at once, as with make -j, or remove the dependencies that make them run one after another.",
}

// TaskPool describes a task that a pool of workers ran while it had no other to hand out.
var TaskPool = Kind{
	Happened: "One of a pool's workers was still running {code} while the others had no task left.",
	Advice:   "Submit the longest tasks first, or split them into smaller ones, and submit many before you wait for any.",
}

// InLibcLock describes time in one of libc's private locks, which is inside a function such as rand.
func InLibcLock(function string) Kind {
	return Kind{
		Happened: "Threads contended for a lock inside " + function + ".",
		Advice:   "Call it less often, or use a version that keeps its state in each thread, such as rand_r for rand.",
	}
}

// Contending describes CPU time in a contended lock's own code, or else in an atomic operation.
func Contending(onLock bool) Kind {
	if onLock {
		return Kind{
			Family: Locked, Noun: "lock",
			Happened: "Threads took {object} so often that this CPU time went to taking it and handing it over, and not to their work.",
			Advice:   "Take the lock less often: do more work each time, or give each thread its own data and merge that at the end.",
		}
	}
	return Kind{
		Happened: "Several threads repeat an atomic operation on the same memory here, so each has to wait for it to come from another core.",
		Advice:   "Give each thread its own copy of the variable, and add those up at the end.",
	}
}

// WithoutCode describes a loss of some kind for which no code is known.
func WithoutCode(kind Kind) Kind {
	kind.Happened = "Cores stood idle while threads or processes ran that were too short to be sampled, so their code is not known."
	kind.Advice = "If the program starts many short threads or processes, start fewer. Otherwise record a longer run."
	return kind
}

// blockedCalls has, for each kind of blocked call, what the code was doing and how to do less of it.
var blockedCalls = map[string]struct{ doing, advice string }{
	"sleep":    {"was asleep", "Shorten or remove the sleep, or wait for the event itself."},
	"file":     {"waited for a file", "Read or write in larger pieces, sync less often, or overlap the I/O with work."},
	"pipe":     {"was blocked on a pipe", "Speed up the program at the pipe's other end, or overlap the transfer with work."},
	"socket":   {"was blocked on a socket", "Speed up the other end, or keep several requests under way at once."},
	"poll":     {"waited in a poll", "Speed up what it polls for, or keep several requests under way at once."},
	"terminal": {"was blocked on the terminal", "Print less, or send the output to a file."},
	"signal":   {"waited for a signal", ""},

	AnotherThread: {"waited for another thread, which ran {code}", ""},
	AGPU:          {"waited for the GPU, which ran {code}", ""},
}

func doing(blocked string) string {
	return cmp.Or(blockedCalls[blocked].doing, "was blocked in a call")
}

// WhileBlocked describes a wait for code that was itself blocked in some kind of call.
func WhileBlocked(kind Kind, blocked string) Kind {
	kind.Happened = "Cores stood idle while {code} " + doing(blocked) + "."
	kind.Advice = cmp.Or(blockedCalls[blocked].advice, "Give the other threads work that does not depend on this call.")
	return kind
}

// HeldAcross describes a lock whose holder was itself waiting.
func HeldAcross(kind Kind, blocked string) Kind {
	kind.Happened = "Other threads waited for {object} while its holder " + doing(blocked) + "."
	kind.Advice = "Release the lock before that wait, and take it again afterwards."
	return kind
}

// HandingOver describes the time between a release and the moment when its waiter runs.
func HandingOver(kind Kind, inTeam, isJoin bool) Kind {
	switch {
	case kind.Family == Locked:
		kind.Happened = "Threads passed {object} back and forth, and cores stood idle each time until the next one had woken up."
		kind.Advice = "Take the lock less often: do more work each time, or give each thread data of its own."
	case inTeam:
		kind.Happened = "Cores stood idle while a team's threads woke up, at the start of a parallel region or after a barrier."
		kind.Advice = "Use fewer and larger parallel regions, or let the threads spin with OMP_WAIT_POLICY=active."
	case isJoin:
		kind.Happened = "Cores stood idle while threads or processes were being started and ended."
		kind.Advice = "Keep a pool of workers, or give each more work."
	default:
		kind.Happened = "Cores stood idle while the threads that {code} had woken were still waking up."
		kind.Advice = "Hand work over in larger batches, so that threads have to be woken less often."
	}
	return kind
}
