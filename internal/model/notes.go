package model

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Note is a thread's event that the model only passes on. Its ids are the model's, and it has no blobs.
type Note struct {
	Time Nanos
	Args [spec.MaxArgs]uint64
	// Scope is the thread's own regions at the time.
	Scope ScopeID
	Kind  format.Kind
}

// Event gives the note's arguments their names.
func (n *Note) Event() *format.Event { return &format.Event{Kind: n.Kind, Numbers: n.Args} }

// Definition is a definition that the model only passes on. Its ids are the model's.
type Definition struct {
	format.Event
	Time Nanos
}

func keep(event *format.Event) Definition {
	kept := Definition{Event: format.Event{Kind: event.Kind, Ticks: event.Ticks, Numbers: event.Numbers}}
	for i, arg := range spec.Events[event.Kind].Args {
		if arg.Type.Blob() {
			kept.Blobs[i] = slices.Clone(event.Blobs[i])
		}
	}
	return kept
}

// renumberer gives the ids of one table those of another.
type renumberer interface {
	StackOf(id uint64) StackID
	ObjectOf(id uint64) ObjectID
	NameOf(id uint64) NameID
	RegionOf(id uint64) RegionID
}

func renumber(kind format.Kind, args *[spec.MaxArgs]uint64, by renumberer) {
	for i, arg := range spec.Events[kind].Args {
		switch arg.Type {
		case spec.Stack:
			args[i] = uint64(by.StackOf(args[i]))
		case spec.Object:
			args[i] = uint64(by.ObjectOf(args[i]))
		case spec.Name:
			args[i] = uint64(by.NameOf(args[i]))
		case spec.Region:
			args[i] = uint64(by.RegionOf(args[i]))
		}
	}
}
