package blame

import (
	"holdup/internal/index"
	"holdup/internal/model"
)

// MostlyIdle reports whether a thread spent most of an interval waiting for work that nobody had:
// from a thread that was itself blocked on a socket, terminal or poll, or from no thread at all.
func MostlyIdle(ix *index.Index, thread *model.Thread, during model.Interval) bool {
	var spare model.Nanos
	var own index.Leg
	f := follower{ix: ix, weight: 1, pools: newPools(), found: func(part model.Interval, cause *pool) bool {
		if p := pieceOf(part, &own, cause); p.role == idle || p.role == waiting && p.forAnyone() && own.Object != 0 {
			spare += part.Length()
		}
		return true
	}}
	index.Walk(thread, during, func(part model.Interval, leg index.Leg) bool {
		own = leg
		return leg.Reason == index.Working || f.leg(thread, part, &leg)
	})
	return spare > during.Length()/2
}
