package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// applyLifecycle takes an event if it starts, ends or names a thread or process, and reports whether it did.
func (t *Thread) applyLifecycle(e *format.Event) bool {
	r := t.reader
	switch e.Kind {
	case format.KindFinish:
		t.readCPUClock(e.Finish().CPU)
		t.close(t.Now, model.Failed)
		t.Finished = true
	case format.KindExit:
		t.readCPUClock(e.Exit().CPU)
		r.ExitedBy = t.Number
	case format.KindCreate:
		r.Creates = append(r.Creates, t.startAction(e.Create().Thread, e.Create().Stack))
	case format.KindFork:
		r.Forks = append(r.Forks, t.startAction(e.Fork().PID, e.Fork().Stack))
	case format.KindExec:
		exec := t.startAction(e.Exec().PID, 0)
		exec.Text = e.Exec().Path
		r.Execs = append(r.Execs, exec)
	case format.KindExecFailed:
		if last := len(r.Execs) - 1; last >= 0 && r.Execs[last].Target == int(e.ExecFailed().PID) {
			r.Execs = r.Execs[:last]
		}
	case format.KindRename:
		r.Renames = append(r.Renames, Action{Time: t.Now, Handle: r.ObjectOf(e.Rename().Handle), Text: e.Rename().Name})
	case format.KindKilled:
		r.Killed = append(r.Killed, e.Killed())
	default:
		return false
	}
	return true
}

// startAction describes the thread's starting another thread or process.
func (t *Thread) startAction(target, stack uint64) Action {
	action := Action{Time: t.Now, By: t.Number, Target: int(target), Stack: t.stackHere(stack)}
	wait := t.innermostWait()
	action.ByRuntime = wait != nil && wait.Name != 0
	for frame := range t.reader.tables.Stacks.Frames(action.Stack) {
		action.ByRuntime = action.ByRuntime || symbol.IsGPURuntime(frame.Module)
	}
	return action
}
