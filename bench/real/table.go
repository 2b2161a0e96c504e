package main

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

const heading = "| Program | Leading cause | On 64 cores | Predicted | Measured | Traced | Report | Targets |\n|---|---|---|--:|--:|--:|--:|---|"

// The targets, as shares of the run and of its core time.
const (
	mostError       = 0.1
	mostHealthyLoss = 0.15
	mostOffTheLog   = 0.05
)

// The target for wasted CPU time, as multiples of the measured saving.
const (
	leastRatio = 0.6
	mostRatio  = 1.25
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
	own := summary(&r.own)
	if r.logged > 0 {
		own += "; its log says " + percent(r.logged)
	}
	verdict := "met"
	if missed := r.missed(); len(missed) > 0 {
		verdict = "**missed**: " + strings.Join(missed, ", ")
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %.2f× | %s | %s |",
		r.about, own, summary(&r.wide), predicted, measured, r.traced/r.slow, human.Seconds(r.reportTime), verdict)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func summary(r *report.Report) string {
	lost := fmt.Sprintf("%s of %g lost", percent(r.LostShare()), r.Cores)
	if r.LittleLost() || len(r.Causes) == 0 {
		return lost
	}
	return fmt.Sprintf("%s: %s `%s`", lost, r.Causes[0].Kind, r.Causes[0].Name)
}

func (r *result) measured() float64 { return 1 - r.fixed/r.slow }

// length is that of the traced run's timed part. A command is longer than its trace. A server's savings are of its requests
// under full load, so that a share of that time says the same as its throughput does.
func (r *result) length() float64 {
	switch {
	case r.answer != nil && r.answer.Requests != nil:
		return r.answer.Requests.Seconds
	case r.own.Requests != nil && r.own.Requests.FullLoad > 0:
		return r.own.Requests.FullLoad
	}
	return min(r.traced, r.own.Wall)
}

func (r *result) predicted() (share float64, known bool) {
	if r.answer != nil {
		return r.answer.Saving / r.length(), !r.answer.Unpredictable
	}
	for _, cause := range r.own.Causes {
		if cause.Saving != nil && r.isCause(&cause) {
			share, known = share+*cause.Saving/r.length(), true
		}
	}
	return share, known
}

func (r *result) isCause(cause *report.Cause) bool {
	return regexp.MustCompile(r.cause).MatchString(fmt.Sprintf("%s %s %s: %s", cause.Kind, cause.Name, cause.Module, cause.Note))
}

// isRight reports whether a report would send the program's owner to the right place. With one thread, that is where the
// profile leads.
func (r *result) isRight(answer *report.Report) bool {
	switch {
	case r.polls != "":
		return r.seesWorkBetweenPolls(answer)
	case r.cause == "":
		return answer.LostShare() <= mostHealthyLoss
	case answer.LittleLost():
		return answer.Width == 1 && len(answer.Profile) > 0 && r.isCause(&report.Cause{Name: answer.Profile[0].Function, Code: answer.Profile[0].Code})
	}
	return len(answer.Causes) > 0 && r.isCause(&answer.Causes[0])
}

func (r *result) seesWorkBetweenPolls(answer *report.Report) bool {
	const million = 1_000_000
	isCounted := func(call report.Call) bool { return call.Name == r.polls && call.Calls > million }
	return answer.MPI != nil && slices.ContainsFunc(answer.MPI.Calls, isCounted) && len(answer.Profile) > 0 && answer.Profile[0].Module == r.name
}

func (r *result) missed() (targets []string) {
	if !r.isRight(&r.own) {
		targets = append(targets, "cause")
	}
	if !r.isRight(&r.wide) {
		targets = append(targets, "cause on 64")
	}
	if r.logged > 0 && math.Abs(r.own.LostShare()-r.logged) > mostOffTheLog {
		targets = append(targets, "log")
	}
	if r.wide.Width > r.width {
		targets = append(targets, "width")
	}
	if r.cause == "" {
		return targets
	}
	if share, known := r.predicted(); !known || !r.isNear(share) {
		targets = append(targets, "saving")
	}
	return targets
}

// isNear reports whether a predicted saving meets its target.
func (r *result) isNear(predicted float64) bool {
	if r.wastes {
		return leastRatio*r.measured() <= predicted && predicted <= mostRatio*r.measured()
	}
	return math.Abs(predicted-r.measured()) <= mostError
}
