package lanes

import (
	"holdup/internal/events"
	"holdup/internal/model"
)

// set puts a tip on a lane, and returns its item for the caller to add details to.
func (t *Tip) set(lane *Lane, time model.Nanos, name *Text, category Category) *Item {
	t.Lane, t.Time = lane, time
	return t.reset(name, category)
}

// paintArrow numbers the arrow whose tips have been set, and draws it.
func (p *painter) paintArrow() {
	p.arrow.ID = p.scene.arrows.Add(1)
	p.canvas.Arrow(&p.arrow)
}

// paintMessage draws a whole message as an arrow, at its send. An endpoint that gets no arrow is an instant.
func (p *painter) paintMessage(r *row, e *events.Event) {
	m := e.Message
	hasArrow := m.Whole && m.From.Begin <= m.To.Closing.End
	if m.Whole && !hasArrow {
		p.scene.job.Omit("arrows for messages that are received before they are sent")
	}
	switch {
	case hasArrow && e.Kind == events.Send:
		p.addMessage(p.arrow.From.set(r.own, e.Time, p.send, Message), m)
		p.addMessage(p.arrow.To.set(p.scene.rows[m.To.Closer].own, m.To.Closing.End, p.receive, Message), m)
		p.paintArrow()
	case !hasArrow:
		item := p.next(p.text(e.Kind.String()), Message)
		p.addMessage(item, m)
		if m.Peer != model.NoPeer {
			p.addNumber(item, p.text("peer"), Signed, uint64(m.Peer))
		}
		p.canvas.Instant(r.own, e.Time, item)
	}
}

// paintWake draws the arrow from a wait's cause to its end.
func (p *painter) paintWake(r *row, e *events.Event) {
	if p.trace.Threads[e.Thread].IsStream() && !p.trace.Threads[e.Peer].IsStream() {
		return // The launch has its own arrow.
	}
	p.addStack(p.arrow.From.set(p.scene.rows[e.Peer].own, e.Time, p.wakes, Wake), e.Stack)
	p.arrow.To.set(r.own, e.Until, p.woken, Wake)
	p.paintArrow()
}

// paintLaunch draws an arrow to the start of an operation, which is the end of its stream's wait.
func (p *painter) paintLaunch(r *row, e *events.Event) {
	p.addStack(p.arrow.From.set(r.own, e.Time, p.text("launches"), Wake), e.Stack)
	p.arrow.To.set(p.scene.rows[e.Peer].own, e.Until, p.text("starts"), Wake)
	p.paintArrow()
}

// paintCreation draws an arrow to the begin of the new thread, or only an instant if that is not in the export.
func (p *painter) paintCreation(r *row, e *events.Event) {
	from := p.arrow.From.set(r.own, e.Time, p.text("creates"), Creation)
	p.addStack(from, e.Stack)
	if e.Peer == events.NoThread || p.scene.rows[e.Peer] == nil || p.trace.Threads[e.Peer].Begin < e.Time {
		p.canvas.Instant(r.own, e.Time, from)
		return
	}
	p.arrow.To.set(p.scene.rows[e.Peer].own, p.trace.Threads[e.Peer].Begin, p.text("starts"), Creation)
	p.paintArrow()
}
