// Package dump lists a trace's events, one a line.
package dump

import (
	"bufio"
	"cmp"
	"io"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Options says what to list, and how.
type Options struct {
	JSON   bool
	Within model.Interval
}

// row is an event in a form that the index can store. Stacks and objects have the trace's ids, and
// a blob is its place in dumper.blobs.
type row struct {
	time   model.Nanos
	kind   format.Kind
	values [spec.MaxArgs]uint64
}

type track struct {
	thread *model.Thread
	rows   index.Series[row]
	next   int
}

type dumper struct {
	trace   *model.Trace
	blobs   [][]byte
	blobIDs map[string]uint64
}

// Write lists all threads' events in time order, with names. It returns what is missing from them.
func Write(out io.Writer, dir string, options Options) (warnings []string, err error) {
	trace, err := model.Open(dir)
	if err != nil {
		return nil, err
	}
	d := dumper{trace: trace, blobIDs: map[string]uint64{}}
	store := index.NewStore(index.DefaultBudget)
	var agenda index.Agenda[*track]
	for _, p := range trace.Processes {
		for _, t := range d.read(p, store, options.Within) {
			agenda.Add(t.rows.At(0).time, 0, t)
		}
	}
	buffered := bufio.NewWriter(out)
	for agenda.Len() > 0 && err == nil {
		_, t := agenda.First()
		_, err = buffered.Write(d.line(buffered.AvailableBuffer(), t.thread, t.rows.At(t.next), options.JSON))
		if t.next++; t.next < t.rows.Len() {
			agenda.Postpone(t.rows.At(t.next).time, 0)
		} else {
			agenda.Drop()
		}
	}
	return trace.Missing, cmp.Or(store.Close(), err, buffered.Flush())
}

func (d *dumper) read(p *model.Process, store *index.Store, within model.Interval) (tracks []*track) {
	var slot model.Slot[*track]
	problem := d.trace.Events(p, func(e *model.Event) {
		if e.Time < within.Begin || e.Time > within.End {
			return
		}
		slot.Ensure(&e.Thread.Slots, func() *track {
			tracks = append(tracks, &track{thread: e.Thread, rows: index.NewSeries(store, func(r *row) model.Nanos { return r.time })})
			return tracks[len(tracks)-1]
		}).rows.Append(d.rowOf(e))
	})
	if problem != "" {
		d.trace.Miss(problem)
	}
	return tracks
}

func (d *dumper) rowOf(e *model.Event) row {
	r := row{time: e.Time, kind: e.Kind, values: e.Numbers}
	for i, arg := range spec.Events[e.Kind].Args {
		switch {
		case arg.Type == spec.Stack:
			r.values[i] = uint64(e.StackOf(e.Numbers[i]))
		case arg.Type == spec.Object:
			r.values[i] = uint64(e.ObjectOf(e.Numbers[i]))
		case arg.Type.Blob():
			id, known := d.blobIDs[string(e.Blobs[i])]
			if !known {
				id, d.blobs = uint64(len(d.blobs)), append(d.blobs, slices.Clone(e.Blobs[i]))
				d.blobIDs[string(e.Blobs[i])] = id
			}
			r.values[i] = id
		}
	}
	return r
}
