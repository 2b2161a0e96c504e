// Package inferred adds an edge to each long segment that no recorded event ended: a wait that timed out, a loop of polls,
// or a blocked call that another traced process seems to have served.
//
// Most of these edges are guesses, and say so. They are stored so that the critical path and the replay make the same
// guesses, or else the one would show code in which the other finds no gain.
package inferred

import (
	"holdup/internal/eventqueue"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/link/wait"
	"holdup/internal/model"
	"holdup/internal/store"
)

// brief is the longest wait that may be nothing but the cost of its call.
const brief = 50 * model.Microsecond

// question is a segment that lacks an edge. One without a cause or a child may have followed some thread that worked
// meanwhile: of its own process, or of others on its host.
type question struct {
	model.Interval
	Place int64
	// ChildEnd is when Source ended, if Class is GuessedChildEnd.
	ChildEnd    model.Nanos
	Source      model.ThreadID
	Stack       model.StackID
	Class       model.EdgeClass
	Own, Others bool
}

// asker is a thread's questions, and the edges that answer them.
type asker struct {
	index     int
	thread    *model.Thread
	questions store.Cursor[question]
	next      int
	edges     store.Builder[model.Edge]
}

// Link returns the inferred edges of each of one host's threads. The graph must have all its segments.
func Link(g *graph.Graph, table *wait.ProcessTable, threads []*model.Thread) []store.Table[model.Edge] {
	var queue eventqueue.Queue[*asker]
	for i, thread := range threads {
		if questions := questionsOf(g, table, thread); questions.Len() > 0 {
			a := &asker{index: i, thread: thread, questions: questions.Cursor(g.Store, nil), edges: store.NewBuilder[model.Edge](g.Store, graph.EdgeLayout)}
			queue.Add(a.questions.At(0).End, 0, a)
		}
	}

	edges := make([]store.Table[model.Edge], len(threads))
	reader := g.NewReader()
	workers := newWorkers(reader, threads)
	for queue.Len() > 0 {
		_, a := queue.First()
		q := *a.questions.At(a.next)
		edge := model.Edge{Target: q.Place, Class: q.Class, Source: q.Source, Stack: q.Stack, Time: q.End}
		found := true
		switch q.Class {
		case model.FromProgress:
			edge.Source = firstWorking(reader, q.Source, q.End)
		case model.GuessedChildEnd:
			edge.Time = q.ChildEnd
		default:
			edge.Source, edge.Time, found = workers.busiest(a.thread.Process, &q)
		}
		if found {
			a.edges.Append(edge)
		}
		if a.next++; a.next < a.questions.Len() {
			queue.Postpone(a.questions.At(a.next).End, 0)
		} else {
			edges[a.index] = a.edges.Finish()
			queue.Drop()
		}
	}
	return edges
}

// firstWorking follows a chain of waits, since a thread that waits gets on only as its cause does.
func firstWorking(r *graph.Reader, thread model.ThreadID, time model.Nanos) model.ThreadID {
	const longestChain = 8
	for range longestChain {
		segment, _ := r.Of(thread).SegmentBefore(time)
		if !segment.HasCause() {
			break
		}
		thread, _ = r.CauseAt(&segment, time)
	}
	return thread
}

func questionsOf(g *graph.Graph, table *wait.ProcessTable, thread *model.Thread) store.Table[question] {
	t := g.Timeline(thread)
	questions := store.NewBuilder[question](g.Store, store.Intervals(2))
	for place := range t.Segments.Longer(brief, model.Always) {
		segment := t.Segments.At(place)
		q := question{Interval: segment.Interval, Place: int64(place), Class: model.GuessedPace}
		switch {
		case segment.Unreleased:
			q.Class, q.Source, q.Stack = model.FromProgress, segment.Cause, segment.Stack
		case segment.Reason == model.Anyone:
			// A process's only thread can spin only on shared memory.
			q.Own, q.Others = true, segment.Kind == format.WaitSpin && len(thread.Process.Threads) == 1
		case segment.Reason == model.Blocked, segment.Reason == model.Unexplained && model.IsBlocked(segment.Kind):
			q.askOfBlocked(t, segment.Kind, table)
		}
		if q.Class != model.GuessedPace || q.Own || q.Others {
			questions.Append(q)
		}
	}
	return questions.Finish()
}

// askOfBlocked says who may have set the length of a blocked call, unless that went by the clock or the outside.
func (q *question) askOfBlocked(t *graph.Timeline, kind format.WaitKind, table *wait.ProcessTable) {
	thread, p := t.Thread, t.Thread.Process
	listens := kind.Rule() == spec.Idle || kind == format.WaitPipe
	isParent := table.IsParent(p)
	// As timeout and make do, it may wait for a child by its signal, or by the end of its output.
	if isParent && listens {
		if child := table.ChildEndingWith(p, q.Interval); child != nil {
			q.Class, q.Source, q.ChildEnd = model.GuessedChildEnd, child.Last.ID, child.End
			return
		}
	}
	// A helper that ends as soon as it wakes was told to.
	stopped := listens && thread.Finished && thread != p.Threads[0] && thread.End-q.End <= min(wait.AtOnce, q.Length()/10)
	// A thread that polls only looks now and then if the others are done. One long sleep is a deadline for them instead.
	timed := kind == format.WaitSleep || kind == format.WaitPoll
	polls := thread.Background && (kind == format.WaitSignal || timed && q.Length() <= thread.Length()/2)
	switch {
	case q.End >= thread.End && neverEnded(t):
		q.Own, q.Others = true, isParent || !p.Exited
	case stopped, thread.IsHelper(), polls:
		q.Own, q.Others = true, isParent
	case kind == format.WaitPipe:
		q.Others = true
	}
}

func neverEnded(t *graph.Timeline) bool {
	_, unfinished := t.FinalWait()
	return unfinished
}
