package fold

import (
	"fmt"
	"math"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/report"
)

// unattributedMPI is the row for all time in MPI while a rank's totals are made without the other ranks.
var unattributedMPI = report.Blame{
	Code: report.Code{Function: model.Unknown}, Kind: format.WaitMessage.String(), Note: "only totals were kept for this time, and they do not say which rank was late",
}

// isMPI reports whether a row is of time that threads spent inside MPI.
func isMPI(row report.Blame) bool { return isMPIKind(row.Kind) }

func isMPIKind(kind string) bool {
	return slices.ContainsFunc(spec.Waits, func(wait spec.WaitKind) bool { return wait.Name == kind && wait.Rule == spec.Message })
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

// Sample is the blame within one excerpt of all ranks.
type Sample struct {
	// Start is when it begins, and Seconds is its length.
	Start, Seconds float64
	// Blame and Causes are from an unfinished report on only the waits in MPI calls. Those for a rank that had no core, or
	// was wasting it, have kinds that are not MPI's.
	Blame  []report.Blame
	Causes []report.Cause
}

// HasUnattributedMPI reports whether totals have time in MPI that samples could divide.
func HasUnattributedMPI(totals *report.Report) bool { return unattributedRow(totals) >= 0 }

func unattributedRow(totals *report.Report) int {
	return slices.IndexFunc(totals.Blame, func(row report.Blame) bool { return keyOfBlame(&row) == keyOfBlame(&unattributedMPI) })
}

// DivideMPI charges the totals' unattributed time in MPI to code, in the proportions that the samples show. The
// sums stay exact. The samples are in order, and were taken from so many seconds.
//
// It reports whether the samples have any time in MPI. The margin is the 95% confidence limit of a leading row's
// lost seconds, for the row where that is largest.
func DivideMPI(totals *report.Report, samples []Sample, seconds float64) (margin float64, divided bool) {
	at := unattributedRow(totals)
	parts, causes := scaleSamples(samples, seconds)
	var rows []report.Blame
	for _, part := range parts {
		rows = sumBlame(rows, part)
	}
	wait, lost := sumOf(rows)
	if at < 0 || wait == 0 {
		return 0, false
	}
	total := totals.Blame[at]
	margin = total.Lost * shareMargin(rows, parts)
	terms := map[[3]string][]report.Blame{}
	for _, row := range slices.Concat(parts...) {
		terms[keyOfBlame(&row)] = append(terms[keyOfBlame(&row)], row)
	}
	for i := range rows {
		row := &rows[i]
		voteOnLateRanks(row, terms[keyOfBlame(row)])
		if lost == 0 {
			row.Lost = total.Lost * row.Wait / wait
		} else {
			row.Lost *= total.Lost / lost
		}
		scale(row, total.Wait/wait, 1)
	}
	totals.Blame = sumBlame(slices.Delete(totals.Blame, at, at+1), rows)
	if lost == 0 {
		causes = report.CausesOf(rows) // Waits that idled no core have no causes of their own.
	} else {
		causes = sumLateCauses(causes)
		for i := range causes {
			scaleCause(&causes[i], total.Wait/wait, total.Lost/lost)
		}
	}
	totals.Causes = sumCauses(withoutCauseOf(totals.Causes, total), causes)
	return margin, true
}

// scaleSamples returns each sample's rows, and the causes of all, scaled up to the time that is nearer to their sample than
// to any other.
func scaleSamples(samples []Sample, seconds float64) (parts [][]report.Blame, causes []report.Cause) {
	from := 0.0
	for i, sample := range samples {
		to := seconds
		if i+1 < len(samples) {
			to = (sample.Start + samples[i+1].Start) / 2
		}
		factor := max(to-from, 0) / sample.Seconds
		rows := slices.Clone(sample.Blame)
		for i := range rows {
			scale(&rows[i], factor, factor)
		}
		for _, cause := range sample.Causes {
			scaleCause(&cause, factor, factor)
			causes = append(causes, cause)
		}
		parts = append(parts, rows)
		from = to
	}
	return parts, causes
}

// scale multiplies a row's waiting, with the times that its note quotes, and its lost time.
func scale(row *report.Blame, wait, lost float64) {
	row.Wait *= wait
	row.Lost *= lost
	if late := row.Figures.Lateness; late != nil {
		row.Figures.Lateness = &report.Lateness{Seconds: late.Seconds * wait, Median: late.Median * wait}
	}
}

func sumOf(rows []report.Blame) (wait, lost float64) {
	for _, row := range rows {
		wait += row.Wait
		lost += row.Lost
	}
	return wait, lost
}

// sameRow returns the one of some rows that adds up with a row, or an empty one.
func sameRow(rows []report.Blame, row *report.Blame) report.Blame {
	if at := slices.IndexFunc(rows, func(other report.Blame) bool { return keyOfBlame(&other) == keyOfBlame(row) }); at >= 0 {
		return rows[at]
	}
	return report.Blame{}
}

// voteOnLateRanks names the ranks that were late for over half of a sum's waiting, if there are such.
func voteOnLateRanks(sum *report.Blame, terms []report.Blame) {
	if sum.Figures.Lateness == nil {
		return
	}
	sum.Ranks = nil
	votes := map[string][]report.Blame{}
	for _, row := range terms {
		if len(row.Ranks) > 0 {
			ranks := fmt.Sprint(row.Ranks)
			votes[ranks] = sumBlame(votes[ranks], []report.Blame{row})
		}
	}
	for _, vote := range votes {
		if winner := vote[0]; winner.Wait > sum.Wait/2 {
			scale(&winner, sum.Wait/winner.Wait, 1)
			sum.Ranks, sum.Figures.Lateness = winner.Ranks, winner.Figures.Lateness
		}
	}
}

// shareMargin is the largest 95% confidence limit of the leading rows' shares of lost time, each of which is a
// ratio of two sums over the samples. With one sample, nothing is known, and it is 1.
func shareMargin(sums []report.Blame, parts [][]report.Blame) (margin float64) {
	const leading = 5
	_, lost := sumOf(sums)
	count := float64(len(parts))
	if count < 2 || lost == 0 {
		return 1
	}
	deviations := 2 + 10.7/((count-1)*(count-1)) // close to Student's t for 95%
	for _, sum := range first(sums, leading) {
		var squares float64
		for _, part := range parts {
			_, lostInPart := sumOf(part)
			residual := sameRow(part, &sum).Lost - sum.Lost/lost*lostInPart
			squares += residual * residual
		}
		margin = max(margin, deviations*math.Sqrt(squares*count/(count-1))/lost)
	}
	return min(margin, 1)
}
