package model

import (
	"cmp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"holdup/internal/format"
	"holdup/internal/progress"
)

// Read goes through the events, and gives each thread's activity to the sink that sinkFor returns.
// Processes are read in parallel. It completes the processes and threads, and may be called once.
func (t *Trace) Read(sinkFor func(*Thread) Sink, bar *progress.Bar) {
	family := newFamily(t)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, images := range family.images {
		group.Go(func() error {
			var previous *reader
			for _, image := range images {
				image.read(previous, sinkFor)
				bar.Add(image.process.stream.size)
				previous = image
			}
			return nil
		})
	}
	_ = group.Wait() // damage is noted, never returned
	family.relate()
	for _, r := range family.readers {
		r.close()
	}
	t.Processes = slices.DeleteFunc(t.Processes, func(p *Process) bool { return len(p.Threads) == 0 })
	t.noteLosses(family)
}

// action is something that a thread did to another thread or process.
type action struct {
	time   Nanos
	by     *Thread
	stack  StackID
	target int // a pid, or a thread's number
	handle ObjectID
	text   string
}

// reader reads one process.
type reader struct {
	trace    *Trace
	process  *Process
	builders map[*Thread]*builder
	problem  string
	started  Nanos // when the probe did
	latest   Nanos
	exited   bool

	creates, forks, execs, renames []action
	killed                         []format.Killed
	reaps                          map[int]Nanos
}

func (r *reader) read(previous *reader, sinkFor func(*Thread) Sink) {
	p := r.process
	var b *builder
	r.problem = r.trace.Events(p, func(e *Event) {
		if b == nil || b.thread != e.Thread {
			if b = r.builders[e.Thread]; b == nil {
				b = &builder{weigher: weigher{thread: e.Thread, sink: sinkFor(e.Thread), stacks: r.trace.Stacks}, now: e.Time}
				r.builders[e.Thread] = b
				r.start(b, e, previous)
			}
		}
		if !e.Thread.Finished {
			b.advance(e.Time)
			r.latest = max(r.latest, b.now)
			r.apply(b, e)
		}
	})
	slices.SortFunc(p.Threads, func(a, b *Thread) int { return cmp.Compare(a.Number, b.Number) })
	if p.Last == nil && len(p.Threads) > 0 {
		p.Last = p.Threads[0]
	}
	p.End = r.latest
}

// start dates a new program back to before the probe was loaded: its CPU clock has run since then.
func (r *reader) start(b *builder, e *Event, previous *reader) {
	if e.Kind != format.KindStart {
		return
	}
	b.clock = e.Start().CPU
	if b.thread.Number != 1 || r.process.Forked {
		return
	}
	begin := e.Time - Nanos(min(b.clock, uint64(e.Time)))
	if previous != nil {
		begin = min(e.Time, max(begin, previous.latest))
	}
	if span := (Span{Interval: Interval{begin, e.Time}, Stack: e.stream.startup}); span.Length() > 0 {
		b.sink.AddSpan(span)
		b.thread.Begin, b.thread.Created, b.thread.Work = begin, begin, span.Length()
	}
}

func (r *reader) apply(b *builder, e *Event) {
	act := action{time: b.now, by: e.Thread}
	switch e.Kind {
	case format.KindFinish:
		b.read(e.Finish().CPU)
		b.close(b.now, Failed)
		e.Thread.Finished = true
	case format.KindExit:
		b.read(e.Exit().CPU)
		r.exited, r.process.Last = true, e.Thread
	case format.KindCreate:
		act.target, act.stack = int(e.Create().Thread), e.StackOf(e.Create().Stack)
		r.creates = append(r.creates, act)
	case format.KindFork:
		act.target, act.stack = int(e.Fork().PID), e.StackOf(e.Fork().Stack)
		r.forks = append(r.forks, act)
	case format.KindExec:
		act.target, act.text = int(e.Exec().PID), e.Exec().Path
		r.execs = append(r.execs, act)
	case format.KindExecFailed:
		if last := len(r.execs) - 1; last >= 0 && r.execs[last].target == int(e.ExecFailed().PID) {
			r.execs = r.execs[:last]
		}
	case format.KindRename:
		act.handle, act.text = e.ObjectOf(e.Rename().Handle), e.Rename().Name
		r.renames = append(r.renames, act)
	case format.KindKilled:
		r.killed = append(r.killed, e.Killed())
	case format.KindEnd:
		if child := e.End().Child; child != 0 {
			r.reaps[int(child)] = b.now
		}
		b.apply(e)
	default:
		b.apply(e)
	}
}

// close ends the threads that lived as long as the process, and gives all their place in the trace.
func (r *reader) close() {
	p, t := r.process, r.trace
	p.Begin = r.started
	for _, thread := range p.Threads {
		if !thread.Finished {
			r.builders[thread].close(p.End, Unfinished)
		}
		p.Begin = min(p.Begin, thread.Begin)
		thread.ID = ThreadID(len(t.Threads))
		t.Threads = append(t.Threads, thread)
	}
	t.Length = max(t.Length, p.End)
}
