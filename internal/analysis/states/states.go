// Package states says how a thread's time divides among its states.
package states

import (
	"holdup/internal/index"
	"holdup/internal/model"
)

// Totals add up to the thread's life.
type Totals struct {
	Work, OffCPU, Wait, Blocked, Unrecorded model.Nanos
}

// Of totals a thread's states within an interval.
func Of(thread *model.Thread, within model.Interval) Totals {
	defer index.Of(thread).Forget()
	var totals Totals
	var working model.Nanos
	var offCPU float64
	index.Walk(thread, within, func(during model.Interval, leg index.Leg) bool {
		switch {
		case leg.Reason == index.Working:
			working += during.Length()
			for stint := range index.Stints(thread, during) {
				offCPU += float64(stint.Length()) * float64(1-stint.Running)
			}
		case leg.Waits():
			totals.Wait += during.Length()
		case leg.Reason == index.Unrecorded:
			totals.Unrecorded += during.Length()
		case leg.Reason == index.Blocked:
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
