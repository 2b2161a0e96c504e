package wait

import (
	"cmp"
	"slices"
	"sort"

	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// ProcessTable finds the threads and processes that waits refer to. It does not change, so all partitions share one.
type ProcessTable struct {
	threads  map[model.ProcessTableKey][]*model.Thread  // by tid, in the order of their begins
	images   map[model.ProcessTableKey][]*model.Process // by pid, in the order of their begins
	children map[model.ProcessTableKey][]*model.Process // by their parent's pid, in the order of their ends
	handles  []model.Handles                            // by ProcessID
	holders  map[model.ObjectID]*model.Thread
}

// NewProcessTable lists a run's threads and processes.
func NewProcessTable(g *graph.Graph) *ProcessTable {
	t := &ProcessTable{
		threads: map[model.ProcessTableKey][]*model.Thread{}, images: map[model.ProcessTableKey][]*model.Process{}, children: map[model.ProcessTableKey][]*model.Process{},
		holders: map[model.ObjectID]*model.Thread{},
	}
	for _, p := range g.Processes {
		own, parent := p.TableKey(p.PID), p.TableKey(p.ParentPID)
		t.images[own] = append(t.images[own], p)
		t.children[parent] = append(t.children[parent], p)
		t.handles = append(t.handles, model.HandlesOf(p))
	}
	for _, children := range t.children {
		slices.SortStableFunc(children, func(a, b *model.Process) int { return cmp.Compare(a.End, b.End) })
	}
	isStuck := func(thread *model.Thread) bool {
		span, stuck := g.Timeline(thread).FinalWait()
		return stuck && span.Kind.Rule() == spec.Lock
	}
	for _, thread := range g.Threads {
		key := thread.Process.TableKey(thread.TID)
		t.threads[key] = append(t.threads[key], thread)
		for _, lock := range thread.Holds {
			if other := t.holders[lock]; other == nil || !isStuck(other) {
				t.holders[lock] = thread
			}
		}
	}
	return t
}

// lastBy returns the last item whose time is not after a time, or nil.
func lastBy[T any](items []*T, timeOf func(*T) model.Nanos, time model.Nanos) *T {
	if at := sort.Search(len(items), func(i int) bool { return timeOf(items[i]) > time }); at > 0 {
		return items[at-1]
	}
	return nil
}

// ThreadByTID returns the thread that a process knew by a tid at a time, or nil.
func (t *ProcessTable) ThreadByTID(p *model.Process, tid int, time model.Nanos) *model.Thread {
	if tid == 0 {
		return nil
	}
	return lastBy(t.threads[p.TableKey(tid)], func(t *model.Thread) model.Nanos { return t.Begin }, time)
}

// ThreadByHandle returns the thread that a process knew by a handle at a time, or nil.
func (t *ProcessTable) ThreadByHandle(p *model.Process, handle model.ObjectID, time model.Nanos) *model.Thread {
	return t.handles[p.ID].At(handle, time)
}

// FinalHolder returns who held a lock at the end, or nil. Of several readers, it prefers one that is stuck on another lock.
func (t *ProcessTable) FinalHolder(lock model.ObjectID) *model.Thread { return t.holders[lock] }

// IsParent reports whether a process had traced children.
func (t *ProcessTable) IsParent(p *model.Process) bool { return len(t.children[p.TableKey(p.PID)]) > 0 }

// AwaitedChild returns the last image of the child that a wait was for, or nil. Calls such as system do not say which,
// and then it is the one that ended last.
func (t *ProcessTable) AwaitedChild(parent *model.Process, span *model.Span) *model.Process {
	if span.Peer != 0 {
		return lastBy(t.images[parent.TableKey(int(span.Peer))], func(p *model.Process) model.Nanos { return p.Begin }, span.End)
	}
	children := t.children[parent.TableKey(parent.PID)]
	if span.Outcome != model.Done {
		if at := slices.IndexFunc(children, func(p *model.Process) bool { return p.End >= span.End && p.Begin < span.End }); at >= 0 {
			return children[at]
		}
	}
	child := lastBy(children, func(p *model.Process) model.Nanos { return p.End }, span.End)
	if child != nil && child.End < span.Begin && !child.Vanished {
		return nil
	}
	return child
}

// AtOnce is how soon one thing has to follow another to be taken for its effect.
const AtOnce = 5 * model.Millisecond

// ChildEndingWith returns the child that ended during a blocked call and just before its end, or nil.
func (t *ProcessTable) ChildEndingWith(parent *model.Process, call model.Interval) *model.Process {
	child := t.AwaitedChild(parent, &model.Span{Interval: call})
	if child == nil || child.End <= call.Begin || call.End-child.End > AtOnce+call.Length()/10 {
		return nil
	}
	return child
}
