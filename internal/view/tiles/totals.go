package tiles

import (
	"context"

	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/view/session"
)

// totals answers with each thread's seconds in each state within a range, which the page sorts its rows by.
// Wasted CPU time counts as work there.
func (t *timeline) totals(ctx context.Context, _ *picture, q *session.Query) (any, error) {
	within := q.Range()
	if q.Err != nil {
		return nil, q.Err
	}
	var totals []Totals
	err := t.session.Analyze(ctx, func(ix *index.Index) error {
		totals = make([]Totals, len(ix.Threads))
		return inParallel(ctx, len(ix.Threads), func() *index.Index { return ix }, func(ix *index.Index, i int) error {
			totals[i] = totalsOf(ix.Timeline(ix.Threads[i]), within)
			return nil
		})
	})
	return totals, err
}

func totalsOf(timeline *graph.Timeline, within model.Interval) (totals Totals) {
	for r := range statesIn(timeline, nil, within) {
		totals[r.state] += (r.Length() - r.offCPU).Seconds()
		totals[offCPU] += r.offCPU.Seconds()
	}
	return totals
}
