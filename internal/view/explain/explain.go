// Package explain answers the timeline's questions of why: which code lost the cores when, what one wait was waiting for,
// where a blame row's waits and their causes lie, and where the critical path runs.
// The page's twin of its answers is web/src/timeline/explained.ts.
package explain

import (
	"math"
	"net/http"

	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/view/session"
	"holdup/internal/view/tiles"
	"holdup/internal/view/tiles/pyramid"
)

// Routes mounts the package's routes.
func Routes(mux *http.ServeMux, s *session.Session) {
	lights, path := newHighlighter(s), newPathFinder(s)
	for route, answer := range map[string]func(*http.Request) (any, error){
		"episodes":            episodesRoute(s),
		"wait":                waitRoute(s),
		"wait/find":           findRoute(s),
		"wait/longest":        longestRoute(s),
		"highlight":           lights.overviewRoute,
		"highlight/threads":   lights.threadsRoute,
		"highlight/processes": lights.processesRoute,
		"path":                path.route,
	} {
		mux.Handle("GET /api/"+route, session.JSON(answer))
	}
}

// onThread answers a question about the thread that a request names.
func onThread(r *http.Request, q *session.Query, s *session.Session, ask func(*index.Index, *model.Thread) (any, error)) (answer any, err error) {
	id := q.Int("thread", -1, 0, math.MaxInt32)
	if q.Err != nil {
		return nil, q.Err
	}
	err = s.Ask(r.Context(), func(ix *index.Index) (err error) {
		if id < 0 || id >= len(ix.Threads) {
			return session.NotFound("the trace has no thread %q", q.Get("thread"))
		}
		answer, err = ask(ix, ix.Threads[id])
		return err
	})
	return answer, err
}

// tileOf reads a request's tile without waiting for the run's length. Those past its end are empty.
func tileOf(q *session.Query) (t pyramid.Tile) {
	const longestRun = 1 << 56
	t, q.Err = tiles.ParseTile(q, longestRun)
	return t
}
