package blame

import (
	"holdup/internal/analysis/capacity"
	"holdup/internal/eventqueue"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
)

// sweep plays one partition's attributed intervals in time order.
type sweep struct {
	ix        *index.Index
	part      *partition
	options   *Options
	workspace *workspace
	ledger    *ledger
	cores     cores
	// processes has the states of the host's, and of any other that a wait leads to.
	processes graph.Slots[model.ProcessID, processState]

	follower follower
	comparer *comparer
	// filling is the runner whose intervals are being cut, from segment.
	filling *runner
	segment *model.Segment
	// finder, if set, is shown each charge.
	finder *finder
}

// workspace has the buffers of a sweep, which the next sweep of the same host can use again.
type workspace struct {
	host *capacity.Host
	// reader follows waits to their causes. timelines and batches are the runners', by their threads' places in the host.
	reader    *graph.Reader
	timelines []*graph.Timeline
	batches   [][]attributed
}

func (w *workspace) turnTo(ix *index.Index, host *capacity.Host) *workspace {
	if w.host != host {
		*w = workspace{host, ix.NewReader(), make([]*graph.Timeline, len(host.Threads)), make([][]attributed, len(host.Threads))}
	}
	return w
}

func newSweep(ix *index.Index, part *partition, options *Options, w *workspace) *sweep {
	host, reader := part.host, w.turnTo(ix, part.host).reader
	s := &sweep{
		ix: ix, workspace: w, part: part, options: options, ledger: newLedger(),
		cores: cores{capacity: host.Cores, full: host.Cores >= host.Usable, counted: options.Counted, now: part.during.Begin},
	}
	s.follower = follower{Reader: reader, ledger: s.ledger, found: s.attribute, preempted: s.ledger.preemptedBucket(ix.Stacks)}
	s.comparer = newComparer(reader, s.ledger, part.allowance)
	return s
}

// counts reports whether a thread's own time is charged.
func (s *sweep) counts(thread *model.Thread) bool {
	return s.options.Only == nil || s.options.Only(thread)
}

// sharesSegments reports whether like waits are followed once for all their threads. If only some threads are charged,
// each one's share is found by following it alone.
func (s *sweep) sharesSegments() bool { return s.options.Only == nil && !s.options.Partial }

func (s *sweep) newRunner(t *graph.Timeline, life model.Interval) *runner {
	return &runner{thread: t.Thread, id: t.Thread.ID, process: s.stateOf(t.Thread.Process.ID), segments: &t.Segments, sampler: t.Sampler(), life: life}
}

func (s *sweep) runners() (queue eventqueue.Queue[*runner]) {
	add := func(r *runner) {
		r.rest, r.next = r.life, r.segments.After(r.life.Begin)
		queue.Add(r.life.Begin, 0, r)
	}
	w := s.workspace
	for i, thread := range s.part.host.Threads {
		life := thread.Within(s.part.during)
		if life.Length() == 0 {
			w.timelines[i], w.batches[i] = nil, nil
			continue
		}
		if w.timelines[i] == nil {
			w.timelines[i] = s.ix.Timeline(thread)
			w.batches[i] = make([]attributed, 0, min(2*w.timelines[i].Segments.Len()+1, batchSize))
		}
		t := w.timelines[i]
		r := s.newRunner(t, life)
		r.parked, r.rests = s.part.parked[thread.ID], s.part.parked.Rests(thread)
		r.batch = w.batches[i]
		add(r)
	}
	for _, thread := range s.part.bystanders {
		if life := thread.Within(s.part.during); life.Length() > 0 {
			r := s.newRunner(s.ix.Timeline(thread), life)
			r.bystander = true
			add(r)
		}
	}
	if s.sharesSegments() {
		for _, r := range sharedRunners(s.ix, s.part) {
			r.life.Begin = r.segments.At(0).Begin
			r.life.End = r.segments.Last().End
			if r.life = r.life.Within(s.part.during); r.life.Length() > 0 {
				add(r)
			}
		}
	}
	return queue
}

func (s *sweep) run() {
	queue := s.runners()
	for queue.Len() > 0 {
		now, r := queue.First()
		if now > s.cores.now {
			s.cores.advance(now)
		}
		if r.open < len(r.batch) {
			s.close(r, &r.batch[r.open])
			if s.finder != nil {
				s.finder.closed(r, &r.batch[r.open])
			}
			r.open++
		}
		if r.open == len(r.batch) {
			if s.fill(r); len(r.batch) == 0 || s.ix.IsCancelled() {
				queue.Drop()
				continue
			}
		}
		s.open(r, &r.batch[r.open])
		queue.Postpone(r.batch[r.open].End, 0)
	}
	if s.options.Only == nil {
		s.enter(entry{Cause: s.ledger.forStack(model.UnknownStack).id, Kind: Serial}, 0, s.cores.unclaimed)
		s.ledger.Idle, s.ledger.Denied = s.cores.idle, s.cores.denied
		s.ledger.Unrecorded, s.ledger.Worked = s.cores.unrecorded, s.cores.worked
	}
}

func (s *sweep) open(r *runner, a *attributed) {
	integral := &s.cores.integral
	r.opened.own, r.opened.blocked = integral.byRole[a.role], integral.blocked
	r.opened.stalled, r.opened.idleness = integral.byRole[stalled], integral.idleness
	s.count(r, a, 1)
	if a.role == working && s.options.waste != nil && a.cause == nil && !r.bystander {
		s.openWaste(r, a)
	}
}

// count counts an interval in, or with a sign of -1 out.
func (s *sweep) count(r *runner, a *attributed, sign int) {
	switch {
	case r.bystander:
		if a.role < unrecorded {
			s.countInProcess(r, a, sign)
		}
	case a.role == unrecorded:
		s.cores.count[unrecorded] += sign
	case a.role != absent:
		s.cores.add(a, sign)
		s.countInProcess(r, a, sign)
	}
}

// close charges an interval with what its role has gathered since it began.
func (s *sweep) close(r *runner, a *attributed) {
	if a.role == working && a.weight > 0 {
		s.sampleProcess(r.process, a)
	}
	s.count(r, a, -1)
	if a.role == working && s.options.waste != nil {
		s.closeWaste(r)
	}
	if a.role >= unrecorded || a.isUnattributed() || r.bystander || !s.counts(r.thread) {
		return
	}
	if a.role == working {
		s.closeWork(r, a)
		return
	}
	threads := float64(a.threads)
	lost := s.cores.integral.byRole[a.role] - r.opened.own
	var wait float64
	if !a.waits {
		if a.role < parked {
			lost += s.cores.integral.blocked - r.opened.blocked
		}
	} else if wait = float64(a.Length()); a.weight > 0 {
		a.cause.LossSamples.add(a.after, float64(a.weight)*threads*s.cores.lossRate(a.role))
	}
	s.charge(a.entry(), a.role, wait*threads, lost*threads)
}

// charge enters a thread's time. What a thread with nothing to do leaves free is idle, and no loss.
func (s *sweep) charge(e entry, role role, wait, lost float64) {
	if role == idle || role == spare || role == parkedIdle {
		s.cores.idle += lost
		if s.ledger.isOnDevice(e) {
			s.ledger.OnDevice += lost
		} else {
			e.Kind = Idle
		}
		lost = 0
	}
	s.enter(e, wait, lost)
}

func (s *sweep) enter(e entry, wait, lost float64) {
	if wait <= 0 && lost <= 0 {
		return
	}
	if s.finder != nil {
		s.finder.note(s.ledger.Buckets[e.Cause], e.Kind, wait, lost)
	}
	s.ledger.charge(e, wait, lost)
}

// closeWork charges a working thread with the cores that nobody claimed, and with those that it was denied itself.
func (s *sweep) closeWork(r *runner, a *attributed) {
	now, running := &s.cores.integral, float64(a.running)/whole
	lost := running * (now.byRole[working] - r.opened.own)
	idleness := running * (now.idleness - r.opened.idleness)
	if a.cause != nil {
		s.enter(entry{Cause: a.cause.id, Kind: Serial}, 0, lost)
		a.cause.Idleness += idleness
		return
	}
	if offCPU := (1 - running) * (now.byRole[stalled] - r.opened.stalled); offCPU > 0 && a.preempted {
		s.enter(entry{Cause: s.follower.preempted.id, Kind: OffCPU}, 0, offCPU)
	} else if offCPU > 0 {
		s.enter(entry{Cause: s.ledger.forStack(a.before).id, Kind: OffCPU}, 0, offCPU/2)
		s.enter(entry{Cause: s.ledger.forStack(a.after).id, Kind: OffCPU}, 0, offCPU/2)
	}
	if lost > 0 {
		if phase := r.process.phaseOf(a.Interval); r.serial == nil || r.serial.Key.Phase != phase {
			r.serial = s.ledger.bucket(bucketKey{Purpose: forSerial, Stack: r.thread.Entry, Phase: phase})
		}
		r.serial.gather(a, lost, s.cores.current.byRole[working])
		s.enter(entry{Cause: r.serial.id, Kind: Serial}, 0, lost)
	}
	if idleness > 0 {
		if r.idleness == nil {
			r.idleness = s.ledger.bucket(bucketKey{Purpose: forIdleness, Stack: r.thread.Entry})
		}
		r.idleness.gather(a, idleness, s.cores.current.idleness)
		r.idleness.Idleness += idleness
	}
}

// gather weighs the sample at an interval's end by the rate at that very instant, which keeps short serial stretches apart
// from the parallel code around them.
func (b *bucket) gather(work *attributed, amount, rate float64) {
	b.Samples.add(work.after, float64(work.weight)*rate)
	if len(b.Samples) == 0 {
		b.Nearby.add(work.before, amount/2)
		b.Nearby.add(work.after, amount/2)
	}
}
