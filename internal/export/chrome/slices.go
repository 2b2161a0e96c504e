package chrome

import (
	"math"
	"strconv"

	"holdup/internal/export/lanes"
	"holdup/internal/model"
)

// sliceStack is a lane's open slices. Each is written as one event at its end, because DevTools would pair the begins and
// ends of all threads on one stack.
//
// DevTools adds a slice's length to its begin in floating point, and drops a slice that then ends after its parent, or
// begins before its neighbour's end. Some ends cannot be reached by any length. They are rounded up, and all that follows
// moves with them.
type sliceStack struct {
	fields []byte
	slices []openSlice
	// reached is the last end, as a reader finds it.
	reached float64
}

type openSlice struct {
	begin model.Nanos
	from  float64
	// at is where its fields start.
	at int
	// inner has the events that begin with it. Readers nest slices of one time and length in the file's order.
	inner []byte
}

func microseconds(time model.Nanos) float64 { return float64(time) / 1000 }

// appendNear writes a number of microseconds that is at or near a time. If it is exactly that time, it takes a faster way.
func appendNear(out []byte, value float64, time model.Nanos) []byte {
	if value == microseconds(time) {
		return appendMicroseconds(out, time)
	}
	return strconv.AppendFloat(out, value, 'f', -1, 64)
}

func (c *canvas) Begin(lane *lanes.Lane, time model.Nanos, item *lanes.Item) {
	c.noteStack(item)
	n := c.open[lane]
	if n == nil {
		n = &sliceStack{}
		c.open[lane] = n
	}
	n.slices = append(n.slices, openSlice{begin: time, from: max(microseconds(time), n.reached), at: len(n.fields)})
	n.fields = c.appendItem(n.fields, item)
}

func (c *canvas) End(lane *lanes.Lane, time model.Nanos) {
	n, start := c.open[lane], len(c.out)
	depth := len(n.slices) - 1
	s := &n.slices[depth]
	to, length := max(microseconds(time), n.reached), microseconds(time-s.begin)
	if s.from+length != to {
		for length = to - s.from; s.from+length < to; {
			length = math.Nextafter(length, math.Inf(1))
		}
	}
	c.out = appendNear(c.opening('X', lane), s.from, s.begin)
	c.out = append(append(appendNear(append(c.out, `,"dur":`...), length, time-s.begin), n.fields[s.at:]...), s.inner...)
	if depth > 0 && n.slices[depth-1].begin == s.begin {
		n.slices[depth-1].inner = append(n.slices[depth-1].inner, c.out[start:]...)
		c.out = c.out[:start]
	}
	n.fields = n.fields[:s.at]
	n.slices = n.slices[:depth]
	n.reached = s.from + length
}

func (c *canvas) Calls(lane *lanes.Lane, calls []lanes.Call) {
	for _, call := range calls {
		if call.Name == nil {
			c.End(lane, call.Time)
		} else {
			c.Begin(lane, call.Time, &lanes.Item{Name: call.Name, Category: lanes.Region})
		}
	}
}
