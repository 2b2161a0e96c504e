package fold

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/model"
	"holdup/internal/report"
)

// This file says which rows of a table are the same, and how two such rows add up. Where a field cannot
// be added, such as a line number, the row with more time decides.

func keyOfThread(t *report.Thread) [4]int {
	return [4]int{t.PID, t.TID, t.Number, *cmp.Or(t.Rank, new(-1))}
}

func addThread(sum, row *report.Thread) {
	sum.ThreadName = row.ThreadName
	sum.Work += row.Work
	sum.Kernel += row.Kernel
	sum.Wait += row.Wait
	sum.Blocked += row.Blocked
	sum.OffCPU += row.OffCPU
	sum.Unrecorded += row.Unrecorded
}

func keyOfBlame(b *report.Blame) [3]string { return [3]string{b.Function, b.Module, b.Kind} }

func addBlame(sum, row *report.Blame) {
	larger, smaller := *sum, *row
	if smaller.Wait+smaller.Lost > larger.Wait+larger.Lost {
		larger, smaller = smaller, larger
	}
	*sum = larger
	sum.Wait += smaller.Wait
	sum.Lost += smaller.Lost
	if len(larger.Figures.LastArrivals) > 0 {
		sum.Figures.LastArrivals = sumCounts(larger.Figures.LastArrivals, smaller.Figures.LastArrivals)
	}
	late, other := larger.Figures.Lateness, smaller.Figures.Lateness
	switch {
	case late == nil || other == nil || len(smaller.Ranks) == 0 && smaller.Wait < larger.Wait:
	case slices.Equal(larger.Ranks, smaller.Ranks):
		sum.Figures.Lateness = &report.Lateness{Seconds: late.Seconds + other.Seconds, Median: late.Median + other.Median}
	case smaller.Wait > larger.Wait/2:
		sum.Ranks = nil // Other ranks were late for much of the time.
	}
}

func sumBlame(a, b []report.Blame) []report.Blame {
	rows := sumRows(a, b, keyOfBlame, addBlame)
	slices.SortStableFunc(rows, func(a, b report.Blame) int { return cmp.Or(cmp.Compare(b.Lost, a.Lost), cmp.Compare(b.Wait, a.Wait)) })
	return rows
}

// sumCounts returns a new map, or nil if both are empty.
func sumCounts[Count int | uint64](a, b map[string]Count) map[string]Count {
	if len(a)+len(b) == 0 {
		return nil
	}
	sum := map[string]Count{}
	maps.Copy(sum, a)
	for name, count := range b {
		sum[name] += count
	}
	return sum
}

func keyOfCost(c *report.Cost) [2]string { return [2]string{c.Function, c.Module} }

func addCost(sum, row *report.Cost) {
	if row.Seconds > sum.Seconds {
		sum.Code = row.Code
	}
	sum.Seconds += row.Seconds
}

func sumCosts(a, b []report.Cost) []report.Cost {
	return largestFirst(sumRows(a, b, keyOfCost, addCost), func(c report.Cost) float64 { return c.Seconds })
}

func keyOfCommand(c *report.CommandCost) string { return c.Command }

func addCommand(sum, row *report.CommandCost) { sum.Seconds += row.Seconds }

// sumCommands gives the CPU time of a part that lists no commands to the others. That part had only one, or is from holdup 0.1.
func sumCommands(a, b *report.Report) []report.CommandCost {
	costs := slices.Concat(a.Commands, b.Commands)
	if len(costs) == 0 {
		return nil
	}
	for _, part := range []*report.Report{a, b} {
		if len(part.Commands) == 0 {
			for _, cost := range part.Profile {
				costs = append(costs, report.CommandCost{Command: others, Seconds: cost.Seconds})
			}
		}
	}
	return largestFirst(sumRows(costs, nil, keyOfCommand, addCommand), func(c report.CommandCost) float64 { return c.Seconds })
}

func keyOfParallelRegion(p *report.ParallelRegion) report.Code { return p.Code }

func addParallelRegion(sum, row *report.ParallelRegion) {
	sum.Instances += row.Instances
	sum.Threads = max(sum.Threads, row.Threads)
	sum.Seconds += row.Seconds
	sum.ThreadSeconds += row.ThreadSeconds
	sum.Imbalance += row.Imbalance
	sum.Barriers += row.Barriers
	sum.Locks += row.Locks
}

func keyOfObject(o *report.Object) report.Object {
	return report.Object{Name: o.Name, Kind: o.Kind, PID: o.PID}
}

func addObject(sum, row *report.Object) {
	lengths := &model.Histogram{}
	lengths.Merge(waitLengths(sum))
	lengths.Merge(waitLengths(row))
	sum.Histogram = lengths
	sum.Median = lengths.Percentile(50).Seconds()
	sum.P99 = lengths.Percentile(99).Seconds()
	sum.Longest = max(sum.Longest, row.Longest)
	sum.Waits += row.Waits
	sum.Wait += row.Wait
}

// waitLengths returns an object's histogram. The totals of holdup 0.1 have none, so for those it makes one
// with the same count, median, 99th percentile and maximum.
func waitLengths(o *report.Object) *model.Histogram {
	if o.Histogram != nil && o.Histogram.IsSound() {
		return o.Histogram
	}
	lengths := &model.Histogram{}
	add := func(seconds float64, count int) {
		const year = 365 * 24 * 3600 // a damaged file may hold any number
		if count > 0 {
			lengths.Add(model.Nanos(min(max(seconds, 0), year)*float64(model.Second)), int64(count))
		}
	}
	longest := min(o.Waits, 1)
	slow := min(o.Waits-longest, o.Waits/100+1)
	add(o.Longest, longest)
	add(o.P99, slow)
	add(o.Median, o.Waits-longest-slow)
	return lengths
}

// sumProcesses tells process images apart by their commands too, since an exec keeps the pid.
func sumProcesses(a, b []report.Process) []report.Process {
	key := func(p *report.Process) report.Process {
		return report.Process{PID: p.PID, Host: p.Host, Command: p.Command}
	}
	processes := sumRows(a, b, key, func(sum, row *report.Process) {
		sum.Start = min(sum.Start, row.Start)
		sum.End = max(sum.End, row.End)
		sum.Rank = cmp.Or(sum.Rank, row.Rank)
	})
	slices.SortStableFunc(processes, func(a, b report.Process) int { return cmp.Compare(a.Start, b.Start) })
	return processes
}

// sumRows adds up the rows that have the same key. The sums are in the order in which their keys first appear.
func sumRows[Row any, Key comparable](a, b []Row, key func(*Row) Key, add func(sum, row *Row)) []Row {
	rows, places := []Row{}, map[Key]int{}
	for _, row := range slices.Concat(a, b) {
		if at, known := places[key(&row)]; known {
			add(&rows[at], &row)
		} else {
			places[key(&row)] = len(rows)
			rows = append(rows, row)
		}
	}
	return rows
}

// largestFirst sorts rows in place, and returns them.
func largestFirst[Row any](rows []Row, size func(Row) float64) []Row {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(size(b), size(a)) })
	return rows
}
