package index

import (
	"cmp"
	"context"

	"holdup/internal/model"
)

// catalog is a finished index without its readers' state: the model, and where each series' records are.
type catalog struct {
	trace     *model.Trace
	firstWait []model.StackID
	alignment Alignment
	absent    map[model.ThreadID]*Absent
	queues    map[model.ObjectID]contents[Leg]
	timelines []timelineContents
	transfers []contents[model.Transfer]
}

type timelineContents struct {
	spans     contents[model.Span]
	legs      contents[Leg]
	samples   contents[model.Sample]
	releases  contents[model.Release]
	parallels contents[model.Parallel]
	notes     contents[model.Note]
}

func (ix *Index) catalog() *catalog {
	c := &catalog{
		trace: ix.Copy(), firstWait: ix.FirstWait, alignment: ix.Alignment, timelines: make([]timelineContents, len(ix.Threads)),
		absent: map[model.ThreadID]*Absent{}, queues: map[model.ObjectID]contents[Leg]{},
	}
	for thread, absent := range ix.Absent {
		c.absent[thread.ID] = absent
	}
	for lock, queue := range ix.Queues {
		c.queues[lock] = queue.contents
	}
	for i, thread := range ix.Threads {
		t := Of(thread)
		c.timelines[i] = timelineContents{t.Spans.contents, t.Legs.contents, t.Samples.contents, t.Releases.contents, t.Parallels.contents, t.Notes.contents}
	}
	for _, p := range ix.Processes {
		c.transfers = append(c.transfers, transfersOf(p).contents)
	}
	return c
}

// open uses the catalog up.
func (c *catalog) open(store *Store) *Index {
	ix := &Index{
		Trace: c.trace, FirstWait: c.firstWait, Alignment: c.alignment, store: store, scratch: NewStore(DefaultBudget / 8),
		Absent: map[*model.Thread]*Absent{}, Queues: map[model.ObjectID]*Series[Leg]{},
	}
	for thread, absent := range c.absent {
		ix.Absent[ix.Threads[thread]] = absent
	}
	for lock, queue := range c.queues {
		ix.Queues[lock] = new(newLegs(store))
		ix.Queues[lock].contents = queue
	}
	for i, thread := range ix.Threads {
		t, from, by := timelineSlot.Ensure(&thread.Slots, func() *Timeline { return newTimeline(store) }), &c.timelines[i], &thread.Process.Translation
		t.Legs.contents = from.legs
		t.Spans.contents, t.Spans.translate = from.spans, by.Span
		t.Samples.contents, t.Samples.translate = from.samples, by.Sample
		t.Releases.contents, t.Releases.translate = from.releases, by.Release
		t.Parallels.contents, t.Parallels.translate = from.parallels, by.Parallel
		t.Notes.contents, t.Notes.translate = from.notes, by.Note
	}
	for i, p := range ix.Processes {
		transfersSlot.Ensure(&p.Slots, func() *Series[model.Transfer] { return newTransfers(store) }).contents = c.transfers[i]
	}
	return ix
}

// Read lends use a reader of its own: an index with the same ids, whose threads, slots and series nobody else has. Any
// number may read at once, as long as ix itself is left alone.
func (ix *Index) Read(use func(*Index) error) error {
	reader := ix.catalog().open(storeOn(ix.store.disk, 0))
	defer func() { _ = reader.scratch.Close() }()
	reader.ctx, reader.cancel = context.WithCancel(context.Background())
	defer reader.cancel()
	return cmp.Or(use(reader), reader.store.failure(), reader.scratch.failure())
}

// Abandon may be called on a reader from any goroutine. Each that goes on reading its series then ends there, as by
// runtime.Goexit, and its streams are not read again. So analyses need no checks of their own.
func (ix *Index) Abandon() {
	ix.store.abandoned.Store(true)
	ix.cancel()
}
