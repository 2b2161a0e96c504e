package symbol

import (
	"cmp"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"holdup/internal/format"
)

var errForeign = errors.New("the trace is unfinished and another user's, so the files that it names are not opened; " +
	"if you trust it, read a copy of your own")

// NamesIfOwn is Names for a stream that may come from anyone.
func NamesIfOwn(stream *format.Stream, resolver *Resolver) []*format.Event {
	if stream.IsOwn() {
		return Names(stream, resolver)
	}
	events, _ := names(stream, func(fileKey) (*File, error) { return nil, errForeign })
	return events
}

// Names reads the files that a stream's program ran, and returns the module, symbol, variable and
// named events that let the stream be read without them.
func Names(stream *format.Stream, resolver *Resolver) []*format.Event {
	events, generated := names(stream, resolver.openOnce)
	return slices.Concat(events, generated.names(), resolver.qualifiedPythonNames(stream))
}

type opener func(fileKey) (*File, error)

// names names what lies in modules, and returns the rest.
func names(stream *format.Stream, open opener) ([]*format.Event, *generatedCode) {
	n := namer{openFile: open, files: map[fileKey]*File{}, places: map[*format.Module]int{}, events: []*format.Event{format.Named{}.At(0)}}
	var layout Layout
	var program string
	var threads int
	var generated generatedCode
	stream.Definitions(func(event *format.Event) {
		switch event.Kind {
		case format.KindModule:
			layout.Add(event)
		case format.KindProcess:
			program = event.Process().Executable
			generated.pid = event.Process().PID
		case format.KindThread:
			threads++
		case format.KindClockSource:
			generated.started = time.Unix(0, int64(event.ClockSource().Wall))
		}
	})
	n.defineParts(&layout, program)
	type place struct {
		module *format.Module
		pc     uint64
	}
	done := map[place]bool{}
	var inner []innerAddress
	stream.Definitions(func(event *format.Event) {
		switch event.Kind {
		case format.KindStack:
			pcs := event.Stack().PCs
			for depth, pc := range pcs {
				at := place{layout.Find(pc, event.Ticks), pc}
				switch {
				case done[at]:
				case at.module == nil:
					generated.add(pc)
				default:
					n.addCode(at.module, pc)
				}
				done[at] = true
				if depth < LoopDepth && at.module != nil {
					if file := n.code[n.places[at.module]].file; file != nil {
						inner = append(inner, innerAddress{pc, at.module, file, depth, len(pcs) == 1})
					}
				}
			}
		case format.KindObject:
			object := event.Object()
			n.nameObject(layout.Find(object.Address, event.Ticks), object)
		}
	})
	n.noteGo(program)
	// Reading a module's tables is most of the work of finishing a short run.
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	found := make([][]*format.Event, len(n.code)+1)
	group.Go(func() error {
		found[len(n.code)] = loopEvents(inner, threads > 1)
		return nil
	})
	for i, code := range n.code {
		group.Go(func() error {
			found[i] = code.names()
			return nil
		})
	}
	_ = group.Wait() // what cannot be read has no names
	return append(n.events, slices.Concat(found...)...), &generated
}

type namer struct {
	openFile opener
	files    map[fileKey]*File
	code     []moduleCode
	places   map[*format.Module]int // in code
	events   []*format.Event
}

// moduleCode is the addresses to name in one module.
type moduleCode struct {
	module *format.Module
	file   *File
	pcs    []uint64
}

func (n *namer) addCode(module *format.Module, pc uint64) {
	at, known := n.places[module]
	if !known {
		n.places[module] = len(n.code)
		at, n.code = len(n.code), append(n.code, moduleCode{module: module, file: n.open(module)})
	}
	if code := &n.code[at]; code.file != nil {
		code.pcs = append(code.pcs, pc)
	}
}

func (c moduleCode) names() (events []*format.Event) {
	// An instrumented function that was inlined from a library's header may be known by its stub.
	imports := sync.OnceValue(func() map[uint64]string {
		names := map[uint64]string{}
		for _, function := range c.file.Imports() {
			names[function.Address] = function.Name
		}
		return names
	})
	dynamic := map[string]bool{}
	for _, pc := range c.pcs {
		frames := c.file.Frames(pc - c.module.Bias)
		if function := frames[len(frames)-1].Function; !dynamic[function] && c.file.HasDynamicLoop(pc-c.module.Bias) {
			dynamic[function], events = true, append(events, format.DynamicLoop{Function: function}.At(0))
		}
		for _, frame := range frames {
			if IsStub(frame.Function) {
				frame.Function = cmp.Or(imports()[pc], frame.Function)
			}
			name := format.Symbol{Module: c.module.ID, PC: pc, Function: frame.Function, File: frame.File, Line: uint64(frame.Line)}
			events = append(events, name.At(0))
		}
	}
	return events
}

func (n *namer) nameObject(module *format.Module, object format.Object) {
	if file := n.open(module); file != nil {
		if name := file.Variable(object.Address - module.Bias); name != "" {
			n.events = append(n.events, format.Variable{Object: object.ID, Name: name}.At(0))
		}
	}
}

func (n *namer) open(module *format.Module) *File {
	if module == nil || !filepath.IsAbs(module.Path) {
		return nil // generated code and the vDSO have no file
	}
	key := keyOf(module)
	file, tried := n.files[key]
	if !tried {
		var err error
		if file, err = n.openFile(key); err != nil {
			n.events = append(n.events, format.Named{Problem: err.Error()}.At(0))
		}
		n.files[key] = file
	}
	return file
}
