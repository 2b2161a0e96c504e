package tiles

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"holdup/internal/model"
	"holdup/internal/view/tiles/pyramid"
)

// place orders occurrences: by time, and those that begin together by their rows.
type place struct {
	time model.Nanos
	row  row
}

// row is one depth of one lane.
type row struct{ lane, depth int }

func (r row) compare(other row) int {
	return cmp.Or(cmp.Compare(r.lane, other.lane), cmp.Compare(r.depth, other.depth))
}

// beforeAll is earlier than any occurrence.
var beforeAll = place{row: row{lane: -1}}

// eachNamedRow visits, on all cores, the rows whose records have names. labels are those of the row's file that are wanted.
func (p *picture) eachNamedRow(ctx context.Context, wanted func(string) bool, visit func(*painter, row, *source, *pyramid.Labels)) error {
	labels := map[*store]*pyramid.Labels{}
	for _, s := range p.stores {
		labels[s] = &pyramid.Labels{}
		for id, label := range s.labels {
			if id > 0 && wanted(label.Key.Name) {
				labels[s].Add(int32(id))
			}
		}
	}
	return paint(ctx, len(p.lanes), func(with *painter, lane int) {
		if kind := p.layout.Lanes[lane].Kind; kind == summaryLane || kind == messagesLane {
			return
		}
		from := &p.lanes[lane]
		for depth := range from.rows {
			visit(with, row{lane, depth}, from, labels[from.store])
		}
	})
}

// occurrence returns the nearest one after a place, or before it.
func (p *picture) occurrence(ctx context.Context, wanted func(string) bool, start place, backwards bool) (*Found, error) {
	n := nearest{from: start, backwards: backwards}
	err := p.eachNamedRow(ctx, wanted, func(with *painter, at row, from *source, labels *pyramid.Labels) {
		if r, ok := with.reader.Find(from.file, &from.rows[at.depth], labels, n.better(at), backwards); ok {
			n.offer(place{r.Begin, at}, &Occurrence{from.labels[r.Label].Key.Name, at.lane, at.depth, r.Begin.Seconds(), r.End.Seconds()})
		}
	})
	return &Found{n.found}, err
}

// countBefore returns how many occurrences come before a place.
func (p *picture) countBefore(ctx context.Context, wanted func(string) bool, end place) (*Counted, error) {
	var count atomic.Int64
	err := p.eachNamedRow(ctx, wanted, func(with *painter, at row, from *source, labels *pyramid.Labels) {
		count.Add(with.reader.Count(from.file, &from.rows[at.depth], labels, between(beforeAll, end, at)))
	})
	return &Counted{count.Load()}, err
}

// nearest keeps the best occurrence that any goroutine has found, which narrows the search in the other rows.
type nearest struct {
	from      place
	backwards bool

	mutex sync.Mutex
	at    place
	found *Occurrence
}

// between returns the times at which a row's places lie strictly between two others.
func between(after, before place, at row) model.Interval {
	times := model.Interval{Begin: after.time, End: before.time}
	if at.compare(after.row) <= 0 {
		times.Begin++
	}
	if at.compare(before.row) < 0 {
		times.End++
	}
	return times
}

func (n *nearest) better(at row) model.Interval {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.betterLocked(at)
}

func (n *nearest) betterLocked(at row) model.Interval {
	switch {
	case n.found == nil && n.backwards:
		return between(beforeAll, n.from, at)
	case n.found == nil:
		return between(n.from, place{time: model.Always.End}, at)
	case n.backwards:
		return between(n.at, n.from, at)
	}
	return between(n.from, n.at, at)
}

func (n *nearest) offer(at place, found *Occurrence) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if times := n.betterLocked(at.row); times.Begin <= at.time && at.time < times.End {
		n.at, n.found = at, found
	}
}
