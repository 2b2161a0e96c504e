// Package coverage checks a finished recording for what the probe missed without knowing it: CPU time that the
// kernel counted and the trace lacks, and calls into a parallel runtime that the probe does not know.
package coverage

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"holdup/internal/format"
)

const (
	// Less than this much missing time, or this share of all, draws no warning.
	notableTime  = 50 * time.Millisecond
	notableShare = 0.05

	// After a process has written its account, the kernel still has to take it apart.
	exitTime       = 500 * time.Microsecond
	exitTimePerMiB = 250 * time.Microsecond

	// unseenRunning is how long a thread may run on after its last event: two of the longest ticks.
	unseenRunning = 20 * time.Millisecond
)

// CPU compares the CPU time in a run's streams with the kernel's account. Each estimate errs towards
// less missing time, so that a healthy run draws no warning. It is safe for concurrent use.
type CPU struct {
	mu     sync.Mutex
	images []image
}

// image is what one stream says of its process.
type image struct {
	program string
	// account is nil if the process did not exit in this image: it went on to an exec, was killed, or still runs.
	account *format.Account
	// mostCPU is the most CPU time that the stream stands for.
	mostCPU time.Duration
	// unbounded says that it may stand for any amount, and killed that its process's peak memory is not known.
	unbounded, killed bool
}

// Add reads a stream.
func (c *CPU) Add(stream *format.Stream) {
	var im image
	var pid uint64
	var clock format.Calibration
	stream.Definitions(func(event *format.Event) {
		switch event.Kind {
		case format.KindProcess:
			pid, im.program = event.Process().PID, filepath.Base(event.Process().Executable)
		case format.KindAccount:
			if account := event.Account(); im.account == nil || account.CPU >= im.account.CPU {
				im.account = &account
			}
		case format.KindClock:
			clock.Add(event)
		case format.KindStop:
			im.unbounded = true
		case format.KindWindow:
			im.unbounded = im.unbounded || event.Window().Paused != 0
		}
	})
	if im.account != nil {
		im.mostCPU, im.unbounded = time.Duration(im.account.CPU)+timeToExit(int64(im.account.PeakKib)), false
	} else if !im.unbounded {
		clock.Prepare()
		im.boundByEvents(stream, pid, &clock)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.images = append(c.images, im)
}

func timeToExit(peakKiB int64) time.Duration {
	return exitTime + time.Duration(peakKiB>>10)*exitTimePerMiB
}

// boundByEvents relies on a running thread leaving a mark at every tick, even within a wait. So no thread has
// used more CPU time than lies between its first and last events.
func (im *image) boundByEvents(stream *format.Stream, pid uint64, clock *format.Calibration) {
	type life struct {
		first, last, cpuBefore uint64
		execs                  bool
	}
	lives := map[uint32]*life{}
	stream.Events(func(thread uint32, event *format.Event) {
		if lives[thread] == nil {
			lives[thread] = &life{first: event.Ticks}
		}
		l := lives[thread]
		l.last = max(l.last, event.Ticks)
		switch event.Kind {
		case format.KindStart:
			l.cpuBefore = event.Start().CPU
		case format.KindExec:
			l.execs = l.execs || event.Exec().PID == pid
		case format.KindExecFailed:
			l.execs = l.execs && event.ExecFailed().PID != pid
		}
	})
	// A stream without threads is that of a process which the probe gave up on, with a warning of its own.
	im.unbounded, im.killed = len(lives) == 0, true
	for _, l := range lives {
		if l.execs { // Its CPU clock goes on in the next image.
			im.killed = false
		} else {
			im.mostCPU += time.Duration(l.cpuBefore) + time.Duration(clock.Nanos(l.last)-clock.Nanos(l.first)) + unseenRunning
		}
	}
}

// Warnings says what is missing. usage is the kernel's account of the program and of the descendants that were waited
// for. It is compared only if the run's streams have all been added, and streams is their number. Give 0 if some are gone.
func (c *CPU) Warnings(usage *syscall.Rusage, streams int) (warnings []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if usage == nil || len(c.images) == 0 {
		return nil
	}
	counted := time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	var exited, unfollowed, explained time.Duration
	comparable := len(c.images) == streams
	for _, im := range c.images {
		explained += im.mostCPU
		comparable = comparable && !im.unbounded
		if im.killed {
			explained += timeToExit(usage.Maxrss)
		}
		if im.account != nil {
			exited, unfollowed = exited+time.Duration(im.account.CPU), unfollowed+im.unfollowed()
		}
	}
	if share, notable := shareOf(unfollowed, max(counted, exited)); notable {
		worst := slices.MaxFunc(c.images, func(a, b image) int { return cmp.Compare(a.unfollowed(), b.unfollowed()) })
		warnings = append(warnings, fmt.Sprintf(
			"about %d%% of the CPU time that the kernel counted is missing: it ran in threads of %s that holdup did not see start%s. "+
				"Threads that are made without pthread_create are not traced, so their work looks like idle cores", share, worst.program, worst.threadCounts()))
	} else if at := slices.IndexFunc(c.images, image.missedThreads); at >= 0 {
		warnings = append(warnings, fmt.Sprintf(
			"%s had threads that holdup did not see start%s. They used little CPU time, but their waits are missing. "+
				"Threads that are made without pthread_create are not traced, such as libc's own for timer_create and aio_read",
			c.images[at].program, c.images[at].threadCounts()))
	}
	if share, notable := shareOf(counted-explained, counted); notable && comparable {
		warnings = append(warnings, fmt.Sprintf(
			"about %d%% of the CPU time that the kernel counted is missing: it ran in processes or threads that left no trace. "+
				"`strace -f -e trace=process` shows what the program starts", share))
	}
	return warnings
}

// shareOf rounds to 5%, so that the ranks of a job mostly give one warning.
func shareOf(missing, all time.Duration) (percent int, notable bool) {
	share := float64(missing) / float64(all)
	return 5 * int(math.Round(20*share)), missing >= notableTime && share >= notableShare
}

func (im image) unfollowed() time.Duration {
	if im.account == nil {
		return 0
	}
	return time.Duration(im.account.UnfollowedCPU)
}

// missedThreads reports whether the process ended with threads that the probe did not follow.
func (im image) missedThreads() bool {
	return im.account != nil && im.account.Threads > im.account.FollowedThreads
}

func (im image) threadCounts() string {
	if !im.missedThreads() {
		return "" // The others had ended by then.
	}
	return fmt.Sprintf(" (it ended with %d threads, of which holdup knew %d)", im.account.Threads, im.account.FollowedThreads)
}
