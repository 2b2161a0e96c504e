package ingest

import (
	"strings"
	"syscall"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// Waits nest: a signal handler may block inside a wait, and a task may run inside a barrier. This file flattens them
// into spans that do not overlap. An inner wait ends the outer one's span, which resumes as a new span afterwards.

func (t *Thread) applyBegin(e *format.Event) {
	r, begin := t.reader, e.Begin()
	t.beginWait(&model.Span{
		Kind: begin.Kind, Stack: r.StackOf(begin.Stack), Object: r.ObjectOf(begin.Object), Mutex: r.ObjectOf(begin.Mutex),
		Name: r.NameOf(begin.Name), Peer: int32(begin.Holder), Timed: begin.Timed != 0, Holding: begin.Held > 0,
	}, called)
}

// applyWithin takes a wait that began before the events that were kept.
func (t *Thread) applyWithin(e *format.Event) {
	if len(t.Waits) > 0 {
		return
	}
	r, within := t.reader, e.Within()
	t.beginWait(&model.Span{Kind: within.Kind, Stack: r.StackOf(within.Stack), Object: r.ObjectOf(within.Object), Name: r.NameOf(within.Name)}, found)
}

// endInnermostWait takes an end event. child is the pid that the wait has reaped, or 0.
func (t *Thread) endInnermostWait(outcome model.Outcome, child uint64) {
	r := t.reader
	if child != 0 {
		if r.Reaps == nil {
			r.Reaps = map[int]model.Nanos{}
		}
		r.Reaps[int(child)] = t.Now
	}
	if t.excessWaits > 0 {
		t.excessWaits--
	} else if wait := t.innermostWait(); wait != nil {
		if child != 0 {
			wait.Peer = int32(child)
		}
		t.endWait(outcome)
	}
	if t.lastSpan.Kind == format.WaitInit {
		r.Initializing = t.lastSpan.Begin
		r.Session.Begin = t.lastSpan.End
	}
}

func outcomeOf(code uint64) model.Outcome {
	switch syscall.Errno(code) {
	case 0, syscall.EOWNERDEAD:
		return model.Done
	case syscall.ETIMEDOUT, syscall.EINTR:
		return model.GaveUp
	}
	return model.Failed
}

// innermostWait returns nil if the thread has no open wait.
func (t *Thread) innermostWait() *model.Span {
	if len(t.Waits) == 0 {
		return nil
	}
	return &t.Waits[len(t.Waits)-1]
}

// beginWait completes a wait as its event gave it, and opens it.
func (t *Thread) beginWait(wait *model.Span, how opening) {
	r := t.reader
	if len(t.Waits) == maxNesting {
		t.excessWaits++
		r.exceeded |= nestingLimit
		return
	}
	r.classifyWait(wait)
	if wait.Name != 0 {
		if wait.Kind == format.WaitFinalize {
			r.Session.End = t.Now
			r.Finalized = true
		}
		t.openVisit(&t.Calls, r.callRegion(wait.Name, wait.Kind), model.AsCall, how)
	}
	wait.Stack = r.inScope(wait.Stack, t.currentScope())
	if len(t.Waits) > 0 {
		t.endSpan(model.Paused)
	}
	wait.Begin = t.Now
	wait.Team = t.team()
	t.Waits = append(t.Waits, *wait)
}

// classifyWait corrects a wait's kind and peer by what the probe cannot know, such as the names of its frames.
func (r *reader) classifyWait(wait *model.Span) {
	if (wait.Kind == format.WaitFutex || wait.Kind == format.WaitCondition) && r.tables.Stacks.InLock(wait.Stack) {
		wait.Kind = format.WaitMutex
		wait.Untracked = true
	}
	// Release 1 recorded the condition and the mutex that the interpreter's lock is made of.
	if r.interpreterLock[wait.Object] && (wait.Kind == format.WaitCondition || wait.Kind == format.WaitMutex) {
		wait.Kind = format.WaitGIL
		wait.Untracked = true
	}
	wait.Kind = r.tables.Stacks.PythonKind(wait.Kind, wait.Stack)
	switch wait.Kind {
	case format.WaitGIL:
		if wait.Object != 0 {
			r.Objects[wait.Object].Variable = "the interpreter's lock"
		}
	case format.WaitOrdered, format.WaitLock, format.WaitRlock, format.WaitProcessLock, format.WaitObjectLock, format.WaitFileLock, format.WaitSysvLock:
		wait.Untracked = true
	}
	if wait.Name != 0 {
		traits := r.traitsOf(wait.Name)
		wait.OnFile = traits.onFile && wait.Kind == format.WaitCollective
		wait.OnPartition = traits.onPartition
	}
	if wait.Name != 0 && wait.Peer != 0 && r.communicator(wait.Object) != nil {
		wait.Peer = r.worldRank(wait.Object, uint64(wait.Peer-1)) + 1
	}
}

// callTraits is what the name of a runtime's call says of its waits.
type callTraits struct{ known, onFile, onPartition bool }

func (r *reader) traitsOf(call model.NameID) callTraits {
	if !r.callTraits[call].known {
		name := r.tables.Names[call]
		r.callTraits[call] = callTraits{true, strings.HasPrefix(name, "MPI_File_"), name == "MPI_Parrived"}
	}
	return r.callTraits[call]
}

// endWait ends the innermost wait, and resumes the one around it.
func (t *Thread) endWait(outcome model.Outcome) {
	t.endSpan(outcome)
	if t.innermostWait().Name != 0 {
		t.closeVisit(&t.Calls, returned)
	}
	t.Waits = t.Waits[:len(t.Waits)-1]
	if outer := t.innermostWait(); outer != nil {
		outer.Begin = t.Now
		outer.Resumed = true
	}
}

// endSpan ends the current span of the innermost wait, and gives it to the sink unless recording is paused.
func (t *Thread) endSpan(outcome model.Outcome) {
	wait := t.innermostWait()
	if wait.Kind == format.WaitWork && !t.Paused {
		return // work inside a wait, such as a task at a barrier, only interrupts that wait
	}
	t.lastSpan = *wait
	t.lastSpan.End = t.Now
	t.lastSpan.Outcome = outcome
	switch {
	case t.Paused:
	case isScheduling(&t.lastSpan):
		t.Unread += t.lastSpan.Length()
	default:
		t.addLastSpan()
	}
}

// isScheduling reports whether a span is no more than a runtime's time to get from one task to the next, which is work.
// A barrier keeps its first and last span, which say when the thread arrived and left.
func isScheduling(span *model.Span) bool {
	const longest = 2 * model.Microsecond
	return span.Resumed && span.Outcome == model.Paused && span.Kind.RunsTasks() && span.Length() < longest
}

// addGap adds a span for time that was not recorded.
func (t *Thread) addGap(begin, end model.Nanos) {
	t.lastSpan = model.Span{Interval: model.Interval{Begin: begin, End: end}, Kind: format.WaitUnrecorded}
	t.addLastSpan()
}

// addLastSpan counts lastSpan in the thread's facts, and gives it to the sink.
func (t *Thread) addLastSpan() {
	span := &t.lastSpan
	t.Kinds |= 1 << span.Kind
	t.RecentSpans++
	switch rule := span.Kind.Rule(); {
	case rule == spec.Signal && span.Timed && span.Outcome != model.Done:
		t.Timeouts++
		t.Asleep += span.Length()
	case rule == spec.Signal, rule == spec.Barrier, rule == spec.Message:
		t.Woken++
	case span.Kind == format.WaitSleep, span.Kind == format.WaitSignal:
		t.Asleep += span.Length()
	case span.Kind == format.WaitPoll && (span.Outcome == model.GaveUp || span.Outcome == model.Unfinished && t.Asleep > 0):
		t.Asleep += span.Length()
	case span.Kind == format.WaitUnrecorded:
		t.Gaps = append(t.Gaps, span.Interval)
	}
	t.sink.AddSpan(span)
}
