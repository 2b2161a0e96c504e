package gpu

import "holdup/internal/model"

// promptly is how soon an operation starts once nothing holds it back.
const promptly = 20 * model.Microsecond

// lane is a stream, as far as its operations have been laid out.
type lane struct {
	last point
	// after has the prerequisites of its next operation.
	after []model.Prerequisite
}

// layOut is the second pass.
func (q *queues) layOut() {
	lanes := make(map[int32]*lane, len(q.order))
	for _, id := range q.order {
		lanes[id] = &lane{}
	}
	for o := range q.operations.All() {
		for c := range q.crossings.UpTo(o.Begin) {
			lanes[c.target].after = append(lanes[c.target].after, q.prerequisite(c.point, c.start))
		}
		own := lanes[o.stream]
		ready := max(o.Launched, own.last.time)
		for _, p := range own.after {
			ready = max(ready, p.Time)
		}
		if o.Begin-ready > promptly {
			if blocker, found := q.blocker(&o, lanes, ready); found {
				own.after = append(own.after, q.prerequisite(blocker, o.Begin))
			}
		}

		// A kernel may start before the last one of its stream has ended, and the nodes of a graph may run side by side.
		o.Begin = max(o.Begin, own.last.time)
		o.End = max(o.End, o.Begin+1)
		q.out.AddOperation(o.stream, &o.Operation, own.after, q.Facts.Gaps)
		own.last = point{o.End, o.stream, o.Stack}
		own.after = own.after[:0]
	}
}

func (q *queues) prerequisite(p point, latest model.Nanos) model.Prerequisite {
	return model.Prerequisite{Time: min(p.time, latest), Source: q.out.Timeline(p.stream), Stack: p.stack}
}

// blocker finds the operation of the same device that ended just as a delayed one started. No record tells of such waits:
// those of the default stream for all others, of a graph's nodes for each other, or of a kernel for room on the device.
func (q *queues) blocker(delayed *placed, lanes map[int32]*lane, ready model.Nanos) (last point, found bool) {
	for _, id := range q.order {
		end := lanes[id].last
		isNear := end.time > max(ready, last.time) && end.time <= delayed.Begin && end.time >= delayed.Begin-promptly
		if isNear && q.streams[id].Device == q.streams[delayed.stream].Device {
			last, found = end, true
		}
	}
	return last, found
}
