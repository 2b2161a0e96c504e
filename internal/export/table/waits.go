package table

import (
	"holdup/internal/events"
	"holdup/internal/model"
)

type waitRow struct {
	Start       int64  `parquet:"start_ns,delta"`
	Duration    int64  `parquet:"duration_ns,delta"`
	Thread      int32  `parquet:"thread,delta"`
	Rank        *int32 `parquet:"rank"`
	Kind        string `parquet:"kind,dict"`
	Blocked     bool   `parquet:"blocked"`
	Call        string `parquet:"call,dict"`
	Object      string `parquet:"object,dict"`
	Function    string `parquet:"function,dict"`
	File        string `parquet:"file,dict"`
	Line        int32  `parquet:"line,delta"`
	CauseThread *int32 `parquet:"cause_thread"`
	CauseTime   *int64 `parquet:"cause_ns"`
	CauseCode   string `parquet:"cause_function,dict"`
	Cut         bool   `parquet:"cut"`

	causeThread int32
	causeTime   int64
}

var waitKinds = events.KindsOf(events.WaitEnd, events.WaitBegin, events.Woken)

// makeWaitRows lists a wait at its end, when its arrow is known.
func makeWaitRows(r *rows[waitRow], batch []events.Event) {
	for i := range batch {
		switch e := &batch[i]; e.Kind {
		case events.WaitBegin:
			r.wait = begin{e.Time, e.Cut}
			r.woken = events.Event{}
		case events.Woken:
			r.woken = *e
		case events.WaitEnd:
			addWait(r, e)
		}
	}
}

func addWait(r *rows[waitRow], e *events.Event) {
	row, site := r.add(), r.site(e.Stack)
	row.Start = int64(r.wait.time)
	row.Duration = int64(e.Time - r.wait.time)
	row.Thread = int32(e.Thread)
	row.Rank = r.rank
	row.Cut = r.wait.cut || e.Cut
	row.Kind = e.Why.String()
	row.Blocked = e.Reason == model.Blocked && model.IsBlocked(e.Why)
	row.Call = r.name(e.Name)
	row.Object = r.object(e.Object)
	row.Function = site.Function
	row.File = site.File
	row.Line = int32(site.Line)
	if e.Peer != events.NoThread {
		row.CauseThread = cell(&row.causeThread, int32(e.Peer))
	}
	if r.woken.Kind == events.Woken {
		row.CauseTime = cell(&row.causeTime, int64(r.woken.Time))
		row.CauseCode = r.site(r.woken.Stack).Function
	}
}
