package index

import (
	"cmp"
	"slices"
	"sort"

	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// kin finds the threads and processes that waits refer to.
type kin struct {
	tids     map[model.ProcessTableKey][]*model.Thread  // by their begins
	images   map[model.ProcessTableKey][]*model.Process // by their begins
	children map[model.ProcessTableKey][]*model.Process // by their ends
	handles  map[*model.Process]model.Handles
	holders  map[model.ObjectID][]*model.Thread
}

func newKin(t *model.Trace) *kin {
	k := &kin{
		tids: map[model.ProcessTableKey][]*model.Thread{}, images: map[model.ProcessTableKey][]*model.Process{}, children: map[model.ProcessTableKey][]*model.Process{},
		handles: map[*model.Process]model.Handles{}, holders: map[model.ObjectID][]*model.Thread{},
	}
	for _, p := range t.Processes {
		own, parent := p.TableKey(p.PID), p.TableKey(p.ParentPID)
		k.images[own], k.children[parent] = append(k.images[own], p), append(k.children[parent], p)
		k.handles[p] = model.HandlesOf(p)
	}
	for _, children := range k.children {
		slices.SortStableFunc(children, func(a, b *model.Process) int { return cmp.Compare(a.End, b.End) })
	}
	for _, thread := range t.Threads {
		key := thread.Process.TableKey(thread.TID)
		k.tids[key] = append(k.tids[key], thread)
		for _, lock := range thread.Holds {
			k.holders[lock] = append(k.holders[lock], thread)
		}
	}
	return k
}

// lastBy returns the last item whose time is not after a time.
func lastBy[T any](items []*T, timeOf func(*T) model.Nanos, time model.Nanos) *T {
	if at := sort.Search(len(items), func(i int) bool { return timeOf(items[i]) > time }); at > 0 {
		return items[at-1]
	}
	return nil
}

func (k *kin) threadByTID(asker *model.Thread, tid int, time model.Nanos) *model.Thread {
	if tid == 0 {
		return nil
	}
	return lastBy(k.tids[asker.Process.TableKey(tid)], func(t *model.Thread) model.Nanos { return t.Begin }, time)
}

// finalHolder returns who held a lock at the end. Of several readers, one that is stuck matters most.
func (k *kin) finalHolder(lock model.ObjectID) (holder *model.Thread) {
	for _, holder = range k.holders[lock] {
		if span, ok := FinalWait(holder); ok && span.Kind.Rule() == spec.Lock {
			break
		}
	}
	return holder
}

// FinalWait returns the wait or blocked call that a thread was still in at the end.
func FinalWait(thread *model.Thread) (span model.Span, ok bool) {
	if spans := &Of(thread).Spans; spans.Len() > 0 {
		span = spans.At(spans.Len() - 1)
	}
	return span, span.Outcome == model.Unfinished
}

// awaitedChild returns the last image of the child that a wait was for. Calls such as system do not say
// which, and then it is the one that ended last.
func (k *kin) awaitedChild(parent *model.Process, span *model.Span) *model.Process {
	if span.Peer != 0 {
		return lastBy(k.images[parent.TableKey(int(span.Peer))], func(p *model.Process) model.Nanos { return p.Begin }, span.End)
	}
	children := k.children[parent.TableKey(parent.PID)]
	if span.Outcome != model.Done {
		at := slices.IndexFunc(children, func(p *model.Process) bool { return p.End >= span.End && p.Begin < span.End })
		if at >= 0 {
			return children[at]
		}
	}
	child := lastBy(children, func(p *model.Process) model.Nanos { return p.End }, span.End)
	if child != nil && child.End < span.Begin && !child.Vanished {
		return nil
	}
	return child
}

// Joins finds what joins and waits for children were for, also where that had ended already and left no leg.
type Joins struct{ kin *kin }

// NewJoins looks at a trace's threads and processes.
func NewJoins(ix *Index) *Joins { return &Joins{newKin(ix.Trace)} }

// Target returns the thread whose end a span waited for, or nil, and when that or its process ended.
func (j Joins) Target(waiter *model.Thread, span *model.Span) (target *model.Thread, end model.Nanos) {
	if span.Kind.Rule() == spec.Join {
		if target = j.kin.handles[waiter.Process].At(span.Object, span.Begin); target != nil {
			end = target.End
		}
	} else if child := j.kin.awaitedChild(waiter.Process, span); child != nil {
		target, end = child.Last, child.End
	}
	return target, end
}

func (l *linker) endJoin(w *waiter) {
	span := &w.span
	target, end := Joins{l.kin}.Target(w.thread, span)
	if target == nil {
		w.finishUnreleased(span.Stack)
		return
	}
	w.add(end, Leg{Reason: Awaited, Cause: target.ID, Stack: target.Entry})
	if target.Process.Vanished {
		w.finish(Leg{Reason: Unexplained})
	} else {
		// A thread that has ended has no releasing stack, so what remains is the cost of the call.
		w.finish(Leg{Reason: WakeUp, Stack: span.Stack})
	}
}
