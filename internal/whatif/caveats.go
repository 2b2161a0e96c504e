package whatif

import (
	"fmt"
	"slices"

	"holdup/internal/analysis/replay"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
)

func (a *Answer) warn(kind, text string, args ...any) {
	a.Caveats = append(a.Caveats, Caveat{kind, fmt.Sprintf(text, args...)})
}

// addCaveats adds the reasons not to trust an answer, and widens its range by them. unseen is the most that waits without a known
// cause could add to the saving.
func (q *question) addCaveats(a *Answer, outcome replay.Outcome, unseen model.Nanos) {
	a.Low = max(0, min(a.Low, a.Predicted-unseen.Seconds()))
	if q.matters(unseen) {
		a.Unpredictable = unseen > q.recording.Length()/2
		a.warn(UnseenCause, "For %s of the critical path, the trace does not show what a thread waited for, and the changed code ran meanwhile. "+
			"If it waited for that code, the saving is larger by up to that much", human.Seconds(unseen.Seconds()))
	}
	others := len(a.Caveats)
	if outcome.Pressed != 0 {
		a.UpperBound, a.High = true, max(a.High, min(a.Wall, outcome.Held.Seconds()))
		a.warn("contention", "The lock %q would be held for %s of the shorter run, so threads may wait for it where they did not before",
			q.namer.Object(outcome.Pressed), human.Percent(min(1, outcome.Held.Seconds()/max(a.Predicted, 1e-9))))
	}
	if outcome.Starved != 0 {
		a.UpperBound = true
		a.warn("starved-queue", "The queue behind %q may run empty or fill up. The trace shows a queue only when a thread had to wait for it, so the real saving may be smaller",
			q.namer.Object(outcome.Starved))
	}
	smaller := len(a.Caveats) - others
	for _, cut := range q.unsampled {
		a.warn(FewSamples, "%s has only %s, so its time is uncertain. Record a longer run", cut.Name, human.Plural(cut.Samples, "sample"))
	}
	q.warnOfOrder(a)
	q.warnOfEdges(a)
	q.warnOfCores(a, outcome)
	q.warnOfDevices(a)
	q.warnOfTrace(a)
	// Each further caveat can err either way. The saving is then no bound, and the range takes in that there may be none.
	if a.UpperBound && len(a.Caveats) > smaller {
		a.UpperBound, a.High = false, max(a.High, a.Wall)
	}
}

// warnOfOrder is for work that goes to whoever is free. The replay leaves it with the thread that did it.
func (q *question) warnOfOrder(a *Answer) {
	if loops := q.dynamicLoops(); len(loops) > 0 {
		a.warn("dynamic-schedule", "Loops in %s hand out their iterations as threads become free. The prediction keeps each iteration on the thread that ran it", listed(loops, "and"))
	}
	if q.recording.Tasks {
		a.warn("tasks", "Threads take tasks from each other as they become free. The prediction keeps each task on the thread that ran it")
	}
	if queue := q.recording.SharedQueue; queue != 0 {
		a.warn("shared-queue", "Several threads wait on %q. If they take work from a queue there, the prediction keeps each item on the thread that took it",
			q.namer.Object(queue))
	}
	wildcards := 0
	for _, thread := range q.ix.Threads {
		wildcards += thread.Wildcards
	}
	if wildcards > 0 {
		a.warn("wildcard-receives", "%s received from any rank. The prediction assumes that their messages arrive in the same order", human.Plural(wildcards, "call"))
	}
}

// matters reports whether a time could move a prediction by more than its usual error.
func (q *question) matters(time model.Nanos) bool { return time > q.recording.Length()/20 }

// warnOfEdges is for waits whose causes the trace lacks.
func (q *question) warnOfEdges(a *Answer) {
	for _, each := range []struct {
		time       model.Nanos
		kind, text string
	}{
		{q.recording.Polling, "polling", "Threads polled, yielded or timed out for %s. The prediction assumes that they waited for a thread that worked meanwhile, though they may only have waited for time to pass"},
		{q.recording.Piped, "pipes", "Threads were blocked on pipes for %s. The trace does not show who was at the other end, so the prediction assumes that it was a process that worked meanwhile"},
		{q.recording.Outside, "outside", "Threads waited %s for sockets, terminals, polls and pipes from outside. The prediction assumes that those waits stay as long"},
		{q.recording.Unexplained, "unexplained", "Waits of %s were ended by something that the trace does not show. The prediction assumes that they stay as long"},
	} {
		if q.matters(each.time) {
			a.warn(each.kind, each.text, human.Seconds(each.time.Seconds()))
		}
	}
}

// warnOfCores is for threads that had work and no core.
func (q *question) warnOfCores(a *Answer, outcome replay.Outcome) {
	if q.matters(outcome.Oversubscribed) {
		a.warn("oversubscribed", "For %s more threads have work than there are cores. The prediction assumes that they share the cores equally and never spin, so a real run may differ",
			human.Seconds(outcome.Oversubscribed.Seconds()))
	}
	if offCPU, worked := q.recording.OffCPU, q.recording.Worked; q.matters(offCPU) && offCPU > worked/20 {
		a.warn("off-cpu", "Threads were off the CPU for %s of their working time, which the prediction counts as work. If other programs were running, record it again",
			human.Percent(offCPU.Seconds()/worked.Seconds()))
	}
}

func (q *question) warnOfTrace(a *Answer) {
	if time := q.recording.Unrecorded; time > q.ix.Length/100 {
		a.warn("unrecorded", "%s of the threads' time was paused or dropped. The replay changes nothing in it", human.Seconds(time.Seconds()))
	}
	if q.load == nil && (q.ix.Signal != 0 || q.ix.IsLive() || q.ix.EndUnknown) {
		a.warn("unfinished", "The program was not seen to run to its end. The prediction is the time that it would need to reach the same point")
	}
	if missing := q.ix.Warnings; len(missing) > 0 {
		a.warn("incomplete", "The trace is incomplete: %s", missing[0])
	}
}

// dynamicLoops returns the functions that have some.
func (p *Predictor) dynamicLoops() (functions []string) {
	for _, process := range p.ix.Processes {
		for _, note := range process.Notes {
			if note.Kind == format.KindDynamicLoop && !slices.Contains(functions, note.DynamicLoop().Function) {
				functions = append(functions, note.DynamicLoop().Function)
			}
		}
	}
	return functions
}
