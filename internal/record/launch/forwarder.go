package launch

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
	// settle is how long one sender may take to reach all of its targets. timeout signals its child and then its group,
	// and a batch system signals a job's processes one by one.
	settle = 40 * time.Millisecond
	// lateDelivery is how long after the program's end a Ctrl-C or SIGTERM still counts as meant for the program.
	lateDelivery = 250 * time.Millisecond
	// repeatedInterrupt takes its place if the program was asked to stop, as people press Ctrl-C more than once.
	repeatedInterrupt = time.Second
)

// SignalForwarder catches the signals that are meant for the program, so that holdup survives them, and forwards
// those that the program did not get itself. So the program gets each signal once.
type SignalForwarder struct {
	caught     chan os.Signal
	sentinel   *sentinel
	forwarding sync.WaitGroup
	// askedToStop says that the program got Ctrl-C or SIGTERM.
	askedToStop bool
}

// forwarded are the signals that are passed on, even if holdup was started ignoring them: a script's & ignores
// SIGINT, and the program may still set a handler.
var forwarded = []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}

// StartSignalForwarder starts catching signals. The caller must call Stop.
func StartSignalForwarder() *SignalForwarder {
	f := &SignalForwarder{caught: make(chan os.Signal, 64)}
	for _, number := range forwarded {
		signal.Notify(f.caught, number)
	}
	f.sentinel = startSentinel(forwarded)
	return f
}

// ExpectLaunch is called just before the program starts. It waits until the sentinel is ready, and discards the
// signals that it has seen, since the program did not get those.
func (f *SignalForwarder) ExpectLaunch() { f.sentinel.seen() }

// ForwardTo forwards signals to the program until ended is closed. It calls terminating at each SIGTERM.
func (f *SignalForwarder) ForwardTo(program *os.Process, ended <-chan struct{}, terminating func()) {
	f.forwarding.Go(func() {
		sentToGroup := map[os.Signal]time.Time{}
		for {
			select {
			case <-ended:
				return
			case first := <-f.caught:
				f.askedToStop = f.askedToStop || interrupts(first)
				if first == syscall.SIGTERM {
					terminating() // SIGKILL may follow at once
				}
				since := time.Now().Add(-settle)
				burst := f.gather(first, ended)
				for _, seen := range f.sentinel.seen() {
					sentToGroup[seen] = time.Now()
				}
				for _, caught := range burst {
					if caught == syscall.SIGTERM {
						terminating()
					}
					if sentToGroup[caught].Before(since) || leftGroup(program) {
						_ = program.Signal(caught) // it may have ended
					}
				}
			}
		}
	})
}

// gather returns the distinct signals that arrive with first.
func (f *SignalForwarder) gather(first os.Signal, ended <-chan struct{}) []os.Signal {
	burst := []os.Signal{first}
	for settled := time.After(settle); ; {
		select {
		case next := <-f.caught:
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

// leftGroup reports whether the program is in another process group, where signals to holdup's do not reach it.
func leftGroup(program *os.Process) bool {
	group, err := syscall.Getpgid(program.Pid)
	return err == nil && group != syscall.Getpgrp()
}

// interrupts reports whether a signal asks holdup to stop.
func interrupts(caught os.Signal) bool {
	return (caught == syscall.SIGINT || caught == syscall.SIGTERM) && !inherit.Ignored(caught.(syscall.Signal))
}

// UntilInterrupted returns a context for the work after the program's end, which Ctrl-C and SIGTERM cancel. killed
// says that a signal ended the program. A Ctrl-C is ignored if taken reports that something else has used it.
func (f *SignalForwarder) UntilInterrupted(killed bool, taken func() bool) (context.Context, context.CancelFunc) {
	ended := time.Now()
	f.sentinel.stop() // first, in case it is stopped and owes an answer
	f.forwarding.Wait()
	grace := lateDelivery
	if killed || f.askedToStop {
		grace = repeatedInterrupt
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for ctx.Err() == nil {
			select {
			case caught := <-f.caught:
				if interrupts(caught) && time.Since(ended) > grace && (caught == syscall.SIGTERM || !taken()) {
					cancel()
				}
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}

// Stop ends the sentinel, and restores how holdup handled the signals before.
func (f *SignalForwarder) Stop() {
	f.sentinel.stop()
	for _, number := range forwarded {
		if inherit.Ignored(number) {
			signal.Ignore(number)
		}
	}
	signal.Stop(f.caught)
}
