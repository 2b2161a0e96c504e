package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"holdup/internal/analysis/resources"
	"holdup/internal/model"
)

const curvePoints = 120

// Heap is one process image's. Its sizes are the bytes that were asked for, estimated from a sample in every Step.
type Heap struct {
	PID         int     `json:"pid"`
	Host        string  `json:"host"`
	Name        string  `json:"name"`
	Step        uint64  `json:"step_bytes"`
	Peak        uint64  `json:"peak_bytes"`
	PeakTime    float64 `json:"peak_seconds"`
	Last        uint64  `json:"last_bytes"`
	Allocated   uint64  `json:"allocated_bytes"`
	Allocations int     `json:"allocations"`
	// Allocator is the sampled CPU time inside it, which Callers divides.
	Allocator float64     `json:"allocator_seconds"`
	Callers   []Cost      `json:"allocator_callers"`
	Curve     []HeapPoint `json:"curve"`
	AtPeak    []HeapStack `json:"peak_stacks"`
}

// HeapPoint is the largest that the heap was from this time until the next point's.
type HeapPoint struct {
	Time  float64 `json:"seconds"`
	Bytes uint64  `json:"bytes"`
}

// HeapStack is the blocks from one stack that were live at the peak.
type HeapStack struct {
	Code
	Bytes uint64 `json:"bytes"`
	// Callers are the program's frames above Code, innermost first.
	Callers []Code `json:"callers"`
}

func (b *builder) addMemory(r *Report) {
	for _, h := range resources.Heaps(b.ix, b.within, curvePoints) {
		row := Heap{
			PID: h.Process.PID, Host: h.Process.Host, Name: h.Process.Name(), Step: h.Step,
			Peak: h.Peak.Bytes, PeakTime: h.Peak.Time.Seconds(), Last: h.Last.Bytes,
			Allocated: h.Allocated, Allocations: int(h.Allocations + 0.5),
			Callers: b.costs(h.InAllocator), AtPeak: b.heapStacks(h.AtPeak),
		}
		for _, cost := range row.Callers {
			row.Allocator += cost.Seconds
		}
		for _, level := range h.Curve {
			row.Curve = append(row.Curve, HeapPoint{level.Time.Seconds(), level.Bytes})
		}
		r.Memory = append(r.Memory, row)
	}
	slices.SortStableFunc(r.Memory, func(a, b Heap) int { return cmp.Compare(b.Peak, a.Peak) })
}

// heapStacks merges the stacks that differ only inside libc and the standard libraries.
func (b *builder) heapStacks(bytes map[model.StackID]int64) []HeapStack {
	rows, places := []HeapStack{}, map[string]int{}
	for _, stack := range slices.Sorted(maps.Keys(bytes)) {
		var frames []Code
		for frame, system := range b.ix.Stacks.Frames(stack) {
			if !system {
				frames = append(frames, codeOf(frame))
			}
		}
		row := HeapStack{Code: b.requester(stack)}
		own := slices.IndexFunc(frames, func(frame Code) bool { return frame.Function == row.Function })
		row.Callers = append([]Code{}, frames[own+1:]...)
		rowFor(&rows, places, fmt.Sprintf("%#v", row), row).Bytes += uint64(bytes[stack])
	}
	slices.SortStableFunc(rows, func(a, b HeapStack) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), byName(a.Code, b.Code)) })
	return rows
}
