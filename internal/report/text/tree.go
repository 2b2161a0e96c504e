package text

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// callTree shows the longest nodes. None is longer than its parent, which comes before it, so they hang together.
func (p *page) callTree(r *report.Report) {
	const deepest = 24
	places := make([]int, len(r.CallTree))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(r.CallTree[b].Seconds, r.CallTree[a].Seconds) })
	places = places[:min(p.limit(mostRegions), len(places))]
	slices.Sort(places)
	var rows [][]string
	for _, place := range places {
		node, track := r.CallTree[place], ""
		indent := strings.Repeat("  ", min(node.Depth, deepest))
		if node.Depth > deepest {
			indent += strconv.Itoa(node.Depth) + ": "
		}
		if node.Depth == 0 {
			track = p.name(node.Track)
		}
		rows = append(rows, []string{
			human.Seconds(node.Seconds), human.Seconds(node.Self), human.Seconds(node.Wait), human.Count(node.Calls), indent + p.regionLabel(node.Name), track,
		})
	}
	if len(rows) == 0 {
		p.gap()
		p.line("The trace has no nested regions to make a tree of. --regions shows its ranges, marks and curves.")
		return
	}
	p.table(4, []string{"time", "self", "waited", "calls", "region", "track"}, rows)
	p.more(len(r.CallTree)-len(rows), "path")
	if r.CallTreeCut {
		p.line("  Some paths are too deep or too many, and count as their callers' own time. --regions has all of their calls.")
	}
}
