// Package tiles answers what the timeline draws. The routes are listed in web/src/timeline/wire.ts.
//
// The cost of drawing follows pixels, not events: the page asks for aligned tiles, which are read from two files that
// never change. The first has the layout and each thread's states, and needs only the index. The second has all other
// lanes. It reads every event again, so it is made after the first picture. No tile needs the index once they exist.
package tiles

import (
	"context"
	"io"
	"os"
	"sync"

	"holdup/internal/index"
	"holdup/internal/view/overview"
	"holdup/internal/view/session"
	"holdup/internal/view/tiles/pyramid"
)

// timeline is one session's lanes, as they become ready.
type timeline struct {
	session *session.Session
	// first has the states, and full all lanes.
	first, full *future[*picture]
	cores       *future[*overview.Cores]
}

var timelines sync.Map // by session

func timelineOf(s *session.Session) *timeline {
	t := &timeline{session: s}
	t.first, t.full = newFuture(t.loadStates), newFuture(t.loadDetail)
	t.cores = newFuture(func() (*overview.Cores, error) { return overview.CoresOf(s.Context(), s) })
	stored, known := timelines.LoadOrStore(s, t)
	if !known {
		context.AfterFunc(s.Context(), func() { timelines.Delete(s) })
	}
	return stored.(*timeline)
}

// latest waits for the states, and has the other lanes too if they are ready.
func (t *timeline) latest(ctx context.Context) (*picture, error) {
	if t.full.ready() {
		return t.full.get(ctx)
	}
	return t.first.get(ctx)
}

func (t *timeline) loadStates() (*picture, error) {
	var states storedStates
	file, err := t.load("states", &states, func(_ context.Context, ix *index.Index, out *pyramid.File) error {
		return writeStates(ix, out, t.session)
	})
	if err != nil {
		return nil, err
	}
	return firstPicture(file, &states), nil
}

// loadDetail keeps the states if it fails, and says why.
func (t *timeline) loadDetail() (*picture, error) {
	first, err := t.first.get(t.session.Context())
	if err != nil {
		return nil, err
	}
	_, _ = t.cores.get(t.session.Context()) // The first picture goes first. Its routes tell of any error.
	var detail storedDetail
	file, err := t.load("lanes", &detail, func(ctx context.Context, ix *index.Index, out *pyramid.File) error {
		return writeDetail(ctx, ix, out, t.session.Progress)
	})
	if err != nil {
		detail = storedDetail{Warnings: []string{"only states are drawn: " + err.Error()}}
	}
	return first.with(file, &detail), nil
}

func (t *timeline) load(name string, directory any, write func(context.Context, *index.Index, *pyramid.File) error) (*io.SectionReader, error) {
	s := t.session
	file, err := s.File(s.Context(), name, func(ctx context.Context, file *os.File) error {
		return s.WithIndex(ctx, func(ix *index.Index) error { return write(ctx, ix, pyramid.NewFile(file, ix.Length)) })
	})
	if err != nil {
		return nil, err
	}
	return file, pyramid.ReadDirectory(file, directory)
}
