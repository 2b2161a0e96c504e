package main

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

const heading = "| Program | Leading cause | On 64 cores | Predicted | Measured | Traced | Report | Targets |\n|---|---|---|--:|--:|--:|--:|---|"

// The targets, as shares of the run and of its core time.
const (
	mostError       = 0.1
	mostHealthyLoss = 0.15
)

// row has the savings as shares of the run, and the traced time as a multiple of the untraced.
func (r *result) row() string {
	predicted, measured := "", ""
	if r.cause != "" {
		predicted, measured = "none", percent(r.measured())
		if share, known := r.predicted(); known {
			predicted = percent(share)
		}
		if a := r.answer; a != nil && a.High-a.Low > mostError*r.length() {
			predicted += fmt.Sprintf(" (%s to %s)", percent((a.Wall-a.High)/r.length()), percent((a.Wall-a.Low)/r.length()))
		}
	}
	verdict := "met"
	if missed := r.missed(); len(missed) > 0 {
		verdict = "**missed**: " + strings.Join(missed, ", ")
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %.2f× | %s | %s |",
		r.about, summary(&r.own), summary(&r.wide), predicted, measured, r.traced/r.slow, human.Seconds(r.reportTime), verdict)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func summary(r *report.Report) string {
	lost := fmt.Sprintf("%s of %g lost", percent(r.LostShare()), r.Cores)
	if r.LittleLost() || len(r.Blame) == 0 {
		return lost
	}
	return fmt.Sprintf("%s: %s `%s`", lost, r.Blame[0].Kind, r.Blame[0].Function)
}

func (r *result) measured() float64 { return 1 - r.fixed/r.slow }

// length is that of the traced run's timed part. A server's trace is longer than its load, and a command is longer than its trace.
func (r *result) length() float64 { return min(r.traced, r.own.Wall) }

func (r *result) predicted() (share float64, known bool) {
	if r.answer != nil {
		return r.answer.Saving / r.length(), !r.answer.Unpredictable
	}
	for _, row := range r.own.Blame {
		if row.Saving != nil && r.isCause(&row) {
			share, known = share+*row.Saving/r.length(), true
		}
	}
	return share, known
}

func (r *result) isCause(row *report.Blame) bool {
	return regexp.MustCompile(r.cause).MatchString(fmt.Sprintf("%s %s %s: %s", row.Kind, row.Function, row.Module, row.Note))
}

// isRight reports whether a report would send the program's owner to the right place. With one thread, that is where the
// profile leads.
func (r *result) isRight(answer *report.Report) bool {
	switch {
	case r.cause == "":
		return answer.LostShare() <= mostHealthyLoss
	case answer.LittleLost():
		return answer.Width == 1 && len(answer.Profile) > 0 && r.isCause(&report.Blame{Code: answer.Profile[0].Code})
	}
	return r.isCause(&answer.Blame[0])
}

func (r *result) missed() (targets []string) {
	if !r.isRight(&r.own) {
		targets = append(targets, "cause")
	}
	if !r.isRight(&r.wide) {
		targets = append(targets, "cause on 64")
	}
	if r.wide.Width > r.width {
		targets = append(targets, "width")
	}
	if r.cause == "" {
		return targets
	}
	if share, known := r.predicted(); !known || math.Abs(share-r.measured()) > mostError {
		targets = append(targets, "saving")
	}
	return targets
}
