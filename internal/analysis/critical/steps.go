// Package critical finds the chain of work and hand-overs that made the run as long as it was.
package critical

import (
	"cmp"
	"iter"
	"slices"

	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
)

// maxJumps bounds how many waiting threads the path passes through at one instant.
const maxJumps = 256

// Step is a stretch of the path on one thread.
type Step struct {
	model.Interval
	Thread *model.Thread
	// Segment is what the thread did. If it was working, only Stack is set: where that work led.
	Segment model.Segment
	// Outside says that no traced process had begun yet, or that all had ended.
	Outside bool
	// Guessed is the part of it that is on the path only by a guess at what a wait was for.
	Guessed model.Nanos

	timeline *graph.Timeline
}

// Steps yields the part of the whole run's path that lies in an interval, from its end backwards. The steps leave no gap
// and do not overlap, and each lasts for one turn.
func Steps(ix *index.Index, within model.Interval) iter.Seq[*Step] {
	return stepsIn(ix, []model.Interval{within})
}

// stepsIn is Steps for several intervals in order. It passes over the time between them, and goes on from the same thread.
func stepsIn(ix *index.Index, intervals []model.Interval) iter.Seq[*Step] {
	const stepsPerCheck = 1 << 14
	return func(yield func(*Step) bool) {
		if len(ix.Processes) == 0 {
			return
		}
		last := slices.MaxFunc(ix.Processes, func(a, b *model.Process) int { return cmp.Compare(a.End, b.End) })
		w := &walker{Reader: ix.NewReader(), thread: last.Last, now: max(ix.Length, last.End), heading: last.Last.Entry, runEnd: last.End}
		for i, within := range slices.Backward(intervals) {
			if i < len(intervals)-1 {
				w.now = within.End
			}
			for count := 1; w.now > within.Begin && (count%stepsPerCheck != 0 || !ix.IsCancelled()); count++ {
				w.step.Interval = model.Interval{}
				w.advance()
				w.step.Interval = w.step.Within(within)
				w.step.Guessed = w.step.Within(w.guessed).Length()
				if w.step.Length() > 0 && !yield(&w.step) {
					return
				}
			}
		}
	}
}

// walker goes back in time, and changes to a wait's cause wherever it meets one.
type walker struct {
	*graph.Reader
	thread      *model.Thread
	now, runEnd model.Nanos
	// heading is the stack at which the thread's present work ends.
	heading model.StackID
	// visited are the threads that it has left since time last moved.
	visited []*model.Thread
	// guesser waited for nobody in particular from guessFrom on. A guess holds only for that long.
	guesser   *model.Thread
	guessFrom model.Nanos
	// guessed is the time that the latest guesses cover.
	guessed model.Interval
	// step is the latest.
	step Step
}

// advance takes one step back, or only changes threads.
func (w *walker) advance() {
	if w.guesser != nil && w.now <= w.guessFrom {
		w.thread, w.guesser = w.guesser, nil
	}
	switch {
	case w.now > w.runEnd:
		w.outside(w.runEnd)
	case w.now > w.thread.End:
		w.back(w.thread.End, &model.Segment{Reason: model.WakeUp, Stack: w.heading})
	case w.now <= w.thread.Begin:
		w.beforeBirth()
	default:
		w.withinLife()
	}
}

func (w *walker) withinLife() {
	timeline := w.Of(w.thread.ID)
	segment, place := timeline.SegmentBefore(w.now)
	switch {
	case segment.Reason == model.Working:
		w.back(segment.Begin, &model.Segment{Stack: w.heading})
		w.step.timeline = timeline
		return
	case segment.HasCause():
		if cause, stack := w.CauseAt(&segment, w.now); w.jump(w.Threads[cause], stack) {
			return
		}
	default:
		if edge := timeline.InferredFor(place); edge != nil && w.followGuess(&segment, edge) {
			w.noteGuess(model.Interval{Begin: segment.Begin, End: min(edge.Time, segment.End)}, edge)
			return
		}
	}
	w.heading = segment.Site
	w.back(segment.Begin, &segment)
}

// followGuess goes along the inferred edge of a segment that names no cause, and reports whether it could.
func (w *walker) followGuess(segment *model.Segment, edge *model.Edge) bool {
	source := w.Threads[edge.Source]
	if edge.Class == model.GuessedChildEnd {
		if w.now <= edge.Time {
			return w.jump(source, source.Entry)
		}
		w.back(edge.Time, segment)
		return true
	}
	// The source worked last at the edge's time. If the path comes here before that, it asks when the source had by then.
	until := min(edge.Time, w.now)
	if doing, _ := w.Of(edge.Source).SegmentBefore(until); doing.Reason != model.Working {
		until = doing.Begin
	}
	if until <= max(segment.Begin, source.Begin) {
		return false
	}
	w.back(until, segment)
	if w.guesser == nil {
		w.guesser, w.guessFrom = w.thread, segment.Begin
	}
	w.thread, w.heading = source, source.Entry
	return true
}

// noteGuess notes that the path has followed an inferred edge for an interval. Guesses may lie inside each other.
func (w *walker) noteGuess(during model.Interval, edge *model.Edge) {
	if !edge.IsGuess() {
		return
	}
	if w.guessed.Length() > 0 && w.guessed.Begin <= during.End {
		during = model.Interval{Begin: min(during.Begin, w.guessed.Begin), End: max(during.End, w.guessed.End)}
	}
	w.guessed = during
}

// back takes a step to an earlier time.
func (w *walker) back(to model.Nanos, segment *model.Segment) {
	if w.guesser != nil {
		to = max(to, w.guessFrom)
	}
	w.step.Interval, w.step.Outside = model.Interval{Begin: to, End: w.now}, false
	w.step.Thread, w.step.Segment = w.thread, *segment
	w.now, w.visited = to, w.visited[:0]
}

func (w *walker) outside(to model.Nanos) {
	w.back(to, &model.Segment{Reason: model.Unrecorded})
	w.step.Outside = true
}

// jump refuses to go round in a circle, as in a deadlock.
func (w *walker) jump(to *model.Thread, heading model.StackID) bool {
	w.visited = append(w.visited, w.thread)
	if len(w.visited) > maxJumps || slices.Contains(w.visited, to) {
		return false
	}
	w.thread, w.heading = to, heading
	return true
}

func (w *walker) beforeBirth() {
	thread := w.thread
	creator := thread.Creator
	if creator != nil && w.now > thread.Created {
		w.back(thread.Created, &model.Segment{Reason: model.WakeUp, Stack: thread.CreateStack})
	} else if !w.jump(cmp.Or(creator, thread.Process.Threads[0]), thread.CreateStack) {
		w.outside(0)
	}
}
