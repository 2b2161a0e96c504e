package index

import (
	"slices"

	"holdup/internal/eventqueue"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// mostRecent is how many transfers a joiner holds back. Most requests end soon, and editing an older record is slow.
const mostRecent = 1024

// joinSteps makes a process's transfers from its threads' steps, in the order in which they were started. That is the
// order in which a runtime matches them, but only the end of a receive says where its message came from.
func joinSteps(threads []store.Table[model.Step], from, to *store.Store) store.Table[model.Transfer] {
	type cursor struct {
		steps  store.Cursor[model.Step]
		thread int32
		next   int
	}
	var queue eventqueue.Queue[*cursor]
	for i := range threads {
		if threads[i].Len() > 0 {
			c := &cursor{steps: threads[i].Cursor(from, nil), thread: int32(i)}
			queue.Add(c.steps.At(0).Begin, 0, c)
		}
	}
	j := joiner{transfers: store.NewBuilder[model.Transfer](to, graph.TransferLayout), open: map[uint64]int{}}
	for queue.Len() > 0 {
		_, c := queue.First()
		j.add(c.steps.At(c.next), c.thread)
		c.next++
		if c.next == c.steps.Len() {
			queue.Drop()
		} else if queue.Len() > 1 {
			queue.Postpone(c.steps.At(c.next).Begin, 0)
		}
	}
	j.pass(len(j.recent))
	return j.transfers.Finish()
}

// joiner joins the step that starts each request with the one that completes it.
type joiner struct {
	transfers store.Builder[model.Transfer]
	// recent has the transfers after those in the builder.
	recent []model.Transfer
	// open has the place of each request's transfer.
	open map[uint64]int
}

func (j *joiner) add(step *model.Step, thread int32) {
	if step.Role != model.Completes && !step.Closed {
		j.open[step.Request] = j.transfers.Len() + len(j.recent)
		j.start(step, thread)
		return
	}
	if step.Request != 0 {
		if place, known := j.open[step.Request]; known {
			delete(j.open, step.Request)
			complete(j.at(place), step, thread)
			return
		}
	}
	if step.Role != model.Completes {
		j.start(step, thread) // It blocked, or was posted while nothing was recorded.
	}
}

func (j *joiner) at(place int) *model.Transfer {
	if place < j.transfers.Len() {
		return j.transfers.Edit(place)
	}
	return &j.recent[place-j.transfers.Len()]
}

func (j *joiner) start(step *model.Step, thread int32) {
	if len(j.recent) == mostRecent {
		j.pass(mostRecent / 2)
	}
	j.recent = append(j.recent, step.Transfer)
	started := &j.recent[len(j.recent)-1]
	started.Thread, started.Closer = thread, thread
}

func (j *joiner) pass(count int) {
	for i := range count {
		*j.transfers.Next() = j.recent[i]
	}
	j.recent = slices.Delete(j.recent, 0, count)
}

func complete(request *model.Transfer, step *model.Step, thread int32) {
	request.Closing, request.ClosingStack, request.Closer = step.Closing, step.Stack, thread
	request.Closed, request.Void = step.Closed, step.Void
	if step.Role == model.Receives {
		request.Peer, request.Tag, request.Bytes = step.Peer, step.Tag, step.Bytes
	}
}
