package lanes

import (
	"iter"
	"math"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
)

// painter turns events into the calls of one canvas.
type painter struct {
	*texts
	scene      *Scene
	canvas     Canvas
	background export.BackgroundWriter
	curves     map[curveKey]*Lane
	now        model.Nanos
	// These are reused, so that no event allocates.
	item  Item
	arrow Arrow
	calls [events.BatchLength]Call
}

func newPainter(s *Scene, canvas Canvas) *painter {
	return &painter{texts: newTexts(s.player.Trace), scene: s, canvas: canvas, background: export.BackgroundWriter{Out: s.job.Out}}
}

func (p *painter) declareRoots() error {
	for _, lane := range p.scene.Roots {
		p.canvas.Declare(lane, p.scene.Within().Begin)
	}
	return p.flush()
}

func (p *painter) flush() error { return p.background.Flush(p.canvas.Drawn()) }

func (p *painter) paintAll(batches iter.Seq[[]events.Event]) error {
	for batch := range batches {
		for len(batch) > 0 {
			if batch[0].IsFunctionEdge() {
				batch = batch[p.paintCalls(batch):]
			} else {
				p.paint(&batch[0])
				batch = batch[1:]
			}
		}
		if err := p.background.WriteIfFull(p.canvas.Drawn()); err != nil {
			return err
		}
	}
	return nil
}

// paintCalls paints the enters and leaves of one thread's functions that a batch starts with, and returns their number.
func (p *painter) paintCalls(batch []events.Event) (taken int) {
	thread := batch[0].Thread
	p.now = batch[0].Time
	lane := p.trackLane(p.scene.rows[thread], events.Functions)
	for ; taken < len(batch) && batch[taken].IsFunctionEdge() && batch[taken].Thread == thread; taken++ {
		e := &batch[taken]
		p.calls[taken] = (Call{Time: e.Time})
		if e.Kind == events.Enter {
			p.calls[taken].Name = p.region(e.Region)
		}
	}
	p.canvas.Calls(lane, p.calls[:taken])
	return taken
}

// next empties the painter's item, and returns it with a new name and category.
func (p *painter) next(name *Text, category Category) *Item { return p.item.reset(name, category) }

func (i *Item) reset(name *Text, category Category) *Item {
	i.Name = name
	i.Category = category
	i.Stack = 0
	i.Details = i.Details[:0]
	return i
}

func (p *painter) paint(e *events.Event) {
	r, c := p.scene.rows[e.Thread], p.canvas
	p.now = e.Time
	switch e.Kind {
	case events.Enter:
		c.Begin(p.trackLane(r, e.Track), e.Time, p.next(p.region(e.Region), Region))
	case events.Leave:
		c.End(p.trackLane(r, e.Track), e.Time)
	case events.ThreadBegin:
		c.Begin(r.own, e.Time, p.next(p.text(r.own.Name), Life))
	case events.WaitBegin:
		c.Begin(r.own, e.Time, p.describeWait(e))
	case events.GapBegin:
		c.Begin(r.own, e.Time, p.next(p.text("not recorded"), Gap))
	case events.ThreadEnd, events.WaitEnd, events.GapEnd:
		c.End(r.own, e.Time)
	case events.TeamBegin:
		c.Begin(p.below(r, &r.teams, "parallel regions", teamOrder), e.Time, p.describeTeam(e))
	case events.TeamEnd:
		c.End(r.teams, e.Time)
	case events.VirtualBegin:
		item := p.next(p.virtual(e.Value), Virtual)
		p.addNumber(item, p.text("number"), Unsigned, e.Value)
		c.Begin(p.below(r, &r.virtual, "virtual threads", virtualOrder), e.Time, item)
	case events.VirtualEnd:
		c.End(r.virtual, e.Time)
	case events.RangeStart:
		c.Begin(p.rangeLane(r, e.Value), e.Time, p.next(p.region(e.Region), Range))
	case events.RangeStop:
		c.End(r.freeRangeLane(e.Value), e.Time)
	case events.Send, events.Receive:
		p.paintMessage(r, e)
	case events.Woken:
		p.paintWake(r, e)
	case events.Launch:
		p.paintLaunch(r, e)
	case events.Create:
		p.paintCreation(r, e)
	case events.Reading:
		c.Level(p.counterLane(r, e.Name), e.Time, float64(e.Value))
	case events.Heap:
		c.Level(p.curveLane(r, 0), e.Time, float64(e.Value))
	case events.Curve:
		if value := e.Float(); math.IsNaN(value) || math.IsInf(value, 0) {
			p.scene.job.Omit("values that are not finite")
		} else {
			c.Level(p.curveLane(r, e.Region), e.Time, value)
		}
	case events.Mark:
		c.Instant(p.trackLane(r, e.Track), e.Time, p.next(p.region(e.Region), Mark))
	case events.Sample:
		c.Instant(p.below(r, &r.samples, "samples", sampleOrder), e.Time, p.describeSample(e))
	case events.Release, events.CollectiveBegin, events.Raw:
		c.Instant(r.own, e.Time, p.describeEvent(e))
	}
}
