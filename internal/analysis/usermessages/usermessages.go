// Package usermessages matches the sends and receives that a program declares through Extrae's API.
package usermessages

import (
	"iter"
	"math"

	"holdup/internal/eventqueue"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
)

// myself as a partner is the own task, and anyTag in a receive matches every tag.
const myself, anyTag = math.MaxUint32, math.MaxUint32

// End is a send or a receive. Its Thread is nil if there was none.
type End struct {
	Thread *model.Thread
	Time   model.Nanos
	// Ordinal counts the thread's sends and receives before it.
	Ordinal int
}

// Message goes from one task to another. Its Tag and Bytes are the receive's, if there is one.
type Message struct {
	From, To       uint64
	Tag, Bytes, ID uint64
	Send, Receive  End
}

// channel holds what both ends must agree on, but for the tag.
type channel struct {
	// among is the world or process within which task numbers hold, or nil for all that number themselves.
	among        any
	from, to, id uint64
}

type task struct {
	among  any
	number uint64
}

func taskOf(p *model.Process) task {
	own := task{among: p}
	if p.World != nil {
		own = task{p.World, uint64(p.Rank)}
	}
	for i := range p.Notes {
		if note := &p.Notes[i]; note.Kind == format.KindTask {
			if own.number = note.Task().Task; p.World == nil {
				own.among = nil
			}
		}
	}
	return own
}

// cursor goes through one thread's sends and receives.
type cursor struct {
	thread *model.Thread
	notes  store.Cursor[model.Note]
	task   task
	next   int
	note   model.Note
	taken  int
}

func (c *cursor) advance() bool {
	for c.next < c.notes.Len() {
		c.note = *c.notes.At(c.next)
		if c.next++; c.note.Kind == format.KindUserSend || c.note.Kind == format.KindUserReceive {
			return true
		}
	}
	return false
}

func (c *cursor) half() (channel, Message) {
	given := format.UserSend(c.note.Event().UserReceive())
	partner := given.Partner
	if partner == myself {
		partner = c.task.number
	}
	half := Message{From: c.task.number, To: partner, Tag: given.Tag, Bytes: given.Bytes, ID: given.ID, Send: End{c.thread, c.note.Time, c.taken}}
	c.taken++
	if c.note.Kind == format.KindUserReceive {
		half.From, half.To, half.Send, half.Receive = half.To, half.From, End{}, half.Send
	}
	return channel{c.task.among, half.From, half.To, half.ID}, half
}

// All yields each message when its later end comes, and last, in order, the halves that found no other.
func All(ix *index.Index) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		var queue eventqueue.Queue[*cursor]
		for _, p := range ix.Processes {
			own := taskOf(p)
			for _, thread := range p.Threads {
				if c := (&cursor{thread: thread, notes: ix.Timeline(thread).Notes, task: own}); c.advance() {
					queue.Add(c.note.Time, 0, c)
				}
			}
		}
		waiting := matcher{queues: map[endpoint]map[uint64][]pending{}}
		for queue.Len() > 0 {
			_, c := queue.First()
			if message, whole := waiting.match(c.half()); whole && !yield(message) {
				return
			}
			if c.advance() {
				queue.Postpone(c.note.Time, 0)
			} else {
				queue.Drop()
			}
		}
		for _, half := range waiting.rest() {
			if !yield(half.Message) {
				return
			}
		}
	}
}
