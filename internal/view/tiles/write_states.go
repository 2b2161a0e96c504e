package tiles

import (
	"cmp"

	"holdup/internal/analysis/waste"
	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/view/overview"
	"holdup/internal/view/session"
	"holdup/internal/view/tiles/pyramid"
)

// storedStates is the directory of the first file.
type storedStates struct {
	Length  model.Nanos
	Counted model.Interval
	Layout  Layout
	Labels  []storedLabel
	// Rows are by thread. A record's Extra is its state, and its Value the part of work that was off-cpu.
	Rows []pyramid.Row
	// Sums are by lane.
	Sums [][]pyramid.Stored
}

func writeStates(ix *index.Index, out *pyramid.File, s *session.Session) error {
	bar := progress.New(s.Progress, "drawing states", int64(len(ix.Threads)))
	defer bar.Done()
	labels, rows, totals := newLabelTable(), make([]pyramid.Row, len(ix.Threads)), make([]Totals, len(ix.Threads))
	wastes := waste.Find(ix)
	err := inParallel(s.Context(), len(ix.Threads), func() *stateWriter {
		return &stateWriter{trace: ix.Trace, wastes: wastes, labels: labels, counter: labels.newCounter(), waits: map[waitKey]int32{}}
	}, func(w *stateWriter, i int) error {
		rows[i] = w.write(ix.Timeline(ix.Threads[i]), out.NewRow(pyramid.Shares))
		for state, times := range w.top.Planes() {
			var total int64
			for _, time := range times {
				total += time
			}
			totals[i][state] = model.Nanos(total).Seconds()
		}
		bar.Add(1)
		return nil
	})
	if err != nil {
		return err
	}
	states := storedStates{Length: ix.Length, Counted: overview.Counted(ix), Layout: layoutOf(ix, s.Cores, totals), Labels: labels.counted(), Rows: rows}
	byLane := states.rowsByLane()
	states.Sums = make([][]pyramid.Stored, len(byLane))
	err = inParallel(s.Context(), len(byLane), func() *pyramid.File { return out }, func(out *pyramid.File, lane int) error {
		states.Sums[lane] = out.Sum(byLane[lane])
		return nil
	})
	return cmp.Or(err, out.Close(&states))
}

type waitKey struct {
	site   model.StackID
	object model.ObjectID
	kind   format.WaitKind
	state  State
}

type stateWriter struct {
	trace   *model.Trace
	wastes  *waste.Table
	labels  *labelTable
	counter *labelCounter
	waits   map[waitKey]int32
	top     pyramid.Summary

	row *pyramid.Writer
	// open may yet be continued.
	open pyramid.Record
}

func (w *stateWriter) write(timeline *graph.Timeline, row *pyramid.Writer) pyramid.Row {
	w.row, w.open = row, pyramid.Record{}
	for s := range statesIn(timeline, w.wastes, model.Always) {
		record := pyramid.Record{Interval: s.Interval, Value: int64(s.offCPU), Extra: int64(s.state)}
		if s.state != work && s.state != wasting {
			record.Label = w.label(s.segment, s.state)
		}
		w.add(record)
	}
	w.flush()
	return row.Finish(&w.top)
}

func (w *stateWriter) add(r pyramid.Record) {
	if r.Label == w.open.Label && r.Extra == w.open.Extra && r.Begin == w.open.End && r.Value == 0 && w.open.Value == 0 {
		w.open.End = r.End
		return
	}
	w.flush()
	w.open = r
}

func (w *stateWriter) flush() {
	if w.open.Length() > 0 {
		w.row.Add(w.open)
		w.counter.count(w.open.Label)
	}
}

func (w *stateWriter) label(segment *model.Segment, state State) int32 {
	key := waitKey{site: segment.Site, kind: segment.Kind, state: state}
	if w.trace.Objects[segment.Object].Variable != "" { // There may be millions of others.
		key.object = segment.Object
	}
	id := w.waits[key]
	if id == 0 {
		label := Label{Name: events.WaitName(w.trace, &events.Event{Wait: key.kind, Object: key.object}), State: state}
		if w.trace.Stacks.HasUserFrame(key.site) {
			label.Detail = w.trace.Stacks.Site(key.site).Function
		}
		id = w.labels.id(waitMatch, label)
		w.waits[key] = id
	}
	return id
}
