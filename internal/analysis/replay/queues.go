package replay

import "holdup/internal/model"

// queueUse is how a thread's waits on conditions, semaphores and futexes fare in a replay. Where it found what it
// wanted without waiting, the trace has no edge, and the replay lets it run ahead of whoever supplies it.
type queueUse struct {
	// waited is its recorded time in them, of which it is spared a part. The longest was on object.
	waited, spared, longest model.Nanos
	object                  model.ObjectID
	// work is its recorded work, of which a part is cut.
	work, cut model.Nanos
}

func (q *queueUse) note(step *step, waited model.Nanos, stillWaits bool) {
	q.waited += waited
	if !stillWaits {
		q.spared += waited
	}
	if waited > q.longest {
		q.longest, q.object = waited, step.Object
	}
}

// starved returns the object of a thread that no longer waits where it did, so that the other side will; or of one
// that is faster and hardly ever waited, so that its edges are missing.
func (s *simulation) starved() model.ObjectID {
	for i := range s.actors {
		q := &s.actors[i].queue
		if q.spared > max(q.waited/10, s.length/100) || q.cut > s.length/50 && q.waited > 0 && q.waited < q.work/10 {
			return q.object
		}
	}
	return 0
}
