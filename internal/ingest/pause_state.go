package ingest

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// PauseState tracks the pauses in a thread's recording. Its waits and regions still open and close in a pause, but
// give no spans and count no time. The pause itself becomes one unrecorded span.
type PauseState struct {
	// PauseEdges are the times at which the pauses that are still to come start and end, in turn.
	PauseEdges  []model.Nanos
	Paused      bool
	PausedSince model.Nanos
	// Carried is how long the innermost wait had lasted when the last pause ended, which was at CarriedAt.
	Carried, CarriedAt model.Nanos
}

// crossPauseEdges takes the thread into and out of each pause up to now, and reports whether it is in one.
func (t *Thread) crossPauseEdges(now model.Nanos) bool {
	for len(t.PauseEdges) > 0 && t.PauseEdges[0] <= now {
		edge, rest := max(t.PauseEdges[0], t.Now), t.PauseEdges[1:]
		t.PauseEdges = nil // pause calls advance, which must not come back here
		if t.Paused {
			t.resume(edge)
		} else {
			t.pause(edge)
		}
		t.PauseEdges = rest
	}
	if t.Paused {
		t.Now = max(now, t.Now)
		t.Lost = false
		t.Uncounted = true
	}
	return t.Paused
}

func (t *Thread) pause(now model.Nanos) {
	t.advance(now)
	if wait := t.innermostWait(); wait != nil {
		outcome := model.Paused
		if wait.Kind.Rule() == spec.Barrier {
			outcome = model.Unfinished // The thread has arrived, and the linker must count it.
		}
		t.endSpan(outcome)
	}
	t.Paused = true
	t.PausedSince = now
	t.Breaks++
	if t.watch != nil {
		t.watch.Pause()
	}
}

func (t *Thread) resume(now model.Nanos) {
	t.Paused = false
	t.Now = now
	t.Breaks++
	t.addGap(t.PausedSince, now)
	if wait := t.innermostWait(); wait != nil {
		t.Carried = t.waitedSoFar()
		t.CarriedAt = now
		wait.Begin = now
		wait.Resumed = true
		wait.Expired = 0
	}
}

// waitedSoFar returns how long the innermost wait has lasted, including pauses.
func (t *Thread) waitedSoFar() model.Nanos {
	begin := t.innermostWait().Begin
	if begin == t.CarriedAt {
		begin -= t.Carried
	}
	return t.Now - begin
}

// endPauses ends the current pause at the thread's end. If the thread is in a wait that never ended, the pause ends a
// nanosecond early, so that the wait gets a span and a hang shows.
func (t *Thread) endPauses(outcome model.Outcome) {
	end, wait := t.Now, t.innermostWait()
	stuck := outcome == model.Unfinished && wait != nil && wait.Kind != format.WaitWork
	t.PauseEdges = nil
	if t.Paused && stuck {
		t.resume(max(end-1, t.PausedSince, wait.Begin))
	} else if t.Paused {
		t.resume(end)
	}
	t.Now = end
	if stuck {
		t.Stalled = t.waitedSoFar()
	}
}
