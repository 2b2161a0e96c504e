package carry

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// IDs is the set of stacks, objects, names, regions and Python frames that some events refer to. A stream numbers them all
// from one sequence.
type IDs struct {
	used map[uint64]bool
	// recent has the id that was last added for each remainder, as most events repeat those just before.
	recent [256]uint64
}

// idArguments lists, for each kind of event, the places of its arguments that are ids.
var idArguments = func() (places [256][]int) {
	for code, event := range spec.Events {
		for i, arg := range event.Args {
			if slices.Contains([]spec.Type{spec.Stack, spec.Object, spec.Name, spec.Region}, arg.Type) {
				places[code] = append(places[code], i)
			}
		}
	}
	return places
}()

// Use adds the ids that an event refers to.
func (ids *IDs) Use(event *format.Event) {
	for _, i := range idArguments[event.Kind] {
		ids.add(event.Numbers[i])
	}
	if event.Kind == format.KindStack {
		for id := range event.Stack().PythonFrames() {
			ids.add(id)
		}
	}
}

func (ids *IDs) add(id uint64) {
	recent := &ids.recent[uint8(id)]
	if *recent == id {
		return
	}
	if ids.used == nil {
		ids.used = map[uint64]bool{}
	}
	*recent = id
	ids.used[id] = true
}

// Has reports whether an event has referred to an id.
func (ids *IDs) Has(id uint64) bool { return ids.used[id] }

// HasID reports whether definitions of this kind give an id, as their first argument.
func HasID(kind format.Kind) bool {
	return kind == format.KindStack || kind == format.KindObject || kind == format.KindName || kind == format.KindRegion ||
		kind == format.KindPythonFrame || kind == format.KindChannel
}

// Needed returns the definitions that must stay: those that are not optional, and the optional ones that an
// event or another needed definition refers to. An optional one must have an id as its first argument.
func (ids *IDs) Needed(definitions []*format.Event, isOptional func(*format.Event) bool) []*format.Event {
	optional := map[uint64][]*format.Event{}
	var queue []*format.Event
	for _, definition := range definitions {
		if id := definition.Numbers[0]; isOptional(definition) && !ids.Has(id) {
			optional[id] = append(optional[id], definition)
		} else {
			queue = append(queue, definition)
		}
	}
	for len(queue) > 0 {
		var direct IDs
		for _, definition := range queue {
			direct.Use(definition)
		}
		queue = nil
		for id := range direct.used {
			ids.add(id)
			queue = append(queue, optional[id]...)
			delete(optional, id)
		}
	}
	return slices.DeleteFunc(slices.Clone(definitions), func(definition *format.Event) bool {
		return isOptional(definition) && !ids.Has(definition.Numbers[0])
	})
}
