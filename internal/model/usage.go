package model

import "slices"

// Usage is the totals of a process's regions. Its size grows with regions and call paths, and not with events.
// Its ids are local.
type Usage struct {
	Totals []RegionTotal // indexed by RegionID
	Paths  []Path        // indexed by PathID, each after its caller
	Curves map[RegionID]Curve
	// Unmatched counts, by track, the pops and stops that had nothing to end.
	Unmatched map[NameID]Unmatched
	HasRanges bool
	// PathsCut says that some calls are in no path, and ScopesCut that some stacks lack their scope.
	PathsCut, ScopesCut bool
}

// Elapsed is recorded time, with the parts of it that a thread waited and was blocked.
type Elapsed struct{ Time, Wait, Blocked Nanos }

// Add adds another.
func (e *Elapsed) Add(other Elapsed) {
	e.Time += other.Time
	e.Wait += other.Wait
	e.Blocked += other.Blocked
}

// Since returns how much has been added to an earlier value.
func (e Elapsed) Since(start Elapsed) Elapsed {
	return Elapsed{e.Time - start.Time, e.Wait - start.Wait, e.Blocked - start.Blocked}
}

// RegionTotal sums a region's calls. A call inside another of the same region adds no Elapsed and no Counters.
type RegionTotal struct {
	Form  Form
	Calls int64
	Elapsed
	// Self is the time outside the regions that it called.
	Self Nanos
	// Lengths has only the calls that were recorded from start to end.
	Lengths           Histogram
	Marks, Unfinished int64
	// Counters has the rise of each counter over Counted of the calls.
	Counters Counts
	Counted  int64
}

// Merge adds another's calls, whose counters must have the same ids.
func (t *RegionTotal) Merge(other *RegionTotal) {
	t.Form = max(t.Form, other.Form)
	t.Calls += other.Calls
	t.Add(other.Elapsed)
	t.Self += other.Self
	t.Lengths.Merge(&other.Lengths)
	t.Marks += other.Marks
	t.Unfinished += other.Unfinished
	t.Counted += other.Counted
	for _, count := range other.Counters {
		t.Counters.Add(count.Counter, count.Value)
	}
}

// The limits of a process's call tree. Calls beyond them still count in their regions' totals.
const (
	MaxPaths     = 100_000
	MaxPathDepth = 256
)

// PathID is a path's place in Usage.Paths.
type PathID int32

// The paths that stand for no region come before FirstPath.
const (
	RootPath PathID = iota
	CutPath         // counts the calls that the tree has no room for
	FirstPath
)

// Path is a node of the call tree: a region, as reached through one chain of others. A region that calls itself
// directly stays in its path.
type Path struct {
	Caller PathID
	Region RegionID
	Calls  int64
	Time   Nanos
	Wait   Nanos
	Depth  int32
}

// Unmatched counts one track's surplus pops and stops.
type Unmatched struct{ Pops, Stops int64 }

// Plus adds two.
func (u Unmatched) Plus(more Unmatched) Unmatched {
	return Unmatched{u.Pops + more.Pops, u.Stops + more.Stops}
}

// Count is how much a counter rose.
type Count struct {
	Counter NameID
	Value   uint64
}

// Counts has each counter once.
type Counts []Count

// maxCounters bounds Counts. It is far more than a processor has.
const maxCounters = 64

// Add raises a counter. A new one goes at the end.
func (c *Counts) Add(counter NameID, value uint64) {
	if at := slices.IndexFunc(*c, func(count Count) bool { return count.Counter == counter }); at >= 0 {
		(*c)[at].Value += value
	} else if len(*c) < maxCounters {
		*c = append(*c, Count{counter, value})
	}
}
