package explain

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"

	"golang.org/x/sync/semaphore"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/view/session"
	"holdup/internal/view/tiles/pyramid"
)

const (
	// bandThreads is how many threads share an answer.
	bandThreads    = 32
	keptHighlights = 2
	sortedRun      = 1 << 19
)

// Overview is a blame row or a cause over the whole run.
type Overview struct {
	// Wait is the row's waiting time.
	Wait float64 `json:"wait_seconds"`
	// Culprit is the thread that ran most of the causing code.
	Culprit *model.ThreadID `json:"culprit"`
	// Waiting and Causing are mean numbers of threads, in the columns of Level.
	Level   int       `json:"level"`
	Waiting []float32 `json:"waiting"`
	Causing []float32 `json:"causing"`
}

// Light is the row's part of a thread's time in each column of a tile, in 255ths.
type Light struct {
	Thread model.ThreadID `json:"thread"`
	Waits  []byte         `json:"waits,omitempty"`
	Causes []byte         `json:"causes,omitempty"`
}

// highlighter keeps the latest rows' highlights.
type highlighter struct {
	session *session.Session
	turn    *semaphore.Weighted
	locator *blame.Locator
	causes  causeFinder
	kept    []*highlight // the latest last
}

func newHighlighter(s *session.Session) *highlighter {
	return &highlighter{session: s, turn: semaphore.NewWeighted(1)}
}

func (l *highlighter) overviewRoute(r *http.Request) (any, error) {
	return l.answer(r, session.QueryOf(r), func(h *highlight) any { return h.overview })
}

func (l *highlighter) threadsRoute(r *http.Request) (any, error) {
	q := session.QueryOf(r)
	t, band := tileOf(q), q.Int("band", 0, 0, math.MaxInt32)
	return l.answer(r, q, func(h *highlight) any {
		lights := []Light{}
		for i := band * bandThreads; i < min((band+1)*bandThreads, len(h.covers)); i++ {
			only := []model.ThreadID{model.ThreadID(i)}
			if light := (Light{only[0], h.of(only, waits, t), h.of(only, causes, t)}); light.Waits != nil || light.Causes != nil {
				lights = append(lights, light)
			}
		}
		return lights
	})
}

// processesRoute answers with a byte for each process and column. In 15ths, the low four bits are the waits of the thread
// that has most, and the high four the causes.
func (l *highlighter) processesRoute(r *http.Request) (any, error) {
	q := session.QueryOf(r)
	t := tileOf(q)
	return l.answer(r, q, func(h *highlight) any {
		cells := make(session.Bytes, len(h.processes)*pyramid.Columns)
		for p := range h.processes {
			for layer := range layers {
				for column, value := range h.ofProcess(p, layer, t) {
					cells[p*pyramid.Columns+column] |= byte((int(value)+16)/17) << (4 * layer)
				}
			}
		}
		return cells
	})
}

func (l *highlighter) answer(r *http.Request, q *session.Query, ask func(*highlight) any) (any, error) {
	of := subjectOf(q)
	if q.Err != nil {
		return nil, q.Err
	}
	if err := l.turn.Acquire(r.Context(), 1); err != nil {
		return nil, err
	}
	defer l.turn.Release(1)
	h, err := l.highlightOf(r.Context(), of)
	if err != nil {
		return nil, err
	}
	return ask(h), nil
}

func (l *highlighter) highlightOf(ctx context.Context, of subject) (h *highlight, err error) {
	if at := slices.IndexFunc(l.kept, func(h *highlight) bool { return h.subject == of }); at >= 0 {
		h = l.kept[at]
		l.kept = append(slices.Delete(l.kept, at, at+1), h)
		return h, nil
	}
	if len(l.kept) == keptHighlights {
		err, l.kept = l.kept[0].store.Close(), slices.Delete(l.kept, 0, 1)
	}
	if err = cmp.Or(err, l.prepare()); err != nil {
		return nil, err
	}
	err = l.session.Analyze(ctx, func(ix *index.Index) (err error) {
		runs := store.New(storeBudget)
		occurrences := newSorter(runs, sortedRun)
		defer func() { err = cmp.Or(err, runs.Close()) }()
		if target, found := l.causes.targetOf(ix, l.session.Cores, of); found {
			if err := l.locator.Locate(ix, capacity.Analyze(ix, l.session.Cores), target, occurrences.add); err != nil {
				return err
			}
		}
		if ix.IsCancelled() {
			return nil
		}
		h = newHighlight(ix, of, occurrences.All())
		return nil
	})
	if err == nil {
		l.kept = append(l.kept, h)
	}
	return h, err
}

// prepare makes the sweep that all rows need. It goes on if the user chooses another row meanwhile.
func (l *highlighter) prepare() error {
	if l.locator != nil {
		return nil
	}
	var locator *blame.Locator
	err := l.session.Analyze(l.session.Context(), func(ix *index.Index) error {
		run := model.Interval{End: ix.Length}
		locator = blame.NewLocator(ix, capacity.Analyze(ix, l.session.Cores), blame.Options{Within: run, Counted: run.Within(ix.Session())})
		return nil
	})
	if err == nil {
		l.locator = locator
	}
	return err
}
