package replay

import (
	"math"

	"holdup/internal/model"
	"holdup/internal/store"
)

// awaits says what a step waits for.
type awaits uint8

const (
	nothing awaits = iota
	aThread
	aSignal // a thread's release of a condition, semaphore, futex or channel
	aLock
	aSpin // the progress of the thread that worked during a spin loop
	aBarrier
	allRanks  // the arrivals at a collective that every member waits for
	someRanks // those at any other
)

func (a awaits) hasArrivals() bool { return a >= aBarrier }

// step waits for an edge, lets a delay pass without a core, and works. It may lack any of the three.
type step struct {
	// End is the recorded time at which it ended. For a step that only waits, it may be that of the call's end.
	End         model.Nanos
	Delay, Work model.Nanos
	// Met is the recorded time at which its dependency was met.
	Met model.Nanos
	// It depends on the thread Source, or on Count of Object's arrivals from First on, of a Party.
	First int64
	// Round tells the rounds at a SyncPoint apart, and puts them in order. It is 0 if the step is at none.
	Round model.Nanos

	Source       model.ThreadID
	Count, Party int32
	Object       model.ObjectID
	// Place is the delay's, Bucket has the samples that tell of the work, and SyncPoint is where the thread has arrived as
	// the step begins. All three are ids within the task list's part.
	Place, Bucket, SyncPoint int32

	Awaits awaits
	flags  flags
	// OffCPU is the part of the work that used no CPU.
	OffCPU share
}

var stepLayout = store.Instants(5)

type flags uint8

const (
	// waited says that the dependency was met later than the thread came.
	waited flags = 1 << iota
	// forks says that the thread has just set others to work.
	forks
	// isPoint says that other threads may depend on the step's end.
	isPoint
	// guessed says that the thread only seems to have waited for the source, and may have gone by the clock.
	guessed
)

// share is a part of a whole, in a byte, since there is one for every step.
type share uint8

const whole = 240

func shareOf(part, all float64) share {
	if part <= 0 {
		return 0
	}
	return share(math.Round(whole * min(part, all) / max(1, all)))
}

func (s share) of(all float64) float64 { return all * float64(s) / whole }

// taskList is the steps of one thread.
type taskList struct {
	steps  store.Table[step]
	thread *model.Thread
	host   *host
	ids    *partIDs
	// onDevice says that the thread is a device's stream.
	onDevice bool
	// end is the recorded time of its last step's.
	end model.Nanos
}

// leaving has the mean time from a barrier's last arrival until a thread went on, for those that had waited and for
// those that had not.
type leaving struct{ waking, passing mean }

type mean struct{ sum, count model.Nanos }

func (l *leaving) after(waited bool) *mean {
	if waited {
		return &l.waking
	}
	return &l.passing
}
