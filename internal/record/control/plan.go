package control

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"holdup/internal/format/spec"
	"holdup/internal/record"
	"holdup/internal/record/tracedir"
)

// Plan says when to record.
type Plan struct {
	// Paused starts the recording paused, until the program or `holdup resume` resumes it.
	Paused bool
	// Recording starts after Delay, and lasts for Duration unless that is 0.
	Delay, Duration time.Duration
}

// Start has the recorder follow the plan, and take requests.
func (p Plan) Start(launch *record.Launch, room *Room) error {
	// Requests are written in place, since a network file system may hide a new name for a minute.
	path := filepath.Join(launch.Dir, tracedir.ControlFile)
	if err := os.WriteFile(path, nothingAsked.bytes(), 0o600); err != nil {
		return err
	}
	if p.Paused {
		room.SetPaused(spec.PausedByProgram, 0)
	}
	if p.Delay > 0 {
		room.SetPaused(spec.PausedByUser, 0)
	}
	// Polling is slow on purpose: each poll takes a core from a rank, and a thousand ranks may poll one file server.
	const interval = 250 * time.Millisecond
	launch.Watchers = append(launch.Watchers, func(ctx context.Context) { p.follow(ctx, room, path, interval) })
	launch.Cleanups = append(launch.Cleanups, func() { _ = os.Remove(path) })
	return nil
}

// follow pauses and resumes at the plan's times, and polls the control file at path, until the context ends.
func (p Plan) follow(ctx context.Context, room *Room, path string, interval time.Duration) {
	var begin, end <-chan time.Time
	openWindow := sync.OnceFunc(func() {
		if p.Duration > 0 {
			end = time.After(p.Duration)
		}
	})
	if p.Delay > 0 {
		begin = time.After(p.Delay)
	} else {
		openWindow()
	}
	answer := nothingAsked
	poll := time.NewTicker(interval)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-begin:
			room.SetPaused(0, spec.PausedByUser)
			openWindow()
		case <-end:
			room.SetPaused(spec.PausedByUser, 0)
		case <-poll.C:
			request, served := serve(room, path, &answer)
			if served {
				begin = nil // or the delay's end would undo a pause
			}
			if request == Resume {
				openWindow()
			}
		}
	}
}

// serve carries out the request in the control file if it is newer than the last answer, and writes the answer
// back.
func serve(room *Room, path string, answer *word) (request Request, served bool) {
	found, err := readWord(path)
	if err != nil || found == *answer {
		return "", false
	}
	if served = found > *answer; served {
		*answer = found | answered
		if request = found.request(); request == Pause {
			room.SetPaused(spec.PausedByUser, 0)
		} else {
			room.SetPaused(0, spec.PausedByUser|spec.PausedByProgram)
		}
	}
	_ = answer.write(path) // The next round finds the file unchanged, and writes again.
	return request, served
}
