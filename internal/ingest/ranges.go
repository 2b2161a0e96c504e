package ingest

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/model"
)

// A range is a region that one call starts and another stops, by an id. Ranges need not nest, and may stop in
// another thread.

// OpenRange is a range that has started and not stopped.
type OpenRange struct {
	Time   model.Nanos
	Region model.RegionID
	// Counts says that it started at a time that counts.
	Counts bool
}

// rangeEdge is the start of a range or, if it has no Region, the stop.
type rangeEdge struct {
	OpenRange
	thread   *Thread
	elapsed  model.Elapsed
	readings model.Counts // nil unless the counters were read at its time
	ordinal  int
	id       uint64
}

func (e *rangeEdge) isStop() bool { return e.Region == 0 }

type rangeKey struct {
	track model.NameID
	id    uint64
}

// pendingRanges holds the edges that still lack their other edge, in the order of reading. Threads are read a chunk at
// a time, so a stop may be read before its start. The edges of one key are either all starts or all stops.
type pendingRanges struct {
	edges map[rangeKey][]rangeEdge
	count int
	full  bool
	// onStop, if set, is called for each range that gets both its edges.
	onStop func(start, stop rangeEdge)
}

// put adds an edge, and reports whether there was room.
func (p *pendingRanges) put(key rangeKey, edge rangeEdge) bool {
	if p.count == maxRanges {
		p.full = true
		return false
	}
	if p.edges == nil {
		p.edges = map[rangeKey][]rangeEdge{}
	}
	p.edges[key] = append(p.edges[key], edge)
	p.count++
	return true
}

// take removes and returns a key's first edge.
func (p *pendingRanges) take(key rangeKey) rangeEdge {
	edges := p.edges[key]
	p.count--
	if len(edges) == 1 {
		delete(p.edges, key)
	} else {
		p.edges[key] = edges[1:]
	}
	return edges[0]
}

func (t *Thread) rangeEdge(region model.RegionID) rangeEdge {
	edge := rangeEdge{OpenRange: OpenRange{Time: t.Now, Region: region, Counts: !t.Uncounted}, thread: t, elapsed: t.Elapsed}
	if t.hasFreshReadings() {
		edge.readings = slices.Clone(t.Readings)
	}
	return edge
}

func (t *Thread) startRange(region model.RegionID, id uint64) {
	r := t.reader
	start := t.rangeEdge(region)
	start.ordinal = t.rangeStarts
	start.id = id
	t.rangeStarts++
	r.Usage.HasRanges = true
	total := &r.Usage.Regions[region]
	total.Form = max(total.Form, model.AsRange)
	key := rangeKey{r.tables.Regions[region].Track, id}
	for edges := r.ranges.edges[key]; len(edges) > 0 && edges[0].isStop(); edges = edges[1:] {
		stop := r.ranges.take(key)
		if stop.Time >= start.Time {
			r.countRange(start, stop)
			return
		}
		r.dropStop(key, stop)
	}
	r.ranges.put(key, start)
}

func (t *Thread) stopRange(track model.NameID, id uint64) {
	r := t.reader
	stop, key := t.rangeEdge(0), rangeKey{track, id}
	switch edges := r.ranges.edges[key]; {
	case len(edges) == 0 || edges[0].isStop():
		if !r.ranges.put(key, stop) {
			r.dropStop(key, stop)
		}
	case edges[0].Time <= stop.Time:
		r.countRange(r.ranges.take(key), stop)
	default:
		r.dropStop(key, stop)
	}
}

// dropStop counts a stop that has no start.
func (r *reader) dropStop(key rangeKey, stop rangeEdge) {
	if stop.Counts {
		r.Usage.addUnmatched(key.track, model.Unmatched{Stops: 1})
	}
}

// keepOpenRanges moves the starts that were never stopped to the summary, until the process's end is known.
func (r *reader) keepOpenRanges() {
	for key, edges := range r.ranges.edges {
		for _, edge := range edges {
			if edge.isStop() {
				r.dropStop(key, edge)
			} else {
				r.Usage.Ranges = append(r.Usage.Ranges, edge.OpenRange)
			}
		}
	}
	slices.SortFunc(r.Usage.Ranges, func(a, b OpenRange) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Region, b.Region)) })
	if r.ranges.full {
		r.Warnings = append(r.Warnings, fmt.Sprintf("over %d ranges were open at once, and the rest are left out; stop each range that is started", maxRanges))
	}
}

// countRange adds a range to the totals. It has waiting time and counters only if it stops in the thread that started it.
func (r *reader) countRange(start, stop rangeEdge) {
	if r.ranges.onStop != nil {
		r.ranges.onStop(start, stop)
	}
	whole := model.Interval{Begin: start.Time, End: stop.Time}
	spent := model.Elapsed{Time: r.countedTime(whole)}
	if start.thread == stop.thread {
		spent = stop.elapsed.Since(start.elapsed)
	}
	if spent.Time == 0 && !start.Counts {
		return
	}
	r.Usage.addRange(start.OpenRange, spent)
	if spent.Time != whole.Length() {
		return
	}
	total := &r.Usage.Regions[start.Region]
	total.addLength(spent.Time)
	if start.thread == stop.thread && start.readings != nil && stop.readings != nil {
		total.addCounters(start.readings, stop.readings, true)
	}
}

func (u *OpenUsage) addRange(start OpenRange, spent model.Elapsed) {
	total := &u.Regions[start.Region]
	total.Add(spent)
	total.Self += spent.Time
	if start.Time >= u.Counted {
		total.Calls++
	}
}

// countedTime returns how much of an interval lies in the time that counts, outside the process's pauses.
func (s *Summary) countedTime(during model.Interval) model.Nanos {
	during = during.Within(s.Usage.Part)
	return during.Length() - model.Covered(s.Pauses, during)
}

// closeRanges ends the ranges that lasted as long as the process.
func (s *Summary) closeRanges(end model.Nanos) {
	u := &s.Usage
	for _, start := range u.Ranges {
		length := s.countedTime(model.Interval{Begin: start.Time, End: end})
		if length == 0 && !start.Counts {
			continue
		}
		u.addRange(start, model.Elapsed{Time: length})
		if end < u.Part.End {
			u.Regions[start.Region].Unfinished++
		}
	}
	u.Ranges = nil
}
