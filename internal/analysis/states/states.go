// Package states says how a thread's time divides among its states.
package states

import (
	"holdup/internal/analysis/capacity"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// Totals add up to the thread's life.
type Totals struct {
	Work, OffCPU, Wait, Blocked, Unrecorded model.Nanos
}

// Add adds the totals of another thread, or of another time.
func (t *Totals) Add(other Totals) {
	*t = Totals{t.Work + other.Work, t.OffCPU + other.OffCPU, t.Wait + other.Wait, t.Blocked + other.Blocked, t.Unrecorded + other.Unrecorded}
}

// OfAll returns some threads' totals within an interval, by ThreadID. A parked pool's waits for work count as blocked.
func OfAll(ix *index.Index, threads []*model.Thread, parked capacity.Parked, within model.Interval) []Totals {
	all := make([]Totals, len(ix.Threads))
	_ = stage.Each(ix.Context(), len(threads), func(i int) error { // ix.Err tells of a failure
		all[threads[i].ID] = totalsOf(ix, threads[i], parked.Rests(threads[i]), within)
		return nil
	})
	return all
}

// Of totals a thread's states within an interval.
func Of(ix *index.Index, thread *model.Thread, within model.Interval) Totals {
	return totalsOf(ix, thread, false, within)
}

func totalsOf(ix *index.Index, thread *model.Thread, rests bool, within model.Interval) Totals {
	var totals Totals
	var working model.Nanos
	var offCPU float64
	timeline := ix.Timeline(thread)
	sampler := timeline.Sampler()
	timeline.Walk(within, func(during model.Interval, segment *model.Segment) bool {
		switch {
		case segment.Reason == model.Working:
			working += during.Length()
			offCPU += sampler.OffCPU(during)
		case rests && capacity.Parks(thread, segment):
			totals.Blocked += during.Length()
		case segment.Waits():
			totals.Wait += during.Length()
		case segment.Reason == model.Unrecorded:
			totals.Unrecorded += during.Length()
		case segment.Reason == model.Blocked:
			totals.Blocked += during.Length()
		default:
			working += during.Length()
		}
		return true
	})
	totals.OffCPU = model.Nanos(offCPU)
	totals.Work = working - totals.OffCPU
	return totals
}
