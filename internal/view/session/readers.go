package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"

	"holdup/internal/format"
	"holdup/internal/index"
)

// WithIndex waits for the index, and calls use with it. Analyses stop early once ctx ends, so use must keep no result
// unless the index's Err is nil.
func (s *Session) WithIndex(ctx context.Context, use func(*index.Index) error) error {
	s.startIndex()
	if err := s.Indexed(ctx); err != nil {
		return err
	}
	// A viewer stays open for hours. If it held a running recording all that time, that could make no room.
	if s.ix.IsLive() {
		defer format.HoldTrace(s.Dir)()
		if foldsOf(s.ix) != s.folds {
			return &Refusal{http.StatusConflict, errors.New("the recording has since folded events to keep within --max-size: start `holdup view` again")}
		}
	}
	return guarded(func() error {
		ix := s.ix.With(ctx)
		err := use(ix)
		return cmp.Or(ix.Err(), err)
	})
}

// Ask is WithIndex for a question that may take long. It returns as soon as ctx ends, while use may still
// be running. So what use has written is not to be read after an error.
func (s *Session) Ask(ctx context.Context, use func(*index.Index) error) error {
	return s.ask(ctx, use, func() {})
}

// Analyze is Ask for a question about all threads. Only a few run at once, since each needs much memory.
func (s *Session) Analyze(ctx context.Context, use func(*index.Index) error) error {
	select {
	case s.analyses <- struct{}{}:
		return s.ask(ctx, use, func() { <-s.analyses })
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Session) ask(ctx context.Context, use func(*index.Index) error, ended func()) error {
	result := make(chan error, 1)
	go func() {
		defer ended()
		result <- s.WithIndex(ctx, use)
	}()
	select {
	case err := <-result:
		if ctx.Err() == nil { // or else parts of it may have been left out
			return err
		}
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Indexed waits for the index, and returns the reason if there is none.
func (s *Session) Indexed(ctx context.Context) error {
	select {
	case <-s.indexed:
		return s.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// foldsOf changes when a recorder drops events.
func foldsOf(ix *index.Index) (folds int64) {
	for _, stream := range ix.Streams {
		if info, err := os.Stat(format.KeptPath(stream)); err == nil && filepath.Ext(stream) == format.RawSuffix {
			folds += info.ModTime().UnixNano() + info.Size()
		}
	}
	return folds
}

// guarded keeps a fault in one answer from ending the viewer.
func guarded(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("this is a bug in holdup; please report it: %v\n%s", fault, debug.Stack())
		}
	}()
	return work()
}
