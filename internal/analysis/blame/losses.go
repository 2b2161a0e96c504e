package blame

import (
	"holdup/internal/analysis/waste"
	"holdup/internal/model"
)

// Loss is some lost cores, and the kind that they are charged under.
type Loss struct {
	Kind  Kind
	Cores float64
}

// claimants are the threads that do not work, of one role and kind.
type claimants struct {
	role    role
	kind    Kind
	waits   bool
	threads int
}

// claim changes the number of threads with a role. Only an observer needs them by kind too.
func (c *cores) claim(change claimants) {
	c.count[change.role] += change.threads
	if c.observer != nil {
		c.claimByKind(change)
	}
}

func (c *cores) claimByKind(change claimants) {
	if change.role == working || change.role == idle || change.role == spare || change.role == parkedIdle {
		return
	}
	for i := range c.claims {
		if known := &c.claims[i]; known.role == change.role && known.kind == change.kind && known.waits == change.waits {
			known.threads += change.threads
			return
		}
	}
	c.claims = append(c.claims, change)
}

// tellObserver describes a step, given the cores that ran, were free and were recorded in its counted part.
func (c *cores) tellObserver(step model.Interval, running, free, capacity float64) {
	counted := step.Within(c.counted)
	use := Use{Unrecorded: c.capacity - capacity}
	if !c.isEmpty() {
		use.Working = capacity - free
		use.Idle = c.current.byRole[idle]*float64(c.count[idle]) + c.current.blocked*float64(c.resting) +
			c.current.byRole[parkedIdle]*float64(c.count[parkedIdle])
		use.Lost = free - use.Idle
	}
	use.Losses = c.losses(use.Lost)
	for kind, wholes := range c.wasting {
		if cores := float64(wholes) / whole * c.current.occupied; cores > 0 {
			use.Working -= cores
			use.Lost += cores
			use.Losses = append(use.Losses, Loss{KindOfWaste(waste.Kind(kind)), cores})
		}
	}
	c.lost = use.Losses
	if counted.Length() > 0 {
		c.observer.Add(counted, use)
	}
	if counted != step {
		use = Use{Working: min(running, c.capacity)}
		c.observer.Add(step.Within(model.Interval{End: c.counted.Begin}), use)
		c.observer.Add(step.Within(model.Interval{Begin: c.counted.End, End: step.End}), use)
	}
}

// losses divides the cores that are lost at present. What no thread claims is serial.
func (c *cores) losses(lost float64) []Loss {
	c.lost = c.lost[:0]
	add := func(kind Kind, cores float64) {
		if cores > 1e-9 {
			c.lost = append(c.lost, Loss{kind, cores})
			lost -= cores
		}
	}
	for _, those := range c.claims {
		rate := c.current.byRole[those.role]
		if !those.waits && those.role != parked {
			rate += c.current.blocked
		}
		add(those.kind, rate*float64(those.threads))
	}
	add(OffCPU, c.current.byRole[stalled]*(float64(c.count[working])-float64(c.running)/whole))
	add(Serial, lost)
	return c.lost
}
