package paraver

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/format"
	"holdup/internal/model"
)

// A program's typed events are written as it gave them. But package events also opens and closes their regions where the
// program gave nothing: as a virtual thread moves, and at the edges of a selection or a pause. Those edges get events too.

// userType is an event type that the program gave through Extrae's API.
type userType struct {
	*eventType
	// code is nil unless its values are addresses.
	code *codeType
	// byLabel finds a value from its region's name.
	byLabel map[string]int64
}

// userState is what a thread's typed events have left open.
type userState struct {
	// given is the typed event whose Leave or Enter may still follow.
	given      *userType
	givenValue int64
	givenAt    model.Nanos
	open       map[*userType][]int64
	virtual    uint64
	inVirtual  bool
}

// suspendedKey identifies an open region of a virtual thread that is suspended, whose value is needed when it resumes.
type suspendedKey struct {
	task    int
	virtual uint64
	of      *userType
	depth   int32
}

type address struct {
	process *model.Process
	value   int64
}

type userEvents struct {
	userTypes  export.Cache[uint64, *userType]
	userTracks []*userType // by TrackID; nil for other tracks
	addresses  map[address]model.Frame
	suspended  map[suspendedKey]int64
	places     export.Cache[placeKey, place]
}

type placeKey struct {
	region model.RegionID
	address
}

func (w *writer) userType(number uint64) *userType {
	return w.userTypes.Get(number, func() *userType {
		return &userType{eventType: w.declare(number, "", newValues(0)), byLabel: map[string]int64{}}
	})
}

// readDefinitions takes in the labels of all processes, as one rank may give them for the rest.
func (w *writer) readDefinitions() {
	w.userEvents = userEvents{userTracks: make([]*userType, len(w.player.Tracks)), addresses: map[address]model.Frame{}, suspended: map[suspendedKey]int64{}}
	for _, code := range []*codeType{w.userFunction, w.outlined} {
		w.userType(code.function.number).code = code
	}
	for _, p := range w.trace.Processes {
		for i := range p.Notes {
			w.readDefinition(p, &p.Notes[i])
		}
	}
	for track, name := range w.player.Tracks {
		digits, isTyped := strings.CutPrefix(name, "extrae:")
		if number, err := strconv.ParseUint(digits, 10, 32); isTyped && err == nil {
			w.userTracks[track] = w.userType(number)
		}
	}
}

func (w *writer) readDefinition(p *model.Process, note *model.Definition) {
	switch note.Kind {
	case format.KindTypeLabel:
		w.userType(note.TypeLabel().Type).label = note.TypeLabel().Label
	case format.KindValueLabel:
		given := note.ValueLabel()
		t := w.userType(given.Type)
		t.values.texts[int64(given.Value)] = given.Label
		t.byLabel[given.Label] = int64(given.Value)
	case format.KindCodeType:
		function := w.userType(note.CodeType().FunctionType)
		line := w.userType(note.CodeType().LineType)
		if line.code == nil {
			function.values = newPlaces()
			line.values = newPlaces()
			line.code = &codeType{function.eventType, line.eventType}
		}
	case format.KindAddressLabel:
		given := note.AddressLabel()
		w.addresses[address{p, int64(given.Address)}] = model.Frame{File: given.File, Module: p.Name(), Line: int(given.Line)}
	}
}

func (w *writer) takeTyped(r *row, given format.Typed) {
	t := w.userType(given.Type)
	r.given = t
	r.givenValue = int64(given.Value)
	r.givenAt = w.time
	// An address waits for its Enter, which has the function.
	if t.code == nil || given.Value == 0 {
		w.userEvent(r, t, 0, r.givenValue)
	}
}

func (w *writer) userEvent(r *row, t *userType, region model.RegionID, value int64) {
	switch {
	case t.code == nil:
		w.event(t.eventType, value)
	case region == 0:
		w.code(t.code, place{})
	default:
		at := address{r.thread.Process, value}
		w.code(t.code, w.places.Get(placeKey{region, at}, func() place {
			frame := cmp.Or(w.addresses[at], w.trace.RegionFrame(region))
			frame.Function = w.trace.RegionName(region)
			return t.code.placeOf(frame)
		}))
	}
}

func (w *writer) takeUserRegion(r *row, e *events.Event, t *userType) {
	isGiven := r.given == t && r.givenAt == e.Time && !e.Cut
	if r.open == nil {
		r.open = map[*userType][]int64{}
	}
	open, key := r.open[t], suspendedKey{r.task, r.virtual, t, e.Depth}
	if e.Kind == events.Leave {
		value := open[len(open)-1]
		r.open[t] = open[:len(open)-1]
		if isGiven {
			if r.givenValue == 0 {
				r.given = nil
			}
			return
		}
		if r.inVirtual {
			w.suspended[key] = value
		}
		w.userEvent(r, t, 0, 0)
		return
	}
	value := r.givenValue
	r.given = nil
	if !isGiven {
		value = w.valueOf(r, key, e.Region)
	}
	if !isGiven || t.code != nil {
		w.userEvent(r, t, e.Region, value)
	}
	r.open[t] = append(open, value)
}

// unknownValue stands in for a value that is not known, so that the type's values still nest.
const unknownValue = -1

// valueOf finds the value of a region that opens without a typed event.
func (w *writer) valueOf(r *row, key suspendedKey, region model.RegionID) int64 {
	if value, found := w.suspended[key]; found && r.inVirtual {
		delete(w.suspended, key)
		return value
	}
	t, name := key.of, w.trace.RegionName(region)
	if value, found := t.byLabel[name]; found || t.code != nil {
		return value
	}
	if value, err := strconv.ParseUint(strings.TrimPrefix(name, t.title()+": "), 10, 64); err == nil && name != t.title() {
		return int64(value)
	}
	w.job.Omit("the values of typed events that began before a pause or the selection")
	t.values.texts[unknownValue] = "Unknown"
	return unknownValue
}

func (t *eventType) title() string { return cmp.Or(t.label, fmt.Sprint("type ", t.number)) }
