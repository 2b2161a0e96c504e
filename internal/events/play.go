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

// batch holds events and what they point to.
type batch struct {
	events   []Event
	messages []Message
	raw      []format.Event
	blobs    []byte
}

var batches = sync.Pool{New: func() any { return &batch{events: make([]Event, 0, BatchLength)} }}

func (b *batch) empty() {
	b.events, b.messages, b.raw, b.blobs = b.events[:0], b.messages[:0], b.raw[:0], b.blobs[:0]
}

// extend returns a further element, which does not move while the batch fills.
func extend[T any](list *[]T) *T {
	if *list == nil {
		*list = make([]T, 0, BatchLength)
	}
	*list = (*list)[:len(*list)+1]
	return &(*list)[len(*list)-1]
}

// merger fills batches from some threads' reels.
type merger struct{ heads eventqueue.Queue[*head] }

func (p *Player) newMerger(threads []*model.Thread) *merger {
	m := &merger{}
	for place, thread := range threads {
		if !p.plays(thread.ID) {
			continue
		}
		if h := (&head{store: p.store, blocks: p.reels[thread.ID].blocks, thread: thread.ID, place: int32(place)}); h.advance() {
			m.heads.Add(h.time, h.place, h)
		}
	}
	return m
}

// fill reports whether there were any events.
func (m *merger) fill(b *batch) bool {
	for b.empty(); m.heads.Len() > 0 && len(b.events) < BatchLength; {
		// The agenda can only change when the time does.
		now, h := m.heads.First()
		more, alone := true, m.heads.Len() == 1
		for more && (alone || h.time == now) && len(b.events) < BatchLength {
			h.read(b)
			if more = h.advance(); more && alone {
				h.readShortEdges(b)
			}
		}
		if more {
			m.heads.Postpone(h.time, h.place)
		} else {
			m.heads.Drop()
		}
	}
	return len(b.events) > 0
}

// Play yields a thread's events in time order. A batch lasts for one turn.
func (p *Player) Play(thread *model.Thread) iter.Seq[[]Event] {
	return func(yield func([]Event) bool) {
		m, b := p.newMerger([]*model.Thread{thread}), batches.Get().(*batch)
		defer batches.Put(b)
		for done := p.newTally(); m.fill(b) && yield(b.events); {
			done(b)
		}
	}
}

// Merged yields the events of some threads in time order, which another core prepares. At one time, threads go by
// their place in the list.
func (p *Player) Merged(threads []*model.Thread) iter.Seq[[]Event] {
	const ahead = 8
	if len(threads) == 1 { // Passing batches between cores would cost more than reading them.
		return p.Play(threads[0])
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
		done := p.newTally()
		for b := range full {
			if !yield(b.events) {
				return
			}
			done(b)
			free <- b
		}
	}
}

// newTally returns what counts batches on the bar.
func (p *Player) newTally() func(*batch) {
	var owed float64
	return func(b *batch) {
		owed += p.share * float64(len(b.events))
		p.options.Bar.Add(int64(owed))
		owed -= float64(int64(owed))
	}
}
