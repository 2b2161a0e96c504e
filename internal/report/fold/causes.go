package fold

import (
	"cmp"
	"slices"

	"holdup/internal/report"
)

// causesOf returns a report's causes. Totals that have blame but no list of causes, as those of holdup 0.1, get one
// cause for each row.
func causesOf(r *report.Report) []report.Cause {
	if r.Causes == nil {
		return report.CausesOf(r.Blame)
	}
	return r.Causes
}

func sumCauses(a, b []report.Cause) []report.Cause {
	return largestFirst(sumRows(a, b, (*report.Cause).Key, addCause), func(c report.Cause) float64 { return c.Lost })
}

// addCause keeps the words of the larger cause. The figures add up as those of blame rows do.
func addCause(sum, cause *report.Cause) {
	const mostParts = 5
	asRow := func(c *report.Cause) report.Blame {
		return report.Blame{Wait: c.Wait, Lost: c.Lost, Ranks: c.Ranks, Figures: c.Figures}
	}
	row := asRow(sum)
	addBlame(&row, new(asRow(cause)))
	parts := sumRows(sum.Rows, cause.Rows,
		func(p *report.CausePart) [3]string { return [3]string{p.Function, p.Module, p.Kind} },
		func(sum, part *report.CausePart) { sum.Lost += part.Lost })
	requests := cmp.Or(sum.Requests, cause.Requests) // Only the events that remain tell of those.
	if cause.Lost > sum.Lost {
		*sum = *cause
	}
	sum.Requests = requests
	sum.Wait, sum.Lost = row.Wait, row.Lost
	sum.Ranks, sum.Figures = row.Ranks, row.Figures
	sum.Rows = first(largestFirst(parts, func(p report.CausePart) float64 { return p.Lost }), mostParts)
}

// replaceMPICauses replaces the causes of time inside MPI with those that some blame rows give.
func replaceMPICauses(causes []report.Cause, rows []report.Blame) []report.Cause {
	causes = slices.DeleteFunc(slices.Clone(causes), func(c report.Cause) bool { return isMPIKind(c.Kind) })
	rows = slices.DeleteFunc(slices.Clone(rows), func(row report.Blame) bool { return !isMPI(row) })
	return sumCauses(causes, report.CausesOf(rows))
}
