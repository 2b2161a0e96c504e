package tracetest

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Spin runs a stack whose innermost function is a spin loop, with samples as in Work.
func (t *Thread) Spin(stack string, milliseconds int) *Thread {
	return t.Loop(stack, spec.SpinLoop).Work(stack, milliseconds)
}

// Loop says what sort of loop the samples of a stack are in.
func (t *Thread) Loop(stack string, sort spec.LoopSort) *Thread {
	t.process.define(format.Loop{PC: t.process.stack(stack), Sort: uint64(sort)}.At(0))
	return t
}

// LoopAround does the same for the samples of whatever a stack calls.
func (t *Thread) LoopAround(stack string, sort spec.LoopSort) *Thread {
	t.process.define(format.Loop{PC: t.process.stack(stack), Sort: uint64(sort), Call: 1}.At(0))
	return t
}

// Tests counts calls that found nothing.
func (r *Rank) Tests(name string, calls uint64) *Rank {
	r.Emit(format.Tests{Name: r.callName(name), Calls: calls})
	return r
}
