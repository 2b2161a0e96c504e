package replay

import (
	"maps"

	"holdup/internal/format"
	"holdup/internal/model"
)

// Lock is one that threads waited for.
type Lock struct {
	Kind   format.WaitKind
	Waited model.Nanos
	// during spans its waits.
	during model.Interval
	// sites are where it was waited for and released.
	sites     map[model.StackID]bool
	untracked bool
	// incidental says that it was mostly free. Threads met at it by chance, and need not do so again.
	incidental bool
}

// UsedAt reports whether it was waited for or released from a stack.
func (l *Lock) UsedAt(stack model.StackID) bool { return l.sites[stack] }

func (l *Lock) merge(other *Lock) {
	if l.sites == nil {
		l.Kind, l.during, l.sites = other.Kind, other.during, map[model.StackID]bool{}
	}
	l.Waited += other.Waited
	l.during = model.Interval{Begin: min(l.during.Begin, other.during.Begin), End: max(l.during.End, other.during.End)}
	l.untracked = l.untracked || other.untracked
	maps.Copy(l.sites, other.sites)
}

func (w *writer) noteLock(segment *model.Segment) {
	lock := ensure(w.locks, segment.Object)
	if lock.sites == nil {
		lock.Kind, lock.during, lock.sites = segment.Kind, segment.Interval, map[model.StackID]bool{}
	}
	lock.Waited += w.lengthOf(segment.Interval)
	lock.during = model.Interval{Begin: min(lock.during.Begin, segment.Begin), End: max(lock.during.End, segment.End)}
	if segment.Reason == model.Held {
		lock.sites[segment.Site], lock.sites[segment.Stack] = true, true
		lock.untracked = lock.untracked || !segment.Tracked
	}
}

func (r *Recording) judgeLocks() {
	held := r.holds(nil)
	for id, lock := range r.Locks {
		lock.incidental = !lock.untracked && max(lock.Waited, held.of(&r.ix.Objects[id])) < lock.during.Length()/4
	}
}

// holds is the sampled time under locks, by the bit that stands for a lock in a set.
type holds [32]float64

// holds takes the share that each place loses, or nil.
func (r *Recording) holds(cuts []float64) (h holds) {
	for id, place := range r.Places {
		time := float64(place.Time)
		if cuts != nil {
			time *= 1 - cuts[id]
		}
		h.add(place.Held, time)
	}
	return h
}

func (h *holds) add(locks model.LockSet, time float64) {
	for bit := 0; locks>>bit != 0; bit++ {
		h[bit] += time * float64(locks>>bit&1)
	}
}

func (h *holds) of(lock *model.Object) model.Nanos {
	for bit, time := range h {
		if model.LockSet(1 << bit).Has(lock) {
			return model.Nanos(time)
		}
	}
	return 0
}

// signal is a condition, semaphore or futex that threads waited on.
type signal struct {
	waited model.Nanos
	// waiter is one of them, and shared says that there were others.
	waiter *model.Thread
	shared bool
}

func (s *signal) merge(other signal) {
	s.shared = s.shared || other.shared || s.waiter != nil && s.waiter != other.waiter
	s.waited, s.waiter = s.waited+other.waited, other.waiter
}

func busiestQueue(signals map[model.ObjectID]*signal) (busiest model.ObjectID) {
	var most model.Nanos
	for id, s := range signals {
		if s.shared && (s.waited > most || s.waited == most && id < busiest) {
			busiest, most = id, s.waited
		}
	}
	return busiest
}
