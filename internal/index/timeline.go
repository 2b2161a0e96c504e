package index

import "holdup/internal/model"

// Timeline is one thread's activity.
type Timeline struct {
	Spans     Series[model.Span] // ordered by their ends, as are Legs
	Legs      Series[Leg]
	Samples   Series[model.Sample]
	Releases  Series[model.Release]
	Parallels Series[model.Parallel] // that it was the master of
	Notes     Series[model.Note]
	steps     Series[model.Step] // until the process's transfers are made of them
}

var timelineSlot model.Slot[*Timeline]

// Of returns a thread's timeline.
func Of(thread *model.Thread) *Timeline {
	timeline, _ := timelineSlot.Get(&thread.Slots)
	return timeline
}

func newLegs(store *Store) Series[Leg] {
	return NewSeries(store, func(leg *Leg) model.Nanos { return leg.End })
}

func newTimeline(store *Store) *Timeline {
	return &Timeline{
		Spans:     NewSeries(store, func(span *model.Span) model.Nanos { return span.End }),
		Legs:      newLegs(store),
		Samples:   NewSeries(store, func(sample *model.Sample) model.Nanos { return sample.Time }),
		Releases:  NewSeries(store, func(release *model.Release) model.Nanos { return release.Time }),
		Parallels: NewSeries(store, func(run *model.Parallel) model.Nanos { return run.End }),
		Notes:     NewSeries(store, func(note *model.Note) model.Nanos { return note.Time }),
	}
}

// translate ends the first pass.
func (t *Timeline) translate(by *model.Translation) {
	t.Spans.seal()
	t.Samples.seal()
	t.Releases.seal()
	t.Parallels.seal()
	t.Notes.seal()
	t.Spans.Translate(by.Span, by.Time)
	t.Samples.Translate(by.Sample, by.Time)
	t.Releases.Translate(by.Release, by.Time)
	t.Parallels.Translate(by.Parallel, by.Time)
	t.Notes.Translate(by.Note, by.Time)
}

// Forget frees what has been read from the index's file. Call it after a pass over the thread.
func (t *Timeline) Forget() {
	t.Spans.Forget()
	t.Legs.Forget()
	t.Samples.Forget()
	t.Releases.Forget()
	t.Parallels.Forget()
	t.Notes.Forget()
}

// AddSpan implements ingest.Sink.
func (t *Timeline) AddSpan(span *model.Span) { t.Spans.Append(*span) }

// AddSample implements ingest.Sink.
func (t *Timeline) AddSample(sample *model.Sample) { t.Samples.Append(*sample) }

// AddRelease implements ingest.Sink.
func (t *Timeline) AddRelease(release *model.Release) { t.Releases.Append(*release) }

// AddParallel implements ingest.Sink.
func (t *Timeline) AddParallel(run *model.Parallel) { t.Parallels.Append(*run) }

// AddStep implements ingest.Sink.
func (t *Timeline) AddStep(step *model.Step) { t.steps.Append(*step) }

// AddNote implements ingest.Sink.
func (t *Timeline) AddNote(note *model.Note) { t.Notes.Append(*note) }
