package table

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"holdup/internal/events"
)

// mostParts bounds the row groups of a table that are in memory at once.
const mostParts = 4

// encoders encodes pages of a table's rows on several cores. That takes longer than making the rows, so it pays even for one
// thread.
type encoders[Row any] struct {
	sink       sink[Row]
	full, free chan []Row
	parts      *errgroup.Group
	failed     context.Context
}

func newPage[Row any]() []Row { return make([]Row, 0, 4*events.BatchLength) }

func newEncoders[Row any](s sink[Row]) *encoders[Row] {
	count := min(runtime.GOMAXPROCS(0), mostParts)
	e := &encoders[Row]{sink: s, full: make(chan []Row, 2*count), free: make(chan []Row, 2*count)}
	for range cap(e.free) {
		e.free <- newPage[Row]()
	}
	e.parts, e.failed = errgroup.WithContext(context.Background())
	for range count {
		own := s.NewPart()
		e.parts.Go(func() error {
			for page := range e.full {
				if err := own.Write(page); err != nil {
					return err
				}
				e.free <- page[:0]
			}
			return own.Flush()
		})
	}
	return e
}

// swap hands over a full page, and returns an empty one.
func (e *encoders[Row]) swap(page []Row) ([]Row, error) {
	select {
	case empty := <-e.free:
		e.full <- page
		return empty, nil
	case <-e.failed.Done():
		return nil, context.Cause(e.failed)
	}
}

func (e *encoders[Row]) Close() error {
	close(e.full)
	return cmp.Or(e.parts.Wait(), e.sink.Close())
}
