package message

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/link/wait"
	"holdup/internal/model"
)

// usualEagerLimit is about the largest message that MPI libraries send before its receive is posted.
const usualEagerLimit = 8 << 10

// addEdges gives a call all that it could not have ended without. latest is what it did wait for, if anything.
func (l *Linker) addEdges(w *wait.Waiter, r *rank, latest *dependency) {
	span := &w.Span
	waited := min(latest.time, span.End) - span.Begin
	l.dependencies = l.dependencies[:0]
	// A receive may be posted during a send that had no need of it.
	needsLatest := latest.exists() && (latest.kind != format.WaitLateReceiver || waited > graph.QuickWait/4)

	for i := range l.closed {
		s := &l.closed[i]
		switch partner := l.partnerOf(s, span); {
		case s.Role == model.Collective:
			instance, found := l.instanceOf(r, &s.Transfer, span)
			if !found {
				continue
			}
			edge := instance.edgeTo(r, s, span)
			w.Depend(&edge)
			needsLatest = needsLatest && (edge.Count == 0 || edge.Time != latest.time)
			if s.Shape == model.OneToN && instance.hasRoot() {
				l.dependencies = append(l.dependencies, instance.arrival(int(instance.Root)))
			}
		case s.Role == model.Sends:
			l.dependOnReceive(r, s, span, latest)
		case partner != nil:
			l.dependencies = append(l.dependencies, dependency{partner.Begin, partner.Starter, partner.Stack, format.WaitLateSender})
		}
	}
	if needsLatest {
		l.dependencies = append(l.dependencies, *latest)
	}

	// Of several calls of one thread, the latest implies the others.
	if len(l.dependencies) > 1 {
		slices.SortFunc(l.dependencies, func(a, b dependency) int { return cmp.Or(cmp.Compare(a.thread, b.thread), cmp.Compare(b.time, a.time)) })
	}
	for i := range l.dependencies {
		if needed := &l.dependencies[i]; needed.thread != w.Thread.ID && (i == 0 || needed.thread != l.dependencies[i-1].thread) {
			w.Depend(&model.Edge{Class: model.FromMessage, Time: needed.time, Source: needed.thread, Stack: needed.stack})
		}
	}
}

// needReceive makes a send depend on its receive, unless messages of its size are sent eagerly. The limit for that
// follows what the rank's latest sends were seen to do.
func (l *Linker) dependOnReceive(r *rank, send *matchedEndpoint, span *model.Span, latest *dependency) {
	receive := &send.partner
	if !receive.Found || receive.Begin > span.End {
		r.eagerLimit = max(r.eagerLimit, send.Bytes)
		return
	}
	if send.Begin == span.Begin && latest.time == receive.Begin && latest.stack == receive.Stack && receive.Begin-span.Begin > graph.QuickWait {
		r.eagerLimit = min(r.eagerLimit, send.Bytes-1)
	}
	if send.Bytes <= r.eagerLimit {
		return
	}
	needed := dependency{receive.Begin, receive.Starter, receive.Stack, format.WaitLateReceiver}
	// Most networks move such a message only while the receiver is inside the library.
	if receive.Closing.Begin <= span.End {
		needed.time, needed.thread, needed.stack = receive.Closing.Begin, receive.Closer, receive.ClosingStack
	}
	l.dependencies = append(l.dependencies, needed)
}
