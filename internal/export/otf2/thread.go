package otf2

import (
	"cmp"
	"fmt"
	"runtime"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
	"holdup/internal/store"
)

// threadWriter writes one thread after another.
type threadWriter struct {
	*archive
	trace *model.Trace
	callStack
	threadState
	lanes   []*lane
	omitted omissions
	// ofMetric has the attributes of the next metric event.
	ofMetric attributes

	regionIDs       []uint32 // by RegionID, plus one
	markRegions     export.Cache[model.RegionID, uint64]
	waitRegions     export.Cache[waitKey, uint64]
	parallelRegions export.Cache[model.StackID, uint64]
	stackContexts   export.Cache[model.StackID, uint64]
	objectNames     export.Cache[model.ObjectID, uint64]
	texts           export.Cache[string, uint64]
	calls           export.Cache[model.NameID, operation]
	communicators   export.Cache[model.ObjectID, communicator]
	ranksIn         export.Cache[*model.Communicator, map[*model.Process]uint64]
	metricIDs       export.Cache[metricKey, uint64]
	parameterIDs    export.Cache[parameter, uint64]
	// operations has those of the open collectives, by their requests.
	operations map[uint64]operation
}

// threadState is the part of a threadWriter that starts anew with each thread.
type threadState struct {
	thread  *model.Thread
	process *process
	plan    *plan
	// locksDone counts the planned lock steps that are written. Nothing is planned before the time due.
	locksDone int
	locks     store.Cursor[lockStep]
	due       model.Nanos
	// call is what the name of the last call of a runtime tells.
	call      operation
	teamComms []uint64 // innermost last
	joined    export.Cache[team, uint64]
	lanesUsed int
	// The thread's sums so far.
	cpuTime, bytesRead, bytesWritten uint64
	laneError                        error
}

// location is a location that has been written. Lanes count from 1, and 0 is the thread itself.
type location struct {
	thread *model.Thread
	lane   int
	events uint64
}

func (a *archive) locationID(thread *model.Thread, lane int) uint64 {
	return uint64(lane)<<32 | a.places[thread.ID]
}

func (a *archive) writeThreads() error {
	if len(a.threads) == 0 { // Readers refuse an archive without a location.
		return cmp.Or(a.job.WriteFile(a.stem+"/0.evt", emptyFile), a.job.WriteFile(a.stem+"/0.def", emptyFile))
	}
	writers := make([]threadWriter, runtime.GOMAXPROCS(0))
	for i := range writers {
		writers[i] = threadWriter{archive: a, trace: a.player.Trace, regionIDs: make([]uint32, len(a.player.Trace.Regions)), operations: map[uint64]operation{}}
	}
	return a.player.Each(func(worker int, thread *model.Thread) error { return writers[worker].write(thread) })
}

func (w *threadWriter) write(thread *model.Thread) error {
	w.threadState = threadState{thread: thread, process: w.processOf[thread.Process], plan: &w.plans[w.places[thread.ID]], call: unnamed}
	w.locks = w.plan.locks.Cursor(w.store, nil)
	if err := w.open(&w.callStack, 0); err != nil {
		return err
	}
	for batch := range w.player.Play(thread) {
		for i := range batch {
			w.play(&batch[i])
		}
		if w.err != nil {
			return w.err
		}
	}
	if w.split {
		w.omit(overlaps)
	}
	err := cmp.Or(w.laneError, w.finish(&w.callStack, 0))
	for i, lane := range w.lanes[:w.lanesUsed] {
		err = cmp.Or(err, w.finish(&lane.callStack, i+1))
	}
	return err
}

func (w *threadWriter) open(s *callStack, lane int) error {
	out, err := w.job.Create(fmt.Sprintf("%s/%d.evt", w.stem, w.locationID(w.thread, lane)))
	s.start(out)
	return err
}

// finish closes a location's events, and writes its local definitions. There are none, but readers need the file.
func (w *threadWriter) finish(s *callStack, lane int) error {
	w.mutex.Lock()
	w.locations = append(w.locations, location{w.thread, lane, s.count})
	w.mutex.Unlock()
	return cmp.Or(s.close(), w.job.WriteFile(fmt.Sprintf("%s/%d.def", w.stem, w.locationID(w.thread, lane)), emptyFile))
}

func (w *threadWriter) play(e *events.Event) {
	if e.Time >= w.due && e.Kind != events.ThreadBegin {
		w.writePlanned(e.Time)
	}
	w.advance(e.Time)
	switch e.Kind {
	case events.Enter:
		w.enter(e.Time, e.Track, w.regionOf(e))
	case events.Leave:
		w.leave(e.Time, e.Track)
	case events.WaitBegin:
		w.beginWait(e)
	case events.WaitEnd:
		w.endWait(e)
	case events.Send, events.SendDone, events.Post, events.Receive:
		w.message(e)
	case events.CollectiveBegin:
		w.beginCollective(e)
	case events.CollectiveEnd:
		w.endCollective(e)
	case events.TeamBegin:
		w.beginTeam(e)
	case events.TeamEnd:
		w.endTeam(e)
	case events.Mark:
		w.enter(e.Time, e.Track, w.markRegion(e))
		w.leave(e.Time, e.Track)
	case events.RangeStart:
		w.startRange(e)
	case events.RangeStop:
		w.stopRange(e)
	case events.GapBegin:
		w.enter(e.Time, waitTrack, w.regions.id(gapRegion))
		w.tagged(e.Time, recordMeasurement, measurementOff)
	case events.GapEnd:
		w.tagged(e.Time, recordMeasurement, measurementOn)
		w.leave(e.Time, waitTrack)
	case events.ThreadBegin:
		w.beginThread(e.Time)
	case events.ThreadEnd:
		w.endThread(e.Time)
	case events.Sample, events.Reading, events.Curve, events.Heap:
		w.measure(e)
	case events.Raw:
		w.raw(e)
	}
}

// beginWait enters a wait's region, unless it is a runtime's call, which has been entered already.
func (w *threadWriter) beginWait(e *events.Event) {
	if e.Name != 0 {
		w.call = w.noteCall(e)
	} else {
		w.enter(e.Time, waitTrack, w.waitRegion(e))
	}
}

// endWait leaves a wait's region, with its details as attributes. Those of a runtime's call go with the call's own leave.
func (w *threadWriter) endWait(e *events.Event) {
	w.next.clear()
	if e.Stack != model.UnknownStack {
		w.next.add(stackAttribute, w.contextOf(e.Stack))
	}
	if cause := w.locationOf(e.Peer); cause != undefined {
		w.next.add(causeAttribute, cause)
	}
	if e.Why != e.Wait {
		w.next.add(whyAttribute, w.textOf(e.Why.String()))
	}
	if e.Name != 0 {
		return
	}
	if e.Object != 0 {
		w.next.add(objectAttribute, w.objectNames.Get(e.Object, func() uint64 { return w.text(w.trace.ObjectName(e.Object)) }))
	}
	w.leave(e.Time, waitTrack)
}

func (w *threadWriter) textOf(text string) uint64 {
	return w.texts.Get(text, func() uint64 { return w.text(text) })
}
