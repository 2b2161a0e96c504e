package ctf

import (
	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/format"
	"holdup/internal/model"
)

// writer writes one stream after another.
type writer struct {
	stream
	texts
	player *events.Player
	// firstThreads has each process's first exported thread, which gets its labels.
	firstThreads map[*model.Process]*model.Thread

	// thread is that of the present event, and context what all its events start with.
	thread   model.ThreadID
	context  fields
	contexts []fields
	// began is the thread's last recorded begin, which comes just before its wait.
	began   format.Begin
	beganAt model.Nanos
}

func newWriter(player *events.Player, firstThreads map[*model.Process]*model.Thread) *writer {
	return &writer{texts: newTexts(player.Trace), player: player, firstThreads: firstThreads, thread: events.NoThread, contexts: make([]fields, len(player.Trace.Threads))}
}

func (w *writer) begin(class classID, time model.Nanos) fields {
	return w.event(class, time, w.context)
}

func (w *writer) switchTo(id model.ThreadID) {
	// Linux cuts a thread's name to this, and every event repeats it.
	const longestName = 15
	if w.contexts[id] == nil {
		thread := w.trace.Threads[id]
		name := w.trace.ThreadName(thread)
		w.contexts[id] = fields{}.u32(uint32(thread.Process.PID)).u32(uint32(thread.TID)).text(export.Plain(name[:min(len(name), longestName)]))
		if len(w.trace.Worlds) > 0 {
			w.contexts[id] = w.contexts[id].u32(uint32(rankOf(thread)))
		}
	}
	w.thread = id
	w.context = w.contexts[id]
	w.beganAt = -1
}

func rankOf(thread *model.Thread) int {
	if thread.Process.World == nil {
		return model.NoPeer
	}
	return thread.Process.Rank
}

func (w *writer) play(e *events.Event) {
	if e.Thread != w.thread {
		w.switchTo(e.Thread)
	}
	switch e.Kind { // Most events are these, and a short switch needs no indirect jump.
	case events.Enter:
		w.writeEdge(e, functionEntry, regionBegin)
	case events.Leave:
		w.writeEdge(e, functionExit, regionEnd)
	default:
		w.playOther(e)
	}
}

func (w *writer) playOther(e *events.Event) {
	switch e.Kind {
	case events.Raw:
		w.takeRecorded(e.Time, e.Raw)
	case events.WaitBegin:
		w.beginWait(e)
	case events.WaitEnd:
		w.packet = w.begin(waitEnd, e.Time).and(w.waitName(e)).flag(e.Cut)
	case events.RangeStart:
		w.takeRecorded(e.Time, format.RangeStart{Region: uint64(e.Region), Range: e.Given}.At(0))
	case events.RangeStop:
		// The recorded stop is on the thread that made it.
		if e.Cut || !w.player.ShowsAt(e.Peer, e.Time) {
			w.takeRecorded(e.Time, format.RangeStop{Track: uint64(w.trace.Regions[e.Region].Track), Range: e.Given}.At(0))
		}
	case events.GapBegin:
		w.packet = w.begin(gapBegin, e.Time)
	case events.GapEnd:
		w.packet = w.begin(gapEnd, e.Time)
	case events.ThreadBegin:
		w.beginThread(e)
	case events.ThreadEnd:
		w.packet = w.begin(threadEnd, e.Time).flag(e.Cut)
	}
}

func (w *writer) writeEdge(e *events.Event, ofFunction, ofAnnotation classID) {
	switch r := w.region(e.Region); {
	case e.Track == events.Functions:
		w.packet = w.begin(ofFunction, e.Time).u32(uint32(e.Region)).and(r.name).flag(e.Cut)
	case r.isROCTx:
		w.writeROCTxEdge(e, r)
	default:
		w.packet = w.begin(ofAnnotation, e.Time).and(r.name).and(r.track).u32(uint32(e.Depth)).flag(e.Cut)
	}
}

func (w *writer) beginWait(e *events.Event) {
	var recorded format.Begin
	if w.beganAt == e.Time {
		recorded = w.began
	}
	causeTID, causeRank := 0, model.NoPeer
	if e.Peer != events.NoThread {
		causeTID = w.trace.Threads[e.Peer].TID
		causeRank = rankOf(w.trace.Threads[e.Peer])
	}
	site := w.stack(e.Time, e.Stack)
	w.packet = w.begin(waitBegin, e.Time).and(w.waitName(e)).text(e.Wait.String()).text(e.Why.String()).and(w.object(e.Object)).and(site).
		u32(uint32(causeTID)).u32(uint32(causeRank)).
		flag(recorded.Timed != 0).u32(uint32(recorded.Holder)).and(w.object(model.ObjectID(recorded.Mutex))).u32(uint32(recorded.Held)).flag(e.Cut)
}

func (w *writer) beginThread(e *events.Event) {
	thread := w.trace.Threads[e.Thread]
	p := thread.Process
	w.packet = w.begin(threadBegin, e.Time).and(encode(w.trace.ThreadName(thread))).and(encode(p.Label())).and(encode(p.Host)).flag(e.Cut)
	if w.firstThreads[p] != thread {
		return
	}
	for i := range p.Notes {
		if note := &p.Notes[i]; isWritten[note.Kind] {
			w.writeRecorded(e.Time, &note.Event)
		}
	}
}
