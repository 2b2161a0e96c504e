package text

import (
	"cmp"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// callerGroup is the paths that agree in their first few functions. Its Frames are those of the largest.
type callerGroup struct {
	report.CallPath
	paths []report.CallPath
}

// groupCallers merges the paths, which come largest first, that have the same function at a depth.
func groupCallers(paths []report.CallPath, depth int) (groups []callerGroup) {
	places := map[string]int{}
	for _, path := range paths {
		if depth >= len(path.Frames) {
			continue
		}
		at, known := places[path.Frames[depth].Function]
		if !known {
			at = len(groups)
			places[path.Frames[depth].Function] = at
			groups = append(groups, callerGroup{CallPath: report.CallPath{Frames: path.Frames}})
		}
		group := &groups[at]
		group.paths = append(group.paths, path)
		group.Lost += path.Lost
		group.Wait += path.Wait
		group.CPU += path.CPU
		group.GPU += path.GPU
		group.GPUIdle += path.GPUIdle
	}
	slices.SortStableFunc(groups, func(a, b callerGroup) int {
		return cmp.Or(cmp.Compare(b.GPUIdle, a.GPUIdle), cmp.Compare(b.GPU, a.GPU), cmp.Compare(b.Lost, a.Lost), cmp.Compare(b.Wait, a.Wait), cmp.Compare(b.CPU, a.CPU))
	})
	return groups
}

// callers is the answer to --callers: a tree that starts at the function, in which each caller comes once. Times are
// shown only where they divide.
func (p *page) callers(paths []report.CallPath) {
	const mostCallers, deepest, least = 6, 12, 0.02
	all := groupCallers(paths, 0)[0]
	heading := []string{"lost", "waited", "cpu"}
	if all.GPU+all.GPUIdle > 0 {
		heading = append(heading, gpuColumns...)
	}
	times := func(g *callerGroup) []string {
		cells := []string{human.Seconds(g.Lost), human.Seconds(g.Wait), human.Seconds(g.CPU), human.Seconds(g.GPU), human.Seconds(g.GPUIdle)}
		return cells[:len(heading)]
	}
	noTimes := func(cells ...string) []string { return append(make([]string, len(heading)), cells...) }
	isSmall := func(g *callerGroup) bool {
		return g.Lost <= all.Lost*least && g.Wait <= all.Wait*least && g.CPU <= all.CPU*least && g.GPU <= all.GPU*least && g.GPUIdle <= all.GPUIdle*least
	}
	rows := [][]string{append(times(&all), short(all.Frames[0].Function))}
	hidden := 0
	var list func(callee *callerGroup, depth, indent int)
	list = func(callee *callerGroup, depth, indent int) {
		groups := groupCallers(callee.paths, depth)
		divides := len(groups) > 1 || len(groups) == 1 && len(groups[0].paths) < len(callee.paths)
		for i := range groups {
			group, lead := &groups[i], strings.Repeat("  ", indent)+"← "
			switch {
			case i >= mostCallers, isSmall(group):
				hidden += len(group.paths)
			case depth > deepest:
				rows = append(rows, noTimes(lead+"…"))
				return
			case divides:
				rows = append(rows, append(times(group), lead+short(group.Frames[depth].Function), short(group.Frames[depth].Place())))
				list(group, depth+1, indent+1)
			default:
				rows = append(rows, noTimes(lead+short(group.Frames[depth].Function), short(group.Frames[depth].Place())))
				list(group, depth+1, indent)
			}
		}
	}
	list(&all, 1, 1)
	p.table(len(heading), append(heading, "called from", ""), rows)
	p.more(hidden, "path")
}
