// Package answers serves the page's panels: the verdict, the tables, flame graphs, source lines, what-if and the comparison.
// Unless said otherwise, a route takes from and to in seconds, and answers for that part of the run.
// The twins of its types are in web/src/panels/wire.ts.
package answers

import (
	"context"
	"net/http"

	"golang.org/x/sync/semaphore"

	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/view/session"
	"holdup/internal/whatif"
)

type answers struct {
	*session.Session
	whole, part memo[*report.Report]
	partStacks  memo[*Stacks]
	// The predictor is for whoever holds replaying.
	replaying *semaphore.Weighted
	predictor *whatif.Predictor
}

func newAnswers(s *session.Session) *answers {
	return &answers{s, newMemo[*report.Report](), newMemo[*report.Report](), newMemo[*Stacks](), semaphore.NewWeighted(1), nil}
}

// Routes adds the panels' routes.
func Routes(mux *http.ServeMux, s *session.Session) {
	a := newAnswers(s)
	mux.Handle("GET /api/overview", inRange(a.overview))
	mux.Handle("GET /api/report", inRange(a.tables))
	mux.Handle("GET /api/sheets", inRange(a.sheets))
	mux.Handle("GET /api/matrix", inRange(a.matrix))
	mux.Handle("GET /api/stacks", inRange(a.stacks))
	mux.Handle("GET /api/source", session.JSON(a.source))
	mux.Handle("GET /api/whatif", session.JSON(a.whatIf))
	mux.Handle("GET /api/comparison", session.JSON(a.comparison))
}

func inRange(answer func(context.Context, model.Interval) (any, error)) http.Handler {
	return session.JSON(func(r *http.Request) (any, error) {
		query := session.QueryOf(r)
		within := query.Range()
		if query.Err != nil {
			return nil, query.Err
		}
		return answer(r.Context(), within)
	})
}
