package message

import (
	"holdup/internal/eventqueue"
	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/link/wait"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Matched is what the Linker needs beyond the graph's transfers and partners. It is safe for concurrent use.
type Matched struct {
	*Traffic
	Instances map[model.ObjectID]store.Table[Instance]
	// Stuck has the thread that each call which never ended is charged to, if there is one.
	Stuck map[model.ThreadID]Culprit
}

// Linker implements wait.Linker.
type Linker struct {
	partition *wait.Partition
	matched   *Matched
	ranks     graph.Slots[model.ProcessID, rank]
	callers   []caller // by the waiters' Index
	// closed are the endpoints that the present call has seen end, and dependencies the calls that they need.
	closed       []matchedEndpoint
	dependencies []dependency
}

// rank is one process's progress through its transfers.
type rank struct {
	*model.Process
	transfers store.Cursor[model.Transfer]
	partners  store.Cursor[model.Partner]
	next      int
	// open has, by the place of the thread that will see them end, the transfers that have begun.
	open          []eventqueue.Queue[matchedEndpoint]
	communicators wait.States[model.ObjectID, collectives]
	points        points
	// eagerLimit is the largest message that is believed to be sent before its receive is posted.
	eagerLimit int64
}

// matchedEndpoint is one of a rank's transfers, together with the partner that it was matched to.
type matchedEndpoint struct {
	model.Transfer
	partner model.Partner
}

// caller is a thread that calls the runtime. It counts the polls that have failed since the segment at pollsFrom.
type caller struct {
	rank *rank
	// place is the thread's among its process's.
	place            int32
	polls, pollsFrom int
	// skipped says that its present call is left unlinked.
	skipped bool
	skipper graph.Skipper
}

// dependency is a call on another rank that had to start before this call could return.
type dependency struct {
	time   model.Nanos
	thread model.ThreadID
	stack  model.StackID
	// kind is that of the wait for it. It is work if there is no dependency.
	kind format.WaitKind
}

func (d *dependency) exists() bool { return d.kind != format.WaitWork }

// New returns the linker for a partition.
func New(p *wait.Partition, matched *Matched) *Linker {
	return &Linker{partition: p, matched: matched, callers: make([]caller, len(p.Threads))}
}

func (l *Linker) callerOf(w *wait.Waiter) *caller {
	c := &l.callers[w.Index]
	if c.rank == nil {
		p := w.Thread.Process
		c.skipper = l.partition.NewSkipper()
		c.place = int32(w.Thread.ID - p.Threads[0].ID)
		c.rank = l.ranks.Ensure(p.ID, func() *rank {
			return &rank{
				Process: p, transfers: l.partition.Transfers(p), partners: l.partition.Partners(p),
				open: make([]eventqueue.Queue[matchedEndpoint], len(p.Threads)), eagerLimit: usualEagerLimit,
			}
		})
	}
	return c
}

// Begin implements wait.Linker.
func (*Linker) Begin(*wait.Waiter) {}

// End implements wait.Linker.
func (l *Linker) End(w *wait.Waiter) {
	span, c := &w.Span, l.callerOf(w)
	if span.Outcome == model.Unfinished {
		l.endStuck(w, c)
		return
	}
	if l.collect(c, span); c.skipped {
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: span.Stack})
		c.polls = 0
		return
	}

	// The call waited for whichever of its dependencies came last.
	latest, explained := dependency{time: span.Begin}, true
	for i := range l.closed {
		needed, known := l.dependencyOf(c.rank, &l.closed[i], span)
		explained = explained && known
		isLater := needed.time > latest.time || needed.time == latest.time && latest.kind == format.WaitLateReceiver
		if needed.exists() && needed.thread != w.Thread.ID && isLater {
			latest = needed
		}
	}
	if span.Kind == format.WaitTransfer { // Such a call never waits.
		latest = dependency{time: span.Begin}
		w.Finish(&model.Segment{Reason: model.WakeUp, Stack: span.Stack})
	} else {
		l.cut(w, c, &latest, explained)
		for i := range l.closed {
			l.noteSyncPoints(c.rank, &l.closed[i], span)
		}
	}
	if len(l.closed) > 0 && !l.partition.SegmentsOnly {
		l.addEdges(w, c.rank, &latest)
	}
}

// collect finds the transfers that a call has seen end.
func (l *Linker) collect(c *caller, span *model.Span) {
	r := c.rank
	l.closed = l.closed[:0]
	c.skipped = c.skipper.Skips(span.Interval) && !span.OnFile && span.Kind != format.WaitFinalize && span.Kind != format.WaitWindow
	open := &r.open[c.place]
	for open.Len() > 0 {
		end, s := open.First()
		if end > span.End {
			break
		}
		if open.Drop(); s.Closing.Begin >= span.Begin || end > span.Begin {
			l.closed = append(l.closed, s)
		}
	}
	for ; r.next < r.transfers.Len(); r.next++ {
		x := r.transfers.At(r.next)
		if x.Begin >= span.End && x.Begin > span.Begin {
			break
		}
		if c.skipped && x.Closed && x.Closer == c.place && x.Closing.End <= span.End {
			continue
		}
		partner := r.partners.At(r.next)
		l.noteArrival(r, x, partner)
		switch {
		case !x.Closed || x.Void:
		case x.Closer != c.place || x.Closing.End > span.End:
			r.open[x.Closer].Add(x.Closing.End, 0, matchedEndpoint{*x, *partner})
		case x.Closing.Begin >= span.Begin || x.Closing.End > span.Begin:
			l.closed = append(l.closed, matchedEndpoint{*x, *partner})
		}
	}
}

// cut divides a call into the wait for its latest dependency, if it had one, and the rest.
func (l *Linker) cut(w *wait.Waiter, c *caller, latest *dependency, explained bool) {
	span := &w.Span
	rest := model.Segment{Reason: model.WakeUp, Kind: format.WaitTransfer, Stack: span.Stack}
	if latest.exists() {
		late := model.Segment{Reason: model.Late, Cause: latest.thread, Stack: latest.stack, Kind: latest.kind}
		c.explainPolls(w, &late)
		late.Met, late.CauseMet = c.rank.lastMet(l.processOf(latest.thread))
		if late.Met > span.Begin || late.CauseMet > latest.time { // Other threads of theirs met since.
			late.Met, late.CauseMet = span.Begin, span.Begin
		}
		w.Add(latest.time, &late)
		rest.Stack = latest.stack
	}
	long := span.End-w.From > graph.QuickWait
	switch {
	case span.Kind == format.WaitFinalize:
		rest = model.Segment{Reason: model.Blocked, Stack: span.Stack}
	case span.Kind == format.WaitWindow && len(l.closed) == 0:
		rest.Kind = format.WaitWindow
	case long && !explained:
		rest = model.Segment{Reason: model.Unexplained}
	case span.OnFile:
		rest = model.Segment{Reason: model.Blocked, Kind: format.WaitFile, Stack: span.Stack}
	case long && span.OnPartition && span.Peer > 0:
		rest = partitionWait(w.Thread.Process, span)
	case long && len(l.closed) == 0 && span.Kind == format.WaitMessage && span.Outcome != model.Failed:
		rest = model.Segment{Reason: model.Anyone}
		if c.polls == 0 {
			c.pollsFrom = w.Count()
		}
		c.polls++
	}
	w.Finish(&rest)
	if len(l.closed) > 0 {
		c.polls = 0
	}
}

// partitionWait explains a wait for one partition of a message. No event says when that was sent, so the wait is
// charged to what the sender did meanwhile.
func partitionWait(receiver *model.Process, span *model.Span) model.Segment {
	if receiver.World == nil || receiver.World.Process(span.Peer-1) == nil {
		return model.Segment{Reason: model.Unexplained}
	}
	sender := receiver.World.Process(span.Peer - 1).Threads[0]
	return model.Segment{Reason: model.Awaited, Cause: sender.ID, Stack: sender.Entry, Kind: format.WaitLateSender}
}

// explainPolls makes the polls that failed just before, in the same place, a part of the same wait.
func (c *caller) explainPolls(w *wait.Waiter, cause *model.Segment) {
	if c.polls == 0 {
		return
	}
	w.Revise(c.pollsFrom, model.Anyone, func(poll *model.Segment) {
		if poll.Site == w.Span.Stack {
			poll.Reason, poll.Cause, poll.Stack, poll.Kind = cause.Reason, cause.Cause, cause.Stack, cause.Kind
			poll.FailedPoll, poll.Unreleased = true, cause.HasCause()
		}
	})
}

// partnerOf returns a message's other endpoint, if that had begun by the end of a call. It allows for the clocks' error.
func (l *Linker) partnerOf(s *matchedEndpoint, span *model.Span) *model.Partner {
	if s.partner.Found && s.partner.Begin <= span.End+l.matched.tolerance {
		return &s.partner
	}
	return nil
}

// dependencyOf returns what a call may have waited for on account of one transfer, and whether all of that is known.
func (l *Linker) dependencyOf(r *rank, s *matchedEndpoint, span *model.Span) (needed dependency, known bool) {
	if s.Role == model.Collective {
		if instance, found := l.instanceOf(r, &s.Transfer, span); found {
			return instance.dependencyOf(r, s, span)
		}
		return needed, false
	}
	partner := l.partnerOf(s, span)
	switch {
	case partner == nil:
		// A send may well end before its receive is posted.
		return needed, s.Role == model.Sends && r.World != nil && r.World.Process(s.Peer) != nil
	case s.Role != model.Sends:
		needed = dependency{partner.Begin, partner.Starter, partner.Stack, format.WaitLateSender}
	case partner.Begin < span.End:
		needed = dependency{partner.Begin, partner.Starter, partner.Stack, format.WaitLateReceiver}
	default:
		return needed, true
	}
	// Most networks move a large message only while both sides are inside the library.
	if partner.Closed && stalled(s, span, needed.time, partner.Closing.Begin) {
		needed.time, needed.thread, needed.stack = partner.Closing.Begin, partner.Closer, partner.ClosingStack
	}
	return needed, true
}

// stalled reports whether a call, which could have ended from one time on, seems to have waited for a later one: it ended
// soon after that, and the delay is more than moving its bytes explains.
func stalled(s *matchedEndpoint, span *model.Span, could, did model.Nanos) bool {
	delay := did - max(could, span.Begin)
	return did < span.End && delay > longestMove(s) && span.End-did < delay
}

// longestMove is how long moving a transfer's bytes may take.
func longestMove(s *matchedEndpoint) model.Nanos {
	const slowestNanosPerByte = 1
	return graph.QuickWait/4 + model.Nanos(s.Bytes)*slowestNanosPerByte
}

func (l *Linker) processOf(thread model.ThreadID) *model.Process {
	return l.matched.trace.Threads[thread].Process
}
