package assemble

import (
	"cmp"
	"slices"

	"holdup/internal/ingest"
	"holdup/internal/model"
)

// processTree finds which thread started each thread and process.
type processTree struct {
	processes []*process
	// images is the process table: the images of each pid, in the order of their starts.
	images map[model.ProcessTableKey][]*process
	// untraced lists the forks and execs whose program left no stream.
	untraced []untracedStart
}

type untracedStart struct {
	parent *process
	ingest.Action
}

// newProcessTree lists processes that are sorted by their starts, and gives their threads global start times.
func newProcessTree(processes []*process) *processTree {
	tree := &processTree{processes: processes, images: map[model.ProcessTableKey][]*process{}}
	for _, p := range processes {
		earlier := tree.imagesOf(p, p.PID)
		if len(earlier) > 0 {
			// A program's start is dated back by its CPU clock, but that has also run in the image before the exec.
			p.Translation.Floor = min(p.Begin, earlier[len(earlier)-1].End)
		}
		tree.images[p.TableKey(p.PID)] = append(earlier, p)
		for _, thread := range p.Threads {
			thread.Begin = p.Translation.Time(thread.Begin)
			thread.Handle = p.Translation.Object(thread.Handle)
			thread.Created = thread.Begin
			thread.CreateStack = p.Translation.Stack(thread.Entry)
		}
		if len(p.Threads) > 0 {
			p.Last = cmp.Or(p.ThreadNumbered(p.summary.ExitedBy), p.Threads[0])
		}
	}
	return tree
}

// imagesOf returns the images of a pid that occurs in a process's events.
func (tree *processTree) imagesOf(p *process, pid int) []*process {
	return tree.images[p.TableKey(pid)]
}

// build sets each thread's creator and each process's end.
func (tree *processTree) build(runLength model.Nanos) {
	for _, p := range tree.processes {
		p.linkThreads()
		p.renameThreads()
		for _, fork := range p.summary.Forks {
			tree.linkChild(p, fork, true)
		}
		for _, exec := range p.summary.Execs {
			traced := tree.linkChild(p, exec, false)
			if exec.Target == p.PID { // and so not a spawn
				p.summary.ExitedBy = exec.By
				p.Last = cmp.Or(p.ThreadNumbered(exec.By), p.Last)
				p.Vanished = !traced
			}
		}
	}
	for _, p := range tree.processes {
		p.Vanished = p.Vanished || p.summary.StopCode != 0
		p.End = max(p.End, tree.endOf(p, runLength))
	}
}

// linkChild sets the creator of the image that a fork or exec started, and reports whether it found one.
func (tree *processTree) linkChild(parent *process, start ingest.Action, forked bool) bool {
	// A fork or spawn is recorded once it has returned, and the child may have started by then.
	const skew = model.Second
	time, by := parent.Translation.Time(start.Time), parent.ThreadNumbered(start.By)
	var childWarns bool // it has no threads, but says itself why it was not traced
	for _, child := range tree.imagesOf(parent, start.Target) {
		early := child.Begin < time-skew || child.Begin <= parent.Begin && start.Target == parent.PID
		if early || child.Forked != forked || by == nil {
			continue
		}
		if len(child.Threads) == 0 {
			childWarns = childWarns || len(child.summary.Warnings) > 0
			continue
		}
		if main := child.Threads[0]; main.Creator == nil {
			setCreator(main, by, start)
			main.CreateStack = cmp.Or(main.CreateStack, child.Translation.Stack(child.summary.Startup))
			return true
		}
	}
	if !childWarns {
		tree.untraced = append(tree.untraced, untracedStart{parent, start})
	}
	return false
}

// setCreator notes that by started a thread. What a runtime or its helper starts is a helper too.
func setCreator(thread, by *model.Thread, start ingest.Action) {
	translation := &by.Process.Translation
	thread.Creator = by
	thread.Created = min(translation.Time(start.Time), thread.Begin)
	thread.CreateStack = translation.Stack(start.Stack)
	if thread.IsStream() {
		return
	}
	if start.ByRuntime || by.IsHelper() {
		thread.Type = model.HelperThread
	} else {
		thread.Type = model.ProgramThread
	}
}

// linkThreads sets the creators of the threads that a process started.
func (p *process) linkThreads() {
	if p.World != nil {
		p.Threads[0].Type = model.ProgramThread // even if another rank's runtime spawned it
	}
	creates := p.summary.Creates
	// In this order, a thread's type is known before it is passed on to the threads that it creates.
	slices.SortStableFunc(creates, func(a, b ingest.Action) int { return cmp.Compare(a.Target, b.Target) })
	for _, create := range creates {
		if thread, by := p.ThreadNumbered(create.Target), p.ThreadNumbered(create.By); thread != nil && by != nil && thread != by {
			setCreator(thread, by, create)
		}
	}
}
