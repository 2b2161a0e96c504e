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

// figuresOf returns a cause's figures as a blame row, since they add up and scale in the same way.
func figuresOf(c *report.Cause) report.Blame {
	return report.Blame{Wait: c.Wait, Lost: c.Lost, Ranks: c.Ranks, Figures: c.Figures}
}

func setFigures(c *report.Cause, row report.Blame) {
	c.Wait, c.Lost, c.Ranks, c.Figures = row.Wait, row.Lost, row.Ranks, row.Figures
}

// addCause keeps the words of the larger cause.
func addCause(sum, cause *report.Cause) {
	const mostParts = 5
	row := figuresOf(sum)
	addBlame(&row, new(figuresOf(cause)))
	parts := sumRows(sum.Rows, cause.Rows,
		func(p *report.CausePart) [3]string { return [3]string{p.Function, p.Module, p.Kind} },
		func(sum, part *report.CausePart) { sum.Lost += part.Lost })
	requests := cmp.Or(sum.Requests, cause.Requests) // Only the events that remain tell of those.
	if cause.Lost > sum.Lost {
		*sum = *cause
	}
	sum.Requests = requests
	setFigures(sum, row)
	sum.Rows = first(largestFirst(parts, func(p report.CausePart) float64 { return p.Lost }), mostParts)
}

// replaceMPICauses replaces the causes of time inside MPI with those that some blame rows give.
func replaceMPICauses(causes []report.Cause, rows []report.Blame) []report.Cause {
	causes = slices.DeleteFunc(slices.Clone(causes), func(c report.Cause) bool { return isMPIKind(c.Kind) })
	rows = slices.DeleteFunc(slices.Clone(rows), func(row report.Blame) bool { return !isMPI(row) })
	return sumCauses(causes, report.CausesOf(rows))
}

// sumLateCauses adds up the causes of several samples, which vote on the late ranks.
func sumLateCauses(causes []report.Cause) []report.Cause {
	terms := map[report.CauseKey][]report.Blame{}
	for _, cause := range causes {
		terms[cause.Key()] = append(terms[cause.Key()], figuresOf(&cause))
	}
	sums := sumCauses(causes, nil)
	for i := range sums {
		row := figuresOf(&sums[i])
		voteOnLateRanks(&row, terms[sums[i].Key()])
		setFigures(&sums[i], row)
	}
	return sums
}

func scaleCause(c *report.Cause, wait, lost float64) {
	row := figuresOf(c)
	scale(&row, wait, lost)
	setFigures(c, row)
	c.Rows = slices.Clone(c.Rows)
	for i := range c.Rows {
		c.Rows[i].Lost *= lost
	}
}

// withoutCauseOf removes the cause that a blame row was made into.
func withoutCauseOf(causes []report.Cause, row report.Blame) []report.Cause {
	key := (&report.Cause{Code: row.Code, Kind: row.Kind}).Key()
	return slices.DeleteFunc(causes, func(c report.Cause) bool { return c.Key() == key })
}
