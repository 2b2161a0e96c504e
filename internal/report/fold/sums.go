package fold

import (
	"cmp"
	"regexp"
	"slices"

	"holdup/internal/report"
)

// How two rows of one table add up. Of what cannot be added, the heavier row's is kept.

func keyOfThread(t *report.Thread) [4]int {
	return [4]int{t.PID, t.TID, t.Number, *cmp.Or(t.Rank, new(-1))}
}

func addThread(t *report.Thread, row *report.Thread) {
	t.ThreadName, t.Unrecorded = row.ThreadName, t.Unrecorded+row.Unrecorded
	t.Work, t.Wait, t.Blocked, t.OffCPU = t.Work+row.Work, t.Wait+row.Wait, t.Blocked+row.Blocked, t.OffCPU+row.OffCPU
}

// countOfRounds is true of only one of the rows.
var countOfRounds = regexp.MustCompile(`of [0-9,]+ rounds?`)

func keyOfBlame(b *report.Blame) [3]string { return [3]string{b.Function, b.Module, b.Kind} }

func addBlame(b *report.Blame, row *report.Blame) {
	wait, lost := b.Wait+row.Wait, b.Lost+row.Lost
	if row.Wait+row.Lost > b.Wait+b.Lost {
		*b = *row
	}
	b.Wait, b.Lost, b.Note = wait, lost, countOfRounds.ReplaceAllString(b.Note, "of the rounds")
}

func keyOfCost(c *report.Cost) [2]string { return [2]string{c.Function, c.Module} }

func addCost(c *report.Cost, row *report.Cost) {
	if row.Seconds > c.Seconds {
		c.Code = row.Code
	}
	c.Seconds += row.Seconds
}

func sumCosts(a, b []report.Cost) []report.Cost {
	costs := sumRows(a, b, keyOfCost, addCost)
	slices.SortStableFunc(costs, func(a, b report.Cost) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return costs
}

func addParallelRegion(p *report.ParallelRegion, row *report.ParallelRegion) {
	p.Instances, p.Threads = p.Instances+row.Instances, max(p.Threads, row.Threads)
	p.Seconds, p.ThreadSeconds = p.Seconds+row.Seconds, p.ThreadSeconds+row.ThreadSeconds
	p.Imbalance, p.Barriers, p.Locks = p.Imbalance+row.Imbalance, p.Barriers+row.Barriers, p.Locks+row.Locks
}

func addObject(o *report.Object, row *report.Object) {
	o.Median, o.P99 = mean(o.Median, o.Waits, row.Median, row.Waits), mean(o.P99, o.Waits, row.P99, row.Waits)
	o.Waits, o.Wait, o.Longest = o.Waits+row.Waits, o.Wait+row.Wait, max(o.Longest, row.Longest)
}

// mean stands in for a percentile of two sets, which lies somewhere between theirs.
func mean(a float64, aCount int, b float64, bCount int) float64 {
	share := float64(bCount) / float64(max(1, aCount+bCount))
	return a*(1-share) + b*share
}

// sumProcesses knows an image by its command too, since an exec keeps the pid.
func sumProcesses(a, b []report.Process) []report.Process {
	key := func(p *report.Process) report.Process {
		return report.Process{PID: p.PID, Host: p.Host, Command: p.Command}
	}
	processes := sumRows(a, b, key, func(sum, row *report.Process) {
		sum.Start, sum.End, sum.Rank = min(sum.Start, row.Start), max(sum.End, row.End), cmp.Or(sum.Rank, row.Rank)
	})
	slices.SortStableFunc(processes, func(a, b report.Process) int { return cmp.Compare(a.Start, b.Start) })
	return processes
}
