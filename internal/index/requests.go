package index

import (
	"holdup/internal/eventqueue"
	"holdup/internal/link/message"
	"holdup/internal/model"
	"holdup/internal/store"
)

// joinSteps gives a joiner the steps of several threads, in the order of their begins.
func joinSteps(threads []store.Table[model.Step], from *store.Store, j *joiner) {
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
	for queue.Len() > 0 {
		_, c := queue.First()
		j.add(c.steps.At(c.next), c.thread)
		c.next++
		if c.next == c.steps.Len() {
			queue.Drop()
		} else {
			queue.Postpone(c.steps.At(c.next).Begin, 0)
		}
	}
}

// mostRecent is how many transfers a joiner holds back. Most requests end soon, and editing an older transfer is slow.
const mostRecent = 4096

// joiner makes a process's transfers, by joining the step that starts each request with the one that completes it.
// Transfers stay in the order in which they were started, as that is the order in which a runtime matches them. But only the
// end of a receive says where its message came from.
type joiner struct {
	router *message.Router
	// recent has the transfers that follow the router's, from the first whose request is open.
	recent []model.Transfer
	open   openRequests
}

func (j *joiner) add(step *model.Step, thread int32) {
	if step.Role != model.Completes && !step.Closed {
		j.open.put(step.Request, j.router.Len()+len(j.recent))
		j.start(step, thread)
		return
	}
	place, known := 0, false
	if step.Request != 0 {
		place, known = j.open.take(step.Request)
	}
	switch {
	case known && place < j.router.Len():
		complete(j.router.Edit(place), step, thread)
	case known:
		complete(&j.recent[place-j.router.Len()], step, thread)
	case step.Role != model.Completes:
		j.start(step, thread) // It blocked, or was posted while nothing was recorded.
	}
	if j.open.count == 0 {
		j.pass(len(j.recent))
	}
}

func (j *joiner) start(step *model.Step, thread int32) {
	if len(j.recent) == mostRecent {
		j.pass(mostRecent / 2)
	}
	j.recent = append(j.recent, step.Transfer)
	started := &j.recent[len(j.recent)-1]
	started.Thread, started.Closer = thread, thread
}

// pass gives the router the oldest transfers.
func (j *joiner) pass(count int) {
	for i := range count {
		j.router.Add(&j.recent[i])
	}
	j.recent = j.recent[:copy(j.recent, j.recent[count:])]
}

func (j *joiner) finish() message.Routes {
	j.pass(len(j.recent))
	return j.router.Finish()
}

// openRequests has the place of each open request's transfer. The first few are in a list, which is faster than the map.
type openRequests struct {
	few   []openRequest
	more  map[uint64]int
	count int
}

type openRequest struct {
	request uint64
	place   int
}

func (o *openRequests) put(request uint64, place int) {
	const mostListed = 16
	o.take(request) // It has been used again, so its end was not recorded.
	o.count++
	if len(o.few) < mostListed {
		o.few = append(o.few, openRequest{request, place})
		return
	}
	if o.more == nil {
		o.more = map[uint64]int{}
	}
	o.more[request] = place
}

func (o *openRequests) take(request uint64) (place int, known bool) {
	for i, open := range o.few {
		if open.request == request {
			o.few[i] = o.few[len(o.few)-1]
			o.few = o.few[:len(o.few)-1]
			o.count--
			return open.place, true
		}
	}
	if len(o.more) == 0 {
		return 0, false
	}
	if place, known = o.more[request]; known {
		delete(o.more, request)
		o.count--
	}
	return place, known
}

func complete(request *model.Transfer, step *model.Step, thread int32) {
	request.Closing, request.ClosingStack, request.Closer = step.Closing, step.Stack, thread
	request.Closed, request.Void = step.Closed, step.Void
	if step.Role == model.Receives {
		request.Peer, request.Tag, request.Bytes = step.Peer, step.Tag, step.Bytes
	}
}
