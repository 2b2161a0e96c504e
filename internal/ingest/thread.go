package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// Thread is one thread of a Summary: its facts so far, and the state that its events have left it in.
type Thread struct {
	model.ThreadFacts
	SampleWeights
	SampleDetails
	PauseState
	RegionState
	spinState
	// Device has a Key if the timeline is that of a GPU's stream.
	Device model.Device

	// Attached is the time of its first event, and Now that of its last.
	Attached, Now model.Nanos
	// Waits are the open waits, innermost last. Each one's Begin is where it last resumed.
	Waits []model.Span
	// Lost says that events are missing from Now to the next one.
	Lost bool

	// Teams are the open parallel regions that it is the master of, innermost last.
	Teams []OpenTeam
	// Member is the team that it last entered as a member.
	Member  model.ObjectID
	InTeams bool

	// These decide whether it is a background thread. Timeouts counts its condition waits that timed out, Woken the
	// waits that another thread or rank ended, and Releases its own releases.
	Timeouts, Woken, Releases int
	// Asleep is its time in sleeps and timeouts, or waiting for a signal.
	Asleep model.Nanos

	reader *reader // nil once the stream is read
	usage  *OpenUsage
	sink   Sink
	watch  *watch // the sink, if it is one
	// lastSpan is the span that ended last. The event with a message's details follows that of its call.
	lastSpan    model.Span
	lastRelease model.Nanos
	rangeStarts int
	// excessWaits counts the open waits beyond maxNesting.
	excessWaits int
}

// IsWorking reports whether the thread was known to be working at its last event.
func (t *Thread) IsWorking() bool { return !t.Finished && len(t.Waits) == 0 && !t.Lost }

// advance moves the thread to the time of its next event, and accounts for the time since the last.
func (t *Thread) advance(now model.Nanos) {
	if len(t.PauseEdges) > 0 && (t.Paused || now >= t.PauseEdges[0]) && t.crossPauseEdges(now) {
		return
	}
	now = max(now, t.Now)
	doing := format.WaitWork
	if len(t.Waits) > 0 {
		doing = t.Waits[len(t.Waits)-1].Kind
	}
	if t.Lost {
		t.addGap(t.Now, now)
		t.Lost = false
		t.Now = now
		t.Breaks++
	}
	t.elapse(now, doing)
	switch doing {
	case format.WaitWork:
		t.Unread += now - t.Now
	case format.WaitSpin:
		t.spun += now - t.Now
	}
	t.Now = now
}

// close ends the thread, with all that it has open, and completes its facts.
func (t *Thread) close(end model.Nanos, outcome model.Outcome) {
	t.advance(end)
	t.endPauses(outcome)
	t.endAll(outcome)
	for len(t.Teams) > 0 {
		t.leaveTeam(0)
	}
	t.finishSamples()
	t.End = t.Now
	t.OnlyTimesOut = t.Timeouts > 0 && t.Woken == 0
	recorded := t.Length() - model.Covered(t.Gaps, t.Interval)
	// Even a background thread may wake the others once or twice, to stop them.
	t.Background = t.Asleep > recorded/10*9 && t.Woken == 0 && t.Releases <= 2 && !t.InTeams
	if t.watch != nil {
		t.watch.End()
	}
}

// endAll ends the open regions and waits, whose own ends will not be seen.
func (t *Thread) endAll(outcome model.Outcome) {
	t.closeAllVisits()
	t.excessWaits = 0
	for len(t.Waits) > 0 {
		t.endWait(outcome)
	}
}
