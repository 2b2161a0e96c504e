// Package devices says how each GPU's time was spent, and what its operations were.
//
// A device is idle when none of its streams works, in any traced process, between its first operation and its last. Time in
// which records may be missing is unrecorded, and never idle.
package devices

import (
	"iter"

	"holdup/internal/eventqueue"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Times divide a device's time. They add up to the interval that was asked for.
type Times struct {
	// Busy is the time in which it ran some kernel, copy or set, and Communication that in which it ran only kernels
	// that exchange data with other devices.
	Busy, Communication model.Nanos
	Idle, Unrecorded    model.Nanos
	// Startup is the time before its first operation, and Ending that after its last.
	Startup, Ending model.Nanos
}

// Device is one GPU, with the streams of all processes that used it.
type Device struct {
	model.Device
	Host    string
	Streams []*model.Thread
	Times
	// gaps are the intervals in which it may have run operations that have no record.
	gaps []model.Interval
}

// Of returns the devices that some streams belong to, in the order of their first streams. Their Times are still empty.
func Of(streams []*model.Thread) (all []*Device) {
	known := map[model.Resource]*Device{}
	for _, stream := range streams {
		d := known[stream.Resource()]
		if d == nil {
			d = &Device{Device: stream.Device, Host: stream.Process.Host}
			known[stream.Resource()] = d
			all = append(all, d)
		}
		if len(d.Streams) == 0 || d.Streams[len(d.Streams)-1].Process != stream.Process {
			d.gaps = model.Union(append(d.gaps, stream.Process.GPU.Gaps...))
		}
		d.Streams = append(d.Streams, stream)
	}
	return all
}

// Visit is an operation, with the time for which it left its device idle before it.
type Visit struct {
	*model.Operation
	Stream *model.Thread
	// Idle has those parts, in order.
	Idle []model.Interval
}

// Sweep yields the operations that concern an interval in the order of their starts, and sets the device's Times. A visit
// lasts for one turn. The last may lie beyond the interval, as it ends an idle time within it.
func (d *Device) Sweep(ix *index.Index, within model.Interval) iter.Seq[*Visit] {
	return func(yield func(*Visit) bool) {
		d.Times = Times{}
		queue, begun := d.cursors(ix, within.Begin)
		// The device was in use until covered, and at work until worked.
		covered, worked := within.Begin, within.Begin
		var used model.Nanos
		var visit Visit
		for queue.Len() > 0 {
			begin, c := queue.First()
			if begin >= within.End && covered == within.End {
				break
			}
			o := c.operations.At(c.next)
			visit.Operation, visit.Stream, visit.Idle = o, c.stream, visit.Idle[:0]
			before := model.Interval{Begin: covered, End: min(o.Begin, within.End)}
			if begun {
				visit.Idle = d.recordedParts(before, visit.Idle)
				d.Idle += d.addUnrecorded(before)
			} else {
				d.Startup += d.addUnrecorded(before)
			}
			begun = true

			end := min(o.End, within.End)
			used += model.Interval{Begin: max(o.Begin, covered), End: end}.Length()
			covered = max(covered, end)
			if o.Sort != model.Communication {
				d.Busy += model.Interval{Begin: max(o.Begin, worked), End: end}.Length()
				worked = max(worked, end)
			}
			if !yield(&visit) || c.next%(1<<16) == 0 && ix.IsCancelled() {
				return
			}
			c.advance(&queue)
		}
		d.Communication = used - d.Busy
		d.Ending = d.addUnrecorded(model.Interval{Begin: covered, End: within.End})
	}
}

// cursor is a stream at its next operation.
type cursor struct {
	stream     *model.Thread
	operations store.Cursor[model.Operation]
	next       int
}

// cursors queues the streams by the starts of their first operations that end after a time. It also reports whether the
// device has had any before.
func (d *Device) cursors(ix *index.Index, from model.Nanos) (queue eventqueue.Queue[*cursor], begun bool) {
	for _, stream := range d.Streams {
		c := &cursor{stream: stream, operations: ix.Operations(stream)}
		c.next = c.operations.After(from)
		begun = begun || c.next > 0
		if c.next < c.operations.Len() {
			queue.Add(c.operations.At(c.next).Begin, int32(stream.ID), c)
		}
	}
	return queue, begun
}

// advance moves the queue's first cursor on.
func (c *cursor) advance(queue *eventqueue.Queue[*cursor]) {
	c.next++
	if c.next < c.operations.Len() {
		queue.Postpone(c.operations.At(c.next).Begin, int32(c.stream.ID))
	} else {
		queue.Drop()
	}
}

// addUnrecorded counts the unrecorded part of a time without operations, and returns the length of the rest.
func (d *Device) addUnrecorded(during model.Interval) model.Nanos {
	if during.Length() == 0 {
		return 0
	}
	unrecorded := model.Covered(d.gaps, during)
	d.Unrecorded += unrecorded
	return during.Length() - unrecorded
}

// recordedParts appends the parts of an interval that lie in no gap.
func (d *Device) recordedParts(during model.Interval, parts []model.Interval) []model.Interval {
	for _, gap := range model.EndingAfter(d.gaps, during.Begin) {
		if gap.Begin >= during.End {
			break
		}
		if gap.Begin > during.Begin {
			parts = append(parts, model.Interval{Begin: during.Begin, End: gap.Begin})
		}
		during.Begin = gap.End
	}
	if during.Length() > 0 {
		parts = append(parts, during)
	}
	return parts
}
