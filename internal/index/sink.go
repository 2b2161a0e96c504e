package index

import (
	"holdup/internal/format/spec"
	"holdup/internal/graph"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/store"
)

// sink implements ingest.Sink. It puts one thread's records into tables.
type sink struct {
	store     *store.Store
	spans     store.Builder[model.Span]
	samples   store.Builder[model.Sample]
	releases  store.Builder[model.Release]
	parallels store.Builder[model.Parallel]
	notes     store.Builder[model.Note]

	operations    store.Builder[model.Operation]
	prerequisites store.Builder[model.Prerequisite]

	// calls is the longest run of calls to other ranks so far, and firstCall the place at which the present one began.
	calls     graph.SpanRun
	firstCall int
	// addStep takes its steps.
	addStep func(*model.Step)
}

func newSink(s *store.Store, addStep func(*model.Step)) *sink {
	return &sink{
		store:     s,
		spans:     store.NewBuilder[model.Span](s, graph.SpanLayout),
		samples:   store.NewBuilder[model.Sample](s, graph.SampleLayout),
		releases:  store.NewBuilder[model.Release](s, graph.ReleaseLayout),
		parallels: store.NewBuilder[model.Parallel](s, graph.ParallelLayout),
		notes:     store.NewBuilder[model.Note](s, graph.NoteLayout),
		addStep:   addStep,

		operations:    store.NewBuilder[model.Operation](s, graph.OperationLayout),
		prerequisites: store.NewBuilder[model.Prerequisite](s, graph.PrerequisiteLayout),
	}
}

func (s *sink) AddSpan(span *model.Span) {
	*s.spans.Next() = *span
	if span.Kind.Rule() != spec.Message {
		s.firstCall = s.spans.Len()
	} else if count := s.spans.Len() - s.firstCall; count > s.calls.Count {
		s.calls = graph.SpanRun{First: s.firstCall, Count: count}
	}
}

func (s *sink) AddSample(sample *model.Sample)    { *s.samples.Next() = *sample }
func (s *sink) AddRelease(release *model.Release) { *s.releases.Next() = *release }
func (s *sink) AddParallel(run *model.Parallel)   { *s.parallels.Next() = *run }
func (s *sink) AddStep(step *model.Step)          { s.addStep(step) }
func (s *sink) AddNote(note *model.Note)          { *s.notes.Next() = *note }

func (s *sink) AddOperation(o *model.Operation)       { *s.operations.Next() = *o }
func (s *sink) AddPrerequisite(p *model.Prerequisite) { *s.prerequisites.Next() = *p }

func (s *sink) RewriteStacks(scoped func(model.StackID, model.Nanos) model.StackID) {
	rewrite(s.store, &s.spans, func(span *model.Span) { span.Stack = scoped(span.Stack, span.Begin) })
	rewrite(s.store, &s.samples, func(sample *model.Sample) { sample.Stack = scoped(sample.Stack, sample.Time) })
	rewrite(s.store, &s.releases, func(release *model.Release) { release.Stack = scoped(release.Stack, release.Time) })
}

// rewrite starts a builder anew, with changed copies of its records.
func rewrite[T any](s *store.Store, b *store.Builder[T], change func(*T)) {
	table := b.Finish()
	*b = store.NewBuilder[T](s, table.Layout)
	records := table.Cursor(s, nil)
	for record := range records.All() {
		copied := b.Next()
		*copied = *record
		change(copied)
	}
}

func (s *sink) finish() graph.Recorded {
	return graph.Recorded{
		Spans: s.spans.Finish(), Samples: s.samples.Finish(), Releases: s.releases.Finish(),
		Parallels: s.parallels.Finish(), Notes: s.notes.Finish(), Calls: s.calls,
		Operations: s.operations.Finish(), Prerequisites: s.prerequisites.Finish(),
	}
}

// closingSink implements ingest.Sink for the few records that end with their process, and so come once all tables are finished.
type closingSink struct {
	ingest.Discard
	store  *store.Store
	tables *graph.Recorded
}

func (s *closingSink) AddSpan(span *model.Span)       { extend(s.store, &s.tables.Spans, span) }
func (s *closingSink) AddSample(sample *model.Sample) { extend(s.store, &s.tables.Samples, sample) }
func (s *closingSink) AddRelease(release *model.Release) {
	extend(s.store, &s.tables.Releases, release)
}
func (s *closingSink) AddParallel(run *model.Parallel) { extend(s.store, &s.tables.Parallels, run) }
func (s *closingSink) AddNote(note *model.Note)        { extend(s.store, &s.tables.Notes, note) }

func extend[T any](s *store.Store, table *store.Table[T], record *T) {
	b := store.Extend(s, *table)
	b.Append(*record)
	*table = b.Finish()
}
