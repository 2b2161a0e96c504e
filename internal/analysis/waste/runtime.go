package waste

import (
	"holdup/internal/analysis/tasks"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// findRuntime claims the samples in an OpenMP runtime. Those in its waits were never recorded.
func (f *finder) findRuntime() {
	constructs := tasks.Analyze(f.ix, f.ix.Threads, model.Always)
	makesTasks := map[model.Function]bool{}
	for _, construct := range constructs {
		makesTasks[f.stacks.Function(construct.Stack)] = true
	}
	for _, stack := range f.unclaimed(func(stack model.StackID) bool {
		mode := f.stacks.Mode(stack)
		return mode.Has(model.Scheduling) || f.inRuntime(stack) || mode.Has(model.InWrapper) && makesTasks[f.stacks.Function(stack)]
	}) {
		owner := stack
		// Between two tasks, the stack says only where the thread waits, such as at the end of the parallel region.
		isBetweenTasks := f.stacks.Mode(stack).Has(model.Scheduling) || !f.stacks.HasUserFrame(stack)
		if isBetweenTasks && len(constructs) > 0 && !makesTasks[f.stacks.Function(stack)] {
			owner = constructs[0].Stack
		}
		f.claim(stack, Waste{Kind: Runtime, Share: 1, Owner: owner})
	}
}

// inRuntime reports whether a stack ends in a runtime's own code, or in what that uses of libc. Any other function of
// libc under a runtime's frame may be the tail call of a region's body.
func (f *finder) inRuntime(stack model.StackID) bool {
	callee := ""
	for frame, system := range f.stacks.Frames(stack) {
		switch {
		case !system:
			return false
		case symbol.IsOpenMPRuntime(frame.Module, frame.Function):
			return callee == "" || symbol.ServesRuntime(callee)
		}
		callee = frame.Function
	}
	return false
}
