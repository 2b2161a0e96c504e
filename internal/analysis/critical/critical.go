package critical

import (
	"holdup/internal/analysis/windows"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/memo"
	"holdup/internal/model"
)

// Time is a part of the path, in seconds.
type Time struct {
	Work, Blocked float64
	// HandOver is waiting that no thread was the cause of any more: wake-ups and messages on their way.
	HandOver float64
}

// Total is all of it.
func (t Time) Total() float64 { return t.Work + t.Blocked + t.HandOver }

// Plus adds two.
func (t Time) Plus(more Time) Time {
	return Time{t.Work + more.Work, t.Blocked + more.Blocked, t.HandOver + more.HandOver}
}

// Path says where the critical path spends its time.
type Path struct {
	ByStack map[model.StackID]Time
	// ByThread is by ThreadID.
	ByThread []model.Nanos
	// Outside is the time in which no traced process ran, and Unrecorded that which was paused or dropped.
	Outside, Unrecorded model.Nanos
	// Starting and Ending are the time that ranks' runtimes took for that, which is no fault of the calling code.
	Starting, Ending model.Nanos
	// Guessed is the time that is on the path only by a guess.
	Guessed model.Nanos
}

// bucket is the time on the path that belongs to one stack.
type bucket struct {
	known, blocked, handOver model.Nanos
	// length is that of the work which led to the stack. It is exact, and samples only divide it.
	length, sampled model.Nanos
	samples         map[model.StackID]model.Nanos
}

// sums has the path's parts so far, in whole nanoseconds.
type sums struct {
	Path
	// byStack has a bucket for each stack that the path has met, and order lists those.
	byStack memo.Map[model.StackID, *bucket]
	order   []model.StackID
}

// Analyze sums up the path within an interval. Its parts add up to the interval's length. With a plan, it goes
// by the windows alone.
func Analyze(ix *index.Index, within model.Interval, plan windows.Plan) Path {
	s := sums{Path: Path{ByStack: map[model.StackID]Time{}, ByThread: make([]model.Nanos, len(ix.Threads))}}
	if plan == nil {
		plan = windows.Plan{{Interval: within, Stratum: within}}
	}
	var intervals []model.Interval
	for _, window := range plan {
		intervals = append(intervals, window.Interval)
	}
	for step := range stepsIn(ix, intervals) {
		for step.Begin < plan[len(plan)-1].Begin {
			plan = plan[:len(plan)-1]
		}
		length := step.Length()
		if window := plan[len(plan)-1]; window.Interval != window.Stratum {
			length = window.At(step.End) - window.At(step.Begin)
			step.Guessed = model.Nanos(float64(step.Guessed) * window.Weight())
		}
		s.addStep(step, length)
	}
	for _, stack := range s.order {
		b := s.bucketOf(stack)
		s.add(stack, Time{Work: b.known.Seconds(), Blocked: b.blocked.Seconds(), HandOver: b.handOver.Seconds()})
		if b.sampled == 0 {
			s.add(stack, Time{Work: b.length.Seconds()})
			continue
		}
		for sampled, weight := range b.samples {
			s.add(sampled, Time{Work: b.length.Seconds() * float64(weight) / float64(b.sampled)})
		}
	}
	return s.Path
}

func (s *sums) add(stack model.StackID, time Time) {
	if time != (Time{}) {
		s.ByStack[stack] = s.ByStack[stack].Plus(time)
	}
}

func (s *sums) bucketOf(stack model.StackID) *bucket {
	b, found := s.byStack.Get(uint32(stack), stack)
	if !found {
		b = &bucket{samples: map[model.StackID]model.Nanos{}}
		s.byStack.Put(uint32(stack), stack, b)
		s.order = append(s.order, stack)
	}
	return b
}

func (s *sums) addStep(step *Step, length model.Nanos) {
	segment := &step.Segment
	if step.Outside {
		s.Outside += length
		return
	}
	s.ByThread[step.Thread.ID] += length
	s.Guessed += step.Guessed
	switch {
	case segment.Reason == model.Working:
		b := s.bucketOf(segment.Stack)
		b.length += length
		for sample := range step.timeline.SamplesIn(step.Interval) {
			b.samples[sample.Stack] += sample.CPU + sample.OffCPU
			b.sampled += sample.CPU + sample.OffCPU
		}
	case segment.Reason == model.Unrecorded:
		s.Unrecorded += length
	case segment.Kind == format.WaitInit:
		s.Starting += length
	case segment.Kind == format.WaitFinalize:
		s.Ending += length
	case segment.Reason == model.Known:
		s.bucketOf(segment.Stack).known += length
	case segment.Reason == model.Blocked:
		s.bucketOf(segment.Stack).blocked += length
	case segment.Reason == model.WakeUp:
		s.bucketOf(segment.Stack).handOver += length
	default:
		s.bucketOf(segment.Site).handOver += length
	}
}
