package text

import (
	"fmt"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

func (p *page) memory(r *report.Report, whole bool) {
	most := p.limit(4)
	if !whole {
		p.heap(r, r.Memory[0], 3, 1)
		return
	}
	shown := r.Memory[:min(most, len(r.Memory))]
	for !p.whole && len(shown) > 1 && shown[len(shown)-1].Peak == 0 {
		shown = shown[:len(shown)-1]
	}
	for _, h := range shown {
		p.gap()
		p.heap(r, h, p.limit(10), 3)
		p.gap()
		p.line("  It allocated about %s in %s, and had %s left at the end.", human.Bytes(h.Allocated),
			human.Plural(h.Allocations, "block"), human.Bytes(h.Last))
		var rows [][]string
		for _, cost := range h.Callers[:min(p.limit(5), len(h.Callers))] {
			rows = append(rows, []string{human.Seconds(cost.Seconds), p.name(cost.Function), p.name(cost.Place())})
		}
		if len(rows) > 0 {
			p.table(1, []string{"in the allocator", "code", ""}, rows)
		}
	}
	p.more(len(r.Memory)-len(shown), "heap")
	if step := r.Memory[0].Step; step > 1 {
		p.gap()
		p.styled(p.faint, "Blocks under %s are estimated from a sample in every %[1]s; --memory-step changes that.", human.Bytes(step))
	}
}

func (p *page) heap(r *report.Report, h report.Heap, stacks, callers int) {
	whose, allocator := "The heap", "No sample fell in the allocator"
	if len(r.Processes) > 1 {
		whose = fmt.Sprintf("The heap of %s (%d)", p.name(h.Name), h.PID)
	}
	if h.Allocator > 0 {
		allocator = "The allocator took " + human.Seconds(h.Allocator)
	}
	if h.Peak == 0 {
		p.styled(p.strong, "%s stayed too small to be sampled. %s.", whose, allocator)
		return
	}
	p.styled(p.strong, "%s peaked at %s, after %s. %s.", whose, human.Bytes(h.Peak), human.Seconds(h.PeakTime), allocator)
	p.line("  %s", sparkline(h))
	var rows [][]string
	for _, stack := range h.AtPeak[:min(stacks, len(h.AtPeak))] {
		var path []string
		for _, caller := range stack.Callers {
			if len(path) < callers && !symbol.Unnamed(caller.Function) && caller.Function != stack.Caller {
				path = append(path, "← "+p.name(caller.Function))
			}
		}
		if stack.Function == model.Unknown {
			path = []string{"allocated at start-up, in a pause or by the parent"}
		}
		share := human.Percent(float64(stack.Bytes) / float64(h.Peak))
		rows = append(rows, []string{human.Bytes(stack.Bytes), share, p.name(stack.Function), p.name(stack.Place()), strings.Join(path, " ")})
	}
	p.table(2, []string{"at peak", "share", "code", "", ""}, rows)
}

func sparkline(h report.Heap) string {
	const pointsPerCell = 2
	bars := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for points := range slices.Chunk(h.Curve, pointsPerCell) {
		highest := max(points[0].Bytes, points[len(points)-1].Bytes)
		line = append(line, bars[int(min(1, float64(highest)/float64(h.Peak))*float64(len(bars)-1)+0.5)])
	}
	return string(line)
}
