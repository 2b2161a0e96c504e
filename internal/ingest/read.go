package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// Read makes the first pass over the stream at path. It calls sinkFor once for each thread, with the thread's number. A
// raw stream takes its names from the resolver. Damage is no error: it is skipped, and noted in the summary.
func Read(ctx context.Context, path string, resolver *symbol.Resolver, sinkFor func(number int) Sink) (*Summary, error) {
	file, err := format.OpenStream(path)
	if err != nil {
		return nil, err
	}
	r, err := newReader(ctx, file, resolver)
	if err != nil {
		return nil, err
	}
	defer r.closeFile()
	r.findDevices()
	if err := r.readEvents(sinkFor); err != nil {
		return nil, cmp.Or(err, r.closeDevices())
	}
	for _, t := range r.Threads {
		r.inheritScopes(t)
	}
	r.finishDevices()
	r.Tables = r.tables.Lists()
	return r.Summary, r.closeDevices()
}

// reader holds the state of one reading of a stream, and fills in its summary.
type reader struct {
	*Summary
	file   *format.Stream
	tables model.Tables
	clock  format.Calibration
	// exceeded has the limits that the stream went beyond.
	exceeded limitSet

	// These map the probe's ids to local ones.
	stacks  idTable[model.StackID]
	objects idTable[model.ObjectID]
	names   idTable[model.NameID]
	regions idTable[model.RegionID]
	// loops has the sort of loop that a sample with one of the probe's stacks is in.
	loops idTable[spec.LoopSort]

	objectAt        map[uint64]model.ObjectID // by address
	interpreterLock []bool                    // by ObjectID
	threadDefined   map[uint32]format.Thread  // by number
	affinity        map[uint32][]byte         // by thread number
	windows         windows

	rows        []model.RegionID // by RegionID: the region that its calls are counted under
	callTraits  []callTraits     // by NameID
	callRegions []model.RegionID // by the NameID of a runtime's call
	paths       map[pathKey]model.PathID
	recentCalls *recentCalls
	ranges      pendingRanges
	inheritance inheritance
	firstTouch  firstTouch
	// devices is nil unless this is the first pass, and the process has used a GPU.
	devices *devices
	// onDeviceRecord, if set, is shown each event of spec.DeviceThread.
	onDeviceRecord func(*format.Event)

	repeatedWaits [spec.AgainSlots]repeatedWait

	// current is the thread whose events are being read, and byNumber has all so far.
	current  *Thread
	byNumber map[uint32]*Thread
	sinkFor  func(number int) Sink

	// Records are built here, since a local variable whose address goes to a sink would be allocated each time.
	step    model.Step
	release model.Release
	note    model.Note
}

// newReader reads a stream's definitions. It closes the stream if it fails.
func newReader(ctx context.Context, file *format.Stream, resolver *symbol.Resolver) (*reader, error) {
	r := &reader{
		Summary: &Summary{Objects: make([]Object, 1), Usage: OpenUsage{Part: model.Always}},
		file:    file, tables: model.NewTables(), threadDefined: map[uint32]format.Thread{}, affinity: map[uint32][]byte{},
	}
	file.StopWith(ctx)
	d := newDefinitions()
	file.Definitions(func(event *format.Event) { r.define(d, event) })
	err := file.Err()
	if err == nil && d.process == nil {
		err = fmt.Errorf("it does not say which process it belongs to (%s)", cmp.Or(strings.Join(file.Damage, "; "), "it is empty"))
	}
	if err != nil {
		r.closeFile()
		return nil, err
	}
	if !d.named {
		for _, event := range symbol.NamesIfOwn(file, resolver) {
			r.define(d, event)
		}
	}
	r.clock.Prepare()
	r.describeProcess(d)
	r.findPauses()
	r.intern(d)
	return r, nil
}

// closeFile closes the stream, unless it is still being written. Opening that again would find more definitions, and
// give different ids.
func (r *reader) closeFile() {
	if r.file.Linger() {
		r.live = r.file.Again()
	} else {
		r.file.Close()
	}
}

// readEvents reads all threads' events. They come a chunk at a time, so the threads are not in time order with each other.
func (r *reader) readEvents(sinkFor func(number int) Sink) error {
	r.prepareRegions()
	r.sinkFor = sinkFor
	r.byNumber = map[uint32]*Thread{}
	r.current = &Thread{ThreadFacts: model.ThreadFacts{Number: -1}}
	r.file.Visit(format.Visitor{Event: r.takeEvent, Calls: r.takeCalls, Wait: r.takeWait})
	r.Damage = strings.Join(r.file.Damage, "; ")
	r.warnOfLimits()
	r.keepOpenRanges()
	r.inheritance.sortForks()
	slices.SortFunc(r.Threads, func(a, b *Thread) int { return cmp.Compare(a.Number, b.Number) })
	for _, t := range r.Threads {
		t.reader = nil // so that the summary does not keep the reader's tables in memory
		r.Latest = max(r.Latest, t.Now)
	}
	return r.file.Err()
}

// StackOf maps the probe's id of a stack to the local one.
func (r *reader) StackOf(id uint64) model.StackID { return r.stacks.get(id) }

// ObjectOf does the same for an object.
func (r *reader) ObjectOf(id uint64) model.ObjectID { return r.objects.get(id) }

// NameOf does the same for a name.
func (r *reader) NameOf(id uint64) model.NameID { return r.names.get(id) }

// RegionOf does the same for a region.
func (r *reader) RegionOf(id uint64) model.RegionID { return r.regions.get(id) }

// timeOf turns ticks into a local time.
func (r *reader) timeOf(ticks uint64) model.Nanos { return model.Nanos(r.clock.Nanos(ticks)) }
