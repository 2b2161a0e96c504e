package tracetest

import "holdup/internal/format"

func (p *process) resourceName(text string) uint64 {
	id, isNew := p.id("name " + text)
	if isNew {
		p.define(format.Name{ID: id, Text: text}.At(0))
	}
	return id
}

// Reading says how much a counter has risen.
func (t *Thread) Reading(counter string, delta uint64) *Thread {
	return t.Emit(format.Reading{Counter: t.process.resourceName(counter), Delta: delta})
}

// Counted gives the thread's whole count.
func (t *Thread) Counted(counter string, total, scaled uint64) *Thread {
	t.process.define(format.Counted{Thread: t.number, Counter: t.process.resourceName(counter), Total: total, Scaled: scaled}.At(t.now))
	return t
}

// Declare writes a definition at the thread's current time.
func (t *Thread) Declare(event Event) *Thread {
	t.process.define(event.At(t.now))
	return t
}

// IO makes a call on a file, and takes the time that the call says.
func (t *Thread) IO(file, in string, call format.IO) *Thread {
	call.File, call.Stack = t.process.resourceName(file), t.process.stack(in)
	t.now += call.Nanos
	return t.Emit(call)
}

// Allocate samples a block, which leaves the heap at a size.
func (t *Thread) Allocate(in string, size, weight, heap uint64) *Thread {
	return t.Emit(format.Allocate{Stack: t.process.stack(in), Size: size, Weight: weight, Heap: heap})
}

// Free frees a block that a stack allocated.
func (t *Thread) Free(allocatedIn string, weight, heap uint64) *Thread {
	return t.Emit(format.Free{Stack: t.process.stack(allocatedIn), Weight: weight, Heap: heap})
}
