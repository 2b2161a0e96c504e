package model

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"holdup/internal/format"
)

type processKey struct {
	host string
	pid  int
}

// family relates processes to each other once all are read: who made each, and when it ended.
type family struct {
	trace   *Trace
	readers []*reader
	images  map[processKey][]*reader // in the order of their starts
	// untraced counts the programs that were started and left no stream, by path.
	untraced      map[string]int
	untracedForks int
}

func newFamily(t *Trace) *family {
	f := &family{trace: t, images: map[processKey][]*reader{}, untraced: map[string]int{}}
	for _, p := range t.Processes {
		started := Nanos(p.stream.started - t.origin)
		r := &reader{
			trace: t, process: p, started: started, latest: started,
			builders: map[*Thread]*builder{}, reaps: map[int]Nanos{},
		}
		key := processKey{p.Host, p.PID}
		f.readers, f.images[key] = append(f.readers, r), append(f.images[key], r)
	}
	return f
}

// measure finds the run's length.
func (f *family) measure() {
	// The kernel takes a while to free a huge process, but not this long.
	const longestTeardown = 60 * Second
	t := f.trace
	for _, r := range f.readers {
		t.Length = max(t.Length, r.latest)
		if r.exited && r.process.PID == t.launchPID && t.reapedAt > r.latest+longestTeardown {
			t.Miss(fmt.Sprintf("%s says that the program ended %.0f s after its exit, which is not believed", format.ManifestName, (t.reapedAt - r.latest).Seconds()))
			t.reapedAt = 0
		}
	}
	t.Length = max(t.Length, t.reapedAt)
}

func (f *family) relate() {
	f.measure()
	for _, r := range f.readers {
		r.relateThreads()
		for _, fork := range r.forks {
			if !f.adopt(r, fork, true) {
				f.untracedForks++
			}
		}
		for _, exec := range r.execs {
			traced := f.adopt(r, exec, false)
			if !traced {
				f.untraced[exec.text]++
			}
			if exec.target == r.process.PID {
				r.exited, r.process.Last, r.process.Vanished = true, exec.by, !traced
			}
		}
	}
	for _, r := range f.readers {
		r.process.End = max(r.latest, f.endOf(r))
	}
}

// adopt finds the image that a fork or exec started.
func (f *family) adopt(parent *reader, act action, forked bool) bool {
	// A fork or spawn is recorded once it has returned, and the child may have started by then.
	const skew = Second
	for _, child := range f.images[processKey{parent.process.Host, act.target}] {
		early := child.started < act.time-skew || child.started <= parent.started && act.target == parent.process.PID
		if early || child.process.Forked != forked || len(child.process.Threads) == 0 {
			continue
		}
		if main := child.process.Threads[0]; main.Creator == nil {
			main.Creator, main.Created, main.CreateStack = act.by, min(act.time, main.Begin), cmp.Or(act.stack, child.process.stream.startup)
			return true
		}
	}
	return false
}

// endOf says when a process ended, if that was later than its last event.
func (f *family) endOf(r *reader) Nanos {
	p, t := r.process, f.trace
	switch {
	case p.stream.stop != nil:
		p.Vanished = true
		return min(t.timeOf(p, p.stream.stop.Ticks), t.Length)
	case r.exited || r.problem != "":
		return 0
	case p.PID == t.launchPID && t.reapedAt > 0:
		return t.reapedAt
	}
	for _, parent := range f.images[processKey{p.Host, p.ParentPID}] {
		if reaped := parent.reaps[p.PID]; reaped >= r.latest {
			return reaped
		}
	}
	// Nobody saw it die. A thread that works leaves samples, so only one that waits can have lasted.
	for thread, b := range r.builders {
		if !thread.Finished && len(b.open) == 0 {
			return 0
		}
	}
	return t.Length
}

func (r *reader) relateThreads() {
	threads := r.process.Threads
	for _, create := range r.creates {
		at, found := slices.BinarySearchFunc(threads, create.target, func(t *Thread, number int) int { return cmp.Compare(t.Number, number) })
		if found && threads[at] != create.by {
			thread := threads[at]
			thread.Creator, thread.Created, thread.CreateStack = create.by, min(create.time, thread.Begin), create.stack
		}
	}
	if len(r.renames) == 0 {
		return
	}
	handles := HandlesOf(r.process)
	slices.SortStableFunc(r.renames, func(a, b action) int { return cmp.Compare(a.time, b.time) })
	for _, rename := range r.renames {
		if thread := handles.At(rename.handle, rename.time); thread != nil {
			thread.Name = rename.text
		}
	}
}

// Handles finds a process's threads by their handles, which libc uses again and again.
type Handles map[ObjectID][]*Thread

// HandlesOf lists a process's threads.
func HandlesOf(p *Process) Handles {
	handles := Handles{}
	for _, thread := range p.Threads {
		handles[thread.Handle] = append(handles[thread.Handle], thread)
	}
	delete(handles, 0)
	for _, threads := range handles {
		slices.SortStableFunc(threads, func(a, b *Thread) int { return cmp.Compare(a.Created, b.Created) })
	}
	return handles
}

// At returns the thread that had a handle at a time, or nil.
func (h Handles) At(handle ObjectID, time Nanos) *Thread {
	threads := h[handle]
	if len(threads) == 0 {
		return nil
	}
	return threads[max(0, sort.Search(len(threads), func(i int) bool { return threads[i].Created > time })-1)]
}
