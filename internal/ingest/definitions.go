package ingest

import (
	"cmp"
	"slices"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// definitions collects a stream's definitions before they are interned, since they may refer to ones that come later.
type definitions struct {
	process, clockSource, stop *format.Event
	layout                     symbol.Layout
	stacks                     map[uint64]timedStack
	symbols                    map[codePlace][]format.Symbol
	pythonFrames               map[uint64]format.PythonFrame // by address
	frames                     map[loadedPlace][]model.FrameID
	loops                      map[codePlace]format.Loop
	objects                    []format.Object
	channels                   []format.Channel
	groups                     []format.Group
	variables                  []format.Variable
	names                      []format.Name
	regions                    regionTable
	// ownModules has the paths of the modules that came with no package.
	ownModules []string
	// executable is the program's path, and program what to call it.
	executable, program string
	// named says that the stream has the names of its code, as a packed one does.
	named bool
}

func newDefinitions() *definitions {
	return &definitions{
		stacks: map[uint64]timedStack{}, symbols: map[codePlace][]format.Symbol{}, loops: map[codePlace]format.Loop{},
		pythonFrames: map[uint64]format.PythonFrame{}, frames: map[loadedPlace][]model.FrameID{},
	}
}

// define takes one definition.
func (r *reader) define(d *definitions, event *format.Event) {
	switch event.Kind {
	case format.KindProcess:
		d.process = event.Process().At(event.Ticks)
	case format.KindClock:
		r.clock.Add(event)
	case format.KindClockSource:
		d.clockSource = event.ClockSource().At(event.Ticks)
	case format.KindModule:
		d.layout.Add(event)
		r.Modules = append(r.Modules, moduleName(event.Module().Path))
		if !isInstalled(event.Module().Path) {
			d.ownModules = append(d.ownModules, event.Module().Path)
		}
	case format.KindStack:
		stack := event.Stack()
		d.stacks[stack.ID] = timedStack{stack, event.Ticks}
	case format.KindObject:
		d.objects = append(d.objects, event.Object())
	case format.KindChannel:
		d.channels = append(d.channels, event.Channel())
	case format.KindGroup:
		d.groups = append(d.groups, event.Group())
	case format.KindRank:
		r.Rank = new(event.Rank())
	case format.KindName:
		d.names = append(d.names, event.Name())
	case format.KindRegion:
		d.regions.add(event.Region())
	case format.KindThread:
		thread := event.Thread()
		r.threadDefined[uint32(thread.ID)] = thread
	case format.KindAffinity:
		r.affinity[uint32(event.Affinity().Thread)] = []byte(event.Affinity().CPUs)
	case format.KindGaveUp:
		r.Warnings = append(r.Warnings, "not all of it was traced: "+event.GaveUp().Reason)
	case format.KindWindow:
		r.addWindow(event.Window())
	case format.KindCut:
		r.Cut = max(r.Cut, boundedTime(event.Cut().Nanos))
	case format.KindAlive:
		r.Alive = boundedTime(event.Alive().Nanos)
	case format.KindForget:
	case format.KindStop:
		d.stop = event.Stop().At(event.Ticks)
	case format.KindSymbol:
		name := event.Symbol()
		place := codePlace{name.Module, name.PC}
		d.symbols[place] = append(d.symbols[place], name)
	case format.KindLoop:
		loop := event.Loop()
		d.loops[codePlace{loop.Module, loop.PC}] = loop
	case format.KindPythonFrame:
		frame := event.PythonFrame()
		d.pythonFrames[spec.PythonFrames+frame.ID] = frame
	case format.KindVariable:
		d.variables = append(d.variables, event.Variable())
	case format.KindNamed:
		d.named = true
		if problem := event.Named().Problem; problem != "" {
			r.Warnings = append(r.Warnings, "some code has no names: "+problem)
		}
	default:
		r.keepAsNote(event)
	}
}

// keepAsNote copies a definition that only analyses have a use for.
func (r *reader) keepAsNote(event *format.Event) {
	if len(r.Notes) == maxNotes {
		r.exceeded |= notesLimit
		return
	}
	note := model.Definition{Event: format.Event{Kind: event.Kind, Ticks: event.Ticks, Numbers: event.Numbers}}
	for i, arg := range spec.Events[event.Kind].Args {
		if arg.Type.Blob() {
			note.Blobs[i] = slices.Clone(event.Blobs[i])
		}
	}
	r.Notes = append(r.Notes, note)
}

// describeProcess fills in the process's facts and its clock.
func (r *reader) describeProcess(d *definitions) {
	const latestWallTime = 1 << 62
	p := d.process.Process()
	r.PID, r.ParentPID = int(p.PID), int(p.Parent)
	r.Forked = p.Forked != 0
	r.Host = p.Host
	r.LacksChannels = !r.file.Knows(format.KindChannel)
	r.Executable = p.Executable
	r.CPUs = []byte(p.CPUs)
	r.Command = strings.Split(strings.TrimSuffix(p.Command, "\x00"), "\x00")
	r.Started = r.timeOf(d.process.Ticks)
	r.Latest = r.Started
	slices.Sort(r.Modules)
	r.Modules = slices.Compact(r.Modules)
	if d.clockSource != nil {
		source := d.clockSource.ClockSource()
		r.ClockID = source.ID
		r.ToWall = model.Nanos(min(source.Wall, latestWallTime)) - r.timeOf(d.clockSource.Ticks)
	}
	r.ClockID = cmp.Or(r.ClockID, r.Host)
	if d.stop != nil {
		r.StopCode = d.stop.Stop().Code
		r.Stopped = r.timeOf(d.stop.Ticks)
	}
}

// intern gives all that was defined its local id.
func (r *reader) intern(d *definitions) {
	d.executable, d.program = r.Executable, programName(&r.ProcessFacts)
	for _, path := range d.ownModules {
		if name := d.nameOfModule(path); !slices.Contains(r.OwnModules, name) {
			r.OwnModules = append(r.OwnModules, name)
		}
	}
	stacks, module := r.tables.Stacks, d.program
	r.Unknown = stacks.Push(model.UnknownStack, stacks.InternFrame(model.Frame{Function: model.Unknown, Module: module}))
	r.Startup = stacks.Push(model.UnknownStack, stacks.InternFrame(model.Frame{Function: model.Startup, Module: module}))
	r.internStacks(d)
	r.markLoops(d)
	for _, name := range d.names {
		r.names.set(name.ID, r.tables.InternName(name.Text))
	}
	r.internObjects(d)
	r.internChannels(d.channels)
	r.internCommunicators(d.groups)
	r.internRegions(&d.regions)
	for i := range r.Notes {
		note := &r.Notes[i]
		note.Time = r.timeOf(note.Ticks)
		model.Renumber(note.Kind, &note.Numbers, r)
	}
	slices.SortStableFunc(r.Notes, func(a, b model.Definition) int { return cmp.Compare(a.Time, b.Time) })
	r.labelObjects()
}
