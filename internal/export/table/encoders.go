package table

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"holdup/internal/events"
)

// mostLanes bounds the row groups that are in memory at once.
const mostLanes = 4

// encoders encodes pages of rows on several cores, since that takes longer than making them, even for one thread's.
type encoders[Row any] struct {
	sink       sink[Row]
	full, free chan []Row
	lanes      *errgroup.Group
	failed     context.Context
}

func newPage[Row any]() []Row { return make([]Row, 0, 4*events.BatchLength) }

func newEncoders[Row any](s sink[Row]) *encoders[Row] {
	count := min(runtime.GOMAXPROCS(0), mostLanes)
	e := &encoders[Row]{sink: s, full: make(chan []Row, 2*count), free: make(chan []Row, 2*count)}
	for range cap(e.free) {
		e.free <- newPage[Row]()
	}
	e.lanes, e.failed = errgroup.WithContext(context.Background())
	for range count {
		own := s.Lane()
		e.lanes.Go(func() error {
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

// swap takes a page, and returns an empty one.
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
	return cmp.Or(e.lanes.Wait(), e.sink.Close())
}
