package usermessages

import (
	"cmp"
	"maps"
	"slices"
)

// endpoint is a channel's sends, or its receives.
type endpoint struct {
	channel
	receives bool
}

type pending struct {
	Message
	arrival int
}

// matcher keeps the halves that wait for their other, oldest first for each tag.
type matcher struct {
	queues   map[endpoint]map[uint64][]pending
	arrivals int
}

// match joins a half to the oldest that fits it, or else keeps it.
func (m *matcher) match(on channel, half Message) (Message, bool) {
	receives := half.Receive.Thread != nil
	other, found := m.takeOldest(endpoint{on, !receives}, half.Tag)
	switch {
	case !found:
		m.keep(endpoint{on, receives}, half)
		return Message{}, false
	case receives:
		half.Send = other.Send
		return half, true
	}
	other.Send = half.Send
	return other, true
}

func (m *matcher) keep(at endpoint, half Message) {
	if m.queues[at] == nil {
		m.queues[at] = map[uint64][]pending{}
	}
	m.arrivals++
	m.queues[at][half.Tag] = append(m.queues[at][half.Tag], pending{half, m.arrivals})
}

func (m *matcher) takeOldest(from endpoint, tag uint64) (Message, bool) {
	byTag, fitting := m.queues[from], []uint64{tag}
	if from.receives {
		fitting = append(fitting, anyTag)
	} else if tag == anyTag {
		fitting = slices.Collect(maps.Keys(byTag))
	}
	if fitting = slices.DeleteFunc(fitting, func(tag uint64) bool { return len(byTag[tag]) == 0 }); len(fitting) == 0 {
		return Message{}, false
	}
	tag = slices.MinFunc(fitting, func(a, b uint64) int { return cmp.Compare(byTag[a][0].arrival, byTag[b][0].arrival) })
	oldest := byTag[tag][0]
	if byTag[tag] = byTag[tag][1:]; len(byTag[tag]) == 0 {
		delete(byTag, tag)
	}
	if len(byTag) == 0 {
		delete(m.queues, from)
	}
	return oldest.Message, true
}

func (m *matcher) rest() (halves []pending) {
	for _, byTag := range m.queues {
		for _, queue := range byTag {
			halves = append(halves, queue...)
		}
	}
	slices.SortFunc(halves, func(a, b pending) int { return cmp.Compare(a.arrival, b.arrival) })
	return halves
}
