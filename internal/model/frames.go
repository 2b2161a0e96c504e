package model

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"holdup/internal/format"
)

type timedStack struct {
	format.Stack
	ticks uint64
}

type codePlace struct{ module, pc uint64 }

// internStacks turns a stream's stacks of addresses into the trace's stacks of frames.
func (d *definitions) internStacks(stacks *Stacks) map[uint64]StackID {
	interned := make(map[uint64]StackID, len(d.stacks))
	// A stack's callers are defined before it, so they have the lower id.
	for _, id := range slices.Sorted(maps.Keys(d.stacks)) {
		defined := d.stacks[id]
		stack := interned[defined.Callers]
		for _, pc := range slices.Backward(defined.PCs) {
			stack = d.pushFrames(stacks, stack, pc, defined.ticks)
		}
		interned[id] = stack
	}
	return interned
}

func (d *definitions) pushFrames(stacks *Stacks, stack StackID, pc, ticks uint64) StackID {
	place, unnamed := codePlace{pc: pc}, Frame{Function: Generated}
	module := d.layout.Find(pc, ticks)
	if module != nil {
		place.module, unnamed.Module = module.ID, filepath.Base(module.Path)
	}
	names := d.symbols[place]
	for _, name := range slices.Backward(names) {
		stack = stacks.push(stack, Frame{name.Function, name.File, unnamed.Module, int(name.Line)})
	}
	if len(names) > 0 {
		return stack
	}
	if module != nil {
		unnamed.Function = fmt.Sprintf("%s+%#x", unnamed.Module, pc-module.Bias)
	}
	return stacks.push(stack, unnamed)
}
