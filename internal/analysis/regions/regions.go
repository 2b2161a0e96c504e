// Package regions adds up all processes' instrumented functions, annotations and calls, and
// tells which of them the blamed code ran in.
package regions

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// Row is all regions of one track and name.
type Row struct {
	model.RegionKey
	model.RegionTotal
	Place model.Frame
	Curve model.Curve
	// Lost is the seconds charged to code inside it.
	Lost float64
	// GPU is the seconds of the operations that were launched inside it, and GPUIdle the devices' idle time that is charged to it.
	GPU, GPUIdle float64
}

// Summary is a run's regions, or a part's.
type Summary struct {
	// Rows are in no particular order, and include those that were only defined.
	Rows      []*Row
	Tree      *Node
	Unmatched map[model.NameID]model.Unmatched
	// TreeCut says that some calls are not in the tree, and ScopesCut that some code's regions are not known.
	TreeCut, ScopesCut bool
	// Missing says what could not be read.
	Missing []string

	trace *model.Trace
	rows  []*Row // by RegionID
	nodes map[nodeKey]*Node
}

// Analyze sums the regions within an interval. If that continues another, it leaves that one the calls that began there.
func Analyze(ctx context.Context, trace *model.Trace, within model.Interval, continues bool) *Summary {
	s := &Summary{trace: trace, Tree: &Node{}, Unmatched: map[model.NameID]model.Unmatched{}, nodes: map[nodeKey]*Node{}}
	s.makeRows()
	if within.End >= trace.Length {
		within.End = math.MaxInt64 // what happens at the last instant counts too
	}
	resolver := symbol.NewResolver()
	for _, p := range trace.Processes {
		usage, err := ingest.UsageWithin(ctx, p, resolver, within, continues)
		if err != nil {
			s.Missing = append(s.Missing, fmt.Sprintf("the regions of %s are left out, since it cannot be read again: %v", filepath.Base(p.Stream), err))
			continue
		}
		s.add(usage, &p.Translation)
		s.ScopesCut = s.ScopesCut || p.Usage.ScopesCut
	}
	return s
}

func (s *Summary) makeRows() {
	byKey := map[model.RegionKey]*Row{}
	for id := range model.RegionID(len(s.trace.Regions)) {
		key := s.trace.RegionKey(id)
		if byKey[key] == nil {
			byKey[key] = &Row{RegionKey: key, Place: s.trace.RegionFrame(id)}
			s.Rows = append(s.Rows, byKey[key])
		}
		s.rows = append(s.rows, byKey[key])
	}
}

func (s *Summary) add(usage *model.Usage, ids *model.Translation) {
	rowOf := func(id model.RegionID) *Row { return s.rows[ids.RegionOf(uint64(id))] }
	for id, total := range usage.Totals {
		total.Counters = slices.Clone(total.Counters)
		for i, count := range total.Counters {
			total.Counters[i].Counter = ids.NameOf(uint64(count.Counter))
		}
		rowOf(model.RegionID(id)).Merge(&total)
	}
	for _, id := range slices.Sorted(maps.Keys(usage.Curves)) {
		curve := usage.Curves[id]
		curve.LastTime = ids.Time(curve.LastTime)
		rowOf(id).Curve.Merge(curve)
	}
	for id, more := range usage.Unmatched {
		track := ids.NameOf(uint64(id))
		s.Unmatched[track] = s.Unmatched[track].Plus(more)
	}
	s.addPaths(usage.Paths, rowOf)
	s.TreeCut = s.TreeCut || usage.PathsCut
}

// Shares is an amount for each scope.
type Shares map[model.ScopeID]float64

// ByRow gives each row the amounts of all scopes that it is in, once each. A runtime's calls get none of the work:
// where that has no sample, it has the stack of the call that it led up to.
func (s *Summary) ByRow(work, other Shares) map[*Row]float64 {
	sums := s.sum(other)
	for row, amount := range s.sum(work) {
		if row.Form != model.AsCall {
			sums[row] += amount
		}
	}
	return sums
}

func (s *Summary) sum(shares Shares) map[*Row]float64 {
	sums, last := map[*Row]float64{}, map[*Row]model.ScopeID{}
	for _, scope := range slices.Sorted(maps.Keys(shares)) {
		for region := range s.trace.RegionsIn(scope) {
			if row := s.rows[region]; last[row] != scope {
				sums[row], last[row] = sums[row]+shares[scope], scope
			}
		}
	}
	return sums
}

// ChargeLoss sets the rows' lost time.
func (s *Summary) ChargeLoss(work, other Shares) {
	for row, seconds := range s.ByRow(work, other) {
		row.Lost = seconds
	}
}

// Enclosing returns the innermost annotation, or else function, that holds over half of the shares, or nil.
func (s *Summary) Enclosing(shares Shares) (best *Row) {
	const majority = 0.5 + 1e-6 // so that rounding does not break a tie
	var total float64
	scopes := slices.SortedFunc(maps.Keys(shares), func(a, b model.ScopeID) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
	for _, scope := range scopes {
		total += shares[scope]
	}
	sums, bestForm := s.sum(shares), model.AsCall
	for _, scope := range scopes {
		for region, form := range s.trace.RegionsIn(scope) {
			// Of two that both hold the majority, the inner one holds no more.
			row := s.rows[region]
			if sums[row] > total*majority && (form > bestForm || best != nil && form == bestForm && sums[row] < sums[best] && row.Track == best.Track) {
				best, bestForm = row, form
			}
		}
	}
	return best
}
