package record

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"holdup/internal/record/inherit"
)

const (
	// settle is how long one sender may take to reach everybody. timeout signals its child and then
	// its group, and a batch system signals a job's processes one by one.
	settle = 40 * time.Millisecond
	// impatience is how long after the program's end Ctrl-C still counts as meant for the program.
	impatience = time.Second
)

// relay keeps holdup alive through the signals that are meant for the program, and sees to it that
// the program gets each once.
type relay struct {
	caught  chan os.Signal
	witness *witness
	passing sync.WaitGroup
}

// relayed are the signals that are passed on. That includes those which holdup was started ignoring, as the program
// may set a handler for them: a script's & ignores SIGINT.
var relayed = []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}

func startRelay() *relay {
	r := &relay{caught: make(chan os.Signal, 64)}
	for _, number := range relayed {
		signal.Notify(r.caught, number)
	}
	r.witness = startWitness(relayed)
	return r
}

// expectLaunch waits for the witness to be ready. What it saw so far has not reached the program.
func (r *relay) expectLaunch() { r.witness.seen() }

// passTo forwards signals until ended is closed. It calls terminating at each SIGTERM.
func (r *relay) passTo(program *os.Process, ended <-chan struct{}, terminating func()) {
	r.passing.Go(func() {
		witnessed := map[os.Signal]time.Time{}
		for {
			select {
			case <-ended:
				return
			case first := <-r.caught:
				if first == syscall.SIGTERM {
					terminating() // SIGKILL may follow at once
				}
				since := time.Now().Add(-settle)
				burst := r.gather(first, ended)
				for _, seen := range r.witness.seen() {
					witnessed[seen] = time.Now()
				}
				for _, caught := range burst {
					if caught == syscall.SIGTERM {
						terminating()
					}
					if witnessed[caught].Before(since) || leftGroup(program) {
						_ = program.Signal(caught) // it may have ended
					}
				}
			}
		}
	})
}

// gather returns the distinct signals that arrive with first.
func (r *relay) gather(first os.Signal, ended <-chan struct{}) []os.Signal {
	burst := []os.Signal{first}
	for settled := time.After(settle); ; {
		select {
		case next := <-r.caught:
			if !slices.Contains(burst, next) {
				burst = append(burst, next)
			}
		case <-settled:
			return burst
		case <-ended:
			return nil
		}
	}
}

func leftGroup(program *os.Process) bool {
	group, err := syscall.Getpgid(program.Pid)
	return err == nil && group != syscall.Getpgrp()
}

// untilInterrupted returns a context for the work after the program's end, which Ctrl-C cancels unless
// taken reports that something else has used it.
func (r *relay) untilInterrupted(taken func() bool) (context.Context, context.CancelFunc) {
	r.witness.dismiss() // first, in case it is stopped and owes an answer
	r.passing.Wait()
	ctx, cancel := context.WithCancel(context.Background())
	go func(end time.Time) {
		for ctx.Err() == nil {
			select {
			case caught := <-r.caught:
				if caught == syscall.SIGINT && !inherit.Ignored(syscall.SIGINT) && time.Since(end) > impatience && !taken() {
					cancel()
				}
			case <-ctx.Done():
			}
		}
	}(time.Now())
	return ctx, cancel
}

func (r *relay) stop() {
	r.witness.dismiss()
	for _, number := range relayed {
		if inherit.Ignored(number) {
			signal.Ignore(number)
		}
	}
	signal.Stop(r.caught)
}
