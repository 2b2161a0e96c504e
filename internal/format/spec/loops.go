package spec

// LoopSort says what the machine code around a sampled address does, where that may be something other than work.
type LoopSort int32

// The sorts. Of those that a stack's frames have, the last counts.
const (
	NoLoop LoopSort = iota
	// AtomicLoop is a locked instruction, the one after it, or a loop that repeats a compare-and-swap to update a value.
	AtomicLoop
	// AttemptLoop is the part of a spin loop that also runs if the first attempt succeeds. It is slow enough to be sampled
	// then, as a locked instruction or a call is, so it counts as spinning only if the rest of the loop is sampled too.
	AttemptLoop
	// TryLoop is a loop that is all attempt, such as `while (exchange(&lock, 1));`.
	TryLoop
	// SpinLoop is a loop that only waits on memory.
	SpinLoop
)

var loopEvents = []Event{
	{
		Name: "loop", Definition: true, Derived: true,
		Args: []Arg{{"module", Number}, {"pc", Address}, {"sort", Number}, {"call", Number}},
		Doc: "The code at `pc` may be no work. Its `sort` is 1 an atomic operation, 2 an attempt in a loop that spins if that fails, 3 a loop of nothing but attempts, 4 a spin loop. " +
			"If it is a `call`, the same goes for the code that it calls.",
	},
}

var pollEvents = []Event{
	{
		Name: "tests",
		Args: []Arg{{"name", Name}, {"calls", Number}},
		Doc:  "Since the last such event, the thread has made so many more calls with this `name` than have a `begin`. They were tests that found nothing.",
	},
}
