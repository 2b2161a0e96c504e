package replay

import (
	"holdup/internal/eventqueue"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// phase is what an actor does next in its step.
type phase uint8

const (
	toBegin phase = iota
	toWait
	toWork
	toEnd
)

// actor runs a task list.
type actor struct {
	*taskList
	steps store.Cursor[step]
	next  int
	step  *step
	phase phase
	// lanes has its state in each variant.
	lanes []lane

	history history
	// reached is the recorded time before which its history is complete. watchers wait for that to pass a time.
	reached  model.Nanos
	watchers eventqueue.Queue[ticket]
	// turn counts its stops, and run its points since it last let the others catch up.
	turn uint32
	run  int

	// cores is nil if it always has one.
	cores      *cores
	takesTurns bool
	// recorded is how long the step waited in the recording. limit is when an actor that takes turns stops waiting.
	recorded, limit model.Nanos
	// waited says that it has waited in the recording since it last got anywhere.
	waited bool
	// node is the barrier node that the step waits at, if any, and nodes are those of the same object.
	node  *barrierNode
	nodes *barrierNodes
	queue queueUse
}

// lane is an actor in one variant.
type lane struct {
	now model.Nanos
	// waits says that it has waited in this replay since it last got anywhere.
	waits bool
	// busy is how long it has worked, been blocked, or waited for its own process since the ranks last met.
	busy           model.Nanos
	threads, ranks *member
}

// factor is what balancing makes of the length of its present work.
func (l *lane) factor() float64 { return l.threads.factor() * l.ranks.factor() }

func (a *actor) ticket() ticket { return ticket{actor: a, turn: a.turn} }

// advance takes an actor on until it has to stop.
func (s *simulation) advance(a *actor) {
	for {
		switch a.phase {
		case toBegin:
			if s.yields(a) || !s.begin(a) {
				return
			}
			a.phase = toWait
			fallthrough
		case toWait:
			if a.step.Awaits != nothing && !s.wait(a) {
				return
			}
			s.delay(a)
			a.phase = toWork
			fallthrough
		case toWork:
			if a.takesTurns && s.yields(a) {
				return
			}
			a.phase = toEnd
			if !s.work(a) {
				return
			}
			fallthrough
		default:
			if a.takesTurns { // Shared cores set the time.
				a.lanes[0].now = max(a.lanes[0].now, s.now)
			}
			if a.step.flags&isPoint != 0 {
				a.history.add(a.step.End, a.lanes)
				a.run++
			}
			a.phase = toBegin
		}
	}
}

// yields puts an actor back in a queue if others must go first, and reports whether it has.
func (s *simulation) yields(a *actor) bool {
	switch {
	case a.takesTurns && a.lanes[0].now > s.now:
		s.queue.Add(a.lanes[0].now, 0, a.ticket())
	case !a.takesTurns && a.run >= s.quantum:
		a.run = 0
		s.ahead.Add(a.reached, 0, a.ticket())
	default:
		return false
	}
	return true
}

// begin starts the next step, and reports whether there is one.
func (s *simulation) begin(a *actor) bool {
	if a.next == a.steps.Len() {
		a.steps, a.step = store.Cursor[step]{}, nil
		a.next = 0
		s.reach(a, never)
		return false
	}
	var before model.Nanos
	if a.step != nil {
		before = a.step.End
	}
	step := a.steps.At(a.next)
	a.step, a.recorded, a.limit = step, max(0, step.Met-before), 0
	a.next++
	// Within one instant, a step that waits comes after all that others can depend on. Otherwise the last to arrive at a
	// barrier, and to leave it at once, would wait for itself.
	switch {
	case step.Awaits != nothing && step.Met == step.End && step.End == a.history.latest():
		s.reach(a, step.End+1)
	case a.onDevice:
		// A wait may seem to end just before its kernel does, by another clock. That instant is known only after the step.
		s.reach(a, a.history.latest()+1)
	default:
		s.reach(a, step.End)
	}
	if step.SyncPoint != 0 || step.flags&forks != 0 {
		s.pass(a)
	}
	return true
}

// reach notes that an actor's history is complete before a time, and wakes those that waited for that.
func (s *simulation) reach(a *actor, time model.Nanos) {
	a.reached = max(a.reached, time)
	for a.watchers.Len() > 0 {
		needed, watcher := a.watchers.First()
		if needed >= a.reached {
			return
		}
		a.watchers.Drop()
		s.ready = append(s.ready, watcher)
	}
}

// lookUp sets met to when a thread got to a recorded time. If it has yet to, it reports false, and the ticket will be
// ready once it has.
func (s *simulation) lookUp(thread model.ThreadID, recorded model.Nanos, later ticket) bool {
	source := &s.actors[thread]
	if source.reached <= recorded {
		source.watchers.Add(recorded, 0, later)
		return false
	}
	source.history.at(recorded, s.met)
	return true
}

// waitUnless sets met as lookUp does, except in the variants that are spared the wait.
func (s *simulation) waitUnless(a *actor, isSpared func(*variant) bool) bool {
	// An actor that takes turns at the cores must not sleep until a source that it does not wait for.
	if (!a.takesTurns || !isSpared(s.variants[0])) && !s.lookUp(a.step.Source, a.step.Met, a.ticket()) {
		return false
	}
	for k, v := range s.variants {
		if isSpared(v) {
			s.met[k] = 0
		}
	}
	return true
}

// wait moves an actor's clocks to the end of its step's wait, and reports whether that is known yet.
func (s *simulation) wait(a *actor) bool {
	step := a.step
	switch {
	case step.flags&guessed != 0:
		if !s.waitForGuess(a) {
			return false
		}
	case step.Awaits == aSpin:
		if !s.waitInSpin(a) {
			return false
		}
	case step.Awaits == aLock:
		if !s.waitForLock(a) {
			return false
		}
	case step.Awaits == aSignal && s.load != nil:
		if !s.waitForTurn(a) {
			return false
		}
	case step.Awaits.hasArrivals():
		if !s.waitForArrivals(a) {
			return false
		}
	case !s.lookUp(step.Source, step.Met, a.ticket()):
		return false
	}

	if step.Awaits == aSignal && s.variants[0].watchesQueues {
		a.queue.note(step, a.recorded, s.met[0] > a.lanes[0].now)
	}
	if s.timed != nil && (step.Awaits == aBarrier || !step.Awaits.hasArrivals() && s.actors[step.Source].thread.Process == a.thread.Process) {
		a.lanes[0].busy += max(0, s.met[0]-a.lanes[0].now)
	}
	for k, met := range s.met {
		if l := &a.lanes[k]; met > l.now {
			l.now, l.waits = met, true
		}
	}
	a.waited = a.waited || step.flags&waited != 0
	return true
}

// waitForGuess sets met as lookUp does, except in the variants that go by the clock.
func (s *simulation) waitForGuess(a *actor) bool {
	// An actor that takes turns must not sleep until a source that it does not wait for.
	if (!a.takesTurns || !s.variants[0].byClock) && !s.lookUp(a.step.Source, a.step.Met, a.ticket()) {
		return false
	}
	for k, v := range s.variants {
		if v.byClock {
			s.met[k] = a.lanes[k].now + a.recorded
		}
	}
	return true
}

// waitForLock sets met as lookUp does. Nobody waits for a lock that a variant has removed. Threads met at an incidental
// lock by chance, and wait for it no longer than they did.
func (s *simulation) waitForLock(a *actor) bool {
	step := a.step
	incidental := s.Locks[step.Object].incidental
	if a.takesTurns { // It must not sleep beyond the end of its wait.
		now := a.lanes[0].now
		switch {
		case s.variants[0].Unlocked[step.Object]:
			s.met[0] = now
			return true
		case incidental && a.limit != 0 && s.actors[step.Source].reached <= step.Met:
			s.met[0] = a.limit - 1
			return true
		case incidental && s.actors[step.Source].reached <= step.Met:
			a.limit = now + a.recorded + 1
			s.queue.Add(now+a.recorded, 0, a.ticket())
		}
	}
	if !s.lookUp(step.Source, step.Met, a.ticket()) {
		return false
	}
	for k, v := range s.variants {
		if v.Unlocked[step.Object] {
			s.met[k] = 0
		} else if incidental {
			s.met[k] = min(s.met[k], a.lanes[k].now+a.recorded)
		}
	}
	return true
}

// delay lets the delay of a step pass, whose wait has just ended.
func (s *simulation) delay(a *actor) {
	step := a.step
	if step.Delay == 0 && step.Work == 0 && step.Place == 0 {
		return
	}
	id := a.ids.places[step.Place]
	place := &s.Places[id]
	for k, v := range s.variants {
		l, delay := &a.lanes[k], float64(step.Delay)
		switch {
		case step.Delay == 0 || id == 0:
		case !place.HandOff:
			delay *= l.factor()
		case step.Awaits == aLock || step.Awaits == aSignal:
			if a.waited && !l.waits || place.Kind.Rule() == spec.Lock && v.Unlocked[step.Object] {
				delay = 0 // It no longer sleeps, and need not be woken.
			}
		case place.Kind.Rule() == spec.Lock && v.Unlocked[step.Object]:
			delay = 0
		case step.Awaits == aBarrier && a.waited != l.waits && s.leaving[step.Object] != nil:
			if usual := s.leaving[step.Object].after(l.waits); usual.count > 0 {
				delay = float64(usual.sum / usual.count)
			}
		}
		length := rounded(delay * (1 - v.cuts[id]))
		l.now, l.waits = l.now+length, false
		if id != 0 && !place.HandOff {
			l.busy += length
		}
	}
	a.waited = false
}

// work does a step's work, and reports whether that is over. Otherwise the actor's cores will take it on.
func (s *simulation) work(a *actor) bool {
	step := a.step
	if step.Work == 0 {
		return true
	}
	bucket := a.ids.buckets[step.Bucket]
	for k, v := range s.variants {
		l, cut := &a.lanes[k], v.cutWork(step.Work, bucket)
		if v.watchesQueues {
			a.queue.work += step.Work
			a.queue.cut += step.Work - model.Nanos(cut)
		}
		length := rounded(cut * l.factor())
		l.busy += length
		if a.cores != nil && length > 0 {
			s.occupy(a, length)
			return false
		}
		l.now += length
	}
	return true
}

// cutWork is what remains of some work from a bucket.
func (v *variant) cutWork(work model.Nanos, bucket int32) float64 {
	share := v.shares[bucket] * v.scale
	if share > v.most {
		share = v.most
	}
	return float64(work) * (1 - share)
}
