package model

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/format"
)

// family relates processes to each other once all are read: who made each, and when it ended.
// Until it has, a process's interval is from the probe's start to the last event.
type family struct {
	trace  *Trace
	all    []*Process
	images map[ProcessTableKey][]*Process // in the order of their starts
	// untraced lists the programs that were started and left no stream. A fork has no path.
	untraced []untraced
}

type untraced struct {
	parent *Process
	Action
}

func newFamily(t *Trace) *family {
	f := &family{trace: t, all: slices.Clone(t.Processes), images: map[ProcessTableKey][]*Process{}}
	for _, p := range t.Processes {
		earlier := f.images[p.TableKey(p.PID)]
		if len(earlier) > 0 {
			// The CPU clock that dates a program back has also run in the image before.
			p.Translation.floor = min(p.Begin, earlier[len(earlier)-1].End)
		}
		f.images[p.TableKey(p.PID)] = append(earlier, p)
		for _, thread := range p.Threads {
			thread.Begin, thread.Handle = p.Translation.Time(thread.Begin), p.Translation.object(thread.Handle)
			thread.Created, thread.CreateStack = thread.Begin, p.Translation.stack(thread.Entry)
		}
		if len(p.Threads) > 0 {
			p.Last = cmp.Or(p.numbered(p.digest.ExitedBy), p.Threads[0])
		}
	}
	return f
}

func (p *Process) numbered(number int) *Thread {
	if at, found := slices.BinarySearchFunc(p.Threads, number, func(t *Thread, number int) int { return cmp.Compare(t.Number, number) }); found {
		return p.Threads[at]
	}
	return nil
}

// measure finds the run's length.
func (f *family) measure() {
	// The kernel takes a while to free a huge process, but not this long.
	const longestTeardown = 60 * Second
	t := f.trace
	for _, p := range f.all {
		if t.Length = max(t.Length, p.End); p.runsOn() {
			t.Length = max(t.Length, p.Translation.Time(p.digest.Alive))
		}
		if r := p.recorder; p.digest.ExitedBy != 0 && p.PID == r.PID && r.reaped > p.End+longestTeardown {
			t.Warn(fmt.Sprintf("%s says that the program ended %.0f s after its exit, which is not believed", format.ManifestName, (r.reaped - p.End).Seconds()))
			r.reaped = 0
		}
	}
	for _, r := range t.recorders {
		t.Length = max(t.Length, r.reaped)
	}
}

func (f *family) relate() {
	f.measure()
	for _, p := range f.all {
		p.relateThreads()
		for _, fork := range p.digest.Forks {
			f.adopt(p, fork, true)
		}
		for _, exec := range p.digest.Execs {
			if traced := f.adopt(p, exec, false); exec.Target == p.PID {
				p.digest.ExitedBy, p.Last, p.Vanished = exec.By, cmp.Or(p.numbered(exec.By), p.Last), !traced
			}
		}
	}
	for _, p := range f.all {
		p.End = max(p.End, f.endOf(p))
	}
}

// adopt finds the image that a fork or exec started.
func (f *family) adopt(parent *Process, act Action, forked bool) bool {
	// A fork or spawn is recorded once it has returned, and the child may have started by then.
	const skew = Second
	time, by := parent.Translation.Time(act.Time), parent.numbered(act.By)
	var explained bool // by the image itself, which says why it gave up
	for _, child := range f.images[parent.TableKey(act.Target)] {
		early := child.Begin < time-skew || child.Begin <= parent.Begin && act.Target == parent.PID
		if early || child.Forked != forked || by == nil {
			continue
		}
		if len(child.Threads) == 0 {
			explained = explained || len(child.digest.Complaints) > 0
			continue
		}
		if main := child.Threads[0]; main.Creator == nil {
			main.Creator, main.Created, main.Runtime = by, min(time, main.Begin), act.ByRuntime || by.Runtime
			main.CreateStack = cmp.Or(parent.Translation.stack(act.Stack), child.Translation.stack(child.digest.Startup))
			return true
		}
	}
	if !explained {
		f.untraced = append(f.untraced, untraced{parent, act})
	}
	return false
}

// endOf says when a process ended, if that was later than its last event.
func (f *family) endOf(p *Process) Nanos {
	d, t := p.digest, f.trace
	switch {
	case d.StopCode != 0:
		p.Vanished = true
		return min(p.Translation.Time(d.Stopped), t.Length)
	case d.ExitedBy != 0 || d.Damage != "":
		return 0
	case p.runsOn():
		return t.Length
	case p.PID == p.recorder.PID && p.recorder.reaped > 0:
		return p.recorder.reaped
	}
	for _, parent := range f.images[p.TableKey(p.ParentPID)] {
		if reaped, seen := parent.digest.Reaps[p.PID]; seen && parent.Translation.Time(reaped) >= p.End {
			return parent.Translation.Time(reaped)
		}
	}
	// Nobody saw it die. A thread that works leaves samples, so only one that waits can have lasted.
	if slices.ContainsFunc(d.Threads, func(b *ThreadDigest) bool { return !b.Finished && len(b.Open) == 0 && !b.Lost }) {
		return 0
	}
	return t.Length
}

func (p *Process) relateThreads() {
	d, translate := p.digest, &p.Translation
	if p.World != nil {
		p.Threads[0].Runtime = false // It may have been spawned by another rank's runtime.
	}
	slices.SortStableFunc(d.Creates, func(a, b Action) int { return cmp.Compare(a.Target, b.Target) })
	for _, create := range d.Creates {
		if thread, by := p.numbered(create.Target), p.numbered(create.By); thread != nil && by != nil && thread != by {
			thread.Creator, thread.Created, thread.CreateStack = by, min(translate.Time(create.Time), thread.Begin), translate.stack(create.Stack)
			thread.Runtime = create.ByRuntime || by.Runtime
		}
	}
	if len(d.Renames) == 0 {
		return
	}
	handles := HandlesOf(p)
	slices.SortStableFunc(d.Renames, func(a, b Action) int { return cmp.Compare(a.Time, b.Time) })
	for _, rename := range d.Renames {
		if thread := handles.At(translate.object(rename.Handle), translate.Time(rename.Time)); thread != nil {
			thread.Name = rename.Text
		}
	}
}
