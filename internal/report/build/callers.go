package build

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"holdup/internal/analysis/blame"
	"holdup/internal/model"
	"holdup/internal/report"
)

// callers sums the time of a function and its callees by the path that led to it. The function may be given as one
// of the named causes.
func (b *builder) callers(function string, named []report.Cause, charges []blame.Charge, cpu map[model.StackID]float64) ([]report.CallPath, error) {
	for _, cause := range named {
		if cause.Function != "" && function == cause.Name {
			function = cause.Function
		}
	}
	var paths []report.CallPath
	places := map[string]int{}
	add := func(stack model.StackID, amounts report.CallPath) {
		frames := b.pathTo(function, stack)
		if frames == nil {
			return
		}
		key := fmt.Sprintf("%#v", frames)
		if _, known := places[key]; !known {
			places[key], paths = len(paths), append(paths, report.CallPath{Frames: frames})
		}
		path := &paths[places[key]]
		path.Lost, path.Wait, path.CPU = path.Lost+amounts.Lost, path.Wait+amounts.Wait, path.CPU+amounts.CPU
		path.GPU, path.GPUIdle = path.GPU+amounts.GPU, path.GPUIdle+amounts.GPUIdle
	}
	stacks := slices.Sorted(maps.Keys(cpu))
	for _, stack := range stacks {
		add(stack, report.CallPath{CPU: cpu[stack]})
	}
	for _, charge := range charges {
		add(charge.Stack, report.CallPath{Lost: charge.Lost, Wait: charge.Wait})
		stacks = append(stacks, charge.Stack)
	}
	for stack, amounts := range b.gpuTimesByStack() {
		add(stack, amounts)
		stacks = append(stacks, stack)
	}
	if paths == nil {
		return nil, b.noSuchFunction(function, stacks)
	}
	slices.SortStableFunc(paths, func(a, b report.CallPath) int {
		return cmp.Or(cmp.Compare(b.GPUIdle, a.GPUIdle), cmp.Compare(b.GPU, a.GPU), cmp.Compare(b.Lost, a.Lost), cmp.Compare(b.Wait, a.Wait), cmp.Compare(b.CPU, a.CPU))
	})
	return paths, nil
}

// pathTo returns a function and the user's frames above its outermost call, or nil.
func (b *builder) pathTo(function string, stack model.StackID) (path []report.Code) {
	for frame, system := range b.ix.Stacks.Frames(stack) {
		if frame.Function == function {
			path = []report.Code{{Function: function, Module: frame.Module}}
		} else if path != nil && !system {
			path = append(path, codeOf(frame))
		}
	}
	return path
}

func (b *builder) noSuchFunction(function string, stacks []model.StackID) error {
	const most = 5
	similar := map[string]bool{}
	for _, stack := range stacks {
		for frame := range b.ix.Stacks.Frames(stack) {
			if name, wanted := strings.ToLower(frame.Function), strings.ToLower(function); strings.Contains(name, wanted) || strings.Contains(wanted, name) {
				similar[frame.Function] = true
			}
		}
	}
	if names := slices.Sorted(maps.Keys(similar)); len(names) > 0 {
		return fmt.Errorf("no time was charged under a function named %q; similar names are %q", function, names[:min(most, len(names))])
	}
	return fmt.Errorf("no time was charged under a function named %q; `holdup report --profile` lists the functions", function)
}
