package graph

import (
	"iter"
	"math"

	"holdup/internal/model"
)

// SampleInterval is working time that no sample interrupts.
type SampleInterval struct {
	model.Interval
	// Weight is the CPU time of the sample at its end, or 0 if it does not end at one.
	Weight model.Nanos
	// Before and After are the stacks of the neighbouring samples, or the thread's entry if it has none.
	Before, After model.StackID
	// Running is the share of it that the thread was on a CPU.
	Running float32
	// Preempted says that the thread lost its core between those samples.
	Preempted bool
	// Earlier is the share of its CPU time that goes to Before.
	Earlier float32
}

// Sampler cuts a thread's working stretches at its samples. It is fastest if the stretches come in order.
type Sampler struct {
	timeline *Timeline
	// gap is the time from one sample to the next, in which the last stretch began.
	gap SampleInterval
}

// Sampler returns a sampler that uses the timeline's cursor on the samples.
func (t *Timeline) Sampler() Sampler { return Sampler{timeline: t} }

// First returns the first part of a working stretch.
func (s *Sampler) First(work model.Interval) SampleInterval {
	if work.Begin < s.gap.Begin || work.Begin >= s.gap.End {
		s.seek(work.Begin)
	}
	part := s.gap
	part.Begin = work.Begin
	if work.End < part.End {
		part.End, part.Weight = work.End, 0
	}
	return part
}

func (s *Sampler) seek(time model.Nanos) {
	thread, samples := s.timeline.Thread, &s.timeline.Samples
	s.gap = SampleInterval{Interval: model.Interval{Begin: time, End: math.MaxInt64}, Before: thread.Entry, Running: thread.TailRunning}
	next := samples.After(time)
	if samples.Len() > 0 {
		s.gap.Before = samples.At(max(next-1, 0)).Stack
	}
	s.gap.After = s.gap.Before
	if next < samples.Len() {
		sample := samples.At(next)
		s.gap.End, s.gap.Weight = sample.Time, sample.CPU
		s.gap.After, s.gap.Running = sample.Stack, sample.Running
		s.gap.Preempted = sample.Preempted
		s.gap.Earlier = sample.Earlier
	}
}

// Cut yields all parts of a working stretch.
func (s *Sampler) Cut(work model.Interval) iter.Seq[SampleInterval] {
	return func(yield func(SampleInterval) bool) {
		for work.Begin < work.End {
			part := s.First(work)
			if !yield(part) {
				return
			}
			work.Begin = part.End
		}
	}
}

// OffCPU returns how many nanoseconds of a working stretch the thread was not on a CPU.
func (s *Sampler) OffCPU(work model.Interval) (nanos float64) {
	for work.Begin < work.End {
		if work.Begin < s.gap.Begin || work.Begin >= s.gap.End {
			s.seek(work.Begin)
		}
		end := min(work.End, s.gap.End)
		nanos += float64(end-work.Begin) * float64(1-s.gap.Running)
		work.Begin = end
	}
	return nanos
}

// NextSample returns the place of the first sample after the begin of an interval, or Len if none lies within it. Most
// stretches of a dense trace have none, and for those that follow each other it takes no search.
func (t *Timeline) NextSample(within model.Interval) int {
	if within.Begin >= t.unsampled.Begin && within.End < t.unsampled.End {
		return t.Samples.Len()
	}
	next := t.Samples.After(within.Begin)
	t.unsampled = model.Always
	if next > 0 {
		t.unsampled.Begin = t.Samples.At(next - 1).Time
	}
	if next < t.Samples.Len() {
		t.unsampled.End = t.Samples.At(next).Time
	}
	return next
}
