package model

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format"
	"holdup/internal/symbol"
)

// Source is an open stream whose definitions have been read into its digest's tables.
type Source struct {
	*Digest
	file      *format.Stream
	clock     format.Calibration
	stacks    ids[StackID]
	objects   ids[ObjectID]
	names     ids[NameID]
	regions   ids[RegionID]
	addresses map[uint64]ObjectID
	threads   map[uint32]format.Thread
	affinity  map[uint32][]byte
	windows   windows
	passed    limitSet

	rows, callRegions []RegionID // by RegionID, and by NameID
	paths             map[pathKey]PathID
	recentCalls       *recentCalls
	ranges            pendingRanges
	inheritance       inheritance
	interpreterLock   []bool // by ObjectID
}

// definitions collects a stream's definitions, which may refer to ones that come later.
type definitions struct {
	process, clockSource, stop *format.Event
	layout                     symbol.Layout
	stacks                     map[uint64]timedStack
	symbols                    map[codePlace][]format.Symbol
	frames                     map[loadedPlace][]int32
	objects                    []format.Object
	groups                     []format.Group
	variables                  []format.Variable
	names                      []format.Name
	regions                    regionTable
	named                      bool
}

// OpenSource reads a stream's definitions. A raw one takes its names from the resolver.
func OpenSource(path string, resolver *symbol.Resolver) (*Source, error) {
	file, err := format.OpenStream(path)
	if err != nil {
		return nil, err
	}
	return sourceOf(file, resolver)
}

func sourceOf(file *format.Stream, resolver *symbol.Resolver) (*Source, error) {
	s := &Source{
		Digest: &Digest{Tables: newTables(), Objects: make([]ObjectDigest, 1), Reaps: map[int]Nanos{}, Usage: Usage{Part: Always}},
		file:   file, threads: map[uint32]format.Thread{}, affinity: map[uint32][]byte{},
	}
	d := definitions{stacks: map[uint64]timedStack{}, symbols: map[codePlace][]format.Symbol{}, frames: map[loadedPlace][]int32{}}
	file.Definitions(func(event *format.Event) { d.add(event, s) })
	if err := file.Refusal(); err != nil {
		file.Close()
		return nil, err
	} else if d.process == nil {
		file.Close()
		return nil, fmt.Errorf("it does not say which process it is of (%s)", cmp.Or(strings.Join(file.Damage, "; "), "it is empty"))
	}
	if !d.named {
		for _, event := range symbol.NamesIfOwn(file, resolver) {
			d.add(event, s)
		}
	}
	s.clock.Prepare()
	s.describe(&d)
	s.findPauses()
	s.intern(&d)
	s.labelObjects()
	return s, nil
}

// Close releases the stream's file, unless it still changes. It may have to be read again, and a new reading
// would number things differently.
func (s *Source) Close() {
	if s.file.Linger() {
		s.lingering = s.file
	} else {
		s.file.Close()
	}
}

// Refusal says why the stream was not read to its end, or is nil.
func (s *Source) Refusal() error { return s.file.Refusal() }

func (d *definitions) add(event *format.Event, s *Source) {
	switch event.Kind {
	case format.KindProcess:
		d.process = event.Process().At(event.Ticks)
	case format.KindClock:
		s.clock.Add(event)
	case format.KindClockSource:
		d.clockSource = event.ClockSource().At(event.Ticks)
	case format.KindModule:
		d.layout.Add(event)
		s.Modules = append(s.Modules, moduleName(event.Module().Path))
	case format.KindStack:
		stack := event.Stack()
		d.stacks[stack.ID] = timedStack{stack, event.Ticks}
	case format.KindObject:
		d.objects = append(d.objects, event.Object())
	case format.KindGroup:
		d.groups = append(d.groups, event.Group())
	case format.KindRank:
		s.Rank = new(event.Rank())
	case format.KindName:
		d.names = append(d.names, event.Name())
	case format.KindRegion:
		d.regions.add(event.Region())
	case format.KindThread:
		thread := event.Thread()
		s.threads[uint32(thread.ID)] = thread
	case format.KindAffinity:
		s.affinity[uint32(event.Affinity().Thread)] = []byte(event.Affinity().CPUs)
	case format.KindGaveUp:
		s.Complaints = append(s.Complaints, "not all of it was traced: "+event.GaveUp().Reason)
	case format.KindWindow, format.KindCut, format.KindAlive, format.KindForget:
		s.addWindow(event)
	case format.KindStop:
		d.stop = event.Stop().At(event.Ticks)
	case format.KindSymbol:
		name := event.Symbol()
		place := codePlace{name.Module, name.PC}
		d.symbols[place] = append(d.symbols[place], name)
	case format.KindVariable:
		d.variables = append(d.variables, event.Variable())
	case format.KindNamed:
		d.named = true
		if problem := event.Named().Problem; problem != "" {
			s.Complaints = append(s.Complaints, "some code has no names: "+problem)
		}
	default:
		if len(s.Notes) < maxNotes {
			s.Notes = append(s.Notes, keep(event))
		} else {
			s.passed |= notesLimit
		}
	}
}

func (s *Source) describe(d *definitions) {
	p := d.process.Process()
	s.PID, s.ParentPID, s.Forked, s.Host, s.Executable, s.CPUs = int(p.PID), int(p.Parent), p.Forked != 0, p.Host, p.Executable, []byte(p.CPUs)
	s.Command = strings.Split(strings.TrimSuffix(p.Command, "\x00"), "\x00")
	s.Started = s.TimeOf(d.process.Ticks)
	s.Latest = s.Started
	slices.Sort(s.Modules)
	s.Modules = slices.Compact(s.Modules)
	if d.clockSource != nil {
		source := d.clockSource.ClockSource()
		s.ClockID, s.ToWall = source.ID, Nanos(min(source.Wall, 1<<62))-s.TimeOf(d.clockSource.Ticks)
	}
	s.ClockID = cmp.Or(s.ClockID, s.Host)
	if d.stop != nil {
		s.StopCode, s.Stopped = d.stop.Stop().Code, s.TimeOf(d.stop.Ticks)
	}
}

func (s *Source) intern(d *definitions) {
	module := filepath.Base(cmp.Or(s.Executable, s.Name()))
	s.Unknown = s.Stacks.push(UnknownStack, Frame{Function: Unknown, Module: module})
	s.Startup = s.Stacks.push(UnknownStack, Frame{Function: Startup, Module: module})
	s.stacks = idsOf(s.internStacks(d))
	names := map[uint64]NameID{}
	for _, name := range d.names {
		names[name.ID] = s.name(name.Text)
	}
	objects := s.internObjects(d)
	s.internGroups(d.groups, objects)
	s.names, s.objects = idsOf(names), idsOf(objects)
	s.internRegions(&d.regions)
	for i := range s.Notes {
		note := &s.Notes[i]
		note.Time = s.TimeOf(note.Ticks)
		renumber(note.Kind, &note.Numbers, s)
	}
	slices.SortStableFunc(s.Notes, func(a, b Definition) int { return cmp.Compare(a.Time, b.Time) })
}

func (s *Source) internObjects(d *definitions) map[uint64]ObjectID {
	objects := map[uint64]ObjectID{}
	s.addresses = map[uint64]ObjectID{}
	// An address may be defined both with and without its file, and the file must win.
	slices.SortStableFunc(d.objects, func(a, b format.Object) int { return cmp.Compare(b.Device, a.Device) })
	for _, object := range d.objects {
		id, known := s.addresses[object.Address]
		if !known {
			id = ObjectID(len(s.Objects))
			s.Objects = append(s.Objects, ObjectDigest{Address: object.Address, Place: FilePlace{object.Device, object.Inode, object.Offset}})
		}
		objects[object.ID], s.addresses[object.Address] = id, id
	}
	for _, variable := range d.variables {
		if id := objects[variable.Object]; id != 0 {
			s.Objects[id].Variable = variable.Name
		}
	}
	return objects
}
