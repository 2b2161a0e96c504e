package blame

import (
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// processState serves the unattributed waits, which no particular thread could have ended: yield loops, timeouts and waits
// that never ended. They go to the process's working threads, or else to its blocked calls.
type processState struct {
	// work is the bucket of what it ran during those waits.
	work *bucket
	// others is when its threads but the first were alive.
	others model.Interval
	single bool

	working int
	// blocked counts the blocked threads by their calls. idle and spare are those of them that have nothing to do.
	blocked      map[bucketID]int
	blockedCount int
	idle, spare  int

	groups []waiterGroup
	// settled is when the groups were last charged, and integral the host's then.
	settled  model.Nanos
	integral rates
}

// waiterGroup is the threads that are in one sort of unattributed wait.
type waiterGroup struct {
	entry
	role role
	// count is their number, and counted that of those whose time is charged.
	count, counted int
}

func (s *sweep) stateOf(id model.ProcessID) *processState {
	return s.processes.Ensure(id, func() *processState {
		p := s.ix.Processes[id]
		threads, _ := model.SplitStreams(p.Threads)
		state := &processState{blocked: map[bucketID]int{}, others: model.Interval{Begin: p.End}, single: len(threads) == 1}
		for _, thread := range threads[1:] {
			state.others = model.Interval{Begin: min(state.others.Begin, thread.Begin), End: max(state.others.End, thread.End)}
		}
		return state
	})
}

func (state *processState) phaseOf(work model.Interval) Phase {
	switch {
	case state.single:
		return OnlyThread
	case work.Begin < state.others.Begin:
		return BeforeThreads
	case work.End > state.others.End:
		return AfterThreads
	}
	return Amid
}

// roleOf makes a pool's spare workers idle while some thread of theirs listens for work.
func (state *processState) roleOf(g *waiterGroup) role {
	listening := state.idle > 0 || state.spare > 0 && state.working == 0
	if g.role == waiting && listening && (g.Kind == Serial || format.WaitKind(g.Kind).Rule() != spec.Spin) {
		return idle
	}
	return g.role
}

// sampleProcess gives the sample at the end of some work to the waits that go to that work.
func (s *sweep) sampleProcess(state *processState, work *attributed) {
	for i := range state.groups {
		g := &state.groups[i]
		weight := float64(work.weight) * float64(g.counted) / float64(state.working)
		state.work.Samples.add(work.after, weight)
		state.work.LossSamples.add(work.after, weight*s.cores.lossRate(state.roleOf(g)))
	}
}

// countInProcess counts an interval in or out of its own process, or of the one whose threads it waits for.
func (s *sweep) countInProcess(r *runner, a *attributed, sign int) {
	switch state := r.process; {
	case a.role == working && len(state.groups) == 0:
		state.working += sign
	case a.role == working:
		s.change(state, func() { state.working += sign })
		if sign < 0 {
			state.work.leadsTo(a.after, float64(a.Length()))
		}
	case !a.waits, r.thread != nil && a.cause == s.follower.preempted: // A thread that has no core holds others up as a blocked one does.
		s.change(state, func() { state.countBlocked(a, sign) })
	case a.isUnattributed():
		process := a.cause.Key.Process
		state = s.stateOf(process)
		if state.work == nil {
			state.work = s.ledger.bucket(bucketKey{Purpose: forProcess, Process: process})
		}
		s.change(state, func() { state.countWaiters(a, sign*int(a.threads), s.counts(r.thread)) })
	}
}

func (state *processState) countWaiters(a *attributed, change int, counted bool) {
	at := slices.IndexFunc(state.groups, func(g waiterGroup) bool { return g.Kind == a.kind && g.Cause == a.cause.id && g.role == a.role })
	if at < 0 {
		at = len(state.groups)
		state.groups = append(state.groups, waiterGroup{entry: a.entry(), role: a.role})
	}
	g := &state.groups[at]
	g.count += change
	if counted {
		g.counted += change
	}
	if g.count == 0 {
		state.groups = slices.Delete(state.groups, at, at+1)
	}
}

func (state *processState) countBlocked(a *attributed, sign int) {
	state.blockedCount += sign
	state.blocked[a.cause.id] += sign
	if state.blocked[a.cause.id] == 0 {
		delete(state.blocked, a.cause.id)
	}
	switch a.role {
	case idle, parkedIdle:
		state.idle += sign
	case spare:
		state.spare += sign
	}
}

// change charges the groups for the time since the process last changed, and then changes it.
func (s *sweep) change(state *processState, apply func()) {
	for i := range state.groups {
		g := &state.groups[i]
		role := state.roleOf(g)
		s.cores.claim(claimants{role, g.Kind, true, -g.count})
		if nanos := float64(s.cores.now - state.settled); nanos > 0 {
			lost := s.cores.integral.byRole[role] - state.integral.byRole[role]
			s.chargeGroup(state, g.entry, role, float64(g.counted)*nanos, float64(g.counted)*lost)
			if s.finder != nil {
				s.finder.groupCharged(state, g, model.Interval{Begin: state.settled, End: s.cores.now})
			}
		}
	}
	apply()
	if len(state.groups) == 0 {
		return
	}
	state.settled, state.integral = s.cores.now, s.cores.integral
	for i := range state.groups {
		g := &state.groups[i]
		s.cores.claim(claimants{state.roleOf(g), g.Kind, true, g.count})
	}
}

func (s *sweep) chargeGroup(state *processState, e entry, role role, wait, lost float64) {
	if state.working == 0 && state.blockedCount > 0 {
		for _, e.Cause = range slices.Sorted(maps.Keys(state.blocked)) {
			part := float64(state.blocked[e.Cause]) / float64(state.blockedCount)
			s.charge(e, role, wait*part, lost*part)
		}
		return
	}
	if state.working == 0 {
		e.Cause = s.ledger.forStack(s.ledger.Buckets[e.Cause].Key.Stack).id
	} else {
		e.Cause = state.work.id
	}
	s.charge(e, role, wait, lost)
}
