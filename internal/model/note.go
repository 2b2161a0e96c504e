package model

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Note is a thread's event that is passed on to analyses as it is, such as an allocation or a read of a file. Its
// arguments have the model's ids, and it has no blobs.
type Note struct {
	Time Nanos
	Args [spec.MaxArgs]uint64
	// Scope is the regions that the thread itself had open at the time.
	Scope ScopeID
	Kind  format.Kind
}

// Event returns the note as an event, whose methods name the arguments.
func (n *Note) Event() *format.Event { return &format.Event{Kind: n.Kind, Numbers: n.Args} }

// Definition is a stream's definition that is passed on to analyses as it is. Its arguments have the model's ids.
type Definition struct {
	format.Event
	Time Nanos
}

// IDMap maps one numbering of stacks, objects, names and regions to another. An unknown id maps to 0.
type IDMap interface {
	StackOf(id uint64) StackID
	ObjectOf(id uint64) ObjectID
	NameOf(id uint64) NameID
	RegionOf(id uint64) RegionID
}

// Renumber maps those of an event's arguments that are ids.
func Renumber(kind format.Kind, args *[spec.MaxArgs]uint64, by IDMap) {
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
