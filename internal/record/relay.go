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
	// A Ctrl-C or SIGTERM counts as meant for the program if it arrives within lateDelivery of the program's end.
	// If the program was asked to stop, that holds for impatience, as people press Ctrl-C more than once.
	lateDelivery = 250 * time.Millisecond
	impatience   = time.Second
)

// relay keeps holdup alive through the signals that are meant for the program, and sees to it that
// the program gets each once.
type relay struct {
	caught  chan os.Signal
	witness *witness
	passing sync.WaitGroup
	// askedToStop says that the program got Ctrl-C or SIGTERM.
	askedToStop bool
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
				r.askedToStop = r.askedToStop || interrupts(first)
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

// interrupts reports whether a signal asks holdup to stop.
func interrupts(caught os.Signal) bool {
	return (caught == syscall.SIGINT || caught == syscall.SIGTERM) && !inherit.Ignored(caught.(syscall.Signal))
}

// untilInterrupted returns a context for the work after the program's end, which Ctrl-C and SIGTERM cancel. killed
// says that a signal ended the program. A Ctrl-C is passed over if taken reports that something else has used it.
func (r *relay) untilInterrupted(killed bool, taken func() bool) (context.Context, context.CancelFunc) {
	ended := time.Now()
	r.witness.dismiss() // first, in case it is stopped and owes an answer
	r.passing.Wait()
	grace := lateDelivery
	if killed || r.askedToStop {
		grace = impatience
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for ctx.Err() == nil {
			select {
			case caught := <-r.caught:
				if interrupts(caught) && time.Since(ended) > grace && (caught == syscall.SIGTERM || !taken()) {
					cancel()
				}
			case <-ctx.Done():
			}
		}
	}()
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
