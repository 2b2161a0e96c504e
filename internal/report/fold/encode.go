package fold

import (
	"encoding/json"
	"slices"

	"holdup/internal/report"
)

// others names the row that sums the rows for which the totals had no room.
const others = "<others>"

// Encode returns totals as JSON. So that they do not grow with the run, it shortens their tables until they
// fit in so many bytes.
func Encode(totals *report.Report, bytes int) ([]byte, error) {
	const mostRows, leastRows = 20000, 8
	for rows := mostRows; ; rows = rows * 2 / 3 {
		truncate(totals, rows)
		encoded, err := json.Marshal(totals)
		if err != nil || len(encoded) <= bytes || rows <= leastRows {
			return encoded, err
		}
		longest := max(len(totals.Blame), len(totals.Profile), len(totals.Threads), len(totals.Processes),
			len(totals.Regions), len(totals.CallTree), len(totals.Curves), len(totals.Objects), len(totals.Kernel), len(totals.Commands))
		rows = min(rows, longest)
	}
}

// truncate keeps the largest rows of each table. Where a table has a total, the rest become one row.
func truncate(r *report.Report, rows int) {
	const warnings, causes = 20, 100
	unnamed := report.Code{Function: others}
	r.Warnings = first(r.Warnings, warnings)
	r.Blame = mergeRest(r.Blame, rows, keyOfBlame, addBlame, func(row *report.Blame) {
		*row = report.Blame{Code: unnamed, Kind: row.Kind, Wait: row.Wait, Lost: row.Lost}
	})
	for _, costs := range []*[]report.Cost{&r.Profile, &r.Idleness} {
		*costs = mergeRest(*costs, rows, keyOfCost, addCost, func(cost *report.Cost) { cost.Code = unnamed })
	}
	r.Commands = mergeRest(r.Commands, rows, keyOfCommand, addCommand, func(cost *report.CommandCost) { cost.Command = others })
	r.Causes = first(r.Causes, min(rows, causes))
	truncateGPU(r.GPU, rows)
	r.Objects = first(r.Objects, rows)
	r.Kernel, r.Tasks = first(r.Kernel, rows), first(r.Tasks, rows)
	r.ParallelRegions = first(r.ParallelRegions, rows)
	if len(r.Processes) > rows {
		r.Processes = largestFirst(r.Processes, func(p report.Process) float64 { return p.End - p.Start })[:rows]
	}
	if len(r.Threads) > rows {
		largestFirst(r.Threads, func(t report.Thread) float64 { return t.Work + t.Wait + t.Blocked })
		r.Threads = mergeRest(r.Threads, rows, keyOfThread, addThread, func(t *report.Thread) {
			t.ThreadName, t.Entry = report.ThreadName{Name: others}, ""
		})
	}
	r.Regions = mergeRest(r.Regions, rows, keyOfRegion, addRegion, func(region *report.Region) {
		region.Name = others
		region.File, region.Line = "", 0
		region.Module = ""
	})
	r.Curves = first(r.Curves, rows)
	if len(r.CallTree) > rows {
		// No node lasts longer than its parent, so what stays is a tree.
		tooShort := largestFirst(slices.Clone(r.CallTree), func(node report.CallNode) float64 { return node.Seconds })[rows].Seconds
		r.CallTree = slices.DeleteFunc(r.CallTree, func(node report.CallNode) bool { return node.Seconds <= tooShort })
		r.CallTreeCut = true
	}
}

func first[Row any](rows []Row, count int) []Row { return rows[:min(count, len(rows))] }

// mergeRest removes the names of all rows but the first so many, and adds up those that are then the same.
func mergeRest[Row any, Key comparable](rows []Row, kept int, key func(*Row) Key, add func(sum, row *Row), unname func(*Row)) []Row {
	for i := kept; i < len(rows); i++ {
		unname(&rows[i])
	}
	return sumRows(rows, nil, key, add)
}
