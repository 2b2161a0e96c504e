package otf2

import (
	"math"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/format"
	"holdup/internal/model"
)

// metric defines a metric class with one member, whose values may come at any time.
type metric struct {
	name, description, unit string
	exponent                int64
	source, mode, valueType byte
}

const (
	sourceOther = 0
	sourceUser  = 3

	sinceStart  = 0x00 // a sum
	untilNext   = 0x31 // a level that lasts
	atThisPoint = 0x11
)

var (
	cpuMetric     = metric{"cpu_time", "CPU time that the thread has worked, as its samples tell", "s", -9, sourceOther, sinceStart, typeUnsigned}
	heapMetric    = metric{"heap", "Live bytes of the whole process", "bytes", 0, sourceOther, untilNext, typeUnsigned}
	readMetric    = metric{"bytes_read", "Read by the thread", "bytes", 0, sourceOther, sinceStart, typeUnsigned}
	writtenMetric = metric{"bytes_written", "Written by the thread", "bytes", 0, sourceOther, sinceStart, typeUnsigned}
)

// metricKey is one of the metrics above, a counter's name, a curve's region, or both for an argument.
type metricKey struct {
	fixed  *metric
	name   model.NameID
	region model.RegionID
}

func (w *threadWriter) describe(key metricKey) metric {
	switch {
	case key.fixed != nil:
		return *key.fixed
	case key.region == 0:
		return metric{w.trace.Names[key.name], "A counter of the thread", "#", 0, sourceOther, sinceStart, typeUnsigned}
	case key.name == 0:
		return metric{w.trace.RegionName(key.region), "A curve of the whole process", "", 0, sourceUser, untilNext, typeReal}
	}
	return metric{w.trace.RegionName(key.region) + " " + w.trace.Names[key.name], "An argument or result", "", 0, sourceUser, atThisPoint, typeReal}
}

func (w *threadWriter) writeMetric(time model.Nanos, key metricKey, value uint64) {
	valueType := byte(typeUnsigned)
	if key.region != 0 {
		valueType = typeReal
	}
	w.metric(time, w.metricIDs.Get(key, func() uint64 { return w.metrics.id(w.describe(key)) }), valueType, value, &w.ofMetric)
}

func (w *threadWriter) measure(e *events.Event) {
	switch e.Kind {
	case events.Sample: // OTF2's own samples exclude enters and leaves.
		w.cpuTime += e.Value
		w.ofMetric.add(stackAttribute, w.contextOf(e.Stack))
		w.writeMetric(e.Time, metricKey{fixed: &cpuMetric}, w.cpuTime)
	case events.Reading:
		w.writeMetric(e.Time, metricKey{name: e.Name}, e.Value)
	case events.Curve:
		w.writeMetric(e.Time, metricKey{region: e.Region}, e.Value)
	case events.Heap:
		w.writeMetric(e.Time, metricKey{fixed: &heapMetric}, e.Value)
	}
}

// rawKinds are the recorded events that are written, or that the user is told are left out.
var rawKinds = append([]format.Kind{format.KindIO, format.KindAttributes, format.KindCallers}, export.Arguments...)

type parameter struct {
	name      model.NameID
	valueType byte
}

// The types of parameters.
const (
	textParameter = iota
	signedParameter
	unsignedParameter
)

func (w *threadWriter) parameterID(name uint64, valueType byte) uint64 {
	key := parameter{model.NameID(name), valueType}
	return w.parameterIDs.Get(key, func() uint64 { return w.parameters.id(key) })
}

// raw writes I/O as metrics, and the arguments of wrapped calls as parameters.
func (w *threadWriter) raw(e *events.Event) {
	const read, written = 0, 1
	// All kinds of argument have the same three numbers.
	function := e.Raw.Numbers[0]
	name := e.Raw.Numbers[1]
	value := e.Raw.Numbers[2]
	switch e.Raw.Kind {
	case format.KindIO:
		switch call := e.Raw.IO(); call.Operation {
		case read:
			w.bytesRead += call.Bytes
			w.writeMetric(e.Time, metricKey{fixed: &readMetric}, w.bytesRead)
		case written:
			w.bytesWritten += call.Bytes
			w.writeMetric(e.Time, metricKey{fixed: &writtenMetric}, w.bytesWritten)
		}
	case format.KindArgument:
		var body [longestEvent]byte
		w.chunk = w.at(e.Time).record(recordSignedParameter, fields(body[:0]).number(w.parameterID(name, signedParameter)).signed(format.DecodeSigned(value)))
	case format.KindArgumentUnsigned, format.KindArgumentAddress:
		w.event(e.Time, recordUnsignedParameter, w.parameterID(name, unsignedParameter), value)
	case format.KindArgumentText:
		w.event(e.Time, recordTextParameter, w.parameterID(name, textParameter), w.textOf(w.trace.Names[value]))
	case format.KindArgumentReal:
		w.writeMetric(e.Time, metricKey{name: model.NameID(name), region: model.RegionID(function)}, math.Float64bits(format.DecodeFloat(value)))
	}
}
