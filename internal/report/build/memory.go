package build

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"holdup/internal/analysis/resources"
	"holdup/internal/model"
	"holdup/internal/report"
)

const curvePoints = 120

func (b *builder) addMemory(r *report.Report) {
	for _, h := range resources.Heaps(b.ix, b.within, curvePoints) {
		row := report.Heap{
			PID: h.Process.PID, Host: h.Process.Host, Name: h.Process.Name(), Step: h.Step,
			Peak: h.Peak.Bytes, PeakTime: h.Peak.Time.Seconds(), Last: h.Last.Bytes,
			Allocated: h.Allocated, Allocations: int(h.Allocations + 0.5),
			Callers: b.costs(h.InAllocator), AtPeak: b.heapStacks(h.AtPeak),
		}
		for _, cost := range row.Callers {
			row.Allocator += cost.Seconds
		}
		for _, level := range h.Curve {
			row.Curve = append(row.Curve, report.HeapPoint{Time: level.Time.Seconds(), Bytes: level.Bytes})
		}
		r.Memory = append(r.Memory, row)
	}
	slices.SortStableFunc(r.Memory, func(a, b report.Heap) int { return cmp.Compare(b.Peak, a.Peak) })
}

// heapStacks merges the stacks that differ only inside libc and the standard libraries.
func (b *builder) heapStacks(bytes map[model.StackID]int64) []report.HeapStack {
	rows, places := []report.HeapStack{}, map[string]int{}
	for _, stack := range slices.Sorted(maps.Keys(bytes)) {
		var frames []report.Code
		for frame, system := range b.ix.Stacks.Frames(stack) {
			if !system {
				frames = append(frames, codeOf(frame))
			}
		}
		row := report.HeapStack{Code: b.requester(stack)}
		own := slices.IndexFunc(frames, func(frame report.Code) bool { return frame.Function == row.Function })
		row.Callers = append([]report.Code{}, frames[own+1:]...)
		rowFor(&rows, places, fmt.Sprintf("%#v", row), row).Bytes += uint64(bytes[stack])
	}
	slices.SortStableFunc(rows, func(a, b report.HeapStack) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), byName(a.Code, b.Code)) })
	return rows
}
