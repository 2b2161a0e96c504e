// Package stage runs the numbered tasks of one stage of an analysis on all cores, and hands over their results in order.
//
// Merging results in a fixed order makes an answer the same however many cores, or ranks, have worked on it.
package stage

import (
	"context"
	"encoding/gob"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Tasks is a stage whose results are pointers to one type, which encoding/gob can encode.
type Tasks struct {
	// Name tells the stage from the others of one analysis.
	Name  string
	Count int
	// Compute may be called from any goroutine, and Empty returns a result to decode into.
	Compute func(task int) any
	Empty   func() any
	// Take is called from one goroutine, in the order of the tasks.
	Take func(task int, result any)
}

// Decode takes the results of the tasks from first up to end, which were encoded one after another.
func (t *Tasks) Decode(ctx context.Context, decoder *gob.Decoder, first, end int) error {
	for task := first; task < end && ctx.Err() == nil; task++ {
		result := t.Empty()
		if err := decoder.Decode(result); err != nil {
			return err
		}
		t.Take(task, result)
	}
	return ctx.Err()
}

// Exchange gets a stage's results from elsewhere, or passes them on: to other ranks, or to a cache.
type Exchange interface {
	Run(context.Context, Tasks) error
}

// Shared is Run for a stage whose results may go through an exchange, which may be nil.
func Shared[R any](ctx context.Context, exchange Exchange, name string, count int, compute func(task int) *R, take func(task int, result *R)) error {
	if exchange == nil {
		return Run(ctx, count, compute, take)
	}
	return exchange.Run(ctx, Tasks{
		Name: name, Count: count,
		Compute: func(task int) any { return compute(task) },
		Empty:   func() any { return new(R) },
		Take:    func(task int, result any) { take(task, result.(*R)) },
	})
}

// outcome is a task's result, or else its panic.
type outcome[R any] struct {
	result R
	panic  any
}

// Run calls compute for each task from 0 up to count on all cores, and take for each result in order. Once the context
// ends it starts no further task, and returns the context's error. A task's panic is raised again in the caller.
func Run[R any](ctx context.Context, count int, compute func(task int) R, take func(task int, result R)) error {
	workers := min(runtime.GOMAXPROCS(0), count)
	if workers <= 1 {
		for task := 0; task < count && ctx.Err() == nil; task++ {
			take(task, compute(task))
		}
		return ctx.Err()
	}

	// Results wait in a ring, which bounds their memory. A worker needs a free place in it before it takes a task.
	ring := make([]chan outcome[R], min(count, 16*workers))
	free := make(chan struct{}, len(ring))
	for i := range ring {
		ring[i] = make(chan outcome[R], 1)
		free <- struct{}{}
	}
	var started atomic.Int64
	var running sync.WaitGroup
	defer running.Wait()
	defer close(free)
	defer started.Store(int64(count))
	for range workers {
		running.Go(func() {
			for range free {
				task := int(started.Add(1)) - 1
				if task >= count {
					return
				}
				ring[task%len(ring)] <- attempt(compute, task)
			}
		})
	}
	for task := 0; task < count && ctx.Err() == nil; task++ {
		done := <-ring[task%len(ring)]
		if done.panic != nil {
			panic(done.panic)
		}
		take(task, done.result)
		free <- struct{}{}
	}
	return ctx.Err()
}

func attempt[R any](compute func(task int) R, task int) (done outcome[R]) {
	defer func() {
		if fault := recover(); fault != nil {
			done.panic = fmt.Sprintf("%v\n%s", fault, debug.Stack())
		}
	}()
	return outcome[R]{result: compute(task)}
}

// Each calls do for each task from 0 up to count on all cores, and returns the first error. It starts no task after that.
func Each(ctx context.Context, count int, do func(task int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	_ = Run(ctx, count, do, func(_ int, err error) {
		if err != nil {
			stop(err)
		}
	})
	return context.Cause(ctx)
}

// EachOnWorker is Each for tasks that reuse a worker's state. Workers count from 0 up to runtime.GOMAXPROCS, and each
// does one task at a time.
func EachOnWorker(ctx context.Context, count int, do func(worker, task int) error) error {
	var started atomic.Int64
	return Each(ctx, min(runtime.GOMAXPROCS(0), count), func(worker int) error {
		defer started.Store(int64(count)) // A worker that fails stops the others.
		for ctx.Err() == nil {
			task := int(started.Add(1)) - 1
			if task >= count {
				break
			}
			if err := do(worker, task); err != nil {
				return err
			}
		}
		return nil
	})
}

// Together runs unlike pieces of work side by side. Put the longest first.
func Together(ctx context.Context, work ...func()) error {
	return Each(ctx, len(work), func(task int) error {
		work[task]()
		return nil
	})
}
