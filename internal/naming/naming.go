package naming

import (
	"encoding/hex"
	"path/filepath"

	"holdup/internal/format"
	"holdup/internal/symbol"
)

// Names reads the files that a stream's program ran, and returns the module, symbol, variable and
// named events that let the stream be read without them.
func Names(stream *format.Stream, resolver *symbol.Resolver) []*format.Event {
	n := namer{resolver: resolver, files: map[string]*symbol.File{}, events: []*format.Event{format.Named{}.At(0)}}
	var layout Layout
	stream.Definitions(func(event *format.Event) {
		if event.Kind == format.KindModule {
			layout.Add(event)
		}
	})
	n.defineParts(&layout)
	type place struct {
		module *format.Module
		pc     uint64
	}
	done := map[place]bool{}
	stream.Definitions(func(event *format.Event) {
		switch event.Kind {
		case format.KindStack:
			for _, pc := range event.Stack().PCs {
				if at := (place{layout.Find(pc, event.Ticks), pc}); !done[at] {
					done[at] = true
					n.nameCode(at.module, pc)
				}
			}
		case format.KindObject:
			object := event.Object()
			n.nameObject(layout.Find(object.Address, event.Ticks), object)
		}
	})
	return n.events
}

type namer struct {
	resolver *symbol.Resolver
	files    map[string]*symbol.File
	events   []*format.Event
}

func (n *namer) nameCode(module *format.Module, pc uint64) {
	if file := n.open(module); file != nil {
		for _, frame := range file.Frames(pc - module.Bias) {
			name := format.Symbol{Module: module.ID, PC: pc, Function: frame.Function, File: frame.File, Line: uint64(frame.Line)}
			n.events = append(n.events, name.At(0))
		}
	}
}

func (n *namer) nameObject(module *format.Module, object format.Object) {
	if file := n.open(module); file != nil {
		if name := file.Variable(object.Address - module.Bias); name != "" {
			n.events = append(n.events, format.Variable{Object: object.ID, Name: name}.At(0))
		}
	}
}

func fileKey(module *format.Module) string { return module.Path + "\x00" + module.BuildID }

func (n *namer) open(module *format.Module) *symbol.File {
	if module == nil || !filepath.IsAbs(module.Path) {
		return nil // generated code and the vDSO have no file
	}
	key := fileKey(module)
	file, tried := n.files[key]
	if !tried {
		var err error
		if file, err = n.resolver.Open(module.Path, hex.EncodeToString([]byte(module.BuildID))); err != nil {
			n.events = append(n.events, format.Named{Problem: err.Error()}.At(0))
		}
		n.files[key] = file
	}
	return file
}
