package replay

import (
	"sort"

	"holdup/internal/analysis/windows"
	"holdup/internal/model"
)

// timescale turns the run's times into those of the task lists. Without windows they are the same. With them, each window
// is stretched over its whole stratum, and what lies between windows takes no time. So the replay is of a run as long as
// the real one, made of the windows alone.
type timescale struct {
	plan windows.Plan
	// window is the one that was used last, and weight its weight.
	window windows.Window
	weight float64
}

func (s *timescale) of(time model.Nanos) model.Nanos {
	if s.plan == nil {
		return time
	}
	return s.stretched(time)
}

func (s *timescale) stretched(time model.Nanos) model.Nanos {
	s.turnTo(time)
	switch w := &s.window; {
	case time <= w.Begin:
		return min(w.Stratum.Begin, time)
	case time >= w.End:
		return max(w.Stratum.End, time)
	default:
		return w.Stratum.Begin + model.Nanos(float64(time-w.Begin)*s.weight)
	}
}

func (s *timescale) turnTo(time model.Nanos) {
	if time < s.window.Stratum.Begin || time >= s.window.Stratum.End {
		s.window = s.plan[sort.Search(len(s.plan)-1, func(i int) bool { return s.plan[i].Stratum.End > time })]
		s.weight = s.window.Weight()
	}
}

// gapAround returns the time between two windows that a time lies in, which is empty if it lies in a window.
func (s *timescale) gapAround(time model.Nanos) model.Interval {
	if s.plan == nil {
		return model.Interval{}
	}
	if s.turnTo(time); time >= s.window.Begin && time < s.window.End {
		return model.Interval{}
	}
	gap := model.Always
	next := sort.Search(len(s.plan), func(i int) bool { return s.plan[i].End > time })
	if next > 0 {
		gap.Begin = s.plan[next-1].End
	}
	if next < len(s.plan) {
		gap.End = s.plan[next].Begin
	}
	return gap
}
