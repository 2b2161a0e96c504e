package replay

import (
	"cmp"
	"math"
	"slices"

	"holdup/internal/analysis/waste"
	"holdup/internal/format"
	"holdup/internal/model"
)

// Scenario is a set of changes. Any part may be left out.
type Scenario struct {
	// Cut returns the share of its time that a place loses.
	Cut func(Place) float64
	// Balanced chooses the synchronisation points before which all do the same amount of work.
	Balanced func(SyncPoint) bool
	// Unlocked are the locks that nobody waits for.
	Unlocked map[model.ObjectID]bool
	// Unawaited are the conditions, semaphores and channels that nobody waits for, as a server uses them for a lock.
	// It has an effect only under load.
	Unawaited map[model.ObjectID]bool
	// Cores is how many each host has, or 0 for as many as it had.
	Cores float64
}

func (s Scenario) coresOf(h *host) float64 { return cmp.Or(s.Cores, h.cores) }

// Removing returns the cut that takes away all the time of some places.
func Removing(chosen func(Place) bool) func(Place) float64 {
	return func(place Place) float64 {
		if chosen(place) {
			return 1
		}
		return 0
	}
}

// IsTransfer reports whether a place's time would go with an ideal network.
func (p Place) IsTransfer() bool { return p.HandOff && p.Kind == format.WaitTransfer }

// Outcome is what a replay found.
type Outcome struct {
	Length model.Nanos
	// Low and High bound it, by the error of sampling and of sharing cores, and by what it would be if the guessed waits
	// went by the clock.
	Low, High model.Nanos
	// Pressed is a lock that would be busier than it was, and for most of the time, or 0. Held is for how long in all.
	Pressed model.ObjectID
	Held    model.Nanos
	// Starved is a condition, semaphore or futex at which the slower side may change, or 0.
	Starved model.ObjectID
	// Oversubscribed is how long some host had more working threads than cores, in the recording or the replay.
	Oversubscribed model.Nanos
}

// plan is a scenario in terms of the task lists.
type plan struct {
	*Recording
	Scenario
	cuts []float64 // by place
	estimate
}

func (r *Recording) plan(scenario Scenario) *plan {
	p := &plan{Recording: r, Scenario: scenario, cuts: make([]float64, len(r.Places))}
	locking := r.lockingSites(scenario.Unlocked)
	for id := 1; id < len(r.Places); id++ {
		if place := r.Places[id].Place; len(locking) > 0 && place.Kind == format.WaitWork && r.isLockingFrom(place.Stack, locking) {
			p.cuts[id] = 1
		} else if r.awaitsRequests(place) {
			p.cuts[id] = 1
		} else if scenario.Cut != nil {
			p.cuts[id] = scenario.Cut(place)
		}
	}
	p.estimate = r.estimate(p.cuts, r.Cores(scenario))
	return p
}

// lockingSites finds the lines that take and release some locks. What the calls there cost is mostly their contention.
func (r *Recording) lockingSites(locks map[model.ObjectID]bool) map[model.Frame]bool {
	sites := map[model.Frame]bool{}
	for id := range locks {
		if lock := r.Locks[id]; lock != nil {
			for stack := range lock.sites {
				sites[r.ix.Stacks.Site(stack)] = r.ix.Stacks.HasUserFrame(stack)
			}
		}
	}
	return sites
}

func (r *Recording) isLockingFrom(stack model.StackID, sites map[model.Frame]bool) bool {
	return sites[r.ix.Stacks.Site(stack)] && waste.InLockCode(r.ix.Stacks, stack)
}

// RemovingWaste returns the cut that takes away the waste which a test accepts.
func RemovingWaste(table *waste.Table, chosen func(*waste.Waste) bool) func(Place) float64 {
	return func(place Place) float64 {
		if w := table.Of(place.Stack); w != nil && place.Kind == format.WaitWork && !place.HandOff && chosen(w) {
			return w.Share
		}
		return 0
	}
}

// Lengths replays several scenarios.
func (r *Recording) Lengths(scenarios ...Scenario) []model.Nanos {
	variants := make([]*variant, len(scenarios))
	for i, scenario := range scenarios {
		variants[i] = &variant{plan: r.plan(scenario), scale: 1}
	}
	r.run(variants)
	lengths := make([]model.Nanos, len(variants))
	for i, v := range variants {
		lengths[i] = r.calibrated(v.length)
	}
	return lengths
}

// Replay also says how far a scenario's result can be trusted.
func (r *Recording) Replay(scenario Scenario) Outcome {
	p := r.plan(scenario)
	// Under load the slowest stage sets the length, so it does no harm if another runs ahead of its queue.
	likely := &variant{plan: p, scale: 1, watchesQueues: r.load == nil}
	variants := []*variant{likely}
	if p.uncertainty > 0 {
		variants = append(variants, &variant{plan: p, scale: 1 + p.uncertainty}, &variant{plan: p, scale: max(0, 1-p.uncertainty)})
	}
	// Going by the clock changes how threads share cores, so that replay is scaled by an unchanged one of its own.
	var clocked []*variant
	if r.Polling+r.Piped > r.length/100 {
		clocked = []*variant{{plan: p, scale: 1, byClock: true}, {plan: r.plan(Scenario{}), scale: 1, byClock: true}}
	}
	r.run(slices.Concat(variants, clocked))

	o := Outcome{Length: r.calibrated(likely.length), Starved: likely.starved, Oversubscribed: likely.oversubscribed}
	for _, h := range r.hosts {
		o.Oversubscribed = max(o.Oversubscribed, h.total.oversubscribed)
	}
	shortest, longest := o.Length, o.Length
	for _, v := range variants {
		shortest, longest = min(shortest, r.calibrated(v.length)), max(longest, r.calibrated(v.length))
	}
	if clocked != nil && clocked[1].length > 0 {
		length := model.Nanos(math.Round(float64(r.length) * (float64(clocked[0].length) / float64(clocked[1].length))))
		shortest, longest = min(shortest, length), max(longest, length)
	}
	// What the sharing of cores missed in the recorded run may be more or less in another, the more that differs.
	wall := float64(max(1, r.length))
	slack := model.Nanos(math.Abs(float64(r.unchanged)-wall) * min(1, 2*math.Abs(1-float64(o.Length)/wall)))
	o.Low, o.High = max(0, shortest-slack), longest+slack
	if r.unchanged < r.length {
		// At best it is none.
		o.Low = max(o.Low, model.Nanos(float64(shortest)*float64(r.unchanged)/wall))
	}
	o.Pressed, o.Held = p.pressedLock(o.Length)
	return o
}

// Unscaled replays the run without any change, and without scaling the result. If each thread had a core, that is the
// run's own length.
func (r *Recording) Unscaled() model.Nanos {
	v := &variant{plan: r.plan(Scenario{}), scale: 1}
	r.run([]*variant{v})
	return v.length
}

// calibrated scales a replay's length by what one without changes misses.
func (r *Recording) calibrated(length model.Nanos) model.Nanos {
	if length == r.unchanged || r.unchanged <= 0 {
		return r.length
	}
	return model.Nanos(math.Round(float64(length) * (float64(r.length) / float64(r.unchanged))))
}

// pressedLock finds the lock whose holds fill most of a shorter run. The trace lacks the times that it was free at
// once, and some of those would now be waits.
func (p *plan) pressedLock(length model.Nanos) (pressed model.ObjectID, held model.Nanos) {
	before, after := p.holds(nil), p.holds(p.cuts)
	for id, lock := range p.Locks {
		object := &p.ix.Objects[id]
		was, is := float64(before.of(object))/float64(max(1, p.length)), float64(after.of(object))/float64(max(1, length))
		if p.Unlocked[id] || is < 0.3 || is < 1.1*was {
			continue
		}
		if other := p.Locks[pressed]; pressed == 0 || cmp.Or(cmp.Compare(lock.Waited, other.Waited), cmp.Compare(pressed, id)) > 0 {
			pressed, held = id, after.of(object)
		}
	}
	return pressed, held
}
