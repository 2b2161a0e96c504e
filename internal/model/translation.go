package model

import (
	"sort"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Translation turns a process's local ids and times into global ones.
type Translation struct {
	Clock *Clock
	// Origin is the first clock's reading at the start of the run.
	Origin Nanos
	// Floor is the earliest global time of the process. Earlier times are raised to it.
	Floor Nanos

	// These have the global ids, indexed by the local ones.
	Stacks  []StackID
	Objects []ObjectID
	Names   []NameID
	Regions []RegionID
	Scopes  []ScopeID
	// CommandStacks replaces Stacks for samples, start-up and blocked calls, if the run had several commands.
	CommandStacks []StackID
}

func lookUp[T any](table []T, id uint64) (value T) {
	if id < uint64(len(table)) {
		return table[id]
	}
	return value
}

// StackOf translates a stack.
func (t *Translation) StackOf(id uint64) StackID { return lookUp(t.Stacks, id) }

// ObjectOf translates an object.
func (t *Translation) ObjectOf(id uint64) ObjectID { return lookUp(t.Objects, id) }

// NameOf translates a name.
func (t *Translation) NameOf(id uint64) NameID { return lookUp(t.Names, id) }

// RegionOf translates a region.
func (t *Translation) RegionOf(id uint64) RegionID { return lookUp(t.Regions, id) }

// Stack is StackOf for a typed id.
func (t *Translation) Stack(id StackID) StackID { return t.StackOf(uint64(id)) }

// Object is ObjectOf for a typed id.
func (t *Translation) Object(id ObjectID) ObjectID { return t.ObjectOf(uint64(id)) }

// Time translates a time. A later time never gives an earlier result.
func (t *Translation) Time(time Nanos) Nanos { return max(t.Floor, t.Clock.At(time)-t.Origin) }

// LocalTime is the inverse of Time: it returns the first local time that is not before a global one.
func (t *Translation) LocalTime(time Nanos) Nanos {
	return Nanos(sort.Search(int(Forever), func(local int) bool { return t.Time(Nanos(local)) >= time }))
}

// Interval translates an interval.
func (t *Translation) Interval(i Interval) Interval { return Interval{t.Time(i.Begin), t.Time(i.End)} }

// Span translates a span in place.
func (t *Translation) Span(s *Span) {
	if s.Expired != 0 {
		s.Expired = t.Time(s.Expired)
	}
	s.Interval = t.Interval(s.Interval)
	if t.CommandStacks != nil && (s.Kind == format.WaitWork || IsBlocked(s.Kind)) {
		s.Stack = lookUp(t.CommandStacks, uint64(s.Stack))
	} else {
		s.Stack = t.Stack(s.Stack)
	}
	s.Name = t.NameOf(uint64(s.Name))
	s.Object = t.Object(s.Object)
	s.Team = t.Object(s.Team)
	s.Mutex = t.Object(s.Mutex)
}

// Sample translates a sample in place.
func (t *Translation) Sample(s *Sample) {
	s.Time = t.Time(s.Time)
	if t.CommandStacks != nil {
		s.Stack = lookUp(t.CommandStacks, uint64(s.Stack))
	} else {
		s.Stack = t.Stack(s.Stack)
	}
}

// Release translates a release in place.
func (t *Translation) Release(r *Release) {
	r.Time = t.Time(r.Time)
	r.Stack = t.Stack(r.Stack)
	r.Object = t.Object(r.Object)
}

// Parallel translates a run of a parallel region in place.
func (t *Translation) Parallel(p *Parallel) {
	p.Interval = t.Interval(p.Interval)
	p.Stack = t.Stack(p.Stack)
}

// Transfer translates a transfer in place.
func (t *Translation) Transfer(x *Transfer) {
	x.Begin = t.Time(x.Begin)
	x.Closing = t.Interval(x.Closing)
	x.Communicator = t.Object(x.Communicator)
	x.Stack = t.Stack(x.Stack)
	x.ClosingStack = t.Stack(x.ClosingStack)
}

// Note translates a note in place.
func (t *Translation) Note(n *Note) {
	n.Time = t.Time(n.Time)
	n.Scope = lookUp(t.Scopes, uint64(n.Scope))
	t.Args(n.Kind, &n.Args)
}

// Args translates the arguments of an event in place.
func (t *Translation) Args(kind format.Kind, args *[spec.MaxArgs]uint64) { Renumber(kind, args, t) }

// Thread translates a thread's facts in place.
func (t *Translation) Thread(f *ThreadFacts) {
	f.Interval = t.Interval(f.Interval)
	f.Handle = t.Object(f.Handle)
	f.Entry = t.Stack(f.Entry)
	for i := range f.Holds {
		f.Holds[i] = t.Object(f.Holds[i])
	}
	for i := range f.Gaps {
		f.Gaps[i] = t.Interval(f.Gaps[i])
	}
}
