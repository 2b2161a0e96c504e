// Package pacing says which threads probably set the length of a leg for which the trace names no cause.
// The critical path and the replay must agree on that, or the one shows code that the other finds no gain in.
package pacing

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

const (
	// Brief is the longest wait that may be nothing but the cost of its call.
	Brief = 50 * model.Microsecond
	// atOnce is how soon one thing has to follow another to be taken for its effect.
	atOnce = 5 * model.Millisecond
)

// Pace says who set a leg's length. It is zero if the leg has a cause, or went by the clock or the outside.
type Pace struct {
	// Child is the last thread of a child process, whose end at ChildEnd ended the leg.
	Child    *model.Thread
	ChildEnd model.Nanos
	// Without one, it was some thread that worked meanwhile: of its Own process, or of Others on its host.
	Own, Others bool
}

// Guesser knows a run's processes.
type Guesser struct {
	*index.Joins
	parents map[model.ProcessTableKey]bool
}

// NewGuesser looks at a trace's processes.
func NewGuesser(ix *index.Index) *Guesser {
	g := &Guesser{index.NewJoins(ix), map[model.ProcessTableKey]bool{}}
	for _, p := range ix.Processes {
		g.parents[p.TableKey(p.ParentPID)] = true
	}
	return g
}

// Pace takes one of a thread's legs.
func (g *Guesser) Pace(thread *model.Thread, leg *index.Leg) Pace {
	switch {
	case leg.Length() <= Brief:
	case leg.Reason == index.Anyone:
		return Pace{Own: true}
	case leg.Reason == index.Blocked:
		return g.paceOfBlocked(thread, leg)
	}
	return Pace{}
}

func (g *Guesser) paceOfBlocked(thread *model.Thread, leg *index.Leg) Pace {
	listens := leg.Kind.Rule() == spec.Idle || leg.Kind == format.WaitPipe
	isParent := g.parents[thread.Process.TableKey(thread.Process.PID)]
	// As timeout and make do, it may wait for a child by its signal, or by the end of its output.
	if isParent && listens {
		child, end := g.Target(thread, &model.Span{Interval: leg.Interval, Kind: format.WaitChild})
		if child != nil && end > leg.Begin && leg.End-end <= atOnce+leg.Length()/10 {
			return Pace{Child: child, ChildEnd: end}
		}
	}
	// A helper that ends as soon as it wakes was told to.
	stopped := listens && thread.Finished && thread != thread.Process.Threads[0] && thread.End-leg.End <= min(atOnce, leg.Length()/10)
	switch {
	case neverEnded(thread, leg):
		return Pace{Own: true, Others: isParent || !thread.Process.Exited}
	case stopped, thread.IsHelper(), polls(thread, leg):
		return Pace{Own: true, Others: isParent}
	case leg.Kind == format.WaitPipe:
		return Pace{Others: true}
	}
	return Pace{}
}

// polls reports whether a thread only looks now and then if the others are done. One long sleep is a deadline for them.
func polls(thread *model.Thread, leg *index.Leg) bool {
	timed := leg.Kind == format.WaitSleep || leg.Kind == format.WaitPoll
	return thread.Background && (leg.Kind == format.WaitSignal || timed && leg.Length() <= thread.Length()/2)
}

func neverEnded(thread *model.Thread, leg *index.Leg) bool {
	if leg.End < thread.End {
		return false
	}
	_, unfinished := index.FinalWait(thread)
	return unfinished
}
