package fold

import (
	"slices"

	"holdup/internal/model"
	"holdup/internal/report"
)

// addInstrumented adds the regions and curves of an earlier time, or of other ranks.
func addInstrumented(sum, other *report.Instrumented) {
	sum.Regions = largestFirst(sumRows(sum.Regions, other.Regions, keyOfRegion, addRegion), func(r report.Region) float64 { return r.Seconds })
	sum.CallTree = sumTrees(slices.Concat(sum.CallTree, other.CallTree))
	sum.CallTreeCut = sum.CallTreeCut || other.CallTreeCut
	sum.Curves = sumRows(sum.Curves, other.Curves, func(c *report.Curve) [2]string { return [2]string{c.Name, c.Track} }, addCurve)
	sum.Unmatched = sumRows(sum.Unmatched, other.Unmatched, func(u *report.Unmatched) string { return u.Track }, func(sum, row *report.Unmatched) {
		sum.Pops += row.Pops
		sum.Stops += row.Stops
	})
}

func keyOfRegion(r *report.Region) [3]string { return [3]string{r.Name, r.Track, r.Module} }

func addRegion(sum, row *report.Region) {
	sum.Calls += row.Calls
	sum.Marks += row.Marks
	sum.Unfinished += row.Unfinished
	sum.Counted += row.Counted
	sum.Seconds += row.Seconds
	sum.Self += row.Self
	sum.Wait += row.Wait
	sum.Blocked += row.Blocked
	sum.Lost += row.Lost
	sum.GPU += row.GPU
	sum.GPUIdle += row.GPUIdle
	sum.Counters = sumCounts(sum.Counters, row.Counters)
	sum.IPC = report.PerCycle(sum.Counters)

	lengths := &model.Histogram{}
	for _, part := range []*model.Histogram{sum.Histogram, row.Histogram} {
		if part != nil && part.IsSound() {
			lengths.Merge(part)
		}
	}
	if lengths.Count() > 0 {
		sum.Histogram = lengths
		sum.Lengths = report.LengthsOf(lengths)
	}
}

func addCurve(sum, earlier *report.Curve) {
	isFinite := func(c *report.Curve) bool { return c.Min != nil && c.Mean != nil && c.Max != nil }
	values := sum.Values + earlier.Values
	if !isFinite(sum) {
		*sum = *earlier
	} else if isFinite(earlier) {
		share := float64(earlier.Values) / float64(max(1, values))
		sum.Mean = new(*sum.Mean*(1-share) + *earlier.Mean*share)
		sum.Min = new(min(*sum.Min, *earlier.Min))
		sum.Max = new(max(*sum.Max, *earlier.Max))
	}
	sum.Values = values
}

// sumTrees adds up the nodes that have the same call path, in trees that are listed one after another.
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
		sum.Calls += node.Calls
		sum.Seconds += node.Seconds
		sum.Self += node.Self
		sum.Wait += node.Wait
		path = append(path, sum)
	}
	nodes := []report.CallNode{}
	var list func(*tree)
	list = func(parent *tree) {
		for _, child := range largestFirst(parent.children, func(t *tree) float64 { return t.Seconds }) {
			nodes = append(nodes, child.CallNode)
			list(child)
		}
	}
	list(path[0])
	return nodes
}
