package explain

import (
	"cmp"
	"net/http"
	"sync"

	"holdup/internal/analysis/critical"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/view/session"
	"holdup/internal/view/tiles/pyramid"
)

// PathTile has the stretches that the critical path spends on one thread, in order and cut to the tile.
type PathTile struct {
	Thread []model.ThreadID `json:"thread"`
	Begin  []float64        `json:"begin"`
	End    []float64        `json:"end"`
	// Sampled says that they were too many, so that each column has the thread of the instant in its middle.
	Sampled bool `json:"sampled"`
}

// pathStretch is a stretch of the path on one thread.
type pathStretch struct {
	model.Interval
	thread model.ThreadID
}

// mirrored negates the times. The walk goes backwards, and a table must be in ascending order.
func (s pathStretch) mirrored() pathStretch {
	return pathStretch{model.Interval{Begin: -s.End, End: -s.Begin}, s.thread}
}

// pathFinder walks the path once, and keeps it in a store.
type pathFinder struct {
	session *session.Session
	mutex   sync.Mutex
	// stretches are mirrored.
	stretches *store.Cursor[pathStretch]
}

func newPathFinder(s *session.Session) *pathFinder { return &pathFinder{session: s} }

func (p *pathFinder) route(r *http.Request) (any, error) {
	q := session.QueryOf(r)
	t := tileOf(q)
	if q.Err != nil {
		return nil, q.Err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.stretches == nil {
		if err := p.session.Analyze(p.session.Context(), p.walk); err != nil {
			return nil, err
		}
	}
	return p.tile(t), nil
}

func (p *pathFinder) walk(ix *index.Index) error {
	s := store.New(storeBudget)
	stretches := store.NewBuilder[pathStretch](s, store.Intervals(0))
	var open pathStretch
	for step := range critical.Steps(ix, model.Interval{End: ix.Length}) {
		switch {
		case step.Outside || step.Length() == 0:
		case open.Begin == step.End && open.thread == step.Thread.ID:
			open.Begin = step.Begin
		default:
			if open.Length() > 0 {
				stretches.Append(open.mirrored())
			}
			open = pathStretch{step.Interval, step.Thread.ID}
		}
	}
	if open.Length() > 0 {
		stretches.Append(open.mirrored())
	}
	if err := ix.Err(); err != nil {
		return cmp.Or(s.Close(), err)
	}
	table := stretches.Finish()
	p.stretches = new(table.Cursor(s, nil))
	return nil
}

func (p *pathFinder) at(place int) pathStretch { return p.stretches.At(place).mirrored() }

// latestBy returns the place of the last stretch to begin by a time, or Len.
func (p *pathFinder) latestBy(time model.Nanos) int { return p.stretches.After(-time - 1) }

func (p *pathFinder) tile(t pyramid.Tile) PathTile {
	within := t.Interval()
	first, last := min(p.latestBy(within.Begin), p.stretches.Len()-1), p.latestBy(within.End)
	answer := PathTile{Thread: []model.ThreadID{}, Begin: []float64{}, End: []float64{}, Sampled: first-last > pyramid.Columns}
	add := func(thread model.ThreadID, during model.Interval) {
		if n := len(answer.End) - 1; n >= 0 && answer.Thread[n] == thread && answer.End[n] == during.Begin.Seconds() {
			answer.End[n] = during.End.Seconds()
		} else if during.Length() > 0 {
			answer.Thread = append(answer.Thread, thread)
			answer.Begin, answer.End = append(answer.Begin, during.Begin.Seconds()), append(answer.End, during.End.Seconds())
		}
	}
	if !answer.Sampled {
		for i := first; i >= last; i-- {
			add(p.at(i).thread, p.at(i).Within(within))
		}
		return answer
	}
	for begin, width := within.Begin, t.Width(); begin < within.End; begin += width {
		if i := p.latestBy(begin + width/2); i < p.stretches.Len() && p.at(i).End > begin {
			add(p.at(i).thread, model.Interval{Begin: begin, End: begin + width})
		}
	}
	return answer
}
