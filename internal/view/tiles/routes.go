package tiles

import (
	"context"
	"math"
	"net/http"
	"time"

	"holdup/internal/view/session"
)

// patience is how long the layout waits for the other lanes, so that a small trace is laid out only once.
const patience = 150 * time.Millisecond

// Routes mounts the timeline's routes.
func Routes(mux *http.ServeMux, s *session.Session) {
	t := timelineOf(s)
	for route, answer := range map[string]func(context.Context, *picture, *session.Query) (any, error){
		"layout": t.layout, "strip": t.strip, "tiles": t.tiles, "heat": answerHeat, "search": answerSearch, "occurrence": answerOccurrence,
		"occurrence/count": answerCount, "totals": t.totals,
	} {
		mux.Handle("GET /api/"+route, session.JSON(func(r *http.Request) (any, error) {
			p, err := t.latest(r.Context())
			if err != nil {
				return nil, err
			}
			return answer(r.Context(), p, session.QueryOf(r))
		}))
	}
}

func (t *timeline) layout(ctx context.Context, p *picture, _ *session.Query) (any, error) {
	if t.session.IsLarge() {
		return &p.layout, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if full, err := t.full.get(ctx); err == nil {
		p = full
	}
	return &p.layout, nil
}

func (t *timeline) strip(ctx context.Context, p *picture, q *session.Query) (any, error) {
	tile, err := ParseTile(q, p.length)
	if err != nil {
		return nil, err
	}
	cores, err := t.cores.get(ctx)
	if err != nil {
		return nil, err
	}
	return stripOf(cores, tile), nil
}

// tiles waits for lanes that are not ready: a page that outlived an earlier server may ask for them, and keeps what it gets.
func (t *timeline) tiles(ctx context.Context, p *picture, q *session.Query) (any, error) {
	tile, err := ParseTile(q, p.length)
	if err != nil {
		return nil, err
	}
	lanes, err := parseLanes(q.Get("lanes"))
	if err == nil && lanes[len(lanes)-1] >= len(p.lanes) {
		p, err = t.full.get(ctx)
	}
	if err != nil {
		return nil, err
	}
	if lanes, err = p.existing(lanes); err != nil {
		return nil, err
	}
	return p.tiles(ctx, lanes, tile)
}

func answerHeat(ctx context.Context, p *picture, q *session.Query) (any, error) {
	tile, err := ParseTile(q, p.length)
	if err != nil {
		return nil, err
	}
	return p.heat(ctx, tile)
}

func answerSearch(_ context.Context, p *picture, q *session.Query) (any, error) {
	wanted, err := wantedBy(q)
	if err != nil {
		return nil, err
	}
	return p.search(wanted), nil
}

func answerOccurrence(ctx context.Context, p *picture, q *session.Query) (any, error) {
	direction := q.Get("direction")
	if direction != "next" && direction != "previous" {
		return nil, session.BadRequest("direction must be next or previous, not %q", direction)
	}
	backwards, pastAll := direction == "previous", math.MaxInt32
	if backwards {
		pastAll = -1
	}
	from := placeIn(q, pastAll)
	wanted, err := wantedBy(q)
	if err != nil {
		return nil, err
	}
	return p.occurrence(ctx, wanted, from, backwards)
}

func answerCount(ctx context.Context, p *picture, q *session.Query) (any, error) {
	end := placeIn(q, -1)
	wanted, err := wantedBy(q)
	if err != nil {
		return nil, err
	}
	return p.countBefore(ctx, wanted, end)
}

// placeIn reads from, lane and depth. absent stands in for either of the last two.
func placeIn(q *session.Query, absent int) place {
	return place{q.Time("from", 0), row{q.Int("lane", absent, -1, math.MaxInt32), q.Int("depth", absent, -1, math.MaxInt32)}}
}
