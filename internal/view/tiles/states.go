package tiles

import (
	"iter"
	"math"

	"holdup/internal/analysis/waste"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
)

// stretch is a time in which a thread is in one state.
type stretch struct {
	model.Interval
	state State
	// offCPU is the part of a stretch of work in which the thread had no CPU.
	offCPU model.Nanos
	// segment is nil for time that samples describe. It lasts until the next stretch.
	segment *model.Segment
}

// statesIn yields a thread's stretches within an interval, in order. wastes says which of its samples are not work.
func statesIn(timeline *graph.Timeline, wastes *waste.Table, within model.Interval) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		var owed float64 // the fraction of a nanosecond off-cpu that is in no stretch yet
		sampler := timeline.Sampler()
		timeline.Walk(within, func(during model.Interval, segment *model.Segment) bool {
			if segment.Reason != model.Working {
				return yield(stretch{Interval: during, state: stateOf(segment), segment: segment})
			}
			for part := range sampler.Cut(during) {
				var off float64
				off, owed = math.Modf(owed + float64(part.Length())*float64(1-part.Running))
				working := stretch{Interval: part.Interval, offCPU: max(0, min(model.Nanos(off), part.Length()))}
				// Only the share of the waste is known, and not where between the samples it lies.
				if wasted := model.Nanos(wastedShare(wastes, &part) * float64(part.Length()-working.offCPU)); wasted > 0 {
					working.Begin += wasted
					if !yield(stretch{Interval: model.Interval{Begin: part.Begin, End: working.Begin}, state: wasting}) {
						return false
					}
				}
				if !yield(working) {
					return false
				}
			}
			return true
		})
	}
}

// wastedShare is the part of the CPU time between two samples that did none of the program's work.
func wastedShare(wastes *waste.Table, part *graph.SampleInterval) (share float64) {
	if w := wastes.Of(part.Before); w != nil {
		share += float64(part.Earlier) * w.Share
	}
	if w := wastes.Of(part.After); w != nil {
		share += float64(1-part.Earlier) * w.Share
	}
	return min(1, share)
}

// stateOf returns the state of a segment that needs no samples.
func stateOf(segment *model.Segment) State {
	switch rule := segment.Kind.Rule(); {
	case segment.Reason == model.Known:
		return work
	case segment.Reason == model.Unrecorded:
		return unrecorded
	case segment.Reason == model.Blocked && rule == spec.Idle:
		return idle
	case segment.Reason == model.Blocked:
		return blocked
	case rule == spec.Lock:
		return lockWait
	case rule == spec.Barrier, segment.Kind == format.WaitCollective, segment.Kind == format.WaitFinalize:
		return barrierWait
	case rule == spec.Message:
		return messageWait
	case segment.Kind == format.WaitGPU:
		return gpuWait
	case segment.Kind == format.WaitSpin:
		return spinning
	}
	return otherWait
}
