package model

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format"
	"holdup/internal/naming"
	"holdup/internal/symbol"
)

// stream is what is needed to understand one process's events.
type stream struct {
	path      string
	size      int64
	clock     format.Calibration
	started   int64 // in nanoseconds of CLOCK_MONOTONIC
	stop      *format.Event
	stacks    map[uint64]StackID
	objects   map[uint64]ObjectID
	addresses map[uint64]ObjectID
	threads   map[uint32]format.Thread
	affinity  map[uint32][]byte
	// unknown and startup are stacks within the executable.
	unknown, startup StackID
}

// sharedPlace is how processes agree on an object in shared memory.
type sharedPlace struct {
	host                  string
	device, inode, offset uint64
}

type loader struct {
	trace    *Trace
	resolver *symbol.Resolver
	shared   map[sharedPlace]ObjectID
}

// definitions collects a stream's definitions, which may refer to ones that come later.
type definitions struct {
	process    *Process
	ticks      uint64
	layout     naming.Layout
	stacks     map[uint64]timedStack
	symbols    map[codePlace][]format.Symbol
	objects    []format.Object
	variables  []format.Variable
	named      bool
	complaints []string
}

func (l *loader) load(path string) error {
	file, err := format.OpenStream(path)
	if err != nil {
		return err
	}
	defer file.Close()
	s := &stream{path: path, threads: map[uint32]format.Thread{}, affinity: map[uint32][]byte{}}
	if info, err := os.Stat(path); err == nil {
		s.size = info.Size()
	}
	d := definitions{stacks: map[uint64]timedStack{}, symbols: map[codePlace][]format.Symbol{}}
	file.Definitions(func(event *format.Event) { d.add(event, s) })
	if d.process == nil {
		return fmt.Errorf("it does not say which process it is of (%s)", cmp.Or(strings.Join(file.Damage, "; "), "it is empty"))
	}
	if !d.named {
		for _, event := range naming.Names(file, l.resolver) {
			d.add(event, s)
		}
	}
	p := d.process
	p.stream = s
	s.clock.Prepare()
	s.started = s.clock.Nanos(d.ticks)
	module := filepath.Base(cmp.Or(p.Executable, p.Name()))
	s.unknown = l.trace.Stacks.push(UnknownStack, Frame{Function: Unknown, Module: module})
	s.startup = l.trace.Stacks.push(UnknownStack, Frame{Function: Startup, Module: module})
	s.stacks = d.internStacks(l.trace.Stacks)
	l.internObjects(&d, p)
	for _, complaint := range d.complaints {
		l.trace.Miss(p.Name() + ": " + complaint)
	}
	l.trace.Processes = append(l.trace.Processes, p)
	return nil
}

func (d *definitions) add(event *format.Event, s *stream) {
	switch event.Kind {
	case format.KindProcess:
		p := event.Process()
		d.ticks = event.Ticks
		d.process = &Process{
			PID: int(p.PID), ParentPID: int(p.Parent), Forked: p.Forked != 0, Host: p.Host, Executable: p.Executable,
			Command: strings.Split(strings.TrimSuffix(p.Command, "\x00"), "\x00"), CPUs: []byte(p.CPUs),
		}
	case format.KindClock:
		s.clock.Add(event)
	case format.KindModule:
		d.layout.Add(event)
	case format.KindStack:
		stack := event.Stack()
		d.stacks[stack.ID] = timedStack{stack, event.Ticks}
	case format.KindObject:
		d.objects = append(d.objects, event.Object())
	case format.KindThread:
		thread := event.Thread()
		s.threads[uint32(thread.ID)] = thread
	case format.KindAffinity:
		s.affinity[uint32(event.Affinity().Thread)] = []byte(event.Affinity().CPUs)
	case format.KindGaveUp:
		d.complaints = append(d.complaints, "not all of it was traced: "+event.GaveUp().Reason)
	case format.KindStop:
		s.stop = event.Stop().At(event.Ticks)
	case format.KindSymbol:
		name := event.Symbol()
		place := codePlace{name.Module, name.PC}
		d.symbols[place] = append(d.symbols[place], name)
	case format.KindVariable:
		d.variables = append(d.variables, event.Variable())
	case format.KindNamed:
		d.named = true
		if problem := event.Named().Problem; problem != "" {
			d.complaints = append(d.complaints, "some code has no names: "+problem)
		}
	}
}

func (l *loader) internObjects(d *definitions, p *Process) {
	s, t := p.stream, l.trace
	s.objects, s.addresses = map[uint64]ObjectID{}, map[uint64]ObjectID{}
	// An address may be defined both with and without its file, and the file must win.
	slices.SortStableFunc(d.objects, func(a, b format.Object) int { return cmp.Compare(b.Device, a.Device) })
	for _, object := range d.objects {
		place, shared := sharedPlace{p.Host, object.Device, object.Inode, object.Offset}, object.Device != 0
		id, known := s.addresses[object.Address]
		if !known && shared {
			id, known = l.shared[place]
		}
		if !known {
			id = ObjectID(len(t.Objects))
			t.Objects = append(t.Objects, Object{Process: p, Address: object.Address, Shared: shared})
		}
		if shared {
			l.shared[place] = id
		}
		s.objects[object.ID], s.addresses[object.Address] = id, id
	}
	for _, variable := range d.variables {
		if id := s.objects[variable.Object]; id != 0 {
			t.Objects[id].Variable = variable.Name
		}
	}
}
