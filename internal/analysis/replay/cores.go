package replay

import (
	"math"

	"holdup/internal/eventqueue"
	"holdup/internal/model"
)

const never = model.Nanos(math.MaxInt64)

// cores shares a host's cores equally among the threads that work. They all get on at one pace, so a single clock
// that runs at that pace says when each is done.
type cores struct {
	count float64
	// clock is rounded, and rest is what that left out. A single float would stand still late in a very long run.
	clock   model.Nanos
	rest    float64
	running eventqueue.Queue[ticket] // by that clock
	// since is when the clock was last set.
	since model.Nanos
	// oversubscribed is how long more threads have worked than there are cores.
	oversubscribed model.Nanos
	// alarms are when the cores will be looked at, the soonest last. One that turns out early does no harm.
	alarms []model.Nanos
}

// leastCores is the smallest quota that Linux gives.
const leastCores = 0.001

// newCores returns nil for each host that has enough.
func (p *plan) newCores() []*cores {
	all := make([]*cores, len(p.hosts))
	for i, h := range p.hosts {
		if count := p.coresOf(h); count > 0 && float64(h.threads) > count {
			all[i] = &cores{count: max(count, leastCores)}
		}
	}
	return all
}

// pace is the share of a core that each working thread gets.
func (c *cores) pace() float64 {
	if running := float64(c.running.Len()); running > c.count {
		return c.count / running
	}
	return 1
}

// reach sets the clock for a time of the replay, and returns it.
func (c *cores) reach(now model.Nanos) model.Nanos {
	if c.pace() < 1 {
		c.oversubscribed += now - c.since
	}
	passed := c.rest + float64(now-c.since)*c.pace()
	whole := math.Floor(passed + 0.5)
	c.clock += model.Nanos(whole)
	c.rest, c.since = passed-whole, now
	return c.clock
}

// occupy gives an actor a share of its cores until it has done some work.
func (s *simulation) occupy(a *actor, work model.Nanos) {
	a.cores.running.Add(a.cores.reach(s.now)+work, 0, a.ticket())
	s.schedule(a.cores)
}

// reap takes on the actors that have done their work.
func (s *simulation) reap(c *cores) {
	c.alarms = c.alarms[:len(c.alarms)-1]
	for clock := c.reach(s.now); c.running.Len() > 0; c.running.Drop() {
		end, t := c.running.First()
		if end > clock {
			s.schedule(c)
			break
		}
		s.ready = append(s.ready, t)
	}
}

func (s *simulation) schedule(c *cores) {
	const longestStep = 1 << 60 // only a damaged trace asks for more
	end, _ := c.running.First()
	step := min(math.Ceil((float64(end-c.clock)-c.rest)/c.pace()), longestStep)
	if due := s.now + max(1, model.Nanos(step)); len(c.alarms) == 0 || due < c.alarms[len(c.alarms)-1] {
		c.alarms = append(c.alarms, due)
		s.queue.Add(due, 0, ticket{cores: c})
	}
}
