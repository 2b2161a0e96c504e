package blame

import (
	"holdup/internal/index"
	"holdup/internal/model"
)

// MostlyIdle reports whether a thread spent most of an interval waiting for work that nobody had: from a thread that was
// itself blocked on a socket, terminal or poll, or from no thread at all.
func MostlyIdle(ix *index.Index, thread *model.Thread, during model.Interval) bool {
	var spare model.Nanos
	var own *model.Segment
	f := follower{Reader: ix.NewReader(), weight: 1, ledger: newLedger(), found: func(part model.Interval, cause *bucket) bool {
		var a attributed
		if a.describe(part, own, cause); a.role == idle || a.role == waiting && a.isUnattributed() && own.Object != 0 {
			spare += part.Length()
		}
		return true
	}}
	ix.Timeline(thread).Walk(during, func(part model.Interval, segment *model.Segment) bool {
		own = segment
		return segment.Reason == model.Working || f.follow(thread.ID, part, segment)
	})
	return spare > during.Length()/2
}
