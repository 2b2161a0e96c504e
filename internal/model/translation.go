package model

import (
	"math"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Translation turns the ids and times of a process's digest into the trace's.
type Translation struct {
	Clock *Clock
	// origin is when the run began, on the first clock. Nothing of the process comes before floor.
	origin, floor Nanos
	stacks        []StackID
	objects       []ObjectID
	names         []NameID
	regions       []RegionID
	scopes        []ScopeID
}

// unsettled is the floor until the run's origin is known.
const unsettled = math.MinInt64

func lookUp[T any](table []T, id uint64) (value T) {
	if id < uint64(len(table)) {
		return table[id]
	}
	return value
}

// StackOf translates a stack.
func (t *Translation) StackOf(id uint64) StackID { return lookUp(t.stacks, id) }

// ObjectOf translates an object.
func (t *Translation) ObjectOf(id uint64) ObjectID { return lookUp(t.objects, id) }

// NameOf translates a name.
func (t *Translation) NameOf(id uint64) NameID { return lookUp(t.names, id) }

// RegionOf translates a region.
func (t *Translation) RegionOf(id uint64) RegionID { return lookUp(t.regions, id) }

// Time translates a time. It keeps their order.
func (t *Translation) Time(time Nanos) Nanos { return max(t.floor, t.Clock.At(time)-t.origin) }

func (t *Translation) interval(i Interval) Interval { return Interval{t.Time(i.Begin), t.Time(i.End)} }
func (t *Translation) stack(id StackID) StackID     { return t.StackOf(uint64(id)) }
func (t *Translation) object(id ObjectID) ObjectID  { return t.ObjectOf(uint64(id)) }

// Span translates a span in place, as the methods below do other records.
func (t *Translation) Span(s *Span) {
	if s.Expired != 0 {
		s.Expired = t.Time(s.Expired)
	}
	s.Interval, s.Stack, s.Name = t.interval(s.Interval), t.stack(s.Stack), t.NameOf(uint64(s.Name))
	s.Object, s.Team, s.Mutex = t.object(s.Object), t.object(s.Team), t.object(s.Mutex)
}

// Sample translates a sample.
func (t *Translation) Sample(s *Sample) { s.Time, s.Stack = t.Time(s.Time), t.stack(s.Stack) }

// Release translates a release.
func (t *Translation) Release(r *Release) {
	r.Time, r.Stack, r.Object = t.Time(r.Time), t.stack(r.Stack), t.object(r.Object)
}

// Parallel translates a run of a parallel region.
func (t *Translation) Parallel(p *Parallel) {
	p.Interval, p.Stack = t.interval(p.Interval), t.stack(p.Stack)
}

// Transfer translates a transfer.
func (t *Translation) Transfer(x *Transfer) {
	x.Begin, x.Closing, x.Communicator = t.Time(x.Begin), t.interval(x.Closing), t.object(x.Communicator)
	x.Stack, x.ClosingStack = t.stack(x.Stack), t.stack(x.ClosingStack)
}

// Note translates a note.
func (t *Translation) Note(n *Note) {
	n.Time, n.Scope = t.Time(n.Time), lookUp(t.scopes, uint64(n.Scope))
	t.Args(n.Kind, &n.Args)
}

// Args translates the arguments of an event.
func (t *Translation) Args(kind format.Kind, args *[spec.MaxArgs]uint64) { renumber(kind, args, t) }

func (t *Translation) thread(f *ThreadFacts) {
	f.Interval, f.Handle, f.Entry = t.interval(f.Interval), t.object(f.Handle), t.stack(f.Entry)
	for i := range f.Holds {
		f.Holds[i] = t.object(f.Holds[i])
	}
	for i := range f.Gaps {
		f.Gaps[i] = t.interval(f.Gaps[i])
	}
}
