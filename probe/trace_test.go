package probe_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/validate"
	"holdup/internal/symbol"
)

// trace holds process images in the order in which they started.
type trace []*image

type image struct {
	channels []uint64
	format.Process
	started uint64
	stop    uint64
	gaveUp  []string
	threads map[uint64]format.Thread
	objects map[uint64]format.Object
	globals map[uint64]string
	stacks  map[uint64]stack
	events  map[uint64][]*format.Event

	messageDefinitions []*format.Event
}

type stack struct {
	callers   uint64
	functions []string // only those of the test's own programs and libraries
}

var resolver = symbol.NewResolver()

func readTrace(t *testing.T, dir string) trace {
	t.Helper()
	for _, fault := range validate.Directory(dir) {
		t.Error(fault)
	}
	var images trace
	for _, path := range must[[]string](t)(format.Streams(dir)) {
		stream := must[*format.Stream](t)(format.OpenStream(path))
		images = append(images, readImage(stream))
		stream.Close()
	}
	slices.SortFunc(images, func(a, b *image) int { return cmp.Compare(a.started, b.started) })
	return images
}

func readImage(stream *format.Stream) *image {
	im := &image{
		threads: map[uint64]format.Thread{}, objects: map[uint64]format.Object{},
		globals: map[uint64]string{}, stacks: map[uint64]stack{}, events: map[uint64][]*format.Event{},
	}
	stream.Definitions(im.define)
	im.name(stream)
	stream.Events(func(thread uint32, event *format.Event) {
		im.events[uint64(thread)] = append(im.events[uint64(thread)], keep(event))
	})
	return im
}

// keep copies an event out of the reader's buffers.
func keep(event *format.Event) *format.Event {
	kept := *event
	for i, blob := range kept.Blobs {
		kept.Blobs[i] = slices.Clone(blob)
	}
	return &kept
}

func (im *image) define(event *format.Event) {
	switch event.Kind {
	case format.KindProcess:
		im.Process, im.started = event.Process(), event.Ticks
	case format.KindStop:
		im.stop = event.Stop().Code
	case format.KindGaveUp:
		im.gaveUp = append(im.gaveUp, event.GaveUp().Reason)
	case format.KindThread:
		im.threads[event.Thread().ID] = event.Thread()
	case format.KindObject:
		im.objects[event.Object().ID] = event.Object()
	case format.KindChannel:
		im.channels = append(im.channels, event.Channel().ID)
	case format.KindRank, format.KindGroup, format.KindName:
		im.messageDefinitions = append(im.messageDefinitions, keep(event))
	}
}

func (im *image) name(stream *format.Stream) {
	type place struct{ module, pc uint64 }
	functions := map[place][]string{}
	for _, event := range symbol.Names(stream, resolver) {
		switch event.Kind {
		case format.KindSymbol:
			at := place{event.Symbol().Module, event.Symbol().PC}
			functions[at] = append(functions[at], event.Symbol().Function)
		case format.KindVariable:
			im.globals[event.Variable().Object] = event.Variable().Name
		}
	}
	var layout symbol.Layout
	stream.Definitions(func(event *format.Event) {
		if event.Kind == format.KindModule {
			layout.Add(event)
		}
	})
	stream.Definitions(func(event *format.Event) {
		if event.Kind != format.KindStack {
			return
		}
		own := stack{callers: event.Stack().Callers}
		for _, pc := range event.Stack().PCs {
			if module := layout.Find(pc, event.Ticks); module != nil && strings.HasPrefix(module.Path, buildRoot) {
				own.functions = append(own.functions, functions[place{module.ID, pc}]...)
			}
		}
		im.stacks[event.Stack().ID] = own
	})
}

// functions returns a stack's, innermost first.
func (im *image) functions(id uint64) []string {
	if id == 0 {
		return nil
	}
	return slices.Concat(im.stacks[id].functions, im.functions(im.stacks[id].callers))
}

// all returns the events of a kind, by thread.
func (im *image) all(kind format.Kind) (found []*format.Event) {
	for _, id := range slices.Sorted(maps.Keys(im.events)) {
		for _, event := range im.events[id] {
			if event.Kind == kind {
				found = append(found, event)
			}
		}
	}
	return found
}

func (im *image) samplesIn(function string) (found []format.Sample) {
	for _, event := range im.all(format.KindSample) {
		if slices.Contains(im.functions(event.Sample().Stack), function) {
			found = append(found, event.Sample())
		}
	}
	return found
}

func (im *image) wantSamplesIn(t *testing.T, function string) {
	t.Helper()
	if count := len(im.samplesIn(function)); count < 2 {
		t.Errorf("%d samples in %s", count, function)
	}
}
