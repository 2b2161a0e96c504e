package diff

import (
	"cmp"
	"math"
	"slices"

	"holdup/internal/report"
	"holdup/internal/symbol"
)

// causeKey is a cause's key without its module, which a rebuild may rename.
func causeKey(cause *report.Cause) report.CauseKey {
	key := cause.Key()
	if key.Module = ""; symbol.Unnamed(cause.Function) {
		key.Function = cause.Module + " under " + cause.Caller // A rebuild moves an address too.
	}
	return key
}

// matchCauses pairs the causes of two reports. A row has B's name, kind and place, if B has that cause.
func matchCauses(a, b *report.Report, noise func(a, b float64) float64) []Row {
	reports := [2]*report.Report{a, b}
	var keys []report.CauseKey
	pairs := map[report.CauseKey]*[2]*report.Cause{}
	for side, r := range reports {
		for _, cause := range r.Causes {
			key := causeKey(&cause)
			if pairs[key] == nil {
				pairs[key] = &[2]*report.Cause{}
				keys = append(keys, key)
			}
			if larger := pairs[key][side]; larger != nil {
				larger.Lost += cause.Lost
			} else {
				pairs[key][side] = &cause
			}
		}
	}
	rows := []Row{}
	for _, key := range keys {
		pair := pairs[key]
		var lost [2]float64
		for side, cause := range pair {
			if cause != nil {
				lost[side] = cause.Lost
			} else {
				lost[side] = lostIn(reports[side], pair[1-side], reports[1-side])
			}
		}
		shown := cmp.Or(pair[1], pair[0])
		rows = append(rows, Row{
			Name: shown.Name, Function: shown.Function, Kind: shown.Kind, File: shown.File, Line: shown.Line,
			Change: change(lost[0], lost[1], noise(lost[0], lost[1])),
		})
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(math.Abs(b.Delta), math.Abs(a.Delta)) })
	return rows
}

// lostIn estimates what a cause of one report lost in another, which does not list it. It may be there all the same, as
// part of its caller or split among its callees. So it is taken to have changed as its leading blame rows have.
func lostIn(other *report.Report, cause *report.Cause, own *report.Report) float64 {
	if cause.Function == "" || cause.HeldAcross != "" {
		return 0 // Its rows belong to other commands or other holds as well.
	}
	rowsIn := func(r *report.Report) (lost float64) {
		for _, row := range r.Blame {
			if slices.ContainsFunc(cause.Rows, func(part report.CausePart) bool { return part.Function == row.Function && part.Kind == row.Kind }) {
				lost += row.Lost
			}
		}
		return lost
	}
	return min(other.Lost, cause.Lost*rowsIn(other)/max(rowsIn(own), 1e-9))
}
