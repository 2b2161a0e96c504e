package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// recentCalls is a direct-mapped cache of the region and path that an enter leads to, by the caller's path and the
// probe's id of the function.
type recentCalls [1 << recentCallBits]recentCall

type recentCall struct {
	id           uint64
	caller, path model.PathID
	region       model.RegionID
}

const recentCallBits = 12

// find returns an enter's slot, and whether the slot holds that enter.
func (r *recentCalls) find(caller model.PathID, id uint64) (slot *recentCall, known bool) {
	const golden = 0x9e3779b1
	slot = &r[(uint32(caller)*golden+uint32(id))*golden>>(32-recentCallBits)]
	return slot, slot.id == id && slot.caller == caller && slot.region != 0
}

// takeCalls takes a run of enters and leaves. It takes one in the general way, and then as many as it can in the fast way.
func (t *Thread) takeCalls(edges []format.CallEdge) {
	r := t.reader
	if r.recentCalls == nil {
		r.recentCalls = new(recentCalls)
	}
	for len(edges) > 0 {
		t.advance(r.timeOf(edges[0].Ticks))
		if id := edges[0].Region; id == format.Returns {
			t.closeVisit(&t.Functions, returned)
		} else if v := t.openVisit(&t.Functions, r.rowOf(id), model.AsFunction, called); v != nil {
			caller := pathBelow(t.Functions.Visits, len(t.Functions.Visits)-1)
			slot, _ := r.recentCalls.find(caller, id)
			*slot = recentCall{id, caller, v.Path, v.Region}
		}
		edges = edges[1:]
		if len(edges) == 0 || len(t.Waits) > 0 || t.Uncounted || t.Functions.Excess > 0 || t.ReadAt > t.Now {
			continue
		}
		if t.watch != nil {
			edges = edges[t.watch.showPlainCalls(t, edges):]
		} else {
			edges = edges[t.takePlainCalls(edges):]
		}
	}
}

// takePlainCalls does what advance, openVisit and closeVisit do, for as long as the thread only works and nothing
// is new or unusual, and returns how many edges it took. Its loop calls nothing, so its state stays in registers.
func (t *Thread) takePlainCalls(edges []format.CallEdge) (taken int) {
	line, recent := &t.reader.clock.Line, t.reader.recentCalls
	totals, paths := t.usage.Regions, t.usage.Paths
	visits, depth := t.Functions.Visits[:cap(t.Functions.Visits)], len(t.Functions.Visits)
	now, until := t.Now, t.plainUntil()
	toElapsed := t.Elapsed.Time - t.Now
	for ; taken < len(edges); taken++ {
		edge := &edges[taken]
		nanos, onLine := line.At(edge.Ticks)
		if !onLine || model.Nanos(nanos) < now || model.Nanos(nanos) >= until {
			break
		}
		elapsed := model.Nanos(nanos) + toElapsed
		if edge.Region != format.Returns {
			slot, known := recent.find(pathBelow(visits, depth), edge.Region)
			if !known || depth == len(visits) {
				break
			}
			v, total := &visits[depth], &totals[slot.region]
			v.reset(slot.region, slot.path, slot.path == slot.caller, total.open == 0)
			v.Start = model.Elapsed{Time: elapsed, Wait: t.Elapsed.Wait, Blocked: t.Elapsed.Blocked}
			v.Breaks = t.Breaks
			total.open++
			now = model.Nanos(nanos)
			depth++
			continue
		}
		if depth == 0 {
			break
		}
		v := &visits[depth-1]
		total, path := &totals[v.Region], &paths[v.Path]
		length := elapsed - v.Start.Time
		if v.Opening != called || v.Counters != 0 || v.Breaks != t.Breaks || v.Start.Wait != t.Elapsed.Wait || v.Start.Blocked != t.Elapsed.Blocked ||
			!total.Lengths.AddIfWithin(length) {
			break
		}
		total.open--
		total.Calls++
		path.Calls++
		total.Self += length - v.Inner
		if v.Outermost {
			total.Time += length
		}
		if !v.Folded {
			path.Time += length
		}
		now = model.Nanos(nanos)
		depth--
		if depth > 0 {
			visits[depth-1].Inner += length
		}
	}
	t.endPlainCalls(now, depth)
	return taken
}

// plainUntil returns the time from which a fast path must give way to advance: the next pause, or the end of the time
// that counts.
func (t *Thread) plainUntil() model.Nanos {
	if len(t.PauseEdges) > 0 {
		return min(t.usage.Part.End, t.PauseEdges[0])
	}
	return t.usage.Part.End
}

// endPlainCalls stores the time and depth that a run of plain calls has reached.
func (t *Thread) endPlainCalls(now model.Nanos, depth int) {
	t.Elapsed.Time += now - t.Now
	t.Unread += now - t.Now
	t.Now = now
	t.noteRegionChange(&t.Functions)
	t.Functions.Visits = t.Functions.Visits[:depth]
}
