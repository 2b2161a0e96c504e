package paraver

import (
	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/model"
)

// callerLevels is how many of a wait's callers are written, as in Extrae's usual configuration.
const callerLevels = 3

// usesThreadCalls says whether a thread's waits get pthread's events. One of those makes the tools take the
// whole trace for a pthread program, so neither a team's trace nor a runtime's own threads have any.
func (w *writer) usesThreadCalls(thread *model.Thread) bool {
	return w.player.Counts[events.TeamBegin] == 0 && thread.Type == model.ProgramThread
}

func (w *writer) takeLife(r *row, e *events.Event) {
	begins := e.Kind == events.ThreadBegin
	switch e.Kind {
	case events.ThreadBegin, events.ThreadEnd:
		switch {
		case r.thread == r.thread.Process.Threads[0]:
			w.event(w.application, valueIf(begins, 1))
		case w.usesThreadCalls(r.thread) && begins:
			w.code(w.threadFunction, w.threadFunction.placeOf(w.trace.Stacks.Site(r.thread.Entry)))
		case w.usesThreadCalls(r.thread):
			w.code(w.threadFunction, place{})
		}
		if begins {
			w.state(r, e.Time, e.Until, running)
		}
	case events.GapBegin:
		w.event(w.tracing, 0)
		w.state(r, e.Time, e.Until, tracingDisabled)
	case events.GapEnd:
		w.event(w.tracing, 1)
		w.state(r, e.Time, e.Until, running)
	case events.Create:
		if e.Peer != events.NoThread && w.trace.Threads[e.Peer].Process == r.thread.Process && w.usesThreadCalls(w.trace.Threads[e.Peer]) {
			w.event(w.threadCall, createCall)
			w.event(w.threadCall, 0)
		}
	}
}

func valueIf(condition bool, value int64) int64 {
	if condition {
		return value
	}
	return 0
}

// waitEvent returns Extrae's event for the start of a wait, or nil.
func (w *writer) waitEvent(r *row, kind format.WaitKind) (*eventType, int64) {
	const acquiring = 3
	switch {
	case kind == format.WaitBarrier && r.teams > 0:
		return w.barrier, 1
	case kind == format.WaitCritical || kind == format.WaitAtomic:
		return w.critical, acquiring
	case kind == format.WaitOrdered:
		return w.ordered, acquiring
	case kind == format.WaitTaskwait:
		return w.taskwait, 1
	case kind == format.WaitWorkshare:
		return w.fetching, 1
	case int(kind) < len(threadCalls) && threadCalls[kind] != 0 && w.usesThreadCalls(r.thread):
		return w.threadCall, threadCalls[kind]
	}
	return nil, 0
}

var threadCalls = [...]int64{
	format.WaitMutex: lockCall, format.WaitRwlock: rwlockCall, format.WaitCondition: conditionCall,
	format.WaitBarrier: barrierCall, format.WaitJoin: joinCall,
}

func (w *writer) beginWait(r *row, e *events.Event) {
	s, known := stateOf(e.Wait), w.callNamed(e.Name)
	if known.state != idle {
		s = known.state
	}
	w.state(r, e.Time, e.Until, s)
	var value int64
	r.waitType, value = w.waitEvent(r, e.Wait)
	if r.waitType != nil {
		w.event(r.waitType, value)
	}
	// A call's own type has its name, so this one can say why it waited.
	if known.eventType != nil {
		w.event(w.wait, w.waitKinds.Get(int32(e.Why), func() int64 { return w.wait.values.id(e.Why.String()) }))
	} else {
		w.event(w.wait, w.waits.Get(e.WaitKey(), func() int64 { return w.wait.values.id(events.WaitName(w.trace, e)) }))
	}
	if e.Peer != events.NoThread {
		w.event(w.cause, w.threads.Get(e.Peer, func() int64 { return w.cause.values.id(w.trace.ThreadLabel(e.Peer)) }))
	}
	if e.Stack != model.UnknownStack {
		w.events(w.waitStacks.Get(e.Stack, func() *pairs { return w.stackPairs(w.callers, e.Stack, callerLevels) }))
	}
	r.until = e.Until
}

func (w *writer) endWait(r *row, e *events.Event) {
	if r.waitType != nil {
		w.event(r.waitType, 0)
	}
	w.event(w.wait, 0)
	if e.Peer != events.NoThread {
		w.event(w.cause, 0)
	}
	w.state(r, e.Time, e.Until, running)
}

func (w *writer) takeTeam(r *row, e *events.Event) {
	const openRegion = 3
	begins, at := e.Kind == events.TeamBegin, place{}
	if e.Master {
		w.event(w.parallel, valueIf(begins, openRegion))
	}
	if begins {
		r.teams++
		at = w.teams.Get(e.Stack, func() place { return w.outlined.placeOf(w.trace.Stacks.Site(e.Stack)) })
	} else {
		r.teams--
	}
	w.code(w.outlined, at)
}

func (w *writer) takeMessage(r *row, e *events.Event) {
	m := e.Message
	if !m.Whole {
		w.job.Omit("messages of which only one end is there")
	} else if e.Kind == events.Send {
		sent := model.Interval{Begin: e.Time, End: e.Time}
		if m.Communicator != 0 {
			sent.End = max(r.until, e.Time)
		}
		w.message(r, w.layout.rows[m.To.Closer], sent, model.Interval{Begin: m.To.Begin, End: m.To.Closing.End}, m.Bytes, m.Tag)
	}
}

func (w *writer) takeCollective(r *row, m *events.Message) {
	w.event(w.sentBytes, m.Bytes)
	if m.HasRoot() && int(m.Peer) == r.thread.Process.Rank {
		w.event(w.isRoot, 1)
	}
	w.event(w.communicator, w.layout.communicators[m.Communicator])
}
