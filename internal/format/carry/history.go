package carry

import (
	"slices"

	"holdup/internal/format"
)

// WithoutHistory removes the definitions that a cut at this CLOCK_MONOTONIC makes useless: any earlier cut, the
// clock pairs before it except the first and the last, and each thread's pauses before it except the last.
func WithoutHistory(definitions []*format.Event, cut int64) []*format.Event {
	isPast := func(event *format.Event) bool { return int64(event.Numbers[0]) < cut }
	isLater := func(event, than *format.Event) bool { return than == nil || event.Numbers[0] > than.Numbers[0] }
	var firstPair, lastPair *format.Event
	lastWindows := map[uint64]*format.Event{}
	for _, event := range definitions {
		switch {
		case event.Kind == format.KindClock && isPast(event):
			if firstPair == nil || isLater(firstPair, event) {
				firstPair = event
			}
			if isLater(event, lastPair) {
				lastPair = event
			}
		case event.Kind == format.KindWindow && isPast(event):
			if thread := event.Window().Thread; isLater(event, lastWindows[thread]) {
				lastWindows[thread] = event
			}
		}
	}
	return slices.DeleteFunc(definitions, func(event *format.Event) bool {
		switch event.Kind {
		case format.KindClock:
			return isPast(event) && event != firstPair && event != lastPair
		case format.KindWindow:
			return isPast(event) && event != lastWindows[event.Window().Thread]
		}
		return event.Kind == format.KindCut
	})
}
