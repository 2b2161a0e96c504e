package build

import (
	"slices"

	"holdup/internal/report"
)

// parkedRows lists the pools that had next to no work, the largest first. Those that park in one function share a row.
func (b *builder) parkedRows() []report.ParkedPool {
	rows, places := []report.ParkedPool{}, map[report.Code]int{}
	for _, host := range b.hosts {
		for _, pool := range host.Parked {
			code := b.codeAt(pool.Stack)
			function := report.Code{Function: code.Function, Module: code.Module}
			at, known := places[function]
			if !known {
				at, rows = len(rows), append(rows, report.ParkedPool{Code: code})
				places[function] = at
			}
			for _, thread := range pool.Threads {
				if b.overlaps(thread.Interval) {
					rows[at].Threads++
					rows[at].Work += b.states[thread.ID].Work.Seconds()
				}
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b report.ParkedPool) int { return b.Threads - a.Threads })
	return slices.DeleteFunc(rows, func(row report.ParkedPool) bool { return row.Threads == 0 })
}
