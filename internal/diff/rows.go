package diff

import (
	"cmp"
	"math"
	"slices"

	"holdup/internal/report"
	"holdup/internal/symbol"
)

// Row is one function, region or factor in both runs, with the report's fields. Its place is B's, if B has it.
type Row struct {
	Function string `json:"function,omitempty"`
	Kind     string `json:"kind,omitempty"`
	// A cause has a Name too. A region or a factor has only that.
	Name  string `json:"name,omitempty"`
	Track string `json:"track,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Change
}

// entry is a row of one report.
type entry struct {
	report.Code
	kind  string
	value float64
}

func entries[T any](rows []T, of func(*T) entry) []entry {
	list := make([]entry, len(rows))
	for i := range rows {
		list[i] = of(&rows[i])
	}
	return list
}

func blameRows(r *report.Report) []entry {
	return entries(r.Blame, func(row *report.Blame) entry { return entry{row.Code, row.Kind, row.Lost} })
}

func costRows(costs []report.Cost) []entry {
	return entries(costs, func(row *report.Cost) entry { return entry{row.Code, "", row.Seconds} })
}

func pathRows(r *report.Report) []entry {
	return entries(r.CriticalPath, func(row *report.PathCost) entry { return entry{row.Code, "", row.Seconds} })
}

func regionRows(r *report.Report) []entry {
	return entries(r.Regions, func(row *report.Region) entry { return entry{row.Code(), row.Track, row.Seconds} })
}

// match pairs two tables' rows. Code without a symbol is named by its address, which a rebuild changes, so
// such rows are summed by module unless both sides have them.
func match(a, b []entry, noise func(a, b float64) float64) []Row {
	sides, seen := [2][]entry{a, b}, [2]map[string]bool{{}, {}}
	for side, list := range sides {
		for _, e := range list {
			seen[side][e.Function] = true
		}
	}
	rows, places := []Row{}, map[[2]string]int{}
	for side, list := range sides {
		// The largest of namesakes comes first, and gives the place.
		for _, e := range slices.Backward(list) {
			if e.value == 0 {
				continue
			}
			if symbol.Unnamed(e.Function) && !seen[1-side][e.Function] {
				e.Function = e.Module + " (other unnamed code)"
			}
			key := [2]string{e.Function, e.kind}
			at, known := places[key]
			if !known {
				at, places[key], rows = len(rows), len(rows), append(rows, Row{Function: e.Function, Kind: e.kind})
			}
			row := &rows[at]
			if row.File, row.Line = e.File, e.Line; side == 0 {
				row.A += e.value
			} else {
				row.B += e.value
			}
		}
	}
	for i := range rows {
		rows[i].Change = change(rows[i].A, rows[i].B, noise(rows[i].A, rows[i].B))
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Delta), math.Abs(a.Delta)), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Kind, b.Kind))
	})
	return rows
}

// matchRegions pairs them by name and track.
func matchRegions(a, b *report.Report, noise func(a, b float64) float64) []Row {
	rows := match(regionRows(a), regionRows(b), noise)
	for i, row := range rows {
		rows[i] = Row{Name: row.Function, Track: row.Kind, File: row.File, Line: row.Line, Change: row.Change}
	}
	return rows
}

// factorRows always has the share of the core time that was not lost, and POP's factors if both runs have them.
func factorRows(a, b *report.Report) []Row {
	rows := []Row{{Name: "cores in use", Change: change(1-a.LostShare(), 1-b.LostShare(), factorNoise)}}
	if x, y := a.Efficiency, b.Efficiency; x != nil && y != nil {
		rest := "communication"
		if a.MPI == nil && b.MPI == nil {
			rest = "synchronisation"
		}
		rows = append(rows,
			Row{Name: "parallel efficiency", Change: change(x.Parallel, y.Parallel, factorNoise)},
			Row{Name: "load balance", Change: change(x.LoadBalance, y.LoadBalance, factorNoise)},
			Row{Name: rest, Change: change(x.Communication, y.Communication, factorNoise)})
	}
	return rows
}
