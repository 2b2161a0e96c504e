package replay

import (
	"cmp"
	"slices"

	"holdup/internal/eventqueue"
	"holdup/internal/model"
	"holdup/internal/stage"
	"holdup/internal/store"
)

// variant is one replay: a plan, with the shares that samples gave it multiplied by scale.
type variant struct {
	*plan
	scale float64
	// byClock makes the guessed waits keep their recorded lengths.
	byClock bool
	// watchesQueues asks for starved. Only the first variant of a traversal may.
	watchesQueues bool

	threads, ranks *balance
	cores          []*cores // by host

	length, oversubscribed model.Nanos
	starved                model.ObjectID
}

// takesTurns reports whether a thread affects others in more ways than by its edges, so that they must run in the order of
// their new times.
func (v *variant) takesTurns(list *taskList) bool {
	return v.cores[list.host.number] != nil || v.ranks.isShared(list.thread)
}

// run gives each variant its results.
func (r *Recording) run(variants []*variant) {
	var unchanged *variant
	if r.unchanged == 0 && slices.ContainsFunc(r.hosts, func(h *host) bool { return float64(h.threads) > h.cores }) {
		unchanged = &variant{plan: r.plan(Scenario{}), scale: 1}
		variants = append(slices.Clip(variants), unchanged)
	}
	scratch := store.New(budget / 4)
	traversals := [][]*variant{nil} // The first is for all that need no turns.
	for _, v := range variants {
		v.cores = v.newCores()
		v.findBalances(scratch)
		if slices.ContainsFunc(r.lists, func(list taskList) bool { return v.takesTurns(&list) }) {
			traversals = append(traversals, []*variant{v})
		} else {
			traversals[0] = append(traversals[0], v)
		}
	}
	err := stage.Each(r.ix.Context(), len(traversals), func(i int) error {
		if len(traversals[i]) > 0 {
			newSimulation(r, traversals[i]).play()
		}
		return nil
	})
	*r.err = cmp.Or(*r.err, err, scratch.Close())
	if unchanged != nil {
		r.unchanged = unchanged.length
	}
	r.unchanged = cmp.Or(r.unchanged, r.ix.Length)
}

// simulation is one traversal of the task lists. Each actor has a clock of its own for each variant, and runs on until it
// needs something that its source has not done yet.
type simulation struct {
	*Recording
	variants []*variant
	actors   []actor // by ThreadID
	barriers map[model.ObjectID]*barrierNodes
	scale    timescale
	// met has room for the time of a dependency in each variant.
	met []model.Nanos

	// ready can go on now. queue has those that take turns, by their new times, of which now is the latest so far.
	ready []ticket
	queue eventqueue.Queue[ticket]
	now   model.Nanos
	// ahead has the others that have run for a quantum, by their recorded times. That keeps all within the histories' reach.
	ahead   eventqueue.Queue[ticket]
	quantum int

	// timed is the balance of ranks for which this is only a dry run, or nil.
	timed *balance
}

// ticket takes an actor on, or else a barrier node, or has some cores looked at.
type ticket struct {
	actor *actor
	// turn is the actor's when the ticket was made. Only the first ticket of each turn counts.
	turn  uint32
	node  *barrierNode
	cores *cores
}

func newSimulation(r *Recording, variants []*variant) *simulation {
	const allPoints, fewestPoints, mostPoints = 1 << 18, 128, 4096
	points := min(max(allPoints/max(1, len(r.lists)), fewestPoints), mostPoints)
	s := &simulation{
		Recording: r, variants: variants, actors: make([]actor, len(r.lists)), barriers: map[model.ObjectID]*barrierNodes{},
		scale: timescale{plan: r.windows}, met: make([]model.Nanos, len(variants)), quantum: points / 4,
	}
	lanes := make([]lane, len(r.lists)*len(variants))
	for i := range s.actors {
		list, a := &r.lists[i], &s.actors[i]
		*a = actor{taskList: list, steps: list.steps.Cursor(r.store, nil), history: newHistory(len(variants), points), lanes: lanes[i*len(variants):][:len(variants)]}
		a.cores, a.takesTurns = variants[0].cores[list.host.number], variants[0].takesTurns(list)
		s.ready = append(s.ready, a.ticket())
	}
	for k, v := range variants {
		for i, member := range v.threads.newMembers() {
			s.actors[i].lanes[k].threads = member
		}
		for i, member := range v.ranks.newMembers() {
			s.actors[i].lanes[k].ranks = member
		}
	}
	if r.load != nil {
		s.skipToLoad()
	}
	return s
}

func (s *simulation) play() {
	for turns := 0; turns%1024 != 0 || !s.ix.IsCancelled(); turns++ {
		s.runReady()
		var first ticket
		switch {
		case s.ahead.Len() > 0:
			_, first = s.ahead.First()
			s.ahead.Drop()
		case s.queue.Len() > 0:
			s.now, first = s.queue.First()
			s.queue.Drop()
		case s.breakCycle():
			continue
		default:
			s.conclude()
			return
		}
		s.ready = append(s.ready, first)
	}
}

func (s *simulation) runReady() {
	for len(s.ready) > 0 {
		t := s.ready[len(s.ready)-1]
		s.ready = s.ready[:len(s.ready)-1]
		switch {
		case t.cores != nil:
			s.reap(t.cores)
		case t.node != nil:
			t.node.blocked = false
			s.resolve(t.node)
		case t.turn == t.actor.turn:
			t.actor.turn++
			s.advance(t.actor)
		}
	}
}

// breakCycle lets those go on that wait for the earliest instant, as if their sources were done with that. It reports
// whether anyone was waiting.
func (s *simulation) breakCycle() bool {
	earliest := never
	for i := range s.actors {
		if watchers := &s.actors[i].watchers; watchers.Len() > 0 {
			time, _ := watchers.First()
			earliest = min(earliest, time)
		}
	}
	for i := range s.actors {
		if a := &s.actors[i]; a.watchers.Len() > 0 {
			s.reach(a, earliest+1)
		}
	}
	return earliest != never
}

// conclude gives the variants their results.
func (s *simulation) conclude() {
	for k, v := range s.variants {
		var recorded, replayed model.Nanos
		for i := range s.actors {
			if a := &s.actors[i]; endsRun(a.thread) {
				recorded, replayed = max(recorded, a.end), max(replayed, a.lanes[k].now)
			}
		}
		v.length = max(0, replayed+s.ix.Length-recorded)
		if s.load != nil {
			v.length = s.servingTime(k)
		}
		for _, c := range v.cores {
			if c != nil {
				v.oversubscribed = max(v.oversubscribed, c.oversubscribed)
			}
		}
		if v.watchesQueues {
			v.starved = s.starved()
		}
	}
}
