package ctf

import (
	"fmt"
	"strings"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
)

func encode(text string) fields { return fields{}.text(export.Plain(text)) }

// texts caches the encoded names that events have.
type texts struct {
	trace     *model.Trace
	regions   []*region
	names     []fields
	objects   []fields
	waitNames map[events.WaitKey]fields
	sites     map[model.StackID]*site
}

type region struct {
	name, track fields
	isROCTx     bool
}

// site is the fields that name a stack: its id, and its innermost place in the program's own code.
type site struct {
	fields
	// stream is the number of the last one that has the stack's frames.
	stream int
}

func newTexts(trace *model.Trace) texts {
	return texts{
		trace: trace, regions: make([]*region, len(trace.Regions)), names: make([]fields, len(trace.Names)), objects: make([]fields, len(trace.Objects)),
		waitNames: map[events.WaitKey]fields{}, sites: map[model.StackID]*site{},
	}
}

func (t *texts) region(id model.RegionID) *region {
	if t.regions[id] == nil {
		track := t.trace.Regions[id].Track
		t.regions[id] = &region{encode(t.trace.RegionName(id)), t.name(track), t.trace.Names[track] == roctxTrack}
	}
	return t.regions[id]
}

func (t *texts) name(id model.NameID) fields {
	if t.names[id] == nil {
		t.names[id] = encode(t.trace.Names[id])
	}
	return t.names[id]
}

func (t *texts) object(id model.ObjectID) fields {
	if t.objects[id] == nil {
		t.objects[id] = encode(t.trace.ObjectName(id))
	}
	return t.objects[id]
}

func (t *texts) waitName(e *events.Event) fields {
	if e.Name != 0 {
		return t.name(e.Name)
	}
	name := t.waitNames[e.WaitKey()]
	if name == nil {
		name = encode(events.WaitName(t.trace, e))
		t.waitNames[e.WaitKey()] = name
	}
	return name
}

// stack returns the fields that name a stack. The first time in a stream, it writes an event with the frames.
func (w *writer) stack(time model.Nanos, id model.StackID) fields {
	s := w.sites[id]
	if s == nil {
		s = &site{fields{}.u32(uint32(id)).and(encode(w.trace.SiteName(id))), -1}
		w.sites[id] = s
	}
	if s.stream != w.number && id != model.UnknownStack {
		var frames fields
		depth := uint32(0)
		for frame := range w.trace.Stacks.Frames(id) {
			frames = frames.text(export.Plain(frame.Function)).text(export.Plain(frame.File)).text(export.Plain(frame.Module)).u32(uint32(frame.Line))
			depth++
		}
		s.stream = w.number
		w.packet = w.begin(stackFrames, time).u32(uint32(id)).u32(depth).and(frames)
	}
	return s.fields
}

// writeSymbols lists the functions' names by address, as nm does, for Trace Compass. The file has a folder of its own, since
// readers would take any file beside the streams for a stream.
func writeSymbols(job *export.Job, player *events.Player) error {
	if len(player.UsedTracks) == 0 || player.UsedTracks[0] != events.Functions {
		return nil
	}
	var symbols []byte
	oneLine := strings.NewReplacer("\n", " ", "\r", " ")
	for _, id := range player.Regions {
		symbols = fmt.Appendf(symbols, "%016x T %s\n", id, oneLine.Replace(export.Plain(player.Trace.RegionName(id))))
	}
	return job.WriteFile("symbols/functions.txt", symbols)
}
