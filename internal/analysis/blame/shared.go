package blame

import (
	"cmp"
	"math"
	"slices"

	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
)

// longSegment is the shortest segment whose cause may have done enough to be worth following only once.
const longSegment = 10 * model.Millisecond

// isShared reports whether a segment is followed together with others', and not by its own thread. Otherwise a thousand
// parked threads would each go through all that their waker did.
//
// A thread of a parked pool has other claims than the rest, so it shares only what a lock's holds have counted already.
func isShared(segment *model.Segment, parked bool) bool {
	return segment.Reason == model.Queued || !parked && (segment.Reason == model.Held || segment.Reason == model.Awaited) && segment.Length() >= longSegment
}

// sharedKey is the same for the segments that are followed together.
func sharedKey(segment *model.Segment) model.Segment {
	if segment.Reason == model.Queued {
		return model.Segment{Reason: segment.Reason, Object: segment.Object}
	}
	key := model.Segment{Reason: segment.Reason, Cause: segment.Cause, Stack: segment.Stack, Site: segment.Site, Kind: segment.Kind, Tracked: segment.Tracked}
	if segment.Tracked {
		key.Object = segment.Object
	}
	return key
}

// sharedRunners returns runners whose segments each stand for all the threads that wait in one way.
func sharedRunners(ix *index.Index, part *partition) (runners []*runner) {
	for _, lock := range part.locks {
		runners = append(runners, &runner{id: noThread, segments: new(ix.HoldsOf(lock)), key: &model.Segment{Reason: model.Queued, Object: lock}})
	}
	var groups [][]model.Segment
	places := map[model.Segment]int{}
	for _, thread := range part.host.Threads {
		segments := ix.Linked[thread.ID].Segments.Cursor(ix.Store, nil)
		for i := range segments.Longer(longSegment-1, part.during) {
			segment := segments.At(i)
			if segment.Reason == model.Queued || !isShared(segment, part.parked[thread.ID]) {
				continue
			}
			at, known := places[sharedKey(segment)]
			if !known {
				at, groups = len(groups), append(groups, nil)
				places[sharedKey(segment)] = at
			}
			groups[at] = append(groups[at], *segment)
		}
	}
	inMemory := store.New(math.MaxInt64)
	for _, group := range groups {
		table := overlay(inMemory, group)
		runners = append(runners, &runner{id: noThread, segments: new(table.Cursor(inMemory, nil)), key: new(sharedKey(&group[0]))})
	}
	return runners
}

// overlay cuts like segments wherever one begins or ends, and counts those that cover each part.
func overlay(s *store.Store, segments []model.Segment) store.Table[model.Segment] {
	slices.SortStableFunc(segments, func(a, b model.Segment) int { return cmp.Compare(a.Begin, b.Begin) })
	ends := make([]model.Nanos, len(segments))
	for i := range segments {
		ends[i] = segments[i].End
	}
	slices.Sort(ends)

	parts := store.NewBuilder[model.Segment](s, graph.SegmentLayout)
	var part model.Segment
	for begun, ended := 0, 0; ended < len(ends); {
		begins := begun < len(segments) && segments[begun].Begin < ends[ended]
		part.End, part.Waiters = ends[ended], int32(begun-ended)
		if begins {
			part.End = segments[begun].Begin
		}
		if part.Waiters > 0 && part.Length() > 0 {
			parts.Append(part)
		}
		if begins {
			part = segments[begun]
			begun++
		} else {
			part.Begin = part.End
			ended++
		}
	}
	return parts.Finish()
}
