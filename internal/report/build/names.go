package build

import (
	"fmt"

	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

func nameOf(thread *model.Thread) report.ThreadName {
	return report.ThreadName{PID: thread.Process.PID, TID: thread.TID, Number: thread.Number, Name: thread.Name, Rank: rankOf(thread.Process), Stream: thread.IsStream()}
}

func rankOf(p *model.Process) *int {
	if p.World == nil {
		return nil
	}
	return &p.Rank
}

func optionalName(thread *model.Thread) *report.ThreadName {
	if thread == nil {
		return nil
	}
	return new(nameOf(thread))
}

func codeOf(frame model.Frame) report.Code {
	return report.Code{Function: frame.Function, File: frame.File, Line: frame.Line, Module: frame.Module}
}

// codeAt returns the place that a stack is reported by.
func (b *builder) codeAt(stack model.StackID) report.Code {
	code := codeOf(b.ix.Stacks.Site(stack))
	if symbol.Unnamed(code.Function) {
		for frame, system := range b.ix.Stacks.Frames(stack) {
			if !system && !symbol.Unnamed(frame.Function) {
				code.Caller = frame.Function
				break
			}
		}
	}
	return code
}

// objectName is a global's name, or else where the object was first waited on.
func (b *builder) objectName(id model.ObjectID) string {
	if id == 0 || b.ix.Objects[id].Communicator != nil {
		return ""
	}
	if variable := b.ix.Objects[id].SourceName(); variable != "" {
		return variable
	}
	return fmt.Sprintf("first contended in %v", b.codeAt(b.ix.FirstWait[id]))
}

// coreList writes an affinity bit mask as in "0-3,8".
func coreList(mask []byte) string {
	var cores []int
	for core := range 8 * len(mask) {
		if mask[core/8]>>(core%8)&1 != 0 {
			cores = append(cores, core)
		}
	}
	return human.Ranges(cores, len(cores))
}
