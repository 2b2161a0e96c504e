package ingest

import (
	"cmp"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// takeEvent takes any event other than a function's enter or leave.
func (r *reader) takeEvent(number uint32, e *format.Event) {
	if r.current.Number != int(number) {
		if number == spec.DeviceThread {
			r.takeDeviceEvent(e)
			return
		}
		r.switchTo(number, e)
	}
	t := r.current
	if !t.Finished && r.loops.count > 0 {
		t.advanceAmongSpins(e, r.timeOf(e.Ticks))
	} else if !t.Finished {
		t.advance(r.timeOf(e.Ticks))
	}
	if t.watch != nil {
		t.watch.showEvent(t, e)
	}
	if !t.Finished {
		t.apply(e)
	}
}

// takeCalls takes a run of functions' enters and leaves.
func (r *reader) takeCalls(number uint32, edges []format.CallEdge) {
	if r.current.Number != int(number) {
		r.switchTo(number, &format.Event{Ticks: edges[0].Ticks})
	}
	if t := r.current; t.watch != nil {
		t.watch.takeCalls(t, edges)
	} else if !t.Finished {
		t.takeCalls(edges)
	}
}

// switchTo makes a thread the current one, before its next event.
func (r *reader) switchTo(number uint32, next *format.Event) {
	r.current.countOpenVisits(-1)
	if r.byNumber[number] == nil {
		r.byNumber[number] = r.startThread(number, next)
		r.Threads = append(r.Threads, r.byNumber[number])
	}
	r.current = r.byNumber[number]
	r.current.countOpenVisits(1)
}

func (r *reader) startThread(number uint32, first *format.Event) *Thread {
	now, defined := r.timeOf(first.Ticks), r.threadDefined[number]
	t := &Thread{
		ThreadFacts: model.ThreadFacts{
			Interval: model.Interval{Begin: now, End: now}, Number: int(number), TID: int(defined.TID), Name: defined.Name,
			Handle: r.ObjectOf(defined.Handle), Entry: cmp.Or(r.StackOf(defined.Entry), r.Unknown), CPUs: r.affinity[number],
		},
		PauseState: r.pauseStateAt(number, now), Now: now, Attached: now,
		reader: r, usage: &r.Usage, sink: r.sinkFor(int(number)),
	}
	t.watch, _ = t.sink.(*watch)
	if first.Kind != format.KindStart {
		return t
	}
	t.CPUClock = first.Start().CPU
	if number == 1 && !t.Paused && now > 0 {
		t.addStartup()
	}
	return t
}

// addStartup extends a main thread's life back to its process's start. The end of that time is the probe's own, which
// reports must not blame on the program.
func (t *Thread) addStartup() {
	// The loader takes about as long over the probe as the probe does to start, but no longer if that start is slow.
	const longestLoading = 200 * model.Microsecond
	r, now := t.reader, t.Now
	// A new program ran before the probe was loaded, for as long as its CPU clock says.
	ran, starting := model.Nanos(min(t.CPUClock, uint64(now))), max(0, now-r.Started)
	r.ProbeStart = min(starting+min(starting, longestLoading), ran)
	if r.Forked {
		ran = min(starting, ran)
		r.ProbeStart = ran
	}
	t.Begin -= ran
	if loaded := now - r.ProbeStart; t.Begin < loaded {
		t.sink.AddSpan(&model.Span{Interval: model.Interval{Begin: t.Begin, End: loaded}, Stack: r.Startup})
	}
	if r.ProbeStart > 0 {
		t.sink.AddSpan(&model.Span{Interval: model.Interval{Begin: now - r.ProbeStart, End: now}, Stack: r.tables.Stacks.StandIn(model.Probe)})
	}
}

// apply takes an event that the thread has advanced to.
func (t *Thread) apply(e *format.Event) {
	r := t.reader
	switch e.Kind {
	case format.KindBegin:
		t.applyBegin(e)
	case format.KindWithin:
		t.applyWithin(e)
	case format.KindEnd:
		t.endInnermostWait(outcomeOf(e.End().Code), e.End().Child)
	case format.KindExpired:
		if wait := t.innermostWait(); wait != nil {
			wait.Expired = t.Now
		}
	case format.KindRelease:
		t.applyRelease(e.Release())
	case format.KindWoken:
		if wait := t.innermostWait(); wait != nil {
			wait.Object = r.ObjectOf(e.Woken().Object)
		}
	case format.KindHold:
		if lock := r.objectAt[e.Hold().Address]; lock != 0 {
			t.Holds = append(t.Holds, lock)
		}
	case format.KindSend, format.KindPost, format.KindReceive, format.KindPeek, format.KindCollective, format.KindComplete:
		t.applyStep(e)
	case format.KindTeamBegin, format.KindTeamEnter, format.KindTeamEnd:
		t.applyTeam(e)
	case format.KindPreempted:
		t.applyPreempted(e.Preempted().Sleeps)
	case format.KindSample:
		t.applySample(e)
	case format.KindGPUCall:
		t.applyGPUCall(e)
	case format.KindSampleDetail:
		t.applySampleDetail(e.SampleDetail())
	case format.KindTests:
		t.applyTests(e)
	case format.KindGap:
		t.endAll(model.Failed)
		t.Lost = true
	case format.KindStart, format.KindDetach, format.KindSpinning:
	default:
		if !t.applyRegion(e) && !t.applyLifecycle(e) {
			t.addNote(e, t.currentScope())
		}
	}
}

func (t *Thread) applyRelease(release format.Release) {
	id := t.reader.ObjectOf(release.Object)
	t.addRelease(t.Now, t.stackHere(release.Stack), id, int32(release.Wakes), model.Wake)
	if object := &t.reader.Objects[id]; object.Channel == spec.NoChannel {
		t.Releases++
	} else if release.Wakes != 0 { // A close hands nobody any work.
		t.Releases++
		object.Served = true
	}
}

func (t *Thread) addRelease(time model.Nanos, stack model.StackID, object model.ObjectID, wakes int32, act model.Act) {
	release := &t.reader.release
	*release = model.Release{Time: time, Stack: stack, Object: object, Wakes: wakes, Act: act}
	t.lastRelease = time
	t.sink.AddRelease(release)
}

func (t *Thread) addNote(e *format.Event, scope model.ScopeID) {
	note := &t.reader.note
	*note = model.Note{Time: t.Now, Kind: e.Kind, Args: e.Numbers, Scope: scope}
	model.Renumber(e.Kind, &note.Args, t.reader)
	t.sink.AddNote(note)
}
