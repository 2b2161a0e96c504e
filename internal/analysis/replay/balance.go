package replay

import (
	"slices"

	"holdup/internal/eventqueue"
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/stage"
	"holdup/internal/store"
)

// balance evens out the work that leads up to some synchronisation points: those of threads, or else those of ranks. It
// cuts each task list into stretches from one point to the next, and scales each so that it is the mean of its round.
// Time off the CPU is not passed on to others: a thread that was preempted would be so in an even round too.
// A nil balance changes nothing.
type balance struct {
	*variant
	scratch *store.Store
	ofRanks bool
	chosen  []bool // by synchronisation point
	// factors has one for each of a thread's stretches that ends.
	factors []store.Table[float64]
	// timed has the load of each stretch, if there is a dry run.
	timed []store.Builder[model.Nanos]
}

// stretch is a thread's steps from one synchronisation point up to the next.
type stretch struct {
	// round, object and first identify the round at its end. round is 0 if there is none.
	round        model.Nanos
	first        int64
	load, offCPU float64
	object       model.ObjectID
	chosen       bool
}

// findBalances finds the factors of a variant that balances.
func (v *variant) findBalances(scratch *store.Store) {
	if v.threads = v.newBalance(scratch, false); v.threads != nil {
		v.threads.findFactors()
	}
	ranks := v.newBalance(scratch, true)
	if ranks == nil {
		return
	}
	if slices.ContainsFunc(v.ix.Threads, ranks.isShared) {
		ranks.dryRun()
	}
	ranks.findFactors()
	v.ranks = ranks
}

func (v *variant) newBalance(scratch *store.Store, ofRanks bool) *balance {
	if v.Balanced == nil {
		return nil
	}
	b := &balance{variant: v, scratch: scratch, ofRanks: ofRanks, chosen: make([]bool, len(v.SyncPoints))}
	for id := 1; id < len(v.SyncPoints); id++ {
		point := v.SyncPoints[id].SyncPoint
		b.chosen[id] = point.Kind != format.WaitInit && point.ofRanks() == ofRanks && v.Balanced(point)
	}
	if !slices.Contains(b.chosen, true) {
		return nil
	}
	return b
}

func (p SyncPoint) ofRanks() bool { return p.Kind != format.WaitBarrier }

// dryRun finds the loads of ranks that have several threads. The one that calls MPI also waits for the others, and only a
// replay tells for how long after the other changes.
func (b *balance) dryRun() {
	for range b.lists {
		b.timed = append(b.timed, store.NewBuilder[model.Nanos](b.scratch, store.Layout{Numbers: 1}))
	}
	s := newSimulation(b.Recording, []*variant{{plan: b.plan, scale: b.scale, threads: b.threads, cores: make([]*cores, len(b.hosts))}})
	s.timed = b
	s.play()
}

// endsStretch reports whether a stretch ends as a step begins.
func (b *balance) endsStretch(list *taskList, step *step) bool {
	if step.flags&forks != 0 && !b.ofRanks {
		return true
	}
	id := list.ids.syncPoints[step.SyncPoint]
	point := &b.SyncPoints[id]
	return id != 0 && point.ofRanks() == b.ofRanks && (point.joinsAll || b.chosen[id])
}

// stretchesOf measures those of a task list's stretches that end.
func (b *balance) stretchesOf(thread int) store.Table[stretch] {
	list := &b.lists[thread]
	var timed store.Cursor[model.Nanos]
	if b.timed != nil {
		loads := b.timed[thread].Finish()
		timed = loads.Cursor(b.scratch, nil)
	}
	stretches := store.NewBuilder[stretch](b.scratch, store.Instants(3))
	var open stretch
	steps := list.steps.Cursor(b.store, nil)
	for step := range steps.All() {
		if (step.SyncPoint != 0 || step.flags&forks != 0) && b.endsStretch(list, step) {
			if stretches.Len() < timed.Len() {
				load := float64(*timed.At(stretches.Len()))
				open.load, open.offCPU = load, open.offCPU*min(1, load/max(1, open.load))
			}
			open.round, open.first, open.object = step.Round, step.First, step.Object
			open.chosen = b.chosen[list.ids.syncPoints[step.SyncPoint]]
			stretches.Append(open)
			open = stretch{}
		}
		work := b.cutWork(step.Work, list.ids.buckets[step.Bucket])
		open.load += work
		open.offCPU += step.OffCPU.of(work)
		if place := list.ids.places[step.Place]; place != 0 && !b.Places[place].HandOff {
			open.load += float64(step.Delay) * (1 - b.cuts[place])
		}
	}
	return stretches.Finish()
}

// participant is a thread at the end of one of its stretches.
type participant struct {
	stretch
	stretches store.Cursor[stretch]
	factors   store.Builder[float64]
}

// findFactors goes through the rounds in order, and gives each thread that came to one the factor for its stretch.
func (b *balance) findFactors() {
	all := make([]participant, len(b.lists))
	var queue eventqueue.Queue[*participant]
	goOn := func(p *participant) {
		for p.factors.Len() < p.stretches.Len() {
			if p.stretch = *p.stretches.At(p.factors.Len()); p.round != 0 {
				queue.Add(p.round, int32(p.object), p)
				return
			}
			p.factors.Append(1)
		}
	}
	_ = stage.Run(b.ix.Context(), len(all), b.stretchesOf, func(i int, stretches store.Table[stretch]) { // run asks the context
		all[i] = participant{stretches: stretches.Cursor(b.scratch, nil), factors: store.NewBuilder[float64](b.scratch, store.Layout{})}
		goOn(&all[i])
	})

	var met []*participant
	for queue.Len() > 0 {
		var total float64
		var chosen bool
		for met = met[:0]; queue.Len() > 0; queue.Drop() {
			_, p := queue.First()
			if len(met) > 0 && (p.round != met[0].round || p.object != met[0].object || p.first != met[0].first) {
				break
			}
			met = append(met, p)
			total, chosen = total+p.load-p.offCPU, chosen || p.chosen
		}
		for _, p := range met {
			factor := 1.0
			if chosen && p.load > 0 {
				factor = p.evened(total/float64(len(met))) / p.load
			}
			p.factors.Append(factor)
			goOn(p)
		}
	}
	for i := range all {
		b.factors = append(b.factors, all[i].factors.Finish())
	}
}

// evened is the length of a stretch with the mean load. Less work is also preempted less. That more work is preempted more
// is left out, as a very short stretch says nothing of how much.
func (s *stretch) evened(mean float64) float64 {
	return mean + s.offCPU*min(1, max(1, mean)/max(1, s.load-s.offCPU))
}

// member is a thread's progress through its factors in one replay.
type member struct {
	*balance
	factors store.Cursor[float64]
	used    int
	// present is the factor for now. All threads of a rank share theirs.
	present *float64
}

// newMembers returns one for each thread, or none.
func (b *balance) newMembers() (members []*member) {
	if b == nil {
		return nil
	}
	for i, thread := range b.ix.Threads {
		m := &member{balance: b, factors: b.factors[i].Cursor(b.scratch, nil), present: new(1.0)}
		if main := thread.Process.Threads[0].ID; b.ofRanks && int(main) < i {
			m.present = members[main].present
		}
		m.nextFactor()
		members = append(members, m)
	}
	return members
}

func (m *member) nextFactor() {
	if m.used < m.factors.Len() {
		*m.present = *m.factors.At(m.used)
	} else if m.used > 0 {
		*m.present = 1
	}
	m.used++
}

func (m *member) factor() float64 {
	if m == nil {
		return 1
	}
	return *m.present
}

// isShared reports whether a thread's factor depends on how far another has got.
func (b *balance) isShared(thread *model.Thread) bool {
	if b == nil || thread.Background {
		return false
	}
	return slices.ContainsFunc(thread.Process.Threads, func(other *model.Thread) bool { return other != thread && !other.Background })
}

// pass follows an actor into a step that may begin a stretch.
func (s *simulation) pass(a *actor) {
	for k := range a.lanes {
		for _, m := range [2]*member{a.lanes[k].threads, a.lanes[k].ranks} {
			if m != nil && m.endsStretch(a.taskList, a.step) {
				m.nextFactor()
			}
		}
	}
	if s.timed != nil && s.timed.endsStretch(a.taskList, a.step) {
		s.timed.timed[a.thread.ID].Append(a.lanes[0].busy)
		a.lanes[0].busy = 0
	}
}
