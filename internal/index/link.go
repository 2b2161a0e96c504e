package index

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/progress"
)

// quickWait is the longest wait that may lack a release just because it lost a race with the probe.
const quickWait = 200 * model.Microsecond

// At one instant, teams start first, and waits begin before releases come and end after them.
const (
	rankFork int32 = iota
	rankBegin
	rankRelease
	rankEnd
)

// linker plays all threads' waits and releases in time order, and cuts each span into legs.
type linker struct {
	*Index
	objects   []objectState
	kin       *kin
	releasers map[*model.Thread]*releaser
	rounds    int // barrier instances so far

	postman  *postman
	waiters  []*waiter    // by ThreadID
	ranks    []*rankState // by the main thread's
	sides    []*Side      // those of the call that is ending
	absences absences
}

// objectState is what the waits in progress need to know of an object.
type objectState struct {
	arrivals []*waiter // at it as a barrier
	team     *team
	fresh    []*waiter // on it as a lock, since after its last release
	queued   int32     // on it since before that
	// queuedSpan is the wait that joined the queue last, and speaks for it.
	queuedSpan model.Span
	watchers   int // waits that will look at recent when they end
	recent     []recentRelease
	last       recentRelease
	// lastRead is a reader's unlock that is not known yet to have freed the lock.
	lastRead *recentRelease
}

// waiter is one thread's progress through its spans.
type waiter struct {
	thread   *model.Thread
	timeline *Timeline
	next     int
	span     model.Span
	open     bool
	pending  Leg         // held back, as the next leg may continue it
	from     model.Nanos // where the span's next leg begins
	// released says that the lock or barrier has been released during the span; a barrier from releaseStack.
	released     bool
	releaseStack model.StackID
	// retryObject was last waited on in vain, first in the leg at retryFrom.
	retryObject model.ObjectID
	retryFrom   int
	meetings    history[model.ObjectID, meeting]
	region      model.StackID
	// master is the thread whose next region it waits for, once its own has ended.
	master *releaser
	// closing has the transfers that its calls will see end.
	closing Agenda[*Side]
	// polls counts the polls that have failed since the leg at pollsFrom.
	polls, pollsFrom int
}

// releaser is one thread's progress through its releases.
type releaser struct {
	thread   *model.Thread
	releases *Series[model.Release]
	lastFork model.Release
	next     int
}

// player is a waiter or a releaser. It takes one step, and says when the next is due.
type player interface {
	play(*linker) (due model.Nanos, rank int32, more bool)
}

func link(ix *Index, bar *progress.Part) {
	l := &linker{Index: ix, objects: make([]objectState, len(ix.Objects)), kin: newKin(ix.Trace), releasers: map[*model.Thread]*releaser{}}
	l.postman, l.waiters, l.ranks = newPostman(ix), make([]*waiter, len(ix.Threads)), make([]*rankState, len(ix.Threads))
	defer l.postman.feeds.close()
	l.absences.fromRounds = map[roundCall]*Absent{}
	var agenda Agenda[player]
	for _, thread := range ix.Threads {
		timeline := Of(thread)
		if timeline.Spans.Len() > 0 {
			first := timeline.Spans.At(0)
			l.waiters[thread.ID] = &waiter{thread: thread, timeline: timeline, span: first}
			agenda.Add(first.Begin, rankBegin, l.waiters[thread.ID])
		}
		if timeline.Releases.Len() > 0 {
			l.releasers[thread] = &releaser{thread: thread, releases: &timeline.Releases}
			due, rank, _ := l.releasers[thread].due()
			agenda.Add(due, rank, l.releasers[thread])
		}
	}
	for agenda.Len() > 0 {
		now, first := agenda.First()
		bar.Reach(int64(now))
		l.postman.deliver(l, now)
		if due, rank, more := first.play(l); more {
			agenda.Postpone(due, rank)
		} else {
			agenda.Drop()
		}
	}
	for _, thread := range ix.Threads {
		Of(thread).Forget()
		Of(thread).Legs.seal()
	}
	for _, queue := range ix.Queues {
		queue.seal()
	}
}

func (r *releaser) play(l *linker) (model.Nanos, int32, bool) {
	switch release := r.releases.At(r.next); {
	case release.Object == 0:
	case release.Act == model.Wake && l.objects[release.Object].team != nil:
		l.objects[release.Object].team.lastTask = recentRelease{Release: release, by: r.thread.ID}
	case release.Act == model.Wake:
		l.wake(&l.objects[release.Object], recentRelease{Release: release, by: r.thread.ID})
	default:
		l.forkOrJoin(r, release)
	}
	r.next++
	return r.due()
}

func (r *releaser) due() (model.Nanos, int32, bool) {
	if r.next == r.releases.Len() {
		return 0, 0, false
	}
	release := r.releases.At(r.next)
	if release.Act == model.Fork {
		return release.Time, rankFork, true
	}
	return release.Time, rankRelease, true
}

func (w *waiter) play(l *linker) (model.Nanos, int32, bool) {
	if w.open = !w.open; w.open {
		l.begin(w)
		return w.span.End, rankEnd, true
	}
	for {
		l.end(w)
		w.flush()
		if w.next++; w.next == w.timeline.Spans.Len() {
			return 0, 0, false
		}
		if w.span = w.timeline.Spans.At(w.next); w.span.Kind.Rule() != spec.Message || w.span.Team != 0 {
			return w.span.Begin, rankBegin, true
		}
		// Its begin concerns no other thread and needs no turn of its own, nor does the end of a call that never waits.
		if l.begin(w); w.span.Kind != format.WaitTransfer || w.span.Outcome == model.Unfinished {
			w.open = true
			return w.span.End, rankEnd, true
		}
	}
}

func (l *linker) begin(w *waiter) {
	span := &w.span
	w.from, w.released, w.master, w.region = span.Begin, false, nil, model.UnknownStack
	if team := l.objects[span.Team].team; team != nil && team.running {
		// A region's body that ends in a tail call leaves only the runtime's frames.
		if w.region = team.fork.Stack; !l.Stacks.HasUserFrame(span.Stack) {
			span.Stack = w.region
		}
		if span.Resumed && runsTasks(span.Kind) {
			team.lastTask = recentRelease{Release: model.Release{Time: span.Begin, Stack: span.Stack}, by: w.thread.ID}
		}
	}
	l.noteWait(span.Object, span.Stack)
	object := &l.objects[span.Object]
	switch rule := span.Kind.Rule(); {
	case rule == spec.Lock:
		object.fresh = append(object.fresh, w)
	case rule == spec.Barrier && object.team.hasEnded(w):
		w.master = object.team.master
	case rule == spec.Barrier && span.Outcome != model.Paused:
		object.arrivals = append(object.arrivals, w)
	case rule == spec.Signal:
		object.watchers++
		l.objects[span.Mutex].watchers++
	}
	if span.Kind == format.WaitSpinlock && l.Objects[span.Object].Shared {
		l.Warn("a spin lock lies in shared memory, and its releases by other processes are not recorded")
	}
}

func (l *linker) noteWait(object model.ObjectID, stack model.StackID) {
	if l.FirstWait[object] == model.UnknownStack {
		l.FirstWait[object] = stack
	}
}

func (l *linker) end(w *waiter) {
	switch w.span.Kind.Rule() {
	case spec.Lock:
		l.endLock(w)
	case spec.Signal:
		l.endSignal(w)
	case spec.Barrier:
		l.endBarrier(w)
	case spec.Join, spec.Child:
		l.endJoin(w)
	case spec.Pool:
		l.endFirstPoolWait(w)
	case spec.Message:
		l.endMessage(w)
	case spec.Unseen:
		w.finish(Leg{Reason: Unrecorded})
	case spec.Spin:
		l.endTaskWait(w)
	case spec.Idle, spec.Storage, spec.Outside:
		w.finish(Leg{Reason: Blocked, Stack: w.span.Stack})
	default:
		w.finish(Leg{Reason: Known, Stack: w.span.Stack})
	}
}
