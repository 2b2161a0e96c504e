package ctf

import (
	"math"
	"slices"
	"strings"

	"holdup/internal/export"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// covered are the recorded kinds that are not written as such, because the regions, waits, ranges and gaps say all that they
// do.
var covered = []format.Kind{
	format.KindEnter, format.KindLeave, format.KindInside, format.KindPush, format.KindPushAgain, format.KindSetAside,
	format.KindRangeStart, format.KindWithin, format.KindAgain, format.KindGap,
	format.KindGPUKernel, format.KindGPUCopy, format.KindGPUSet, format.KindGPUEvent, format.KindGPUAwait,
}

func recordedKinds() (kinds []format.Kind) {
	for code, event := range spec.Events {
		if kind := format.Kind(code); code > 0 && !event.Definition && !slices.Contains(covered, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// isWritten says, by kind, which events have a class of their own. Of the definitions, those are the labels and totals.
var isWritten = func() []bool {
	written := make([]bool, len(spec.Events))
	for code, event := range spec.Events {
		written[code] = strings.HasSuffix(event.Name, "_label")
	}
	for _, kind := range append(recordedKinds(), format.KindRangeStart, format.KindCounted, format.KindIOUnseen) {
		written[kind] = kind != format.KindBegin
	}
	return written
}()

var fieldTypes = map[spec.Type]string{spec.Number: "u64", spec.Address: "x64", spec.Signed: "s64", spec.Float: "f64"}

// fieldsOf declares the fields of a recorded event. It must agree with writeRecorded.
func fieldsOf(args []spec.Arg) (declared string) {
	for _, arg := range args {
		switch fieldType, isNumber := fieldTypes[arg.Type]; {
		case isNumber:
			declared += fieldType + " " + arg.Name + ";"
		case arg.Type == spec.Stack:
			declared += "u32 " + arg.Name + "; string site;"
		case arg.Type == spec.Region:
			declared += "string " + arg.Name + "; string track;"
		default:
			declared += "string " + arg.Name + ";"
		}
	}
	return declared
}

func (w *writer) writeRecorded(time model.Nanos, e *format.Event) {
	args := spec.Events[e.Kind].Args
	var site fields
	for i := range args {
		if args[i].Type == spec.Stack {
			site = w.stack(time, model.StackID(e.Numbers[i]))
		}
	}
	f := w.begin(classID(e.Kind), time)
	for i := range args {
		switch number := e.Numbers[i]; args[i].Type {
		case spec.Number, spec.Address:
			f = f.u64(number)
		case spec.Signed:
			f = f.u64(uint64(format.DecodeSigned(number)))
		case spec.Float:
			f = f.u64(math.Float64bits(format.DecodeFloat(number)))
		case spec.Stack:
			f = f.and(site)
		case spec.Region:
			r := w.region(model.RegionID(number))
			f = f.and(r.name).and(r.track)
		case spec.Object:
			f = f.and(w.object(model.ObjectID(number)))
		case spec.Name:
			f = f.and(w.name(model.NameID(number)))
		case spec.Text:
			f = f.text(export.Plain(string(e.Blobs[i])))
		case spec.Wait, spec.Addresses:
			f = f.text(e.ArgText(i))
		}
	}
	w.packet = f
}

// takeRecorded writes a recorded event, unless the end or begin of a wait or region will say all that it does.
func (w *writer) takeRecorded(time model.Nanos, e *format.Event) {
	switch {
	case e.Kind == format.KindBegin:
		w.began = e.Begin()
		w.beganAt = time
	case e.Kind == format.KindEnd && e.End() == format.End{}:
	case e.Kind == format.KindPop && e.Pop().Unmatched == 0:
	case !w.writeROCTx(time, e):
		w.writeRecorded(time, e)
	}
}
