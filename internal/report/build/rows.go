package build

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/regions"
	"holdup/internal/model"
	"holdup/internal/report"
)

// tally finds the value with the most weight. The first to reach it wins a tie.
type tally[T comparable] struct {
	weights map[T]float64
	best    T
	total   float64
}

func (t *tally[T]) add(value T, weight float64) {
	if t.weights == nil {
		t.weights, t.best = map[T]float64{}, value
	}
	t.total += weight
	if t.weights[value] += weight; t.weights[value] > t.weights[t.best] {
		t.best = value
	}
}

// majority returns the value that has over half of the weight, or the zero value.
func (t *tally[T]) majority() (value T) {
	if t.weights[t.best] > t.total/2 {
		return t.best
	}
	return value
}

func byName(a, b report.Code) int {
	return cmp.Or(cmp.Compare(a.Function, b.Function), cmp.Compare(a.Module, b.Module))
}

// costs sums seconds by function, largest first.
func (b *builder) costs(seconds map[model.StackID]float64) []report.Cost {
	type group struct {
		place  tally[report.Code]
		python pythonCallees
	}
	groups := map[model.Function]*group{}
	for _, stack := range slices.Sorted(maps.Keys(seconds)) {
		function := b.ix.Stacks.Function(stack)
		if groups[function] == nil {
			groups[function] = &group{}
		}
		groups[function].place.add(b.codeAt(stack), seconds[stack])
		groups[function].python.add(b.ix.Stacks, stack, seconds[stack])
	}
	costs := []report.Cost{}
	for _, g := range groups {
		costs = append(costs, report.Cost{Code: g.python.withNative(g.place.best), Seconds: g.place.total})
	}
	slices.SortFunc(costs, func(a, b report.Cost) int { return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), byName(a.Code, b.Code)) })
	return costs
}

// blameGroup is the charges of one function and kind.
type blameGroup struct {
	wait, lost float64
	inLibcLock float64
	place      tally[report.Code]
	callee     tally[string]
	python     pythonCallees
	detail     tally[*blame.Detail]
	scopes     regions.Shares
}

func (b *builder) addCharge(g *blameGroup, charge *blame.Charge) {
	weight := charge.Weight()
	g.wait, g.lost = g.wait+charge.Wait, g.lost+charge.Lost
	g.place.add(b.codeAt(charge.Stack), weight)
	g.callee.add(b.ix.Stacks.Callee(charge.Stack), weight)
	g.python.add(b.ix.Stacks, charge.Stack, weight)
	g.detail.add(charge.Detail, weight)
	g.scopes[b.ix.Stacks.Scope(charge.Stack)] += weight
	if b.ix.Stacks.InLibcLock(charge.Stack) {
		g.inLibcLock += weight
	}
}

func (b *builder) blameRows(charges []blame.Charge) []report.Blame {
	type key struct {
		model.Function
		kind blame.Kind
	}
	groups := map[key]*blameGroup{}
	for _, charge := range charges {
		if charge.Weight() == 0 {
			continue
		}
		at := key{b.ix.Stacks.Function(charge.Stack), charge.Kind}
		if groups[at] == nil {
			groups[at] = &blameGroup{scopes: regions.Shares{}}
		}
		b.addCharge(groups[at], &charge)
	}
	rows := []report.Blame{}
	for at, g := range groups {
		row := report.Blame{Code: g.python.withNative(g.place.best), Kind: at.kind.String(), Wait: g.wait, Lost: g.lost, Note: b.note(at.kind, g)}
		row.Figures.LastArrivals = b.lastArrivals(at.kind, g)
		if region := b.instrumented.Enclosing(g.scopes); region != nil {
			row.Region = region.Name
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b report.Blame) int {
		return cmp.Or(cmp.Compare(b.Lost, a.Lost), cmp.Compare(b.Wait, a.Wait), byName(a.Code, b.Code), cmp.Compare(a.Kind, b.Kind))
	})
	return rows
}
