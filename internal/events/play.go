package events

import (
	"iter"
	"sync"

	"holdup/internal/eventqueue"
	"holdup/internal/format"
	"holdup/internal/model"
)

// BatchLength is the most events that come at a time.
const BatchLength = 1024

// batch holds some events, and all that they point to.
type batch struct {
	events   []Event
	messages []Message
	raw      []format.Event
	blobs    []byte
}

var batches = sync.Pool{New: func() any { return &batch{events: make([]Event, 0, BatchLength)} }}

func (b *batch) reset() {
	b.events = b.events[:0]
	b.messages = b.messages[:0]
	b.raw = b.raw[:0]
	b.blobs = b.blobs[:0]
}

// extend adds an element to one of a batch's lists, and returns it to be overwritten. It does not move while the batch fills.
func extend[T any](list *[]T) *T {
	if *list == nil {
		*list = make([]T, 0, BatchLength)
	}
	*list = (*list)[:len(*list)+1]
	return &(*list)[len(*list)-1]
}

// merger fills batches from the spools of some threads, in time order.
type merger struct {
	cursors eventqueue.Queue[*spoolCursor]
}

func (p *Player) newMerger(threads []*model.Thread) *merger {
	m := &merger{}
	for place, thread := range threads {
		if !p.plays(thread.ID) {
			continue
		}
		c := &spoolCursor{store: p.store, blocks: p.spools[thread.ID].blocks, thread: thread.ID, priority: int32(place)}
		if c.advance() {
			m.cursors.Add(c.time, c.priority, c)
		}
	}
	return m
}

// fill replaces a batch's events with the next ones, and reports whether there were any.
func (m *merger) fill(b *batch) bool {
	b.reset()
	for m.cursors.Len() > 0 && len(b.events) < BatchLength {
		// The first cursor stays first until its time changes.
		now, c := m.cursors.First()
		more, alone := true, m.cursors.Len() == 1
		for more && (alone || c.time == now) && len(b.events) < BatchLength {
			c.read(b)
			more = c.advance()
			if more && alone && Kind(c.data[c.at]) <= Leave {
				c.readShortEdges(b)
			}
		}
		if more {
			m.cursors.Postpone(c.time, c.priority)
		} else {
			m.cursors.Drop()
		}
	}
	return len(b.events) > 0
}

// Play yields a thread's events in time order. A batch lasts for one turn of the loop.
func (p *Player) Play(thread *model.Thread) iter.Seq[[]Event] {
	return p.Merged([]*model.Thread{thread})
}

// Merged is Play for several threads. At equal times, they go by their places in the list.
func (p *Player) Merged(threads []*model.Thread) iter.Seq[[]Event] {
	return func(yield func([]Event) bool) {
		m, b := p.newMerger(threads), batches.Get().(*batch)
		defer batches.Put(b)
		counter := progressCounter{player: p}
		for m.fill(b) && yield(b.events) {
			counter.add(b)
		}
	}
}

// MergedAhead is Merged for a caller that works on one core, so that another can prepare its batches meanwhile.
func (p *Player) MergedAhead(threads []*model.Thread) iter.Seq[[]Event] {
	const ahead = 8
	if len(threads) == 1 { // Passing batches between cores would cost more than reading them.
		return p.Merged(threads)
	}
	return func(yield func([]Event) bool) {
		free, full := make(chan *batch, ahead), make(chan *batch, ahead)
		for range ahead {
			free <- batches.Get().(*batch)
		}
		go func() {
			defer close(full)
			m := p.newMerger(threads)
			for b := range free {
				if !m.fill(b) {
					return
				}
				full <- b
			}
		}()
		defer func() {
			close(free)
			for b := range full { // The spool must not be read once this has returned.
				batches.Put(b)
			}
		}()
		counter := progressCounter{player: p}
		for b := range full {
			if !yield(b.events) {
				return
			}
			counter.add(b)
			free <- b
		}
	}
}

// progressCounter advances the bar as batches are played.
type progressCounter struct {
	player *Player
	// fraction is the progress that has not made a whole unit yet.
	fraction float64
}

func (c *progressCounter) add(b *batch) {
	c.fraction += c.player.progressPerEvent * float64(len(b.events))
	whole := int64(c.fraction)
	c.player.options.Bar.Add(whole)
	c.fraction -= float64(whole)
}
