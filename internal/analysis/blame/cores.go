package blame

import (
	"holdup/internal/analysis/waste"
	"holdup/internal/format"
	"holdup/internal/model"
)

// whole is one core. Shares of a core are integers, so that adding and removing them leaves nothing behind.
const whole = 1 << 20

// longestCredit bounds how far in time misplaced CPU time may be moved.
const longestCredit = float64(50 * model.Millisecond)

// rates is lost cores per thread of a role, or its integral over nanoseconds. A working thread's is per running core, as
// is idleness.
type rates struct {
	byRole [roleCount]float64
	// blocked goes further to each blocked thread, when nobody works.
	blocked  float64
	idleness float64
	// occupied is how much of the capacity a running core takes: 1, unless more run than the capacity has.
	occupied float64
}

// cores shares one host's idle cores among its threads, instant by instant. Its times are nanoseconds.
type cores struct {
	capacity float64
	// full says that the capacity is all that the threads can get, so that they cannot truly exceed it.
	full    bool
	counted model.Interval

	count [roleCount]int
	// waiters wait for other threads, and blocked for the outside. resting are those of the blocked that have nothing to do.
	waiters, blocked, resting int
	// offloaders are those of the waiters that wait for a device.
	offloaders int
	// running is the working threads' share of a core, in wholes.
	running int64
	// wasting is the part of that which is not the program's work.
	wasting [waste.KindCount]int64

	now               model.Nanos
	current, integral rates
	// credit is CPU time above the capacity. A thread's share of a CPU is known only as an average between two samples, so
	// with more threads than cores their sum wobbles; what was over makes up for what is under.
	credit float64

	// idle is the core time that left the total, and unclaimed the lost time that no thread could take.
	idle, unclaimed float64
	// denied is the free core time that off-cpu threads were ready to use.
	denied float64
	// unrecorded is the core time that nothing is known of, and worked the threads' CPU time.
	unrecorded, worked float64

	// The rest is only for an observer.
	observer Observer
	claims   []claimants
	lost     []Loss
}

// add counts an interval in, or with a sign of -1 out.
func (c *cores) add(a *attributed, sign int) {
	sign *= int(a.threads)
	switch {
	case a.role == working:
		c.running += int64(sign) * int64(a.running)
	case a.role == parked, a.role == parkedIdle:
	case a.waits:
		c.waiters += sign
		if a.kind == Kind(format.WaitGPU) && a.role == idle {
			c.offloaders += sign
		}
		if a.isUnattributed() {
			return // Its process makes the claim.
		}
	default:
		c.blocked += sign
		if a.role == idle || a.role == spare {
			c.resting += sign
		}
	}
	c.claim(claimants{a.role, a.kind, a.waits, sign})
}

// lossRate is the cores that a waiter of a role has just been losing.
func (c *cores) lossRate(role role) float64 {
	if role == idle {
		return 0
	}
	return c.current.byRole[role]
}

// advance integrates the rates up to a later time.
func (c *cores) advance(now model.Nanos) {
	step := model.Interval{Begin: c.now, End: now}
	c.now = now
	c.current = rates{}
	running := float64(c.running) / whole
	if c.running > 0 && c.waiters > 0 {
		c.current.idleness = float64(c.waiters) / running
		c.integral.idleness += c.current.idleness * float64(step.Length())
	}
	var free, capacity float64
	counted := step.Within(c.counted)
	if nanos := float64(counted.Length()); nanos > 0 {
		free, capacity = c.shareOut(running, nanos)
	}
	if c.observer != nil {
		c.tellObserver(step, running, free, capacity)
	}
}

// shareOut hands out the free cores for some time. It returns how many they were, and the capacity that was recorded.
func (c *cores) shareOut(running, nanos float64) (free, capacity float64) {
	isEmpty := c.isEmpty()
	capacity = c.capacity
	if c.count[unrecorded] > 0 {
		capacity = max(0, capacity-float64(c.count[unrecorded]))
		if isEmpty {
			capacity = 0
		}
		c.unrecorded += (c.capacity - capacity) * nanos
	}
	if isEmpty {
		return 0, capacity
	}
	c.worked += running * nanos
	c.current.occupied = 1
	if running > capacity {
		c.current.occupied = capacity / running
	}
	c.integral.occupied += c.current.occupied * nanos
	offCPU := float64(c.count[working]) - running
	credited := c.settleCredit(running, offCPU, nanos)
	free = capacity - running - credited
	if free <= 0 {
		return 0, capacity
	}
	c.denied += lesser(free, offCPU-credited) * nanos

	left := free
	for role := contending; role <= stalled && left > 0; role++ {
		claimants := float64(c.count[role])
		claim := claimants
		if role == stalled {
			claimants, claim = claimants+offCPU, claim+offCPU-credited
		}
		if taken := lesser(left, claim); taken > 0 {
			c.setRate(role, taken/claimants, nanos)
			left -= taken
		}
	}
	switch {
	case left == 0:
	case c.running > 0:
		c.setRate(working, left/running, nanos)
	case c.offloaders > 0:
		rate := left / float64(c.count[idle])
		c.current.byRole[idle] += rate
		c.integral.byRole[idle] += rate * nanos
	case c.blocked > 0:
		c.current.blocked = left / float64(c.blocked)
		c.integral.blocked += c.current.blocked * nanos
	case c.count[parked]+c.count[parkedIdle] > 0:
		rate := left / float64(c.count[parked]+c.count[parkedIdle])
		c.setRate(parked, rate, nanos)
		c.setRate(parkedIdle, rate, nanos)
	default:
		c.unclaimed += left * nanos
	}
	return free, capacity
}

// isEmpty reports whether no thread is known to be there.
func (c *cores) isEmpty() bool {
	return c.count[working]+c.waiters+c.blocked+c.count[parked]+c.count[parkedIdle] == 0
}

func (c *cores) setRate(role role, rate, nanos float64) {
	c.current.byRole[role] = rate
	c.integral.byRole[role] += rate * nanos
}

// lesser is min without its care for NaN and the sign of zero, which takes several times as long.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

// settleCredit returns the cores' worth of off-cpu time that is taken to have been running after all.
func (c *cores) settleCredit(running, offCPU, nanos float64) float64 {
	if !c.full || offCPU <= 0 || c.credit == 0 && running <= c.capacity {
		return 0
	}
	credited := min(c.capacity-running, offCPU, c.credit/nanos)
	c.credit = min(c.credit-credited*nanos, longestCredit*c.capacity)
	return max(0, credited)
}
