package fold

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/report"
)

// unattributedMPI is the row for all time in MPI while a rank's totals are made without the other ranks.
var unattributedMPI = report.Blame{
	Code: report.Code{Function: model.Unknown}, Kind: format.WaitMessage.String(), Note: "totals do not say which rank was late",
}

// isMPI reports whether a row is of time that threads spent inside MPI.
func isMPI(row report.Blame) bool {
	return slices.ContainsFunc(spec.Waits, func(wait spec.WaitKind) bool { return wait.Name == row.Kind && wait.Rule == spec.Message })
}

// withoutMPICauses moves the time of all rows of MPI to unattributedMPI. Some ranks cannot tell by
// themselves whom they waited for.
func withoutMPICauses(rows []report.Blame) []report.Blame {
	rows = slices.Clone(rows)
	for i, row := range rows {
		if isMPI(row) {
			rows[i] = unattributedMPI
			rows[i].Wait, rows[i].Lost = row.Wait, row.Lost
		}
	}
	return rows
}
