package answers

import (
	"context"
	"encoding/json"
	"math"

	"holdup/internal/human"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/view/overview"
	"holdup/internal/view/session"
)

// report returns a report that others share, so it must not be changed.
func (a *answers) report(ctx context.Context, within model.Interval) (*report.Report, error) {
	all, err := a.whole.get(ctx, model.Always, func() (*report.Report, error) { return wholeReport(ctx, a.Session) })
	if err != nil || within == model.Always {
		return all, err
	}
	if gone := max(all.Folded, all.Dropped); within.End.Seconds() <= gone {
		return nil, session.BadRequest("the events before %s did not fit in --max-size: select a later range", human.Seconds(gone))
	} else if within.Begin.Seconds() >= all.Run {
		return nil, session.BadRequest("the run is only %s long: select an earlier range", human.Seconds(all.Run))
	}
	return a.part.get(ctx, within, func() (r *report.Report, err error) {
		err = a.Analyze(ctx, func(ix *index.Index) (err error) {
			r, err = build.FromIndex(ix, build.Options{From: within.Begin, To: within.End, Cores: a.Cores, Exact: true, Progress: a.Progress})
			return err
		})
		return r, err
	})
}

func wholeReport(ctx context.Context, s *session.Session) (*report.Report, error) {
	encoded, err := overview.Report(ctx, s)
	if err != nil {
		return nil, err
	}
	r := &report.Report{}
	return r, json.Unmarshal(encoded, r)
}

// withEvents is the part of a report's time that has events, and not only totals.
func withEvents(r *report.Report) model.Interval {
	nanos := func(seconds float64) model.Nanos { return model.Nanos(math.Round(seconds * float64(model.Second))) }
	return model.Interval{Begin: nanos(max(r.From, r.Folded)), End: nanos(r.From + r.Wall)}
}

// tables answers with the JSON report, less the matrix: that can be most of it, and has a route of its own.
func (a *answers) tables(ctx context.Context, within model.Interval) (any, error) {
	shared, err := a.report(ctx, within)
	if err != nil || shared.MPI == nil {
		return shared, err
	}
	r, mpi := *shared, *shared.MPI
	r.MPI, mpi.Matrix = &mpi, []report.Cell{}
	return &r, nil
}
