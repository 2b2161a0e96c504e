package chrome

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"holdup/internal/export"
	"holdup/internal/export/lanes"
	"holdup/internal/model"
)

// encoder writes events as JSON.
type encoder struct {
	out    []byte
	quoted [][]byte // by a text's id
	levels map[*lanes.Lane][]byte
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

func (e *encoder) appendText(out []byte, text *lanes.Text) []byte {
	for len(e.quoted) <= text.ID {
		e.quoted = append(e.quoted, nil)
	}
	if e.quoted[text.ID] == nil {
		e.quoted[text.ID] = quote(text.Value)
	}
	return append(out, e.quoted[text.ID]...)
}

func appendMicroseconds(out []byte, time model.Nanos) []byte {
	return export.AppendDecimal(out, time, 3)
}

// start writes an event up to and with its time.
func (e *encoder) start(phase byte, lane *lanes.Lane, time model.Nanos) {
	e.out = appendMicroseconds(e.opening(phase, lane), time)
}

// opening returns the output with an event's start, up to its time.
func (e *encoder) opening(phase byte, lane *lanes.Lane) []byte {
	tid := lane.TID
	if lane.Type == lanes.Slices {
		tid = 2*lanes.FirstFreeID + lane.ID
	}
	out := append(append(e.out, ",\n"+`{"ph":"`...), phase)
	out = strconv.AppendInt(append(out, `","pid":`...), int64(lane.PID), 10)
	out = strconv.AppendInt(append(out, `,"tid":`...), int64(tid), 10)
	return append(out, `,"ts":`...)
}

// appendItem writes the rest of an event.
func (e *encoder) appendItem(out []byte, item *lanes.Item) []byte {
	out = append(append(append(out, `,"cat":"`...), item.Category.String()...), `","name":`...)
	out = append(e.appendText(out, item.Name), `,"args":{`...)
	for i := range item.Details {
		if i > 0 {
			out = append(out, ',')
		}
		out = e.appendDetail(append(e.appendText(out, item.Details[i].Key), ':'), &item.Details[i])
	}
	return append(out, "}}"...)
}

// appendDetail writes a detail's value. A number that a double cannot hold, or that JSON cannot spell, becomes a string.
func (e *encoder) appendDetail(out []byte, d *lanes.Detail) []byte {
	const exact = 1 << 53
	var room [32]byte
	var number []byte
	var fits bool
	switch d.Form {
	case lanes.String:
		return e.appendText(out, d.Text)
	case lanes.Unsigned:
		number = strconv.AppendUint(room[:0], d.Bits, 10)
		fits = d.Bits <= exact
	case lanes.Signed:
		number = strconv.AppendInt(room[:0], int64(d.Bits), 10)
		fits = d.Bits+exact <= 2*exact
	case lanes.Address:
		number = strconv.AppendUint(append(room[:0], "0x"...), d.Bits, 16)
	case lanes.Real:
		value := math.Float64frombits(d.Bits)
		number = strconv.AppendFloat(room[:0], value, 'g', -1, 64)
		fits = math.Abs(value) <= math.MaxFloat64
	}
	if fits {
		return append(out, number...)
	}
	return append(append(append(out, '"'), number...), '"')
}

func (e *encoder) metadata(lane *lanes.Lane, of, name string, order int) {
	e.start('M', lane, 0)
	e.out = fmt.Appendf(e.out, `,"cat":"__metadata","name":"%s_name","args":{"name":%s}}`, of, quote(name))
	e.start('M', lane, 0)
	e.out = fmt.Appendf(e.out, `,"cat":"__metadata","name":"%s_sort_index","args":{"sort_index":%d}}`, of, order)
}

// appendFlow writes the rest of a flow's start or end.
func appendFlow(out []byte, category lanes.Category, id uint64) []byte {
	out = append(append(out, `,"cat":"`...), category.String()...)
	out = append(append(out, `","name":"`...), category.String()...)
	return append(strconv.AppendUint(append(out, `","bp":"e","id":`...), id, 10), '}')
}

// Level implements lanes.Canvas. In this format all counters belong to a process, so a thread's has the thread in its name.
func (e *encoder) Level(lane *lanes.Lane, time model.Nanos, value float64) {
	if e.levels[lane] == nil {
		name := lane.Name
		if lane.Parent.Type == lanes.Thread {
			name = fmt.Sprintf("%s of %s %d", name, lane.Parent.Name, lane.TID)
		}
		e.levels[lane] = fmt.Appendf(nil, `,"cat":"counter","name":%s,"args":{"value":`, quote(name))
	}
	e.start('C', lane, time)
	e.out = append(strconv.AppendFloat(append(e.out, e.levels[lane]...), value, 'g', -1, 64), "}}"...)
}
