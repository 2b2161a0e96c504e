package blame

import (
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Comparing sides may go through freeSegments in all, and earnedSegments more for each segment of the sweep.
const (
	freeSegments   = 1 << 22
	earnedSegments = 8
	// alwaysAllowed is how many segments, and how many hops, one comparison may take in any case.
	alwaysAllowed = 2 * earnedSegments
)

// comparer explains lateness. It sums what the late and the waiting threads did since they last met, over all waits with
// one pair of call sites. Subtracting round by round would turn sampling noise into blame.
type comparer struct {
	follower
	// allowance is how many more segments it may go through.
	allowance int
	// side is the one that is being followed, of the bucket lateness.
	side, lateness *bucket
	finder         *finder
}

func newComparer(reader *graph.Reader, l *ledger, allowance int) *comparer {
	c := &comparer{follower: follower{Reader: reader, ledger: l, preempted: l.preemptedBucket(reader.Stacks)}, allowance: allowance}
	c.found = func(part model.Interval, cause *bucket) bool {
		c.side.Times.add(cause.id, c.weight*float64(part.Length()))
		if c.finder != nil && c.side == c.lateness.late && c.finder.isCharged(c.lateness) {
			c.finder.ran(c.culprit, part, cause, c.finder.charged[c.lateness.Key], 1)
		}
		return true
	}
	return c
}

// compare adds one whole wait, times a weight, to its bucket.
func (c *comparer) compare(lateness *bucket, waiter model.ThreadID, wait *model.Segment, weight float64) {
	c.lateness = lateness
	late, waiting := c.ledger.sides(lateness)
	late.leadsTo(wait.Stack, weight*float64(wait.End-wait.CauseMet))
	waiting.leadsTo(wait.Site, weight*float64(wait.Begin-wait.Met))
	lateness.Compared += weight * float64(wait.Length())

	// If the late side has waited since they met, what delayed it may be older than their meeting.
	var older model.Nanos
	if wait.Kind.Rule() == spec.Message {
		segments := &c.Of(wait.Cause).Segments
		first, next := segments.After(wait.CauseMet), segments.After(wait.End)
		if own, _ := lastLate(segments, max(first, next-alwaysAllowed), next); own != nil {
			older = min(wait.Met, max(0, wait.CauseMet-own.CauseMet))
		}
	}
	c.addSide(destination{waiting, wait.Site}, waiter, model.Interval{Begin: wait.Met - older, End: wait.Begin}, weight)
	c.addSide(destination{late, wait.Stack}, wait.Cause, model.Interval{Begin: wait.CauseMet - older, End: wait.End}, weight)
}

// lastLate looks back from the segment before next to first, and says how many segments that took. It may find nil.
func lastLate(segments *store.Cursor[model.Segment], first, next int) (late *model.Segment, seen int) {
	for at := next - 1; at >= first; at-- {
		if segment := segments.At(at); segment.Reason == model.Late && !segment.FailedPoll {
			return segment, next - at
		}
	}
	return nil, next - first
}

// addSide takes in what led up to a thread's arrival. Where the thread had itself waited for a late one, it goes on
// backwards along that one. Passing the wait on to its bucket would blur it: of thousands of ranks that wait in one place,
// only a slow rank's neighbours are late for the next meeting.
func (c *comparer) addSide(side destination, thread model.ThreadID, during model.Interval, weight float64) {
	c.side, c.weight = side.bucket, weight
	for hops, atOneInstant := 0, 0; during.Length() > 0; hops++ {
		segments := &c.Of(thread).Segments
		next := segments.After(during.End)
		first := segments.After(during.Begin)
		if count := next - first; count > 2*alwaysAllowed && count > c.allowance {
			part, parts := randomPart(segments, first, count, during)
			c.weight *= float64(parts)
			c.activity(thread, part, side, 0)
			return
		}
		late, seen := lastLate(segments, first, next)
		c.allowance = max(0, c.allowance-seen-1)
		// A damaged trace may lead round in a circle, at one instant.
		atOneInstant++
		if late == nil || late.End < during.End {
			atOneInstant = 0
		}
		if late == nil || atOneInstant > longestChain || hops > alwaysAllowed && c.allowance == 0 {
			c.activity(thread, during, side, 0)
			return
		}
		cause, released := late.Cause, late.End
		if released < during.End {
			c.activity(thread, model.Interval{Begin: released, End: during.End}, side, 0)
		}
		thread, during.End = cause, released
	}
}

// randomPart picks a part of an interval, and says how many such parts there are. That is for a rank that serves
// thousands, each of which would go through all that it did for the others.
func randomPart(segments *store.Cursor[model.Segment], first, count int, during model.Interval) (part model.Interval, parts int) {
	const golden = 0x9e3779b97f4a7c15
	parts = count / alwaysAllowed
	chosen := int(uint64(during.End) * golden >> 33 % uint64(parts))
	part = during
	if chosen > 0 {
		part.Begin = segments.At(first + chosen*alwaysAllowed - 1).End
	}
	if chosen < parts-1 {
		part.End = segments.At(first + (chosen+1)*alwaysAllowed - 1).End
	}
	return part, parts
}
