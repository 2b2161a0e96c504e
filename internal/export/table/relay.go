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

// relay encodes pages of rows on several cores, since that takes longer than making them, even for one thread's.
type relay[Row any] struct {
	sink       sink[Row]
	full, free chan []Row
	lanes      *errgroup.Group
	failed     context.Context
}

func newPage[Row any]() []Row { return make([]Row, 0, 4*events.BatchLength) }

func newRelay[Row any](s sink[Row]) *relay[Row] {
	count := min(runtime.GOMAXPROCS(0), mostLanes)
	r := &relay[Row]{sink: s, full: make(chan []Row, 2*count), free: make(chan []Row, 2*count)}
	for range cap(r.free) {
		r.free <- newPage[Row]()
	}
	r.lanes, r.failed = errgroup.WithContext(context.Background())
	for range count {
		own := s.Lane()
		r.lanes.Go(func() error {
			for page := range r.full {
				if err := own.Write(page); err != nil {
					return err
				}
				r.free <- page[:0]
			}
			return own.Flush()
		})
	}
	return r
}

// swap takes a page, and returns an empty one.
func (r *relay[Row]) swap(page []Row) ([]Row, error) {
	select {
	case empty := <-r.free:
		r.full <- page
		return empty, nil
	case <-r.failed.Done():
		return nil, context.Cause(r.failed)
	}
}

func (r *relay[Row]) Close() error {
	close(r.full)
	return cmp.Or(r.lanes.Wait(), r.sink.Close())
}
