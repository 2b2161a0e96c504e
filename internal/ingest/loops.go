package ingest

import (
	"maps"
	"slices"

	"holdup/internal/format/spec"
	"holdup/internal/symbol"
)

// markLoops finds the stacks that lie in a spin loop or an atomic operation. It goes by the probe's ids, since the
// model's stacks know lines, and one line can both wait and work.
func (r *reader) markLoops(d *definitions) {
	if len(d.loops) == 0 {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(d.stacks)) {
		if sort := d.loopOf(d.stacks[id]); sort != spec.NoLoop {
			r.loops.set(id, sort)
		}
	}
}

// loopOf goes by a stack's innermost address, and by the calls that lead there: unoptimised code calls a function even
// to load an atomic. Stacks leave out the probe's frames, so the innermost address may be a call too.
func (d *definitions) loopOf(stack timedStack) (sort spec.LoopSort) {
	for depth := 0; len(stack.PCs) > 0; stack = d.stacks[stack.Callers] {
		for _, pc := range stack.PCs {
			place := codePlace{pc: pc}
			if module := d.layout.Find(pc, stack.ticks); module != nil {
				place.module = module.ID
			}
			if loop := d.loops[place]; (depth == 0 || loop.Call != 0) && loop.Sort <= uint64(spec.SpinLoop) {
				sort = max(sort, spec.LoopSort(loop.Sort))
			}
			if depth++; depth == symbol.LoopDepth {
				return sort
			}
		}
	}
	return sort
}
