package ingest

import "holdup/internal/model"

// OpenUsage is a process's model.Usage while calls and ranges may still be open. Its Totals are in Regions until then.
type OpenUsage struct {
	model.Usage
	Regions []regionTotal // indexed by RegionID
	// Ranges are those that started and were never stopped.
	Ranges []OpenRange
	// Part is the time that counts: all after the cut, or what UsageWithin was asked for.
	Part model.Interval
	// Counted is the time before which calls have been counted elsewhere. Those add only their time.
	Counted model.Nanos
}

// regionTotal is a region's total, with the state that reading needs for each call.
type regionTotal struct {
	model.RegionTotal
	// open counts its open calls in the thread that is being read.
	open int32
	// The path and scope of its last call usually save a search for those of the next.
	lastPath  model.PathID
	lastScope model.ScopeID
}

// result returns the finished totals, in a value that does not keep the summary in memory.
func (u *OpenUsage) result() *model.Usage {
	usage := u.Usage
	usage.PathsCut = usage.PathsCut || usage.Paths[model.CutPath].Calls > 0
	usage.Totals = make([]model.RegionTotal, len(u.Regions))
	for id := range u.Regions {
		usage.Totals[id] = u.Regions[id].RegionTotal
	}
	return &usage
}

func (u *OpenUsage) addUnmatched(track model.NameID, more model.Unmatched) {
	if u.Unmatched == nil {
		u.Unmatched = map[model.NameID]model.Unmatched{}
	}
	u.Unmatched[track] = u.Unmatched[track].Plus(more)
}

func (u *OpenUsage) addValue(region model.RegionID, value float64, now model.Nanos) {
	if u.Curves == nil {
		u.Curves = map[model.RegionID]model.Curve{}
	}
	curve := u.Curves[region]
	curve.Add(value, now)
	u.Curves[region] = curve
}

func (t *regionTotal) addLength(length model.Nanos) {
	if !t.Lengths.AddIfWithin(length) {
		t.Lengths.Add(length, 1)
	}
}

// addCounters adds the rise between two readings of one thread's counters. The later may have more, at its end.
func (t *regionTotal) addCounters(before, after model.Counts, callEnds bool) {
	for i, count := range after[:min(len(before), len(after))] {
		t.Counters.Add(count.Counter, count.Value-before[i].Value)
	}
	if callEnds {
		t.Counted++
	}
}

type pathKey struct {
	caller model.PathID
	region model.RegionID
}

// pathOf returns the path of a region that is called from a path, and adds it to the call tree if it is new.
func (r *reader) pathOf(callerID model.PathID, region model.RegionID) model.PathID {
	u := &r.Usage
	caller := &u.Paths[callerID]
	if callerID == model.CutPath || caller.Region == region {
		return callerID
	}
	last := &u.Regions[region].lastPath
	if *last != model.RootPath && u.Paths[*last].Caller == callerID {
		return *last
	}
	key := pathKey{callerID, region}
	if path, known := r.paths[key]; known {
		*last = path
		return path
	}
	if len(u.Paths) >= model.MaxPaths || caller.Depth >= model.MaxPathDepth {
		return model.CutPath
	}
	path := model.PathID(len(u.Paths))
	u.Paths = append(u.Paths, model.Path{Caller: callerID, Region: region, Depth: caller.Depth + 1})
	r.paths[key] = path
	return path
}
