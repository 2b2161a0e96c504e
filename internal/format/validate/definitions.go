package validate

import (
	"fmt"

	"holdup/internal/format"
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
	case format.KindModule, format.KindStack, format.KindObject, format.KindThread:
		key := definition{event.Kind, event.Numbers[0]}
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
		v.refer(format.KindStack, stack.Callers)
	case format.KindThread:
		thread := event.Thread()
		v.require(thread.TID != 0, "it has no tid")
		v.refer(format.KindObject, thread.Handle)
		v.refer(format.KindStack, thread.Entry)
	case format.KindSymbol:
		v.refer(format.KindModule, event.Symbol().Module)
	case format.KindVariable:
		v.refer(format.KindObject, event.Variable().Object)
	}
}

// checkReferences lets a create name a thread that is not defined, since the thread may never start.
func (v *validator) checkReferences(event *format.Event) {
	var object, stack uint64
	switch event.Kind {
	case format.KindCreate:
		v.require(event.Create().Thread != 0 && event.Create().Thread != uint64(v.thread), "it names no other thread")
		stack = event.Create().Stack
	case format.KindDetach:
		object = event.Detach().Handle
	case format.KindRename:
		object = event.Rename().Handle
	case format.KindBegin:
		object, stack = event.Begin().Object, event.Begin().Stack
		v.refer(format.KindObject, event.Begin().Mutex)
	case format.KindWithin:
		object, stack = event.Within().Object, event.Within().Stack
	case format.KindRelease:
		object, stack = event.Release().Object, event.Release().Stack
		v.require(object != 0, "it has no object")
	case format.KindSample:
		stack = event.Sample().Stack
	case format.KindFork:
		stack = event.Fork().Stack
	case format.KindTeamBegin:
		object, stack = event.TeamBegin().Team, event.TeamBegin().Stack
	case format.KindTeamEnter:
		object = event.TeamEnter().Team
	case format.KindTeamEnd:
		object = event.TeamEnd().Team
	}
	v.refer(format.KindObject, object)
	v.refer(format.KindStack, stack)
}
