package replay

import (
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// writer turns one thread's timeline into its task list.
type writer struct {
	*part
	*graph.Timeline
	steps   store.Builder[step]
	scale   timescale
	sampler graph.Sampler
	load    store.Cursor[loadChange]

	// open is the step being written, which is the last of steps. now is the run's time that it has reached, and at that time in the task list.
	open    *step
	now, at model.Nanos
	// closed is the end of the step before.
	closed model.Nanos

	nextSpan, nextSegment, nextEdge, nextInferred, nextRelease, nextSample int
	marks                                                                  []mark
	// nextMark is the earlier of the first of marks and the next release.
	nextMark mark

	// from is where its present work began, and region the parallel region that it works in for a master.
	from   bound
	region model.StackID
	// masterRuns are the regions of its creator, once they have been needed.
	masterRuns *store.Cursor[model.Parallel]
	// offCPU is time without a core that no oversubscription has explained yet.
	offCPU float64
}

func (r *Recording) write(p *part, thread *model.Thread, h *host, marks []mark) taskList {
	w := &writer{
		part: p, Timeline: r.ix.Timeline(thread), steps: store.NewBuilder[step](r.store, stepLayout), scale: timescale{plan: r.windows},
		load: h.changes.Cursor(r.store, nil), marks: marks, from: waitAt(thread.Entry),
	}
	w.sampler = w.Sampler()
	w.openStep()
	w.findMark()
	var queued model.Nanos
	if creator := thread.Creator; creator != nil {
		w.await(aThread, creator.ID, thread.Created)
		queued = w.queuedDuring(model.Interval{Begin: thread.Created, End: thread.Begin})
	}
	w.delay(thread.Begin, queued, 0)

	for w.nextSpan < w.Spans.Len() && (w.nextSpan%(1<<16) != 0 || !r.ix.IsCancelled()) {
		w.findRegion(r)
		span := w.Spans.At(w.nextSpan)
		if gap := w.scale.gapAround(span.Begin); span.End < gap.End && gap.Length() > 0 {
			w.skip(gap)
			continue
		}
		w.workUntil(span.Begin, span.Stack)
		w.writeSpan(span)
		w.nextSpan++
	}
	w.findRegion(r)
	w.workUntil(thread.End, model.UnknownStack)
	w.open.End = w.at // It is empty.
	return taskList{steps: w.steps.Finish(), thread: thread, host: h, onDevice: thread.IsStream(), end: w.at}
}

// findRegion finds the region that a pool's new thread works in. Its waits in the pool tell of the later ones.
func (w *writer) findRegion(r *Recording) {
	thread := w.Thread
	if w.region != model.UnknownStack || thread.CPUs == nil || thread.Creator == nil || thread.Creator.Process != thread.Process {
		return
	}
	if w.masterRuns == nil {
		w.masterRuns = &r.ix.Timeline(thread.Creator).Parallels
	}
	if next := w.masterRuns.After(w.now); next < w.masterRuns.Len() && w.masterRuns.At(next).Begin <= w.now {
		w.region = w.masterRuns.At(next).Stack
	}
}

// skip passes over the spans that lie between two windows.
func (w *writer) skip(gap model.Interval) {
	w.workUntil(max(w.now, gap.Begin), w.Spans.At(w.nextSpan).Stack)
	w.nextSpan = w.Spans.After(gap.End - 1)
	w.now = min(gap.End, w.Thread.End)
	if w.nextSpan < w.Spans.Len() {
		w.now = min(w.now, w.Spans.At(w.nextSpan).Begin)
	}
	w.from = waitAt(w.Spans.At(w.nextSpan - 1).Stack)
	w.nextSegment, w.nextSample = w.Segments.After(w.now), w.Samples.After(w.now)
	w.nextEdge, w.nextInferred = w.Edges.After(model.Nanos(w.nextSpan-1)), w.Inferred.After(model.Nanos(w.nextSegment-1))
	w.nextRelease = w.Releases.After(w.now)
	w.findMark()
}

func (w *writer) openStep() {
	w.open = w.steps.Next()
	*w.open = step{}
}

// close ends the open step, if there is anything in it.
func (w *writer) close(end model.Nanos, flags flags) {
	if w.open.Awaits == nothing && w.open.SyncPoint == 0 && w.at == w.closed {
		return
	}
	w.open.End = end
	w.open.flags |= flags
	w.closed = w.at
	w.openStep()
}

// await makes the thread wait for something that happened at a time, and returns the step that does.
func (w *writer) await(what awaits, source model.ThreadID, time model.Nanos) *step {
	if w.open.Awaits != nothing || w.open.Place != 0 || w.open.Delay > 0 {
		w.close(w.at, 0)
	}
	met := w.scale.of(time)
	w.open.Awaits, w.open.Source, w.open.Met = what, source, met
	if met > w.at {
		w.open.flags |= waited
	}
	w.now, w.at = max(w.now, time), max(w.at, met)
	return w.open
}

// advance goes on until a time. It returns the task list's time that has passed, and how many times the run's that is.
func (w *writer) advance(until model.Nanos) (length model.Nanos, weight float64) {
	from, at := w.now, w.at
	w.now, w.at = until, max(at, w.scale.of(until))
	if w.scale.plan == nil {
		return w.at - at, 1
	}
	return w.at - at, float64(w.at-at) / float64(until-from)
}

// delay goes on until a time, of which a part was spent waiting for a core. It returns the rest.
func (w *writer) delay(until, queued model.Nanos, place int32) model.Nanos {
	if until <= w.now {
		return 0
	}
	if w.open.Delay > 0 {
		w.close(w.at, 0)
	}
	length, weight := w.advance(until)
	w.open.Delay, w.open.Place = max(0, length-model.Nanos(float64(queued)*weight)), place
	return w.open.Delay
}

// queuedDuring is how long a thread that was woken found all cores taken.
func (w *writer) queuedDuring(during model.Interval) model.Nanos {
	if w.load.Len() == 0 || w.Thread.IsStream() {
		return 0
	}
	before := loadAt(&w.load, during.Begin)
	return loadAt(&w.load, during.End).full - before.full
}

// findMark sets nextMark. Each release counts as one, since the probe records only those that may end a wait.
func (w *writer) findMark() {
	w.nextMark = mark{time: never}
	for ; w.nextRelease < w.Releases.Len(); w.nextRelease++ {
		if release := w.Releases.At(w.nextRelease); release.Act != model.Join {
			w.nextMark = mark{release.Time, release.Stack, release.Act == model.Fork}
			break
		}
	}
	if len(w.marks) > 0 && w.marks[0].time < w.nextMark.time {
		w.nextMark = w.marks[0]
	}
}

// takeMark returns nextMark, and moves on.
func (w *writer) takeMark() mark {
	taken := w.nextMark
	if len(w.marks) > 0 && w.marks[0] == taken {
		w.marks = w.marks[1:]
	} else {
		w.nextRelease++
	}
	w.findMark()
	return taken
}

// workUntil writes the work up to a wait at a site. It ends a step at each mark, so that others can wait for that.
func (w *writer) workUntil(until model.Nanos, site model.StackID) {
	for w.nextMark.time <= until {
		if m := w.takeMark(); m.time >= w.now {
			w.work(m.time, releaseAt(m.stack))
			if m.forks {
				w.open.flags |= forks
			}
		}
	}
	w.work(until, waitAt(site))
}

// work ends the step with the work up to a time.
func (w *writer) work(until model.Nanos, to bound) {
	if during := (model.Interval{Begin: w.now, End: until}); during.Length() > 0 {
		offCPU := w.sampler.OffCPU(during)
		queued := w.preempted(during, offCPU)
		length, weight := w.advance(until)
		own := float64(during.Length()) - queued
		w.open.Work, w.open.OffCPU = length-model.Nanos(queued*weight), shareOf(offCPU-queued, own)
		w.open.Bucket = w.bucketOf(context{w.Thread.ID, w.region, w.from, to}, model.Nanos(own), offCPU, queued)
		w.from = to
		if !w.Thread.Background {
			w.Worked += during.Length()
			w.OffCPU += model.Nanos(offCPU)
		}
	}
	w.close(w.at, isPoint)
}

// preempted returns how much of some work was spent waiting for the run's own threads to give up a core.
func (w *writer) preempted(during model.Interval, offCPU float64) (queued float64) {
	// The CPU clock is read only at samples, so time off the CPU may show a little before or after its cause.
	const longestLag = float64(10 * model.Millisecond)
	if w.load.Len() == 0 {
		return 0
	}
	before := loadAt(&w.load, during.Begin).oversubscribed
	after := loadAt(&w.load, during.End).oversubscribed
	if after == 0 {
		return 0
	}
	queued = max(0, min(w.offCPU+offCPU, float64(after-before)))
	w.offCPU = min(w.offCPU+offCPU-queued, longestLag)
	return queued
}
