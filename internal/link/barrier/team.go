package barrier

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/link/wait"
	"holdup/internal/model"
)

// taskSearch is how long a thread may look for a task without having waited for one.
const taskSearch = 2 * model.Microsecond

// team is the threads of a parallel region.
type team struct {
	fork    model.Release
	master  *member
	running bool
	// members are those in its latest barrier.
	members []*wait.Waiter
	// lastTask is when a member last queued a task, or finished one.
	lastTask wait.Release
}

// hasEnded reports whether a wait that goes on after a pause is in a region that the master has left meanwhile.
func (t *team) hasEnded(w *wait.Waiter) bool {
	return t != nil && !t.running && w.Span.Resumed && t.master != nil && t.master.thread != w.Thread
}

// EnterRegion puts a span of any rule in its thread's parallel region. It comes before the span's Begin.
func (l *Linker) EnterRegion(w *wait.Waiter) {
	span := &w.Span
	t := l.barriers.Of(span.Team).team
	if t == nil || !t.running {
		return
	}
	w.Region = t.fork.Stack
	// A region's body that ends in a tail call leaves only the runtime's frames.
	if !l.partition.Stacks.HasUserFrame(span.Stack) {
		span.Stack = w.Region
	}
	if span.Resumed && span.Kind.RunsTasks() {
		t.lastTask = wait.Release{Release: model.Release{Time: span.Begin, Stack: span.Stack}, By: w.Thread.ID}
	}
}

// Release takes a release by the thread at an index, and reports whether that concerned a team: it started or ended a
// region, or queued a task.
func (l *Linker) Release(index int, release *wait.Release) bool {
	b := l.barriers.Of(release.Object)
	if release.Act == model.Wake {
		if b.team != nil {
			b.team.lastTask = *release
		}
		return b.team != nil
	}
	if b.team == nil {
		b.team = &team{}
	}
	t, master := b.team, &l.members[index]
	t.running = release.Act == model.Fork
	if t.running {
		t.fork, t.master, t.members = release.Release, master, t.members[:0]
		master.lastFork = release.Release
	} else {
		l.endRegion(b, master, release)
	}
	return true
}

// endRegion cuts the members' waits in a region's closing barrier. They do not see the region end, and stay in that barrier
// until they are called on again. The rest of those waits is the pool's idleness.
func (l *Linker) endRegion(b *barrier, master *member, end *wait.Release) {
	l.closeRound(end.Object, b)
	for _, w := range b.team.members {
		if m := &l.members[w.Index]; w.Open && m.released && w.Span.Object == end.Object && m != master {
			w.Add(end.Time, m.wakeUp())
			m.master = master
		}
	}
}

// finishInPool ends a wait for a master's next region.
func finishInPool(w *wait.Waiter, master *member) {
	fork := &master.lastFork
	serial := model.Segment{Reason: model.Awaited, Kind: format.WaitPool, Cause: master.thread.ID, Stack: master.thread.Entry}
	if w.Span.Outcome == model.Done && fork.Time >= w.From {
		serial.Stack = fork.Stack
		w.Add(fork.Time, &serial)
		w.Finish(&model.Segment{Reason: model.WakeUp, Kind: format.WaitPool, Stack: fork.Stack, Region: fork.Stack})
		return
	}
	w.Add(master.thread.End, &serial)
	w.Finish(&model.Segment{Reason: model.Anyone, Kind: format.WaitPool})
}

// endFirstPoolWait ends a new thread's wait for its first region, which its creator has mostly begun already.
func (l *Linker) endFirstPoolWait(w *wait.Waiter) {
	creator := slices.Index(l.partition.Threads, w.Thread.Creator)
	switch {
	case creator < 0 || l.partition.Recorded[w.Thread.Creator.ID].Releases.Len() == 0:
		w.Finish(&model.Segment{Reason: model.Anyone})
	case w.Span.Outcome == model.Done && l.members[creator].lastFork.Time < w.From:
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: w.Thread.CreateStack})
	default:
		finishInPool(w, &l.members[creator])
	}
}

// endTaskWait ends a wait that no arrival or release did. A team's member goes on only because another has queued a task,
// or finished one that something depends on. Any other such wait is for nobody in particular.
func (l *Linker) endTaskWait(w *wait.Waiter) {
	span, t := &w.Span, l.barriers.Of(w.Span.Team).team
	if t == nil || !span.Kind.RunsTasks() || span.Outcome == model.Unfinished || t.lastTask.Time <= span.Begin+taskSearch {
		w.Finish(&model.Segment{Reason: model.Anyone})
		return
	}
	w.Add(t.lastTask.Time, &model.Segment{Reason: model.Awaited, Cause: t.lastTask.By, Stack: t.lastTask.Stack})
	w.Finish(&model.Segment{Reason: model.WakeUp, Stack: t.lastTask.Stack})
}
