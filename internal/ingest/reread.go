package ingest

import (
	"context"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// reopen starts a second reading of a settled process's stream.
func reopen(ctx context.Context, p *model.Process, resolver *symbol.Resolver) (*reader, error) {
	if p.LiveStream != nil {
		return newReader(ctx, p.LiveStream.Again(), resolver)
	}
	file, err := format.OpenStream(p.Stream)
	if err != nil {
		return nil, err
	}
	return newReader(ctx, file, resolver)
}

// UsageWithin returns the totals of a process's regions over a part of the run, which the caller must not change. It may
// read the stream again: the first pass keeps no single call, and does not know yet when the run began. If the part
// continues an earlier one, the calls that began before it add only their time.
func UsageWithin(ctx context.Context, p *model.Process, resolver *symbol.Resolver, part model.Interval, continues bool) (*model.Usage, error) {
	if len(p.Usage.Totals) <= 1 || part.Begin <= p.Begin && part.End > p.End {
		return p.Usage, nil
	}
	if part.Begin > p.End || part.End <= p.Begin {
		return &model.Usage{}, nil
	}
	r, err := reopen(ctx, p, resolver)
	if err != nil {
		return nil, err
	}
	defer r.closeFile()
	u := &r.Usage
	u.Part = u.Part.Within(model.Interval{Begin: p.Translation.LocalTime(part.Begin), End: p.Translation.LocalTime(part.End)})
	if continues {
		u.Counted = u.Part.Begin
	}
	if err := r.readEvents(discardAll); err != nil {
		return nil, err
	}
	return r.close(p.LocalEnd), nil
}

// EachDeviceRecord reads a process's stream again, and visits what its GPU's runtime has reported, with global ids. The
// time is that of the collection. The times among the arguments stay those of the host's clock.
func EachDeviceRecord(ctx context.Context, p *model.Process, resolver *symbol.Resolver, visit func(model.Nanos, *format.Event)) error {
	r, err := reopen(ctx, p, resolver)
	if err != nil {
		return err
	}
	defer r.closeFile()
	r.onDeviceRecord = func(e *format.Event) {
		record := *e
		model.Renumber(e.Kind, &record.Numbers, r)
		p.Translation.Args(e.Kind, &record.Numbers)
		visit(min(p.Translation.Time(r.timeOf(e.Ticks)), p.End), &record)
	}
	return r.readEvents(discardAll)
}

// Range is one run of a range, with global ids and times.
type Range struct {
	model.Interval
	Region model.RegionID
	// Stopper is nil if it lasted as long as the process.
	Starter, Stopper *model.Thread
	// Ordinal counts the ranges that the same thread started before it.
	Ordinal int
	// ID is the program's own, which it may use again.
	ID uint64
}

// EachRange reads a process's stream again if it has ranges, and visits those that were recorded, in no order.
func EachRange(ctx context.Context, p *model.Process, resolver *symbol.Resolver, visit func(Range)) error {
	if !p.Usage.HasRanges {
		return nil
	}
	r, err := reopen(ctx, p, resolver)
	if err != nil {
		return err
	}
	defer r.closeFile()
	offer := func(start rangeEdge, end model.Nanos, stopper *model.Thread) {
		whole := model.Interval{Begin: start.Time, End: end}
		starter := p.ThreadNumbered(start.thread.Number)
		if starter != nil && (start.Counts || r.countedTime(whole) > 0) {
			visit(Range{
				Interval: p.Translation.Interval(whole), Region: p.Translation.RegionOf(uint64(start.Region)),
				Starter: starter, Stopper: stopper, Ordinal: start.ordinal, ID: start.id,
			})
		}
	}
	r.ranges.onStop = func(start, stop rangeEdge) { offer(start, stop.Time, p.ThreadNumbered(stop.thread.Number)) }
	if err := r.readEvents(discardAll); err != nil {
		return err
	}
	for _, edges := range r.ranges.edges {
		for _, edge := range edges {
			if !edge.isStop() {
				offer(edge, p.LocalEnd, nil)
			}
		}
	}
	return nil
}
