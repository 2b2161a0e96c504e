package fold

import (
	"holdup/internal/model"
	"holdup/internal/report"
)

func addWaste(sum, other *report.Waste) {
	sum.Wasted += other.Wasted
	sum.Kernel = largestFirst(sumRows(sum.Kernel, other.Kernel, func(k *report.KernelTime) report.Code { return k.Code }, addKernelTime),
		func(k report.KernelTime) float64 { return k.Seconds })
	sum.Tasks = largestFirst(sumRows(sum.Tasks, other.Tasks, func(t *report.TaskConstruct) report.Code { return t.Code }, addTasks),
		func(t report.TaskConstruct) float64 { return float64(t.Count) })
}

func addKernelTime(sum, row *report.KernelTime) {
	if row.Seconds-row.Faults > sum.Seconds-sum.Faults {
		sum.Call = row.Call
	}
	sum.Seconds += row.Seconds
	sum.Faults += row.Faults
}

func addTasks(sum, row *report.TaskConstruct) {
	lengths := &model.Histogram{}
	for _, part := range []*model.Histogram{sum.Histogram, row.Histogram} {
		if part != nil && part.IsSound() {
			lengths.Merge(part)
		}
	}
	sum.Histogram = lengths
	if lengths.Count() > 0 {
		sum.Median = lengths.Percentile(50).Seconds()
	}
	sum.Count += row.Count
	sum.Runtime += row.Runtime
}
