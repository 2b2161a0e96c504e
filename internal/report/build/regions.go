package build

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/analysis/regions"
	"holdup/internal/model"
	"holdup/internal/report"
)

var regionKinds = map[model.Form]string{
	model.AsMark: report.KindMark, model.AsRange: report.KindRange, model.AsCall: report.KindCall, model.AsFunction: report.KindFunction, model.AsAnnotation: report.KindAnnotation,
}

func (b *builder) addRegions(r *report.Report) {
	all, work, other := b.instrumented, regions.Shares{}, regions.Shares{}
	for _, charge := range b.blamed.Charges {
		switch scope := b.ix.Stacks.Scope(charge.Stack); {
		case charge.Lost <= 0:
		case charge.Detail.Sampled:
			work[scope] += charge.Lost
		default:
			other[scope] += charge.Lost
		}
	}
	all.ChargeLoss(work, other)
	b.chargeGPUToRegions()
	r.Instrumented = report.Instrumented{Regions: make([]report.Region, 0, len(all.Rows)), CallTree: b.callNodes(make([]report.CallNode, 0, len(all.Rows)), all.Tree, 0), CallTreeCut: all.TreeCut, Curves: []report.Curve{}, Unmatched: []report.Unmatched{}}
	for _, row := range slices.SortedFunc(slices.Values(all.Rows), func(x, y *regions.Row) int { return cmp.Or(cmp.Compare(y.Time, x.Time), b.byRegionName(x, y)) }) {
		if row.Calls > 0 || row.Time > 0 {
			r.Regions = append(r.Regions, b.regionRow(row))
		}
		if row.Curve.Values > 0 {
			r.Curves = append(r.Curves, b.curveRow(row))
		}
	}
	for _, track := range slices.Sorted(maps.Keys(all.Unmatched)) {
		r.Unmatched = append(r.Unmatched, report.Unmatched{Track: b.ix.Names[track], Pops: int(all.Unmatched[track].Pops), Stops: int(all.Unmatched[track].Stops)})
	}
	if r.Warnings = append(r.Warnings, all.Missing...); all.ScopesCut {
		r.Warnings = append(r.Warnings, "the code ran in too many different regions, so some lost time is not assigned to any; keep numbers out of their names, or record with --max-depth")
	}
	r.Hints = append(r.Hints, slices.Concat(unmatchedHints(r.Unmatched), tinyFunctionHints(r))...)
}

func (b *builder) byRegionName(x, y *regions.Row) int {
	return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(b.ix.Names[x.Track], b.ix.Names[y.Track]), cmp.Compare(x.Module, y.Module), cmp.Compare(x.File, y.File))
}

func (b *builder) regionRow(row *regions.Row) report.Region {
	region := report.Region{
		Name: row.Name, Track: b.ix.Names[row.Track], Kind: regionKinds[row.Form], File: row.Place.File, Line: row.Place.Line, Module: row.Place.Module,
		Calls: int(row.Calls), Marks: int(row.Marks), Unfinished: int(row.Unfinished), Seconds: row.Time.Seconds(), Self: row.Self.Seconds(),
		Wait: row.Wait.Seconds(), Blocked: row.Blocked.Seconds(), Lost: row.Lost, Counted: int(row.Counted),
		GPU: row.GPU, GPUIdle: row.GPUIdle,
	}
	if h := &row.Lengths; h.Count() > 0 {
		region.Lengths, region.Histogram = report.LengthsOf(h), h
	}
	if len(row.Counters) > 0 {
		region.Counters = map[string]uint64{}
		for _, count := range row.Counters {
			region.Counters[b.ix.Names[count.Counter]] = count.Value
		}
		region.IPC = report.PerCycle(region.Counters)
	}
	return region
}

func (b *builder) curveRow(row *regions.Row) report.Curve {
	curve := report.Curve{Name: row.Name, Track: b.ix.Names[row.Track], Values: int(row.Curve.Values)}
	if c := row.Curve; c.Finite > 0 {
		curve.Min, curve.Mean, curve.Max, curve.Last = &c.Min, &c.Mean, &c.Max, &c.Last
	}
	return curve
}

// callNodes appends a node's descendants, the longest first.
func (b *builder) callNodes(nodes []report.CallNode, parent *regions.Node, depth int) []report.CallNode {
	slices.SortFunc(parent.Children, func(x, y *regions.Node) int { return cmp.Or(cmp.Compare(y.Time, x.Time), b.byRegionName(x.Row, y.Row)) })
	for _, n := range parent.Children {
		nodes = append(nodes, report.CallNode{Depth: depth, Name: n.Row.Name, Track: b.ix.Names[n.Row.Track], Calls: int(n.Calls), Seconds: n.Time.Seconds(), Self: n.Self().Seconds(), Wait: n.Wait.Seconds()})
		before := len(nodes)
		if nodes = b.callNodes(nodes, n, depth+1); len(nodes) == before && n.Calls == 0 && n.Time == 0 {
			nodes = nodes[:before-1] // it ran only outside the reported part
		}
	}
	return nodes
}
