package explain

import (
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
)

// Stall is time in which a link's thread did not work. Kind, Code and Time are those of its longest part, and Time is an
// instant to ask for that part's explanation. Seconds sums the parts of that kind.
type Stall struct {
	// Reason is waited (for the next link's thread), transfer, wake-up, blocked, unrecorded or unknown.
	Reason  string      `json:"reason"`
	Kind    string      `json:"kind"`
	Code    report.Code `json:"code"`
	Time    float64     `json:"time_seconds"`
	Seconds float64     `json:"seconds"`
}

// stall sums a thread's segments that have one reason.
type stall struct {
	total   model.Nanos
	byKind  map[format.WaitKind]model.Nanos
	longest model.Segment
}

func (s *stall) describe(names *build.Namer) *Stall {
	segment := &s.longest
	return &Stall{reasonOf(segment), segment.Kind.String(), names.Code(segment.Site), middle(segment.Interval).Seconds(), s.byKind[segment.Kind].Seconds()}
}

// reasonOf takes a segment that is not work.
func reasonOf(segment *model.Segment) string {
	switch {
	case segment.HasCause():
		return "waited"
	case segment.Reason == model.WakeUp && segment.Kind == format.WaitTransfer:
		return "transfer"
	case segment.Reason == model.WakeUp:
		return "wake-up"
	case segment.Reason == model.Blocked:
		return "blocked"
	case segment.Reason == model.Unrecorded:
		return "unrecorded"
	}
	return "unknown"
}

// stallsIn returns a thread's stalls within an interval, by reason.
func stallsIn(timeline *graph.Timeline, within model.Interval) map[string]stall {
	stalls := map[string]stall{}
	timeline.Walk(within, func(part model.Interval, segment *model.Segment) bool {
		if isWork(segment) {
			return true
		}
		reason := reasonOf(segment)
		s := stalls[reason]
		if s.byKind == nil {
			s.byKind = map[format.WaitKind]model.Nanos{}
		}
		s.total += part.Length()
		s.byKind[segment.Kind] += part.Length()
		if part.Length() > s.longest.Length() {
			s.longest = *segment
			s.longest.Interval = part
		}
		stalls[reason] = s
		return true
	})
	return stalls
}

// mainStall returns the stall in which the cause lost most time beyond the waiter, since time that both lost made neither
// late. It reports whether stalls explain over half of the delay. If not, the cause's work does.
func mainStall(cause, waiter map[string]stall, delay model.Nanos) (main stall, explains bool) {
	var all, most model.Nanos
	for _, reason := range slices.Sorted(maps.Keys(cause)) {
		all += cause[reason].total
		if more := cause[reason].total - waiter[reason].total; more > most {
			main, most = cause[reason], more
		}
	}
	for _, s := range waiter {
		all -= s.total
	}
	return main, all > delay/2
}
