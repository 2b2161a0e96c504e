package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// applyTests counts calls that found nothing, such as MPI_Test's. Their time is in the wait of their loop, or was too
// short for one.
func (t *Thread) applyTests(e *format.Event) {
	const mostAtOnce = 1 << 40
	r, tests := t.reader, e.Tests()
	name := r.NameOf(tests.Name)
	if name == 0 || tests.Calls > mostAtOnce {
		return
	}
	t.addNote(e, 0)
	if t.Uncounted {
		return
	}
	region := r.callRegion(name, format.WaitMessage)
	path := r.pathOf(model.RootPath, region)
	calls := int64(tests.Calls)
	total := &t.usage.Regions[region]
	total.Form = max(total.Form, model.AsCall)
	total.Calls += calls
	t.usage.Paths[path].Calls += calls
}
