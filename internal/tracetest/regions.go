package tracetest

import "holdup/internal/format"

// FunctionRegion defines a function as the compiler's hooks do, and returns its region. Its entry may be a stack.
func (t *Thread) FunctionRegion(entry string) uint64 { return t.process.region("function", "", entry) }

// Region defines a named region.
func (t *Thread) Region(track, name string) uint64 { return t.process.region(track, name, "") }

// Track returns a track's id.
func (t *Thread) Track(name string) uint64 { return t.process.resourceName(name) }

func (p *process) region(track, name, entry string) uint64 {
	id, isNew := p.id("region " + track + "\x00" + name + "\x00" + entry)
	if isNew {
		p.define(format.Region{ID: id, Track: p.resourceName(track), Name: name, Stack: p.stack(entry)}.At(0))
	}
	return id
}

// Enter calls an instrumented function.
func (t *Thread) Enter(function string) *Thread {
	return t.Emit(format.Enter{Region: t.FunctionRegion(function)})
}

// Leave returns from it.
func (t *Thread) Leave() *Thread { return t.Emit(format.Leave{}) }

// Leaf calls a function that calls no other.
func (t *Thread) Leaf(function string, milliseconds float64) *Thread {
	return t.Enter(function).Unsampled(milliseconds).Leave()
}

// Push begins an annotation.
func (t *Thread) Push(track, name string) *Thread {
	return t.Emit(format.Push{Region: t.Region(track, name)})
}

// Pop ends the track's innermost one.
func (t *Thread) Pop(track string) *Thread { return t.Emit(format.Pop{Track: t.Track(track)}) }

// StartRange begins a range.
func (t *Thread) StartRange(track, name string, id uint64) *Thread {
	return t.Emit(format.RangeStart{Region: t.Region(track, name), Range: id})
}

// StopRange ends one.
func (t *Thread) StopRange(track string, id uint64) *Thread {
	return t.Emit(format.RangeStop{Track: t.Track(track), Range: id})
}

// Mark marks the present.
func (t *Thread) Mark(track, name string) *Thread {
	return t.Emit(format.Mark{Region: t.Region(track, name)})
}

// Value gives a curve a value.
func (t *Thread) Value(track, name string, value float64) *Thread {
	return t.Emit(format.Value{Region: t.Region(track, name), Value: value})
}
