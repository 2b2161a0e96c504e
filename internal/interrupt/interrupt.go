// Package interrupt stops waiting for long work when its context ends.
package interrupt

import (
	"context"
	"fmt"
)

// Run returns work's result, or the context's error as soon as that ends. The work then goes on unseen until
// it notices or holdup exits, so it must only read.
//
// A panic in the work becomes an error. The recorder must outlive one, as a launcher would end the whole job with it.
func Run[Result any](ctx context.Context, work func() (Result, error)) (Result, error) {
	type outcome struct {
		result Result
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				done <- outcome{err: fmt.Errorf("internal error: %v", fault)}
			}
		}()
		result, err := work()
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
		var none Result
		return none, ctx.Err()
	}
}
