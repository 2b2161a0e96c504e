package fold

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"holdup/internal/report"
)

// addInstrumented takes in the regions of an earlier time, or of other ranks.
func addInstrumented(a *report.Instrumented, b *report.Instrumented) {
	a.Regions = sumRows(a.Regions, b.Regions, keyOfRegion, addRegion)
	slices.SortStableFunc(a.Regions, func(x, y report.Region) int { return cmp.Compare(y.Seconds, x.Seconds) })
	a.CallTree, a.CallTreeCut = sumTrees(slices.Concat(a.CallTree, b.CallTree)), a.CallTreeCut || b.CallTreeCut
	a.Curves = sumRows(a.Curves, b.Curves, func(c *report.Curve) [2]string { return [2]string{c.Name, c.Track} }, addCurve)
	a.Unmatched = sumRows(a.Unmatched, b.Unmatched, func(u *report.Unmatched) string { return u.Track }, func(sum, row *report.Unmatched) {
		sum.Pops, sum.Stops = sum.Pops+row.Pops, sum.Stops+row.Stops
	})
}

func truncateRegions(a *report.Instrumented, rows int, others string) {
	a.Regions = lump(a.Regions, rows, keyOfRegion, addRegion, func(r *report.Region) { r.Name, r.File, r.Line, r.Module = others, "", 0, "" })
	a.Curves = a.Curves[:min(rows, len(a.Curves))]
	if len(a.CallTree) > rows {
		times := make([]float64, len(a.CallTree))
		for i, node := range a.CallTree {
			times[i] = node.Seconds
		}
		slices.Sort(times)
		// No node lasts longer than its parent, so what stays is a tree.
		a.CallTree = slices.DeleteFunc(a.CallTree, func(node report.CallNode) bool { return node.Seconds <= times[len(times)-rows-1] })
		a.CallTreeCut = true
	}
}

func keyOfRegion(r *report.Region) string {
	return strings.Join([]string{r.Name, r.Track, r.Module}, "\x00")
}

func addRegion(r *report.Region, row *report.Region) {
	r.Calls, r.Marks, r.Unfinished, r.Counted = r.Calls+row.Calls, r.Marks+row.Marks, r.Unfinished+row.Unfinished, r.Counted+row.Counted
	r.Seconds, r.Self, r.Wait, r.Blocked, r.Lost = r.Seconds+row.Seconds, r.Self+row.Self, r.Wait+row.Wait, r.Blocked+row.Blocked, r.Lost+row.Lost
	if r.Counters == nil {
		r.Counters = maps.Clone(row.Counters)
	} else {
		for name, count := range row.Counters {
			r.Counters[name] += count
		}
	}
	r.IPC = report.PerCycle(r.Counters)
	if r.Histogram == nil || !r.Histogram.IsSound() {
		r.Histogram, r.Lengths = row.Histogram, row.Lengths
	} else if row.Histogram != nil && row.Histogram.IsSound() {
		r.Histogram.Merge(row.Histogram)
		r.Lengths = report.LengthsOf(r.Histogram)
	}
}

func addCurve(c *report.Curve, earlier *report.Curve) {
	if c.Min == nil || c.Mean == nil || c.Max == nil {
		c.Min, c.Mean, c.Max, c.Last = earlier.Min, earlier.Mean, earlier.Max, earlier.Last
	} else if earlier.Min != nil && earlier.Mean != nil && earlier.Max != nil {
		c.Min, c.Max, c.Mean = new(min(*c.Min, *earlier.Min)), new(max(*c.Max, *earlier.Max)), new(mean(*c.Mean, c.Values, *earlier.Mean, earlier.Values))
	}
	c.Values += earlier.Values
}

// sumTrees adds up the nodes that have one path, in trees that are listed one after another.
func sumTrees(listed []report.CallNode) []report.CallNode {
	type tree struct {
		report.CallNode
		children []*tree
		byName   map[[2]string]*tree
	}
	path := []*tree{{}}
	for _, node := range listed {
		path = path[:min(max(node.Depth+1, 1), len(path))]
		parent, name := path[len(path)-1], [2]string{node.Name, node.Track}
		if parent.byName == nil {
			parent.byName = map[[2]string]*tree{}
		}
		if parent.byName[name] == nil {
			parent.byName[name] = &tree{CallNode: report.CallNode{Depth: len(path) - 1, Name: node.Name, Track: node.Track}}
			parent.children = append(parent.children, parent.byName[name])
		}
		sum := parent.byName[name]
		sum.Calls, sum.Seconds, sum.Self, sum.Wait = sum.Calls+node.Calls, sum.Seconds+node.Seconds, sum.Self+node.Self, sum.Wait+node.Wait
		path = append(path, sum)
	}
	nodes := []report.CallNode{}
	var list func(*tree)
	list = func(parent *tree) {
		slices.SortStableFunc(parent.children, func(a, b *tree) int { return cmp.Compare(b.Seconds, a.Seconds) })
		for _, child := range parent.children {
			nodes = append(nodes, child.CallNode)
			list(child)
		}
	}
	list(path[0])
	return nodes
}
