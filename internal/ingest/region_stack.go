package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// RegionState is the regions that a thread is in. They nest in independent stacks: one for functions, one for a
// runtime's calls, and one for each track of annotations.
//
// Elapsed is the thread's running total of recorded, waiting and blocked time. A visit copies it when it opens, and
// takes the difference when it closes. So a wait or a pause costs the same however many regions are open.
type RegionState struct {
	Elapsed model.Elapsed
	// Breaks rises whenever time passes that does not count: a pause, a gap, or time outside OpenUsage.Part.
	Breaks uint32
	// Uncounted says that the present time does not count.
	Uncounted bool

	Functions, Calls RegionStack
	Tracks           []RegionStack
	// Readings has the counters' values so far, and ReadAt is one more than the time of the last reading.
	Readings model.Counts
	ReadAt   model.Nanos

	// scope caches currentScope, if scopeKnown.
	scope      model.ScopeID
	scopeKnown bool
	// regionChanges rises whenever a function or an annotation opens or closes.
	regionChanges uint64
	// lastTrack is the place in Tracks of the one that was last pushed on.
	lastTrack int
}

// RegionStack is one stack of open regions.
type RegionStack struct {
	Track  model.NameID
	Visits []Visit
	// Excess counts the open calls beyond maxNesting. They count as calls, and their time stays with their caller.
	Excess int
	// Readings holds the counters' values at the opening of each visit that has them, one visit's after another's.
	Readings model.Counts
}

// Visit is an open call of a region.
type Visit struct {
	// Start is the thread's Elapsed at the opening, and Breaks its Breaks.
	Start model.Elapsed
	// Inner is the time of the calls that it has made, and Earlier its own time before it was set aside.
	Inner, Earlier model.Nanos
	Region         model.RegionID
	Path           model.PathID
	Breaks         uint32
	// scope caches the scope of the stack's visits up to this one, or is 0.
	scope model.ScopeID
	// Level is the nesting level that its push gave.
	Level int32
	// Counters is how many of the stack's Readings are its own.
	Counters uint8
	// Outermost says that it is inside no other call of its region.
	Outermost bool
	// Folded says that it shares its caller's path, as a direct recursion does.
	Folded  bool
	Opening opening
}

// opening says how a visit began.
type opening uint8

const (
	called    opening = iota
	uncounted         // called, at a time that does not count
	resumed           // it had been set aside
	found             // it began before the stream's events, or was counted in earlier totals
)

// closing says how a visit ended.
type closing uint8

const (
	returned closing = iota
	setAside         // it will be resumed, as a suspended task's regions are
	unseen           // its end is not in the stream
)

// elapse adds the time from Now until then to Elapsed, as far as it counts.
func (t *Thread) elapse(until model.Nanos, doing format.WaitKind) {
	length, part := until-t.Now, &t.usage.Part
	t.Uncounted = until < part.Begin || until >= part.End
	if t.Uncounted || t.Now < part.Begin {
		counted := model.Interval{Begin: t.Now, End: until}.Within(*part).Length()
		if counted != length {
			t.Breaks++
		}
		length = counted
	}
	t.Elapsed.Time += length
	switch {
	case doing == format.WaitWork:
	case model.IsBlocked(doing):
		t.Elapsed.Blocked += length
	default:
		t.Elapsed.Wait += length
	}
}

// hasFreshReadings reports whether the counters were read at this very time.
func (t *Thread) hasFreshReadings() bool { return t.ReadAt == t.Now+1 }

// noteRegionChange drops what is cached of the open regions, as one has opened or closed on a stack.
func (t *Thread) noteRegionChange(stack *RegionStack) {
	t.scopeKnown = false
	if stack != &t.Calls {
		t.regionChanges++
	}
}

// pathBelow returns the path of the visits below a depth.
func pathBelow(visits []Visit, depth int) model.PathID {
	if depth == 0 {
		return model.RootPath
	}
	return visits[depth-1].Path
}

// openVisit starts a call of a region. It returns the visit, or nil if the stack is too deep to keep one.
func (t *Thread) openVisit(stack *RegionStack, region model.RegionID, form model.Form, how opening) *Visit {
	total := &t.usage.Regions[region]
	total.Form = max(total.Form, form)
	t.noteRegionChange(stack)
	if how == called && t.Uncounted {
		how = uncounted
		if t.Now < t.usage.Counted {
			how = found
		}
	}
	depth := len(stack.Visits)
	if depth == cap(stack.Visits) && !t.deepen(stack) {
		if how == called {
			total.Calls++
		}
		return nil
	}
	caller := pathBelow(stack.Visits, depth)
	path := t.reader.pathOf(caller, region)
	stack.Visits = stack.Visits[:depth+1]
	v := &stack.Visits[depth]
	v.reset(region, path, path == caller, total.open == 0)
	v.Start = t.Elapsed
	v.Breaks = t.Breaks
	v.Opening = how
	total.open++
	if t.hasFreshReadings() && v.Outermost {
		stack.Readings = append(stack.Readings, t.Readings...)
		v.Counters = uint8(len(t.Readings))
	}
	if t.watch != nil {
		t.watch.Open(t.watch.edge(t, stack, how == called))
	}
	return v
}

// reset prepares a reused visit for a plain call, but for its Start and Breaks. It sets the fields one by one, which is
// faster than assigning a whole Visit.
func (v *Visit) reset(region model.RegionID, path model.PathID, folded, outermost bool) {
	v.Inner, v.Earlier = 0, 0
	v.Region = region
	v.Path = path
	v.scope = 0
	v.Counters = 0
	v.Outermost = outermost
	v.Folded = folded
	v.Opening = called
}

// deepen makes room for one more visit, and reports whether it could.
func (t *Thread) deepen(stack *RegionStack) bool {
	depth := len(stack.Visits)
	if depth >= maxNesting {
		stack.Excess++
		t.usage.PathsCut = true
		return false
	}
	stack.Visits = append(make([]Visit, 0, min(max(2*depth, 2), maxNesting)), stack.Visits...)
	return true
}

// closeVisit ends a stack's innermost visit, if it has one, and adds it to the totals.
func (t *Thread) closeVisit(stack *RegionStack, how closing) {
	depth := len(stack.Visits) - 1
	if depth < 0 || stack.Excess > 0 {
		stack.Excess = max(0, stack.Excess-1)
		return
	}
	if t.watch != nil {
		t.watch.Shut(t.watch.edge(t, stack, how == returned))
	}
	v := &stack.Visits[depth]
	stack.Visits = stack.Visits[:depth]
	t.noteRegionChange(stack)
	total, path := &t.usage.Regions[v.Region], &t.usage.Paths[v.Path]
	spent := t.Elapsed.Since(v.Start)
	total.open--
	total.Self += spent.Time - v.Inner
	if v.Outermost {
		total.Add(spent)
	}
	if !v.Folded {
		path.Time += spent.Time
		path.Wait += spent.Wait
	}
	if depth > 0 {
		stack.Visits[depth-1].Inner += spent.Time
	}
	if v.Opening != called || how != returned || v.Breaks != t.Breaks || v.Counters != 0 {
		t.countUnusualVisit(stack, v, how, spent.Time)
		return
	}
	total.Calls++
	path.Calls++
	total.addLength(spent.Time)
}

// countUnusualVisit counts a closed visit that has counters, or is not the whole of a call.
func (t *Thread) countUnusualVisit(stack *RegionStack, v *Visit, how closing, length model.Nanos) {
	total := &t.usage.Regions[v.Region]
	others := len(stack.Readings) - int(v.Counters)
	atOpening := stack.Readings[others:]
	stack.Readings = stack.Readings[:others]
	seen := length > 0 || v.Opening == called
	if seen && (v.Opening == called || v.Opening == uncounted) {
		total.Calls++
		t.usage.Paths[v.Path].Calls++
	}
	if seen && how == unseen && t.Now < t.usage.Part.End {
		total.Unfinished++
	}
	if how == unseen || v.Breaks != t.Breaks || v.Opening == uncounted {
		return
	}
	if how == returned && v.Opening != found && (seen || !t.Uncounted) {
		total.addLength(v.Earlier + length)
	}
	if seen && len(atOpening) > 0 && t.hasFreshReadings() {
		total.addCounters(atOpening, t.Readings, how == returned)
	}
}

func (t *Thread) eachRegionStack(visit func(*RegionStack)) {
	visit(&t.Calls)
	visit(&t.Functions)
	for i := range t.Tracks {
		visit(&t.Tracks[i])
	}
}

// closeAllVisits ends the open visits, whose own ends will not be seen.
func (t *Thread) closeAllVisits() {
	t.eachRegionStack(func(stack *RegionStack) {
		stack.Excess = 0
		for len(stack.Visits) > 0 {
			t.closeVisit(stack, unseen)
		}
		stack.Visits = nil
	})
}

// countOpenVisits adds step to regionTotal.open for each open visit: 1 when the reader turns to the thread, and -1 when
// it turns to another.
func (t *Thread) countOpenVisits(step int32) {
	t.eachRegionStack(func(stack *RegionStack) {
		for i := range stack.Visits {
			t.usage.Regions[stack.Visits[i].Region].open += step
		}
	})
}
