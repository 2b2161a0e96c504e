package index

import "holdup/internal/model"

// RewriteStacks implements ingest.Sink.
func (t *Timeline) RewriteStacks(scoped func(model.StackID, model.Nanos) model.StackID) {
	t.Spans.update(func(s *model.Span) { s.Stack = scoped(s.Stack, s.Begin) })
	t.Samples.update(func(s *model.Sample) { s.Stack = scoped(s.Stack, s.Time) })
	t.Releases.update(func(r *model.Release) { r.Stack = scoped(r.Stack, r.Time) })
	t.Forget()
}

// update changes every record, but not its time.
func (s *Series[T]) update(change func(*T)) {
	for i := range s.Len() {
		change(s.at(i))
		s.dirty = s.isStored(i / blockLength)
	}
}
