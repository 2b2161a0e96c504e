package lanes

import (
	"math"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// detailed are the recorded events that become instants, with their arguments as details.
var detailed = append([]format.Kind{format.KindIO, format.KindCallers, format.KindAttributes}, export.Arguments...)

func (p *painter) addString(item *Item, key *Text, words *Text) {
	item.Details = append(item.Details, Detail{Key: key, Text: words})
}

func (p *painter) addNumber(item *Item, key *Text, form Form, bits uint64) {
	item.Details = append(item.Details, Detail{Key: key, Bits: bits, Form: form})
}

func (p *painter) addStack(item *Item, stack model.StackID) {
	item.Stack = stack
	if stack != model.UnknownStack {
		p.addString(item, p.at, p.site(stack))
	}
}

func (p *painter) addObject(item *Item, object model.ObjectID) {
	if object != 0 {
		p.addString(item, p.on, p.object(object))
	}
}

func (p *painter) addMessage(item *Item, m *events.Message) {
	p.addNumber(item, p.bytes, Signed, uint64(m.Bytes))
	p.addNumber(item, p.tag, Signed, uint64(m.Tag))
	p.addObject(item, m.Communicator)
}

func (p *painter) describeWait(e *events.Event) *Item {
	item := p.next(p.wait(e), Wait)
	if e.Reason == model.Blocked {
		item.Category = Blocked
	}
	p.addString(item, p.why, p.kind(e.Why))
	p.addStack(item, e.Stack)
	p.addObject(item, e.Object)
	if e.Peer != events.NoThread {
		p.addString(item, p.cause, p.thread(e.Peer))
	}
	return item
}

func (p *painter) describeTeam(e *events.Event) *Item {
	item := p.next(p.site(e.Stack), Team)
	item.Stack = e.Stack
	if e.Value != 0 {
		p.addNumber(item, p.text("threads"), Unsigned, e.Value)
	}
	return item
}

func (p *painter) describeSample(e *events.Event) *Item {
	item := p.next(p.function(e.Stack), Sample)
	p.addStack(item, e.Stack)
	p.addNumber(item, p.cpu, Unsigned, e.Value)
	if mode := p.trace.Stacks.Mode(e.Stack).String(); mode != "" {
		p.addString(item, p.text("in"), p.text(mode))
	}
	return item
}

// describeEvent describes the instant of a Release, a CollectiveBegin or a Raw.
func (p *painter) describeEvent(e *events.Event) *Item {
	switch e.Kind {
	case events.Release:
		item := p.next(p.text("release"), Event)
		p.addStack(item, e.Stack)
		p.addObject(item, e.Object)
		return item
	case events.CollectiveBegin:
		item := p.next(p.text("collective"), Event)
		p.addNumber(item, p.bytes, Signed, uint64(e.Message.Bytes))
		p.addObject(item, e.Message.Communicator)
		if e.Message.HasRoot() {
			p.addNumber(item, p.text("root"), Signed, uint64(e.Message.Peer))
		}
		return item
	}
	return p.describeRecorded(e.Raw)
}

func (p *painter) describeRecorded(raw *format.Event) *Item {
	item := p.next(p.text(raw.Kind.String()), Event)
	for i, arg := range spec.Events[raw.Kind].Args {
		switch number := raw.Numbers[i]; arg.Type {
		case spec.Stack:
			p.addStack(item, model.StackID(number))
		case spec.Name:
			p.addString(item, p.text(arg.Name), p.text(p.trace.Names[number]))
		case spec.Region:
			p.addString(item, p.text(arg.Name), p.region(model.RegionID(number)))
		case spec.Wait:
			p.addString(item, p.text(arg.Name), p.text(raw.ArgText(i)))
		case spec.Signed:
			p.addNumber(item, p.text(arg.Name), Signed, uint64(format.DecodeSigned(number)))
		case spec.Float:
			p.addNumber(item, p.text(arg.Name), Real, math.Float64bits(format.DecodeFloat(number)))
		case spec.Address:
			p.addNumber(item, p.text(arg.Name), Address, number)
		default:
			p.addNumber(item, p.text(arg.Name), Unsigned, number)
		}
	}
	return item
}
