package model

import (
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// StackOf translates a stack's id in the stream to that in the digest.
func (s *Source) StackOf(id uint64) StackID { return s.stacks.get(id) }

// ObjectOf does the same for an object.
func (s *Source) ObjectOf(id uint64) ObjectID { return s.objects.get(id) }

// NameOf does the same for a name.
func (s *Source) NameOf(id uint64) NameID { return s.names.get(id) }

// RegionOf does the same for a region.
func (s *Source) RegionOf(id uint64) RegionID { return s.regions.get(id) }

// TimeOf turns ticks into the time on the process's own clock.
func (s *Source) TimeOf(ticks uint64) Nanos { return Nanos(s.clock.Nanos(ticks)) }

// Events visits the stream's events as they are stored, each thread's in time order.
func (s *Source) Events(visit func(thread uint32, event *format.Event)) {
	s.file.Events(visit)
	s.noteDamage()
}

func (s *Source) noteDamage() { s.Damage = strings.Join(s.file.Damage, "; ") }

// Args returns an event's arguments with the digest's ids.
func (s *Source) Args(event *format.Event) [spec.MaxArgs]uint64 {
	args := event.Numbers
	renumber(event.Kind, &args, s)
	return args
}
