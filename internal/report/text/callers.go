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
	}
	slices.SortStableFunc(groups, func(a, b callerGroup) int {
		return cmp.Or(cmp.Compare(b.Lost, a.Lost), cmp.Compare(b.Wait, a.Wait), cmp.Compare(b.CPU, a.CPU))
	})
	return groups
}

// callers is the answer to --callers: a tree that starts at the function, in which each caller comes once. Times are
// shown only where they divide.
func (p *page) callers(paths []report.CallPath) {
	const mostCallers, deepest, least = 6, 12, 0.02
	all := groupCallers(paths, 0)[0]
	times := func(g *callerGroup) []string {
		return []string{human.Seconds(g.Lost), human.Seconds(g.Wait), human.Seconds(g.CPU)}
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
			case i >= mostCallers, group.Lost <= all.Lost*least && group.Wait <= all.Wait*least && group.CPU <= all.CPU*least:
				hidden += len(group.paths)
			case depth > deepest:
				rows = append(rows, []string{"", "", "", lead + "…"})
				return
			case divides:
				rows = append(rows, append(times(group), lead+short(group.Frames[depth].Function), short(group.Frames[depth].Place())))
				list(group, depth+1, indent+1)
			default:
				rows = append(rows, []string{"", "", "", lead + short(group.Frames[depth].Function), short(group.Frames[depth].Place())})
				list(group, depth+1, indent)
			}
		}
	}
	list(&all, 1, 1)
	p.table(3, []string{"lost", "waited", "cpu", "called from", ""}, rows)
	p.more(hidden, "path")
}
