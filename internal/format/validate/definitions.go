package validate

import (
	"fmt"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// definition is an id, with the kind of event that defines it.
type definition struct {
	kind format.Kind
	id   uint64
}

func (v *validator) define(event *format.Event) {
	v.event = event
	switch event.Kind {
	case format.KindProcess:
		v.processes++
	case format.KindStop:
		v.stopped = true
	case format.KindModule, format.KindStack, format.KindObject, format.KindGroup, format.KindChannel, format.KindThread, format.KindName, format.KindRegion, format.KindPythonFrame:
		key := definition{event.Kind, event.Numbers[0]}
		if key.kind == format.KindGroup || key.kind == format.KindChannel {
			key.kind = format.KindObject
		}
		v.require(key.id != 0, "it has no id")
		v.require(!v.defined[key], "its id is taken")
		v.defined[key] = true
	}
}

// refer checks an id that may be 0. When recording stops, a definition may find no room where its use does.
func (v *validator) refer(kind format.Kind, id uint64) {
	if id != 0 && !v.defined[definition{kind, id}] && !v.stopped {
		v.require(false, fmt.Sprintf("%s %d is not defined", kind, id))
	}
}

func (v *validator) checkDefinition(event *format.Event) {
	v.event = event
	switch event.Kind {
	case format.KindModule:
		module := event.Module()
		v.require(module.Start < module.End, "it has no addresses")
	case format.KindStack:
		stack := event.Stack()
		v.require(len(stack.PCs) > 0, "it has no frames")
		v.require(stack.Callers < stack.ID, "its callers must have a smaller id")
		for id := range stack.PythonFrames() {
			v.refer(format.KindPythonFrame, id)
		}
	case format.KindThread:
		v.require(event.Thread().TID != 0, "it has no tid")
	case format.KindSymbol:
		v.refer(format.KindModule, event.Symbol().Module)
	}
	v.checkReferences(event)
}

var definedBy = map[spec.Type]format.Kind{
	spec.Stack: format.KindStack, spec.Object: format.KindObject, spec.Name: format.KindName, spec.Region: format.KindRegion,
}

// checkReferences lets a create name a thread that is not defined, since the thread may never start.
func (v *validator) checkReferences(event *format.Event) {
	switch event.Kind {
	case format.KindCreate:
		v.require(event.Create().Thread != 0 && event.Create().Thread != uint64(v.thread), "it names no other thread")
	case format.KindRelease:
		v.require(event.Release().Object != 0, "it has no object")
	}
	for i, arg := range spec.Events[event.Kind].Args {
		if kind, isID := definedBy[arg.Type]; isID {
			v.refer(kind, event.Numbers[i])
		}
	}
}
