package build

import (
	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/contention"
	"holdup/internal/analysis/deadlock"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/report"
)

func (b *builder) stuckThreads() (deadlocks []report.Deadlock, hung []report.Stuck) {
	deadlocks = []report.Deadlock{}
	found := deadlock.Analyze(b.ix)
	for _, cycle := range found.Cycles {
		deadlocks = append(deadlocks, report.Deadlock{Threads: b.stuckRows(cycle)})
	}
	return deadlocks, b.stuckRows(found.Hung)
}

func (b *builder) stuckRows(waits []deadlock.Stuck) []report.Stuck {
	rows := []report.Stuck{}
	for _, wait := range waits {
		row := report.Stuck{
			Thread: nameOf(wait.Thread), Kind: wait.Kind.String(), Code: b.codeAt(wait.Stack), Since: min(wait.Begin, wait.End-wait.Thread.Stalled).Seconds(),
			Holder: optionalName(wait.Holder), HolderEnded: wait.Holder != nil && wait.Holder.Finished,
		}
		if wait.Kind.Rule() != spec.Join {
			row.Object = b.objectName(wait.Object)
		}
		if wait.Kind == format.WaitGPU {
			row.Object = b.awaitedLaunches(&wait)
		}
		rows = append(rows, row)
	}
	return rows
}

func (b *builder) slowest(count int) []report.SlowWait {
	isIdle := func(wait *contention.Wait) bool { return blame.MostlyIdle(b.ix, wait.Thread, wait.Interval) }
	rows := []report.SlowWait{}
	for _, wait := range contention.Slowest(b.ix, b.chosen, b.parked, b.within, count, isIdle) {
		causes := map[model.StackID]float64{}
		for _, charge := range blame.Analyze(b.ix, b.hosts, blame.Options{Within: wait.Interval, Only: wait.Thread.Is, Partial: b.isPartial()}).Charges {
			if charge.Wait > 0 {
				causes[charge.Stack] += charge.Wait
			}
		}
		rows = append(rows, report.SlowWait{
			Thread: nameOf(wait.Thread), Kind: wait.Kind.String(), Object: b.objectName(wait.Object), Code: b.codeAt(wait.Stack),
			Start: wait.Begin.Seconds(), Seconds: wait.Time.Seconds(), EndedBy: optionalName(wait.Cause), Causes: b.costs(causes),
		})
	}
	return rows
}
