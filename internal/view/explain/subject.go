package explain

import (
	"holdup/internal/analysis/blame"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/view/overview"
	"holdup/internal/view/session"
)

// subject is what a highlight lights up: a row of the blame table, or a cause.
type subject struct {
	blame.Row
	// cause is a cause's name, and within the part of the run whose report has it. Of the Row, only the kind then counts.
	cause  string
	within model.Interval
}

func subjectOf(q *session.Query) subject {
	if q.Has("cause") {
		return subject{Row: blame.Row{Kind: q.Get("kind")}, cause: q.Get("cause"), within: q.Range()}
	}
	return subject{Row: blame.Row{Function: model.Function{Name: q.Get("function"), Module: q.Get("module")}, Kind: q.Get("kind")}}
}

// causeFinder keeps the causes of the part of the run that was last asked for.
type causeFinder struct {
	within model.Interval
	causes []build.Target
}

// targetOf returns the charges that a subject stands for. A cause that the part of the run does not have has none.
func (f *causeFinder) targetOf(ix *index.Index, cores float64, s subject) (target blame.Target, found bool) {
	if s.cause == "" {
		return asRecorded(ix, s.Row).Target(ix.Stacks), true
	}
	if f.within != s.within {
		// As in a report, the time that was folded has no events.
		causes, _ := build.TargetsIn(ix, cores, s.within.Within(model.Interval{Begin: overview.Cut(ix), End: ix.Length}))
		if ix.IsCancelled() {
			return target, false
		}
		f.within, f.causes = s.within, causes
	}
	for i := range f.causes {
		if cause := &f.causes[i]; asJSON(cause.Name) == s.cause && report.KindOf(cause.Kind).Family == report.KindOf(s.Kind).Family {
			return cause.Charges(), true
		}
	}
	return target, false
}

// asJSON does to a name that is not UTF-8 what JSON does.
func asJSON(name string) string { return string([]rune(name)) }

// asRecorded undoes that for a row.
func asRecorded(ix *index.Index, row blame.Row) blame.Row {
	for frame := range ix.Stacks.Distinct() {
		if asJSON(frame.Function) == row.Name && asJSON(frame.Module) == row.Module {
			row.Name, row.Module = frame.Function, frame.Module
			break
		}
	}
	return row
}
