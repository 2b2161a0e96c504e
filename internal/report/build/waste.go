package build

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/tasks"
	"holdup/internal/analysis/waste"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

const refaultNote = "memory is freed and faulted in again"

// wasteNote tells the story of a row of wasted CPU time.
func (b *builder) wasteNote(kind waste.Kind, g *blameGroup) string {
	stacks, detail, place := b.ix.Stacks, g.detail.best, g.place.best
	spentIn := b.codeAt(detail.Waiter)
	switch {
	case kind == waste.Contention && detail.Object != 0:
		return "taking and handing over " + cmp.Or(b.ix.Objects[detail.Object].SourceName(), "a lock")
	case kind == waste.Contention:
		return "several threads repeat an atomic operation here"
	case kind == waste.PageFaults && spentIn.Function != place.Function && stacks.Mode(detail.Waiter).Has(model.Faulting):
		return fmt.Sprintf("the faults are in %v", spentIn)
	case kind == waste.PageFaults:
		return refaultNote
	}
	var count int64
	var lengths model.Histogram
	for _, construct := range b.tasks {
		if site := stacks.Site(construct.Stack); site.Function == place.Function && site.Module == place.Module {
			count += construct.Count
			lengths.Merge(&construct.Lengths)
		}
	}
	if lengths.Count() > 0 {
		return fmt.Sprintf("%s tasks, with a median length of %s", human.Count(int(count)), human.Seconds(lengths.Percentile(50).Seconds()))
	}
	if callee := g.callee.majority(); callee != "" && !symbol.Unnamed(callee) {
		return "in " + callee
	}
	return "in the OpenMP runtime"
}

// taskRows gives each construct its part of its function's row of runtime, by their counts. The savings must have been added.
func (b *builder) taskRows(blamed []report.Blame) (rows []report.TaskConstruct) {
	counts := map[model.Function]int64{}
	for _, construct := range b.tasks {
		counts[b.ix.Stacks.Function(construct.Stack)] += construct.Count
	}
	for _, construct := range b.tasks {
		function := b.ix.Stacks.Function(construct.Stack)
		row := report.TaskConstruct{Code: b.codeAt(construct.Stack), Count: construct.Count, Histogram: &construct.Lengths}
		if construct.Lengths.Count() > 0 {
			row.Median = construct.Lengths.Percentile(50).Seconds()
		}
		if at := slices.IndexFunc(blamed, func(b report.Blame) bool {
			return b.Kind == blame.Runtime.String() && b.Function == function.Name && b.Module == function.Module
		}); at >= 0 {
			share := float64(construct.Count) / float64(max(1, counts[function]))
			row.Runtime = blamed[at].Lost * share
			if saving := blamed[at].Saving; saving != nil {
				row.Saving = new(*saving * share)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (b *builder) countTasks() { b.tasks = tasks.Analyze(b.ix, b.chosen, b.within) }

// kernelTimes sums the samples in the kernel by line.
func (b *builder) kernelTimes() (rows []report.KernelTime) {
	stacks := b.ix.Stacks
	var inKernel []model.StackID
	for stack := range b.cpu {
		if stacks.Mode(stack).Has(model.InKernel) {
			inKernel = append(inKernel, stack)
		}
	}
	slices.Sort(inKernel)
	places := map[report.Code]int{}
	var calls []tally[string]
	for _, stack := range inKernel {
		code := b.codeAt(stack)
		at, known := places[code]
		if !known {
			at, places[code] = len(rows), len(rows)
			rows, calls = append(rows, report.KernelTime{Code: code}), append(calls, tally[string]{})
		}
		rows[at].Seconds += b.cpu[stack]
		if stacks.Mode(stack).Has(model.Faulting) {
			rows[at].Faults += b.cpu[stack]
		} else if call := cmp.Or(stacks.Callee(stack), stacks.Leaf(stack).Function); call != code.Function && !symbol.Unnamed(call) {
			calls[at].add(call, b.cpu[stack])
			rows[at].Call = calls[at].best
		}
	}
	slices.SortStableFunc(rows, func(a, b report.KernelTime) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return rows
}

// offCPUInLibcLocks is the off-cpu time that other programs are not to blame for.
func (b *builder) offCPUInLibcLocks() (seconds float64) {
	for i := range b.blamed.Charges {
		if charge := &b.blamed.Charges[i]; charge.Kind == blame.Contention && !charge.Detail.Busy && !charge.Detail.Waited && b.ix.Stacks.InLibcLock(charge.Stack) {
			seconds += charge.Lost
		}
	}
	return seconds
}
