package index

import (
	"slices"

	"holdup/internal/model"
)

// maxMeetings bounds the different barriers that a thread's past is kept for.
const maxMeetings = 32

// meeting is the last round of one barrier that a thread took part in.
type meeting struct {
	barrier model.ObjectID
	round   int
	time    model.Nanos
}

func (l *linker) endBarrier(w *waiter) {
	if w.span.Outcome != model.Done {
		w.finish(Leg{Reason: Anyone})
		return
	}
	if !w.released {
		// Nobody leaves before all have come, so the first to leave closes the round.
		object := &l.objects[w.span.Object]
		l.closeRound(object.arrivals)
		alone := len(object.arrivals) == 1
		if object.arrivals = object.arrivals[:0]; alone {
			w.finishUnreleased(w.span.Stack)
		}
	}
	w.finish(Leg{Reason: WakeUp, Stack: w.releaseStack})
}

func (l *linker) closeRound(arrivals []*waiter) {
	last := arrivals[len(arrivals)-1]
	l.rounds++
	for _, w := range arrivals {
		w.add(last.span.Begin, Leg{Reason: Late, Cause: last.thread.ID, Stack: last.span.Stack, Met: lastMet(w, last)})
		w.released, w.releaseStack = true, last.span.Stack
	}
	for _, w := range arrivals {
		others := slices.DeleteFunc(w.meetings, func(m meeting) bool { return m.barrier == last.span.Object })
		w.meetings = slices.Insert(others[:min(len(others), maxMeetings-1)], 0, meeting{last.span.Object, l.rounds, last.span.Begin})
	}
}

// lastMet returns the time of two threads' latest shared round, or else of when their paths parted.
func lastMet(a, b *waiter) model.Nanos {
	for _, m := range a.meetings {
		if slices.Contains(b.meetings, m) {
			return m.time
		}
	}
	if a.thread.Creator == b.thread || b.thread.Creator == a.thread {
		return max(a.thread.Created, b.thread.Created)
	}
	return min(a.thread.Created, b.thread.Created)
}
