// Package profile says where working threads used the CPU.
package profile

import (
	"holdup/internal/index"
	"holdup/internal/model"
)

// shortThread is the most work of a thread that may well end without a sample.
const shortThread = 20 * model.Millisecond

// cohort is the short threads with one start routine. Those that were sampled speak for the rest.
type cohort struct {
	samples            map[model.StackID]model.Nanos
	sampled, unsampled model.Nanos
}

// Analyze returns CPU seconds by stack.
func Analyze(ix *index.Index, threads []*model.Thread, within model.Interval) map[model.StackID]float64 {
	cpu := map[model.StackID]model.Nanos{}
	cohorts := map[model.StackID]*cohort{}
	for _, thread := range threads {
		c := cohorts[thread.Entry]
		if c == nil {
			c = &cohort{samples: map[model.StackID]model.Nanos{}}
			cohorts[thread.Entry] = c
		}
		timeline := ix.Timeline(thread)
		for sample := range timeline.SamplesIn(within) {
			if cpu[sample.Stack] += sample.CPU; thread.Work <= shortThread {
				c.samples[sample.Stack] += sample.CPU
				c.sampled += sample.CPU
			}
		}
		if within.Begin < thread.End && thread.End <= within.End {
			c.unsampled += thread.Unsampled
		}
		if timeline.Segments.Len() > 0 {
			if first := timeline.Segments.At(0); first.Reason == model.Known {
				cpu[first.Stack] += first.Within(within).Length()
			}
		}
	}
	for entry, c := range cohorts {
		if c.sampled == 0 {
			cpu[entry] += c.unsampled
			continue
		}
		for stack, weight := range c.samples {
			cpu[stack] += model.Nanos(float64(c.unsampled) * float64(weight) / float64(c.sampled))
		}
	}
	seconds := make(map[model.StackID]float64, len(cpu))
	for stack, nanos := range cpu {
		if nanos > 0 {
			seconds[stack] = nanos.Seconds()
		}
	}
	return seconds
}

// InKernel returns the part of some threads' CPU time that was the kernel's, outside their waits, by ThreadID.
func InKernel(ix *index.Index, threads []*model.Thread, within model.Interval) []model.Nanos {
	all := make([]model.Nanos, len(ix.Threads))
	for _, thread := range threads {
		for sample := range ix.Timeline(thread).SamplesIn(within) {
			if ix.Stacks.Mode(sample.Stack).Has(model.InKernel) {
				all[thread.ID] += sample.CPU
			}
		}
	}
	return all
}
