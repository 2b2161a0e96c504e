package model

import (
	"fmt"
	"path/filepath"
	"strings"

	"holdup/internal/format"
)

// Event is a stored event with what is needed to understand it. It lasts for one visit.
type Event struct {
	*format.Event
	Time   Nanos
	Thread *Thread
	stream *stream
}

// StackOf translates a stack's id in the event's stream.
func (e *Event) StackOf(id uint64) StackID { return e.stream.stacks[id] }

// ObjectOf translates an object's id in the event's stream.
func (e *Event) ObjectOf(id uint64) ObjectID { return e.stream.objects[id] }

// Events visits a process's events, each thread's in time order, and returns what was wrong with
// them. A thread is added to the process at its first event. Processes may be visited in parallel.
func (t *Trace) Events(p *Process, visit func(*Event)) (problem string) {
	file, err := format.OpenStream(p.stream.path)
	if err != nil {
		return fmt.Sprintf("%s cannot be read: %v", filepath.Base(p.stream.path), err)
	}
	defer file.Close()
	file.Definitions(func(*format.Event) {}) // for their damage
	threads := map[uint32]*Thread{}
	for _, thread := range p.Threads {
		threads[uint32(thread.Number)] = thread
	}
	event := Event{stream: p.stream}
	file.Events(func(id uint32, stored *format.Event) {
		event.Event, event.Time = stored, t.timeOf(p, stored.Ticks)
		if event.Thread == nil || event.Thread.Number != int(id) {
			if threads[id] == nil {
				threads[id] = p.addThread(id, event.Time)
			}
			event.Thread = threads[id]
		}
		visit(&event)
	})
	if len(file.Damage) == 0 {
		return ""
	}
	return fmt.Sprintf("%s is damaged, and only its sound parts are used: %s",
		filepath.Base(p.stream.path), strings.Join(file.Damage, "; "))
}

func (t *Trace) timeOf(p *Process, ticks uint64) Nanos {
	return Nanos(max(0, p.stream.clock.Nanos(ticks)-t.origin))
}

func (p *Process) addThread(id uint32, start Nanos) *Thread {
	defined := p.stream.threads[id]
	thread := &Thread{
		Interval: Interval{start, start}, Process: p, Number: int(id), TID: int(defined.TID), Name: defined.Name,
		Handle: p.stream.objects[defined.Handle], Entry: p.stream.stacks[defined.Entry], Created: start, CPUs: p.stream.affinity[id],
	}
	if thread.Entry == UnknownStack {
		thread.Entry = p.stream.unknown
	}
	thread.CreateStack = thread.Entry
	p.Threads = append(p.Threads, thread)
	return thread
}
