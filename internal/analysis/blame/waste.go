package blame

import (
	"holdup/internal/analysis/waste"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// A working thread whose samples are waste still occupies its core, so it changes nothing in how the free cores are shared
// out. Its CPU time is lost on top of those.

// KindOfWaste returns the kind that waste is charged under.
func KindOfWaste(kind waste.Kind) Kind { return Contention - Kind(kind) }

// Waste returns the kind of waste that a kind is, if it is one.
func (k Kind) Waste() (kind waste.Kind, isWaste bool) {
	return waste.Kind(Contention - k), k <= Contention && k >= Runtime
}

// wasting is the part of a working interval that one of its neighbouring samples stands for, if that is waste.
type wasting struct {
	*waste.Waste
	stack model.StackID
	// cores is in wholes.
	cores int64
}

// openWaste starts to count the waste of a working interval.
func (s *sweep) openWaste(r *runner, a *attributed) {
	shares := [2]float64{float64(a.earlier), float64(1 - a.earlier)}
	for i, stack := range [2]model.StackID{a.before, a.after} {
		if w := s.options.waste.Of(stack); w != nil {
			r.wasting[i] = wasting{w, stack, int64(float64(a.running) * shares[i] * w.Share)}
			s.cores.wasting[w.Kind] += r.wasting[i].cores
		}
	}
	r.opened.occupied = s.cores.integral.occupied
}

// closeWaste charges it.
func (s *sweep) closeWaste(r *runner) {
	for i := range r.wasting {
		if w := r.wasting[i]; w.Waste != nil {
			r.wasting[i].Waste = nil
			s.cores.wasting[w.Kind] -= w.cores
			if s.counts(r.thread) {
				s.enter(s.wasteEntry(w.Waste, w.stack), 0, float64(w.cores)/whole*(s.cores.integral.occupied-r.opened.occupied))
			}
		}
	}
}

func (s *sweep) wasteEntry(w *waste.Waste, stack model.StackID) entry {
	return entry{Cause: s.ledger.bucket(bucketKey{Purpose: forWaste, Stack: w.Owner}).id, Kind: KindOfWaste(w.Kind), Object: w.Lock, Site: siteOf(w, stack)}
}

// siteOf returns a charge's Detail.Waiter: where the lock was waited for, or else where the time was spent.
func siteOf(w *waste.Waste, stack model.StackID) model.StackID {
	if w.Lock != 0 {
		return w.Waiter
	}
	return stack
}

// chargeToWaste gives waste the loss that it has caused to other threads. If seven threads wait while one takes page faults,
// the faults cost eight cores, and the fix is not to spread them.
func chargeToWaste(charges []Charge, table *waste.Table, stacks *model.Stacks) []Charge {
	details := map[Detail]*Detail{}
	for i := range len(charges) {
		if moved, found := charges[i].takeWaste(table, stacks); found {
			if details[*moved.Detail] == nil {
				details[*moved.Detail] = moved.Detail
			}
			moved.Detail = details[*moved.Detail]
			charges = append(charges, moved)
		}
	}
	return charges
}

// takeWaste takes from a charge the part that is due to waste, if it has one.
//
// A lock that is held during page faults or a runtime's overhead stays a lock's loss. Time off the CPU is the scheduler's,
// except in one of libc's private locks, where it is a wait that the probe cannot see.
func (c *Charge) takeWaste(table *waste.Table, stacks *model.Stacks) (moved Charge, found bool) {
	w := table.Of(c.Stack)
	switch {
	case w == nil:
		return moved, false
	case c.Kind == OffCPU && stacks.InLibcLock(c.Stack):
	case !c.Detail.Sampled || c.Kind != Serial && c.Kind >= Idle:
		return moved, false
	case c.Kind.isLock() && w.Kind != waste.Contention:
		return moved, false
	}
	detail := &Detail{Object: w.Lock, Objects: 1, Waiter: siteOf(w, c.Stack), Waited: c.Detail.Waited, InMPI: c.Detail.InMPI}
	moved = Charge{w.Owner, KindOfWaste(w.Kind), c.Wait * w.Share, c.Lost * w.Share, detail}
	c.Wait -= moved.Wait
	c.Lost -= moved.Lost
	return moved, true
}

// handOvers has the locks that have cost more to take than all waiting for them, each with the stack of most of that cost.
// Such a lock is held too briefly to matter, and its fix is to take it less often.
type handOvers map[model.ObjectID]model.StackID

func findHandOvers(charges []Charge) handOvers {
	largest, excess := map[model.ObjectID]Charge{}, map[model.ObjectID]float64{}
	for _, charge := range charges {
		if lock := charge.Detail.Object; charge.Kind == Contention && lock != 0 {
			excess[lock] += charge.Lost
			if charge.Lost > largest[lock].Lost {
				largest[lock] = charge
			}
		}
	}
	for _, charge := range charges {
		if lock := charge.Detail.Object; charge.Kind.isLock() && excess[lock] > 0 {
			excess[lock] -= charge.Lost
		}
	}
	found := handOvers{}
	for lock, lost := range excess {
		if lost > 0 {
			found[lock] = largest[lock].Stack
		}
	}
	return found
}

// relabel makes a charge contention if it is for such a lock's wake-ups or its own lines, and reports whether it is.
func (h handOvers) relabel(charge *Charge, stacks *model.Stacks) bool {
	owner, found := h[charge.Detail.Object]
	if !found || !charge.Kind.isLock() || charge.Detail.Blocked != format.WaitWork {
		return false
	}
	if site := stacks.Site(charge.Stack); !charge.Detail.WakeUp && (site.Line <= 0 || site != stacks.Site(owner)) {
		return false
	}
	charge.Stack, charge.Kind = owner, Contention
	return true
}

// charge relabels all charges, and gives those of one lock one detail.
func (h handOvers) charge(charges []Charge, stacks *model.Stacks) {
	details := map[model.ObjectID]*Detail{}
	for i := range charges {
		if charge := &charges[i]; h.relabel(charge, stacks) {
			lock := charge.Detail.Object
			if details[lock] == nil {
				details[lock] = &Detail{Object: lock, Objects: 1, Waiter: charge.Detail.Waiter, Waited: true}
			}
			charge.Detail = details[lock]
		}
	}
}

func (k Kind) isLock() bool { return k < Idle && format.WaitKind(k).Rule() == spec.Lock }
