package text

import (
	"fmt"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// How many causes fit on one screen, and how many of those are explained.
const (
	listedCauses    = 6
	explainedCauses = 3
)

// causesMatter reports whether the reader should look at the causes, and not at the profile.
func causesMatter(r *report.Report) bool { return ExplainedCauses(r) > 0 }

// ExplainedCauses is how many of the leading causes are large enough to be worth their note and advice.
func ExplainedCauses(r *report.Report) (count int) {
	if r.LittleLost() && !mostlyIdle(r) {
		return 0
	}
	for i, cause := range r.Causes[:min(explainedCauses, len(r.Causes))] {
		if cause.Lost >= (r.CoreSeconds-r.Idle)/25 && (i == 0 || cause.Lost >= r.Lost/10) {
			count = i + 1
		}
	}
	return count
}

// causes explains the leading causes, and lists the smaller ones.
func (p *page) causes(r *report.Report) {
	causes := r.Causes[:min(listedCauses, len(r.Causes))]
	explained := ExplainedCauses(r)
	if explained == 0 {
		p.causeTable(r, causes[:min(explainedCauses, len(causes))], "cause")
		return
	}
	for i := range causes[:explained] {
		p.cause(r, i)
	}
	p.causeTable(r, causes[explained:], "other causes")
	rest := r.Lost
	for _, cause := range causes {
		rest -= cause.Lost
	}
	if rest >= r.Lost/5 {
		p.gap()
		p.line("The other %s of the loss is spread thinly; --top-down shows where.", human.Percent(rest/r.Lost))
	}
}

func (p *page) cause(r *report.Report, place int) {
	const indent = "   "
	cause := &r.Causes[place]
	p.gap()
	p.styled(p.strong, "%d. %s [%s]", place+1, cause.Label(), cause.Kind)
	p.paragraph(indent, CauseFigures(r, cause))
	p.paragraph(indent, causeNote(r, cause))
	p.paragraph(indent, causeAdvice(cause))
}

func causeNote(r *report.Report, cause *report.Cause) string {
	return report.JoinSentences(cause.Note, causeSetting(r, cause))
}

func causeAdvice(cause *report.Cause) string { return "Usual fix: " + cause.Advice }

// CauseFigures says what a cause has lost, and what fixing it would save.
func CauseFigures(r *report.Report, cause *report.Cause) string {
	lost := fmt.Sprintf("It lost %s of core time, %s of the loss.", human.Seconds(cause.Lost), human.Percent(cause.Lost/r.Lost))
	switch {
	case tookRequestsTime(cause):
		return requestFigures(cause)
	case cause.Saving == nil:
		return lost
	case *cause.Saving < r.Wall/200:
		return lost + " Fixing it alone would hardly shorten the run."
	}
	return fmt.Sprintf("%s Fixing it saves about %s, %s of the run.", lost, human.Seconds(*cause.Saving), human.Percent(*cause.Saving/r.Wall))
}

// causeSetting names the region and the command that a cause's function ran in, unless the reader knows them already.
func causeSetting(r *report.Report, cause *report.Cause) string {
	var settings []string
	if cause.Region != "" && cause.Region != cause.Function {
		settings = append(settings, "the region "+short(cause.Region))
	}
	if cause.Function != "" && cause.Command != "" && cause.Command != human.ShellLine(r.Command) {
		settings = append(settings, "`"+report.ShortCommand(cause.Command)+"`")
	}
	if len(settings) == 0 {
		return ""
	}
	return "It ran in " + strings.Join(settings, " of ") + "."
}

func (p *page) causeTable(r *report.Report, causes []report.Cause, title string) {
	if r.Requests != nil {
		p.requestTable(causes, title)
		return
	}
	var rows [][]string
	heading := []string{"lost", "share", "", "kind", title}
	for _, cause := range causes {
		saving := ""
		if cause.Saving != nil {
			saving, heading[2] = human.Seconds(*cause.Saving), "fix saves"
		}
		rows = append(rows, []string{human.Seconds(cause.Lost), human.Percent(cause.Lost / r.Lost), saving, cause.Kind, cause.Label()})
	}
	if len(rows) > 0 {
		p.table(3, heading, rows)
	}
}
