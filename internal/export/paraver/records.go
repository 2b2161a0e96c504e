package paraver

import (
	"slices"
	"strconv"

	"holdup/internal/export"
	"holdup/internal/model"
)

// mostPairs is how many events Extrae puts on a line.
const mostPairs = 1024

// records writes the lines of a .prv. Those of one thread and time come together, so their events can share a line.
type records struct {
	out    []byte
	origin model.Nanos
	times  export.TimeFormatter

	row  *row
	time model.Nanos
	line pairs
	// readings wait for the end of the line, since Paraver mishandles two of one counter at one time.
	readings []reading
}

type reading struct {
	counter *eventType
	rise    int64
}

func appendField(out []byte, value int64) []byte {
	return strconv.AppendInt(append(out, ':'), value, 10)
}

func (r *records) appendTime(out []byte, time model.Nanos) []byte {
	return r.times.Append(append(out, ':'), max(time-r.origin, 0))
}

// moveTo sets the thread and the time of the events that follow.
func (r *records) moveTo(thread *row, time model.Nanos) {
	if thread != r.row || time != r.time {
		r.endLine()
		r.row, r.time = thread, time
	}
}

// pairs is some events of one line, each encoded as its type and value.
type pairs struct {
	text  []byte
	count int
}

func (p *pairs) add(t *eventType, value int64) {
	t.used = true
	p.text = append(p.text, t.field...)
	if uint64(value) < 10 { // as half of all values are
		p.text = append(p.text, '0'+byte(value))
	} else {
		p.text = strconv.AppendInt(p.text, value, 10)
	}
	p.count++
}

func (r *records) event(t *eventType, value int64) {
	if r.line.count == mostPairs {
		r.writeLine()
	}
	r.line.add(t, value)
}

func (r *records) events(more *pairs) {
	if r.line.count+more.count > mostPairs {
		r.writeLine()
	}
	r.line.text = append(r.line.text, more.text...)
	r.line.count += more.count
}

func (r *records) read(counter *eventType, rise int64) {
	if at := slices.IndexFunc(r.readings, func(other reading) bool { return other.counter == counter }); at >= 0 {
		r.readings[at].rise += rise
	} else {
		r.readings = append(r.readings, reading{counter, rise})
	}
}

func (r *records) endLine() {
	for _, reading := range r.readings {
		r.event(reading.counter, reading.rise)
	}
	r.readings = r.readings[:0]
	if r.line.count > 0 {
		r.writeLine()
	}
}

func (r *records) writeLine() {
	out := r.appendTime(append(append(r.out, '2'), r.row.fields...), r.time)
	r.out = append(append(out, r.line.text...), '\n')
	r.line = pairs{text: r.line.text[:0]}
}

// state writes a state record, unless it is empty or idle. Readers take any time without a state for idle.
func (r *records) state(thread *row, begin, end model.Nanos, s state) {
	if end > begin && s != idle {
		out := r.appendTime(r.appendTime(append(append(r.out, '1'), thread.fields...), begin), end)
		r.out = append(appendField(out, int64(s)), '\n')
	}
}

// message writes a communication record. Each interval has an endpoint's logical and physical time.
func (r *records) message(from, to *row, sent, received model.Interval, bytes int64, tag int32) {
	out := r.appendTime(r.appendTime(append(append(r.out, '3'), from.fields...), sent.Begin), sent.End)
	out = r.appendTime(r.appendTime(append(out, to.fields...), received.Begin), received.End)
	r.out = append(appendField(appendField(out, bytes), int64(tag)), '\n')
}
