package blame

import (
	"holdup/internal/analysis/capacity"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// role is a thread's claim on the idle cores. They are handed out in this order, at most one to a thread.
type role uint8

const (
	contending role = iota // waits on a lock, barrier, message or channel
	idle                   // has nothing to do
	waiting                // waits in any other way
	stalled                // blocked on a regular file; the off-cpu part of work counts here too
	spare                  // idle, but not counted in the width: no claim
	outside                // blocked in any other way: no claim
	parked                 // of a parked pool, and blocked: no claim, and blamed only if no other thread can be
	parkedIdle             // the same, with nothing to do
	working
	unrecorded // takes its core out of the capacity
	absent     // between shared segments, or a thread that one stands for
	roleCount
)

// attributed is an interval of a thread's life with one role and one root cause.
type attributed struct {
	model.Interval
	// cause is nil for work whose stack is known only from samples.
	cause *bucket
	// weight is the time that the sample at its end stands for, or 0. before and after are the neighbouring samples' stacks.
	weight        model.Nanos
	before, after model.StackID
	object        model.ObjectID
	site, region  model.StackID
	// culprit is the thread that a wait was traced to.
	culprit model.ThreadID
	threads int32
	// running is the share of a core that a working thread had, in wholes. It is never 0, so that serial time always has
	// a working thread to go to.
	running int32
	// earlier is the share of that which the sample before stands for.
	earlier float32
	kind    Kind
	role    role
	waits   bool
	// preempted says that a working thread was off the CPU because it had lost its core.
	preempted bool
	wasMPI    bool
}

func (a *attributed) entry() entry {
	return entry{a.cause.id, a.object, a.site, a.region, a.kind, a.wasMPI}
}

func (a *attributed) isUnattributed() bool { return a.waits && a.cause.Key.Purpose == forUnattributed }

func blockedRole(kind format.WaitKind) role {
	switch kind.Rule() {
	case spec.Idle:
		return idle
	case spec.Storage:
		return stalled
	}
	return outside
}

// describe makes it a part of a segment, with a root cause.
func (a *attributed) describe(during model.Interval, segment *model.Segment, cause *bucket) {
	*a = attributed{} // Filling it in place is faster than copying a literal.
	a.Interval, a.cause = during, cause
	a.object, a.site, a.region = segment.Object, segment.Site, segment.Region
	a.kind, a.threads, a.waits = Kind(segment.Kind), segment.Waiters, segment.Waits()
	rule := segment.Kind.Rule()
	if rule == spec.Pool {
		a.kind = Serial
	}
	if cause.Key.Purpose == forUnexplained {
		a.kind = Unexplained
	}
	switch {
	case segment.Reason == model.Known:
		a.role, a.running = working, whole
	case segment.Reason == model.Unrecorded:
		a.role = unrecorded
	case segment.Reason == model.Blocked:
		a.role = blockedRole(segment.Kind)
	case segment.Kind.IsContended():
		a.role = contending
	case rule == spec.Device, cause.Key.Purpose == forDevice:
		a.role = idle // The work is on the device, so the core is not lost.
	case cause.isBlocked() && blockedRole(cause.Key.Blocked) == idle:
		a.role, a.kind = idle, Idle
	case rule == spec.Child && cause.Key.Blocked == format.WaitPipe:
		// A shell that waits for a pipeline must not blame the stages that wait for the slowest.
		a.role = outside
	case isOnChannel(segment) && (!cause.isBlocked() || blockedRole(cause.Key.Blocked) == stalled):
		// It has a request under way, so a server's idle connections must not take its core first.
		a.role = contending
	default:
		a.role = waiting
	}
}

// isOnChannel reports whether a wait is a read, write or poll that a traced thread has ended.
func isOnChannel(segment *model.Segment) bool {
	return model.IsBlocked(segment.Kind) && (segment.Reason == model.Awaited || segment.Reason == model.WakeUp)
}

// batchSize is how many intervals a runner prepares at a time, which makes switching between threads cheap.
const batchSize = 64

// runner is one thread's place in the sweep, or without a thread that of some shared segments.
type runner struct {
	thread  *model.Thread
	id      model.ThreadID
	process *processState
	// parked says that the thread belongs to a parked pool, and rests that its waits for work are charged to nobody.
	parked, rests bool
	// A bystander is no part of what is reported on, but unattributed waits of its process may be for it.
	bystander bool
	// key is that of the shared segments.
	key *model.Segment

	segments *store.Cursor[model.Segment]
	sampler  graph.Sampler
	// life is its part of the sweep. rest is the part that has not been cut yet, whose first segment is at next.
	life, rest model.Interval
	next       int
	// batch has the intervals that have been cut, of which the one at open is in progress.
	batch []attributed
	open  int

	// opened has the integrals that the open interval needs, as they were when it began.
	opened           struct{ own, blocked, stalled, idleness, occupied float64 }
	serial, idleness *bucket
	// wasting is the open interval's waste, by the samples before and after it.
	wasting [2]wasting
}

func (r *runner) extend() *attributed {
	if len(r.batch) == cap(r.batch) {
		r.batch = append(r.batch, attributed{})
	} else {
		r.batch = r.batch[:len(r.batch)+1]
	}
	return &r.batch[len(r.batch)-1]
}

// fill cuts a runner's next intervals. It leaves the batch empty at the end.
func (s *sweep) fill(r *runner) {
	r.batch, r.open, s.filling = r.batch[:0], 0, r
	for len(r.batch) < batchSize && r.rest.Begin < r.rest.End {
		work := r.rest
		if r.next < r.segments.Len() {
			segment := r.segments.At(r.next)
			if work.End = min(work.End, segment.Begin); work.Length() == 0 {
				s.cutSegment(r, segment)
				continue
			}
		}
		if r.thread == nil {
			*r.extend() = attributed{Interval: work, role: absent}
			r.rest.Begin = work.End
			continue
		}
		part := r.sampler.First(work)
		*r.extend() = attributed{
			Interval: part.Interval, role: working, threads: 1, weight: part.Weight, before: part.Before, after: part.After,
			running: max(1, int32(float64(part.Running)*whole)), preempted: part.Preempted, earlier: part.Earlier,
		}
		r.rest.Begin = part.End
	}
}

// cutSegment attributes as much of a segment as the batch has room for.
func (s *sweep) cutSegment(r *runner, segment *model.Segment) {
	during := segment.Within(r.rest)
	s.segment = segment
	s.follower.reached = during.End
	s.comparer.allowance += earnedSegments
	switch cause := s.follower.direct(r.id, segment); {
	case during.Length() == 0:
	case r.thread != nil && s.sharesSegments() && isShared(segment, r.parked), r.sitsOut(segment):
		*r.extend() = attributed{Interval: during, role: absent}
	case cause == nil:
		s.follower.weight = float64(segment.Waiters)
		s.follower.follow(r.id, during, segment)
	default:
		s.follower.culprit = r.id
		s.attribute(during, cause)
		// The comparison at the end of a wait takes its failed polls in.
		if segment.Reason == model.Late && !segment.FailedPoll && s.counts(r.thread) {
			if weight := s.comparisonWeight(segment, during); weight > 0 {
				s.comparer.compare(cause, r.id, segment, weight)
			}
		}
	}
	r.rest.Begin = max(r.rest.Begin, s.follower.reached)
	if r.rest.Begin >= segment.End {
		r.next++
	}
}

// comparisonWeight says how much a sweep counts a late wait that may reach beyond it. Of several slices, the last compares
// it. A window counts its own share, since it stands for the rest.
func (s *sweep) comparisonWeight(wait *model.Segment, during model.Interval) float64 {
	if s.options.Windows != nil {
		return float64(during.Length()) / float64(wait.Within(s.options.Within).Length())
	}
	if during.End < min(wait.End, s.options.Within.End) {
		return 0
	}
	return 1
}

// attribute adds a part of the segment that is being cut, and reports whether the batch has room for more.
func (s *sweep) attribute(part model.Interval, cause *bucket) bool {
	r, f := s.filling, &s.follower
	a := r.extend()
	a.describe(part, s.segment, cause)
	a.after, a.weight, a.culprit = f.sample.Stack, f.sample.CPU+f.sample.OffCPU, f.culprit
	if cause == f.preempted && a.kind != Idle {
		a.kind, a.wasMPI = OffCPU, a.kind.isMPI()
	}
	if r.thread != nil && r.thread.Background {
		if a.role == unrecorded || a.role == idle && r.thread.IsHelper() {
			a.role = absent
		} else if a.role == idle {
			a.role = spare
		}
	}
	if r.parked {
		a.role = parkedRole(a.role, s.segment)
	} else if a.role == waiting && s.segment.Kind.Rule() == spec.Join && s.segment.HasCause() && s.part.parked[s.segment.Cause] {
		// The joiner of a parked thread has no more claim than that has. Else the JVM's launcher would share its workers' loss.
		a.role = outside
	}
	return len(r.batch) < batchSize
}

// sitsOut reports whether a segment is a wait that is charged to nobody, and claims no core.
func (r *runner) sitsOut(segment *model.Segment) bool {
	return (r.bystander || r.rests && capacity.Parks(r.thread, segment)) && segment.Waits()
}

// parkedRole takes away the claims of a parked pool's thread, unless it contends with others.
func parkedRole(own role, segment *model.Segment) role {
	switch waits := segment.Waits(); {
	case waits && own == idle:
		return spare
	case waits && own != spare && !segment.Kind.IsContended():
		return outside
	case own == idle:
		return parkedIdle
	case own == stalled, own == outside:
		return parked
	case own == unrecorded:
		return absent
	}
	return own
}
