package assemble

import (
	"cmp"
	"slices"

	"holdup/internal/model"
)

// Settle completes the trace, by the clocks as they are now, and returns it. Processes and threads get their final ids.
// Unless told to keep them, it moves the processes that only started ranks to Trace.Launchers. The builder must not be
// used again.
func (b *Builder) Settle(keepLaunchers bool) *model.Trace {
	t := b.Trace
	b.fixOrigin()
	slices.SortStableFunc(b.processes, func(a, b *process) int { return cmp.Compare(a.Begin, b.Begin) })
	tree := newProcessTree(b.processes)
	t.Length = b.recordedLength()
	tree.build(t.Length)
	for _, p := range b.processes {
		if len(p.Threads) == 0 {
			continue
		}
		p.close()
		t.Length = max(t.Length, p.End)
		if len(t.Command) == 0 {
			t.Command = p.Command
		}
	}
	if !keepLaunchers {
		b.markLaunchers()
	}
	b.assignIDs()
	labelCommands(t)
	b.warnOfLosses(tree)
	*b = Builder{Trace: t} // frees the summaries, even if the caller keeps the builder
	return t
}

// assignIDs lists the processes and threads that stay in the trace.
func (b *Builder) assignIDs() {
	t := b.Trace
	t.Processes = make([]*model.Process, 0, len(b.processes))
	for _, p := range b.processes {
		p.ID = model.NoProcess
		if p.isLauncher {
			t.Launchers = append(t.Launchers, p.Process)
		} else if len(p.Threads) > 0 {
			p.ID = model.ProcessID(len(t.Processes))
			t.Processes = append(t.Processes, p.Process)
		}
	}
	for _, p := range t.Processes {
		for _, thread := range p.Threads {
			thread.ID = model.ThreadID(len(t.Threads))
			t.Threads = append(t.Threads, thread)
		}
	}
}

// close ends a process's open threads at its End, and gives it and its threads global ids and times.
func (p *process) close() {
	s, translation := p.summary, &p.Translation
	p.LocalEnd = s.Latest + p.End - translation.Time(s.Latest)
	p.Usage = s.Close(p.LocalEnd, p.sinks)
	for i := range p.Threads {
		p.closeThread(i)
	}
	if s.ToWall != 0 {
		p.WallStart = s.Started + s.ToWall
	}
	p.Exited = s.ExitedBy != 0
	p.Finalized = s.Finalized
	p.Session = translation.Interval(s.Session)
	if !s.Finalized {
		p.Session.End = p.End
	}
	for i := range p.Notes {
		note := &p.Notes[i]
		note.Time = translation.Time(note.Time)
		translation.Args(note.Kind, &note.Numbers)
	}
	p.translateRecording()
	labelThreads(p.Process)
}

func (p *process) closeThread(place int) {
	thread, local := p.Threads[place], p.summary.Threads[place]
	name := thread.Name // it may have been renamed
	thread.ThreadFacts = local.ThreadFacts
	thread.Name = name
	p.Translation.Thread(&thread.ThreadFacts)
	thread.Background = thread.Background || thread.IsHelper()
	if place == 0 && p.World != nil {
		thread.Background = false // A rank was given a core, however little it does with it.
	}
	thread.Work += p.Translation.Time(local.Attached) - thread.Begin // the start-up before the probe was loaded
	p.Begin = min(p.Begin, thread.Begin)
	p.End = max(p.End, thread.End)
}

func (p *process) translateRecording() {
	translate := func(local []model.Interval) (global []model.Interval) {
		for _, interval := range local {
			if interval = p.Translation.Interval(interval).Within(p.Interval); interval.Length() > 0 {
				global = append(global, interval)
			}
		}
		return global
	}
	s := p.summary
	p.Recording = model.Recording{Pauses: translate(s.Pauses), Starved: translate(s.Starved)}
	p.GPU.Gaps = translate(s.GPU.Gaps)
	p.GPU.FirstPending = p.Translation.Stack(s.GPU.FirstPending)
	if s.Cut != 0 {
		p.Recording.Cut = p.Translation.Time(s.Cut)
	}
	if p.isRunning() {
		p.Recording.Alive = max(1, p.Translation.Time(s.Alive))
	}
}
