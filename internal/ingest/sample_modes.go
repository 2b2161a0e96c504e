package ingest

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// SampleDetails is what a thread's sample_detail events say of its next sample.
type SampleDetails struct {
	Mode model.Mode
	// KernelDue is the kernel's share of the ticks so far that no sample has been given yet, in percent. Most kernels
	// count each tick wholly as the user's or as their own. Those that measure exactly give fractions, and then as many
	// samples count as the kernel's as those add up to.
	KernelDue int
}

func (t *Thread) applySampleDetail(detail format.SampleDetail) {
	t.Mode = 0
	if detail.Flags&spec.SampledInWrapper != 0 {
		t.Mode |= model.InWrapper
	}
	if detail.Flags&spec.SampledScheduling != 0 {
		t.Mode |= model.Scheduling
	}
	if detail.Kernel == 0 {
		return
	}
	isFirstTouch := t.reader.firstTouch.covers(detail)
	inCall := detail.Flags&spec.SampledInSystemCall != 0
	t.KernelDue += int(min(detail.Kernel, spec.WholeShare))
	if !inCall && t.KernelDue <= spec.WholeShare/2 {
		return
	}
	t.KernelDue = max(t.KernelDue-spec.WholeShare, -spec.WholeShare/2+1)
	switch {
	case inCall || detail.Faults == 0:
		t.Mode |= model.InKernel
	case isFirstTouch:
		t.Mode |= model.InKernel | model.Faulting
	default:
		t.Mode |= model.InKernel | model.Faulting | model.Refaulting
	}
}

// takeMode returns the mode of a sample with one of the probe's stacks.
func (t *Thread) takeMode(stack uint64) (mode model.Mode) {
	mode, t.Mode = t.Mode, 0
	if t.reader.loops.get(stack) == spec.AtomicLoop && !mode.Has(model.InKernel) {
		mode |= model.Atomic
	}
	return mode
}

// firstTouch tells the page faults that a process's peak memory needs from those of memory that it had before.
//
// A needed fault raises the peak. But a process starts with the peak of the program that it was forked from, and copies
// that program's pages as it writes to them. So faults for as much memory as its first peak count as needed too.
type firstTouch struct {
	started bool
	// inheritedKiB is what remains of that allowance.
	inheritedKiB uint64
}

func (f *firstTouch) covers(detail format.SampleDetail) bool {
	const (
		pageKiB = 4 // at the least
		// A fault may bring in a huge page, so few faults can be much memory. A tick of faults brings in at least this.
		tickKiB    = 4 << 10
		mostFaults = 1 << 40
	)
	faultedKiB := min(detail.Faults, mostFaults) * pageKiB
	if !f.started {
		f.started, f.inheritedKiB = true, detail.GrownKib
	}
	if detail.GrownKib >= faultedKiB/2 {
		f.inheritedKiB -= min(f.inheritedKiB, faultedKiB)
		return true
	}
	covered := f.inheritedKiB > 0
	f.inheritedKiB -= min(f.inheritedKiB, max(faultedKiB, tickKiB))
	return covered
}
