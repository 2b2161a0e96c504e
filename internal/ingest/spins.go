package ingest

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// A spin loop leaves no event, only samples. Each sample stands for the time that is nearer to it than to the next, so
// a spin is a wait from halfway before its first sample until halfway after its last. Other waits may nest in it. That
// matters where a thread spins briefly between many recorded waits: one sample then stands for many such spins.

// A sample that surely spins lets so many attempts count as spinning too, and so many can be saved up.
const attemptsPerSpin, mostAttemptsSaved = 8, 32

// spinState is what a thread's earlier samples say of its spinning.
type spinState struct {
	// spunAt is the thread's time in spin spans when it was last sampled, and spun is that time now.
	spunAt, spun model.Nanos
	// attemptsSaved is how many samples of spec.AttemptLoop still count as spinning.
	attemptsSaved int
}

// advanceAmongSpins advances to an event, and begins or ends a spin on the way.
func (t *Thread) advanceAmongSpins(e *format.Event, now model.Nanos) {
	switch e.Kind {
	case format.KindPreempted, format.KindSampleDetail:
		return // It belongs to the sample that follows, which has yet to say what the time since the last one was.
	case format.KindSample:
		t.sampleSpin(e.Sample(), now)
	case format.KindEnd, format.KindFinish, format.KindExit, format.KindExec:
		if t.isSpinning() {
			t.advance(now)
			t.endWait(model.Done)
		}
	}
	t.advance(now)
}

func (t *Thread) isSpinning() bool {
	return len(t.Waits) > 0 && t.innermostWait().Kind == format.WaitSpin
}

func (t *Thread) sampleSpin(sample format.Sample, now model.Nanos) {
	r, wait := t.reader, t.innermostWait()
	if t.Paused || t.Lost || wait != nil && wait.Kind != format.WaitWork && wait.Kind != format.WaitSpin {
		return
	}
	spins, wasSpinning := t.spinsAt(r.loops.get(sample.Stack)), t.isSpinning()
	// The samples of one loop differ in their lines, and in the library's functions that they have called.
	site, holding := r.tables.Stacks.AtSite(r.StackOf(sample.Stack)), len(sample.Held) > 0
	goesOn := spins && wasSpinning && wait.Holding == holding && r.tables.Stacks.Function(wait.Stack) == r.tables.Stacks.Function(site)
	if (spins || wasSpinning) && !goesOn {
		// The time up to the last event has gone to the sample before, whose half that may be already.
		given := t.Unread + t.spun - t.spunAt
		if t.Sampled || wasSpinning {
			t.advance(t.Now + max(0, now-t.Now-given)/2)
		}
		if wasSpinning {
			t.endWait(model.Done)
		}
		if spins && len(t.Waits) < maxNesting {
			t.beginWait(&model.Span{Kind: format.WaitSpin, Stack: site, Holding: holding}, called)
			t.innermostWait().Team = 0 // It may outlast the parallel region.
		}
	}
	t.advance(now)
	t.spunAt = t.spun
}

// spinsAt reports whether a sample in some sort of loop counts as spinning.
func (t *Thread) spinsAt(sort spec.LoopSort) bool {
	switch sort {
	case spec.SpinLoop:
		t.attemptsSaved = min(t.attemptsSaved+attemptsPerSpin, mostAttemptsSaved)
		return true
	case spec.TryLoop:
		return len(t.reader.threadDefined) > 1
	case spec.AttemptLoop:
		if t.attemptsSaved > 0 {
			t.attemptsSaved--
			return true
		}
	}
	return false
}
