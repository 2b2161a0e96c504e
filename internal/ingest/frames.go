package ingest

import (
	"fmt"
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/model"
)

// timedStack is a stack's definition with its time, which decides what was loaded at its addresses.
type timedStack struct {
	format.Stack
	ticks uint64
}

// codePlace is an address in the module with an id.
type codePlace struct{ module, pc uint64 }

// loadedPlace is an address in one loading of a module.
type loadedPlace struct {
	module *format.Module
	pc     uint64
}

// internStacks turns the stream's stacks of addresses into stacks of frames.
func (r *reader) internStacks(d *definitions) {
	stacks := r.tables.Stacks
	var frames []model.FrameID
	// A stack's callers are defined before it, so they have the lower id.
	for _, id := range slices.Sorted(maps.Keys(d.stacks)) {
		defined := d.stacks[id]
		frames = frames[:0]
		for i := 0; i < len(defined.PCs) && len(frames) <= MaxDepth; i++ {
			frames = append(frames, d.framesAt(stacks, defined.PCs[i], defined.ticks)...)
		}
		stack := r.StackOf(defined.Callers)
		if len(frames)+stacks.Depth(stack) > MaxDepth {
			stack = model.UnknownStack
			frames = frames[:min(len(frames), MaxDepth)]
			r.exceeded |= depthLimit
		}
		for _, frame := range slices.Backward(frames) {
			stack = stacks.Push(stacks.MarkImport(stack, frame), frame)
		}
		r.stacks.set(id, stack)
	}
}

// framesAt returns the frames of an address, innermost first. It has several if functions were inlined there.
func (d *definitions) framesAt(stacks *model.Stacks, pc, ticks uint64) []model.FrameID {
	module := d.layout.Find(pc, ticks)
	if frames, known := d.frames[loadedPlace{module, pc}]; known {
		return frames
	}
	place, unnamed := codePlace{pc: pc}, model.Frame{Function: model.Generated}
	if module != nil {
		place.module = module.ID
		unnamed.Module = d.nameOfModule(module.Path)
	}
	var frames []model.FrameID
	names := d.symbols[place]
	if python, found := d.pythonFrames[pc]; found {
		if len(names) > 0 {
			python.Function = names[0].Function // with its class
		}
		frames, names = append(frames, stacks.InternFrame(model.PythonFrame(python.Function, python.File, python.Line))), nil
	}
	for _, name := range names[:min(len(names), MaxDepth+1)] {
		frames = append(frames, stacks.InternFrame(model.Frame{Function: name.Function, File: name.File, Module: unnamed.Module, Line: int(name.Line)}))
	}
	if len(frames) == 0 {
		if module != nil {
			unnamed.Function = fmt.Sprintf("%s+%#x", unnamed.Module, pc-module.Bias)
		}
		frames = append(frames, stacks.InternFrame(unnamed))
	}
	d.frames[loadedPlace{module, pc}] = frames
	return frames
}
