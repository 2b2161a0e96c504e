package build

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/critical"
	"holdup/internal/analysis/regions"
	"holdup/internal/model"
	"holdup/internal/report"
)

func (b *builder) addPath(r *report.Report) {
	path := &b.path
	totals, parts := map[model.StackID]float64{}, map[model.Function]critical.Time{}
	work, other := regions.Shares{}, regions.Shares{}
	for stack, time := range path.ByStack {
		function := b.ix.Stacks.Function(stack)
		totals[stack], parts[function] = time.Total(), parts[function].Plus(time)
		work[b.ix.Stacks.Scope(stack)] += time.Work
		other[b.ix.Stacks.Scope(stack)] += time.Blocked + time.HandOver
	}
	r.Path = report.Path{CriticalPath: []report.PathCost{}, PathRegions: []report.PathRegion{}, PathThreads: []report.PathThread{}, PathGuessed: path.Guessed.Seconds()}
	for _, cost := range b.costs(totals) {
		part := parts[model.Function{Name: cost.Function, Module: cost.Module}]
		r.CriticalPath = append(r.CriticalPath, report.PathCost{Cost: cost, Blocked: part.Blocked, HandOver: part.HandOver})
	}
	r.ExtendPath(report.Launch, path.Outside.Seconds())
	r.ExtendPath(report.Unrecorded, path.Unrecorded.Seconds())
	r.ExtendPath(report.Starting, path.Starting.Seconds())
	r.ExtendPath(report.Ending, path.Ending.Seconds())
	for row, seconds := range b.instrumented.ByRow(work, other) {
		if seconds > 0 {
			r.PathRegions = append(r.PathRegions, report.PathRegion{Name: row.Name, Track: b.ix.Names[row.Track], Seconds: seconds})
		}
	}
	slices.SortFunc(r.PathRegions, func(a, b report.PathRegion) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Track, b.Track))
	})
	for _, thread := range b.ix.Threads {
		if time := path.ByThread[thread.ID]; time > 0 {
			r.PathThreads = append(r.PathThreads, report.PathThread{ThreadName: nameOf(thread), Seconds: time.Seconds()})
		}
	}
	slices.SortStableFunc(r.PathThreads, func(a, b report.PathThread) int { return cmp.Compare(b.Seconds, a.Seconds) })
}
