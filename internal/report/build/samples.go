package build

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/analysis/causes"
	"holdup/internal/model"
	"holdup/internal/report"
)

func (b *builder) addSamples(r *report.Report) {
	r.Commands = b.commandCosts()
	if b.options.TopDown {
		r.TopDown = b.topDown()
	}
	if b.options.Lines {
		r.Lines = b.lineCosts()
	}
}

func (b *builder) commandCosts() (costs []report.CommandCost) {
	if len(b.ix.Commands) == 0 {
		return nil
	}
	seconds := make([]float64, len(b.ix.Commands))
	for _, stack := range slices.Sorted(maps.Keys(b.cpu)) {
		seconds[b.ix.Stacks.Command(stack)] += b.cpu[stack]
	}
	for id := 1; id < len(seconds); id++ {
		if seconds[id] > 0 {
			costs = append(costs, report.CommandCost{Command: b.commandLine(model.CommandID(id)), Seconds: seconds[id]})
		}
	}
	slices.SortStableFunc(costs, func(a, b report.CommandCost) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return costs
}

// lineCosts sums CPU time by source line, largest first. Code without lines has one row for each function.
func (b *builder) lineCosts() []report.Cost {
	costs, places := []report.Cost{}, map[model.Frame]int{}
	for _, stack := range slices.Sorted(maps.Keys(b.cpu)) {
		site := b.ix.Stacks.Site(stack)
		if _, known := places[site]; !known {
			places[site] = len(costs)
			costs = append(costs, report.Cost{Code: codeOf(site)})
		}
		costs[places[site]].Seconds += b.cpu[stack]
	}
	slices.SortStableFunc(costs, func(a, b report.Cost) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return costs
}

// branch is a node of the top-down tree while that is being summed.
type branch struct {
	causes.Step
	lost, cpu float64
	children  []*branch
	byStep    map[causes.Step]*branch
}

func (root *branch) add(path []causes.Step, lost, cpu float64) {
	at := root
	for _, step := range path {
		if at.byStep[step] == nil {
			if at.byStep == nil {
				at.byStep = map[causes.Step]*branch{}
			}
			at.byStep[step] = &branch{Step: step}
			at.children = append(at.children, at.byStep[step])
		}
		at = at.byStep[step]
		at.lost += lost
		at.cpu += cpu
	}
	root.lost += lost
	root.cpu += cpu
}

// topDown lists the tree of lost time and CPU time, without the branches that have under a thousandth of both.
func (b *builder) topDown() []report.Branch {
	const least = 0.001
	root, paths := &branch{}, causes.NewPaths(b.ix.Trace)
	lost := map[model.StackID]float64{}
	for _, charge := range b.blamed.Charges {
		lost[charge.Stack] += charge.Lost
	}
	for _, stack := range slices.Sorted(maps.Keys(lost)) {
		root.add(paths.Steps(stack), lost[stack], 0)
	}
	for _, stack := range slices.Sorted(maps.Keys(b.cpu)) {
		root.add(paths.Steps(stack), 0, b.cpu[stack])
	}
	branches := []report.Branch{}
	var list func(parent *branch, depth int)
	list = func(parent *branch, depth int) {
		slices.SortStableFunc(parent.children, func(a, b *branch) int { return cmp.Or(cmp.Compare(b.lost, a.lost), cmp.Compare(b.cpu, a.cpu)) })
		for _, child := range parent.children {
			switch {
			case child.lost <= root.lost*least && child.cpu <= root.cpu*least:
			case !child.IsFunction() && child.Command == 0 && len(child.children) == 1 && child.children[0].Command != 0:
				list(child, depth) // A program with one command needs no level of its own.
			default:
				branches = append(branches, report.Branch{Depth: depth, Name: b.nameOfStep(child.Step), Module: child.Function.Module, Lost: child.lost, CPU: child.cpu})
				list(child, depth+1)
			}
		}
	}
	list(root, 0)
	return branches
}
