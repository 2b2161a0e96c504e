// Package dump lists a trace's events, one a line.
package dump

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/symbol"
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
	trace    *model.Trace
	resolver *symbol.Resolver
	store    *index.Store
	blobs    [][]byte
	blobIDs  map[string]uint64
}

// Write lists all threads' events in time order, with names. It returns what is missing from them.
func Write(out io.Writer, dir string, options Options) (warnings []string, err error) {
	trace, err := model.Open(dir)
	if err != nil {
		return nil, err
	}
	// The first pass aligns the clocks, and finds out what is missing.
	ix, err := index.Read(trace, index.DefaultBudget/2, true, nil)
	if err != nil {
		return nil, err
	}
	d := dumper{trace: trace, blobIDs: map[string]uint64{}, resolver: symbol.NewResolver(), store: index.NewStore(index.DefaultBudget / 2)}
	var agenda index.Agenda[*track]
	for _, p := range trace.Processes {
		for _, t := range d.read(p, options.Within) {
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
	return trace.Missing, cmp.Or(ix.Close(), d.store.Close(), err, buffered.Flush())
}

func (d *dumper) read(p *model.Process, within model.Interval) []*track {
	source, err := model.OpenSource(p.Stream, d.resolver)
	if err != nil {
		d.trace.Miss(fmt.Sprintf("%s cannot be read: %v", filepath.Base(p.Stream), err))
		return nil
	}
	defer source.Close()
	tracks, byNumber := make([]*track, len(p.Threads)), map[uint32]*track{}
	for i, thread := range p.Threads {
		tracks[i] = d.newTrack(thread)
		byNumber[uint32(thread.Number)] = tracks[i]
	}
	source.Events(func(thread uint32, e *format.Event) {
		time := p.Translation.Time(source.TimeOf(e.Ticks))
		if t := byNumber[thread]; t != nil && time >= within.Begin && time <= within.End {
			r := row{time: time, kind: e.Kind, values: source.Args(e)}
			p.Translation.Args(e.Kind, &r.values)
			d.keepBlobs(e, &r)
			t.rows.Append(r)
		}
	})
	return slices.DeleteFunc(append(tracks, d.labels(p, within)), func(t *track) bool { return t.rows.Len() == 0 })
}

// labels lists the names that the program gave, as events of its main thread.
func (d *dumper) labels(p *model.Process, within model.Interval) *track {
	t := d.newTrack(p.Threads[0])
	for i := range p.Notes {
		note := &p.Notes[i]
		if strings.HasSuffix(note.Kind.String(), "_label") && note.Time >= within.Begin && note.Time <= within.End {
			r := row{time: note.Time, kind: note.Kind, values: note.Numbers}
			d.keepBlobs(&note.Event, &r)
			t.rows.Append(r)
		}
	}
	return t
}

func (d *dumper) newTrack(thread *model.Thread) *track {
	return &track{thread: thread, rows: index.NewSeries(d.store, func(r *row) model.Nanos { return r.time })}
}

func (d *dumper) keepBlobs(e *format.Event, r *row) {
	for i, arg := range spec.Events[e.Kind].Args {
		if !arg.Type.Blob() {
			continue
		}
		id, known := d.blobIDs[string(e.Blobs[i])]
		if !known {
			id, d.blobs = uint64(len(d.blobs)), append(d.blobs, slices.Clone(e.Blobs[i]))
			d.blobIDs[string(e.Blobs[i])] = id
		}
		r.values[i] = id
	}
}
