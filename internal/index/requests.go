package index

import "holdup/internal/model"

func newTransfers(store *Store) *Series[model.Transfer] {
	return new(NewSeries(store, func(transfer *model.Transfer) model.Nanos { return transfer.Begin }))
}

// joinSteps makes a process's transfers, in the order in which they were started. That is the order in
// which a runtime matches them, but only the end of a receive says where its message came from.
func joinSteps(timelines []*Timeline, store *Store) *Series[model.Transfer] {
	type cursor struct{ thread, next int }
	var agenda Agenda[*cursor]
	for i, timeline := range timelines {
		if timeline.steps.Len() > 0 {
			agenda.Add(timeline.steps.At(0).Begin, 0, &cursor{thread: i})
		}
	}
	j := joiner{transfers: newTransfers(store), open: map[uint64]openRequest{}}
	for agenda.Len() > 0 {
		_, c := agenda.First()
		steps := &timelines[c.thread].steps
		step := steps.At(c.next)
		step.Thread, step.Closer = int32(c.thread), int32(c.thread)
		j.add(&step)
		if c.next++; c.next < steps.Len() {
			agenda.Postpone(steps.At(c.next).Begin, 0)
		} else {
			agenda.Drop()
		}
	}
	for _, timeline := range timelines {
		timeline.steps = Series[model.Step]{}
	}
	return j.transfers
}

type joiner struct {
	transfers *Series[model.Transfer]
	open      map[uint64]openRequest
}

type openRequest struct {
	model.Transfer
	place int
}

func (j *joiner) add(step *model.Step) {
	request, known := j.open[step.Request]
	switch {
	case step.Role != model.Completes && !step.Closed:
		j.open[step.Request] = openRequest{step.Transfer, j.transfers.Len()}
		j.transfers.Append(step.Transfer)
	case known && step.Request != 0:
		delete(j.open, step.Request)
		request.Closing, request.ClosingStack, request.Closer = step.Closing, step.Stack, step.Closer
		request.Closed, request.Void = step.Closed, step.Void
		if step.Role == model.Receives {
			request.Peer, request.Tag, request.Bytes = step.Peer, step.Tag, step.Bytes
		}
		j.transfers.Set(request.place, request.Transfer)
	case step.Role != model.Completes:
		j.transfers.Append(step.Transfer) // It blocked, or was posted while nothing was recorded.
	}
}
