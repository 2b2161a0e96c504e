package dump

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// line appends an event. As text, it leaves out arguments that are empty, and shows only a stack's site.
func (d *dumper) line(out []byte, thread *model.Thread, time model.Nanos, event *format.Event) []byte {
	p := thread.Process
	start := "%.9f "
	rank := "%d:"
	rest := "%d/%d %v"
	if d.JSON {
		start = `{"seconds":%.9f,`
		rank = `"rank":%d,`
		rest = `"pid":%d,"tid":%d,"event":"%v"`
	}
	out = fmt.Appendf(out, start, time.Seconds())
	if p.World != nil {
		out = fmt.Appendf(out, rank, p.Rank)
	}
	out = fmt.Appendf(out, rest, p.PID, thread.TID, event.Kind)
	for i, arg := range spec.Events[event.Kind].Args {
		if d.JSON {
			value, _ := json.Marshal(d.value(event, i, arg.Type)) // numbers, strings and frames always encode
			out = fmt.Appendf(out, `,"%s":%s`, jsonName(arg), value)
		} else if value := d.text(event, i, arg.Type); value != "" {
			out = fmt.Appendf(out, " %s=%s", arg.Name, value)
		} else if arg.Name == "value" && event.Numbers[i] == 0 { // The program's own zero is worth seeing.
			out = append(out, " value=0"...)
		}
	}
	if d.JSON {
		out = append(out, '}')
	}
	return append(out, '\n')
}

// jsonName returns an argument's key. One that each line has already, such as its own thread's pid, gets a prefix.
func jsonName(arg spec.Arg) string {
	if arg.Name == "pid" || arg.Name == "tid" || arg.Name == "event" {
		return "target_" + arg.Name
	}
	return arg.Name
}

type frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Module   string `json:"module"`
	Line     int    `json:"line"`
}

type region struct {
	Track string `json:"track"`
	Name  string `json:"name"`
}

// value returns an argument as it is encoded in JSON.
func (d *dumper) value(event *format.Event, i int, argType spec.Type) any {
	switch argType {
	case spec.Number:
		return event.Numbers[i]
	case spec.Text:
		return string(event.Blobs[i])
	case spec.Addresses:
		return strings.FieldsFunc(event.ArgText(i), func(r rune) bool { return r == ',' })
	case spec.Object:
		return d.trace.ObjectName(model.ObjectID(event.Numbers[i]))
	case spec.Name:
		return d.trace.Names[event.Numbers[i]]
	case spec.Region:
		id := model.RegionID(event.Numbers[i])
		return region{d.trace.Names[d.trace.Regions[id].Track], d.trace.RegionName(id)}
	case spec.Signed:
		return format.DecodeSigned(event.Numbers[i])
	case spec.Float:
		if number := format.DecodeFloat(event.Numbers[i]); !math.IsNaN(number) && !math.IsInf(number, 0) {
			return number
		}
	case spec.Stack:
		frames := []frame{}
		for f := range d.trace.Stacks.Frames(model.StackID(event.Numbers[i])) {
			frames = append(frames, frame{f.Function, f.File, f.Module, f.Line})
		}
		return frames
	}
	return event.ArgText(i)
}

// text returns an argument as it is listed in text, or nothing if it is empty.
func (d *dumper) text(event *format.Event, i int, argType spec.Type) string {
	switch number := event.Numbers[i]; {
	case argType == spec.Object && number != 0:
		return fmt.Sprintf("%q", d.trace.ObjectName(model.ObjectID(number)))
	case argType == spec.Name && number != 0:
		return fmt.Sprintf("%q", d.trace.Names[number])
	case argType == spec.Region && number != 0:
		return fmt.Sprintf("%q track=%q", d.trace.RegionName(model.RegionID(number)), d.trace.Names[d.trace.Regions[number].Track])
	case argType == spec.Stack && number != 0:
		return fmt.Sprintf("%q", d.trace.SiteName(model.StackID(number)))
	}
	return event.ArgText(i)
}
