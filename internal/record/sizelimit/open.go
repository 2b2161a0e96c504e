package sizelimit

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/format"
)

// said is an event, with its place among its thread's.
type said struct {
	*format.Event
	place int
}

type frame struct {
	ticks, region uint64
	place         int
}

// topic is something of which only the last word counts.
type topic struct {
	kind format.Kind
	of   uint64
}

// state is those of a thread's old events that still matter: the rest have been closed or overtaken.
type state struct {
	count        int
	frames       []frame
	waits, teams []said
	tracks       map[string][]said
	last         map[topic][]said
	// execs stay in order, as one that failed takes the one before back.
	execs            []said
	finished, goesOn bool
}

func push(stack *[]said, event said) { *stack = append(*stack, event) }

func pop[T any](stack *[]T) (top []T) {
	if last := len(*stack) - 1; last >= 0 {
		top, *stack = (*stack)[last:], (*stack)[:last]
	}
	return top
}

func (s *state) add(e *format.Event, d *definitions) {
	s.count++
	now := func() said { return said{clone(e), s.count} }
	switch e.Kind {
	case format.KindEnter, format.KindInside:
		s.frames = append(s.frames, frame{e.Ticks, e.Numbers[0], s.count})
	case format.KindLeave:
		pop(&s.frames)
	case format.KindBegin:
		push(&s.waits, now())
	case format.KindEnd:
		// A rank's session lies between these two calls.
		if top := pop(&s.waits); top != nil && (top[0].Begin().Kind == format.WaitInit || top[0].Begin().Kind == format.WaitFinalize) {
			s.last[topic{e.Kind, uint64(top[0].Begin().Kind)}] = []said{top[0], now()}
		}
	case format.KindTeamBegin:
		push(&s.teams, now())
	case format.KindTeamEnd: // Its members may be waiting for the next.
		if top := pop(&s.teams); top != nil {
			s.last[topic{e.Kind, d.addresses[e.TeamEnd().Team]}] = []said{top[0], now()}
		}
	case format.KindPush, format.KindPushAgain:
		track := d.trackOf(e.Numbers[0])
		s.tracks[track] = append(s.tracks[track], now())
	case format.KindPop, format.KindSetAside:
		if open := s.tracks[d.textOf(e.Numbers[0])]; e.Kind == format.KindSetAside || e.Pop().Unmatched == 0 {
			pop(&open)
			s.tracks[d.textOf(e.Numbers[0])] = open
		}
	case format.KindExec:
		push(&s.execs, now())
	case format.KindExecFailed:
		pop(&s.execs)
	case format.KindVirtualSuspend:
		delete(s.last, topic{kind: format.KindVirtualResume})
	case format.KindCreate, format.KindFork:
		s.last[topic{e.Kind, e.Numbers[0]}] = []said{now()}
	case format.KindRename:
		s.last[topic{e.Kind, d.addresses[e.Rename().Handle]}] = []said{now()}
	case format.KindFinish:
		s.finished, s.last[topic{kind: e.Kind}] = true, []said{now()}
	case format.KindStart, format.KindSample, format.KindExit, format.KindTeamEnter, format.KindVirtualResume, format.KindOptions:
		s.last[topic{kind: e.Kind}] = []said{now()}
	}
}

// events lists what still matters, in its order.
func (s *state) events(ranges []said, matters func(*format.Event) bool) (events []*format.Event) {
	all := slices.Concat(s.waits, s.teams, s.execs, ranges)
	for _, some := range slices.Concat(slices.Collect(maps.Values(s.tracks)), slices.Collect(maps.Values(s.last))) {
		all = append(all, some...)
	}
	for _, f := range s.frames {
		all = append(all, said{format.Inside{Region: f.region}.At(f.ticks), f.place})
	}
	slices.SortFunc(all, func(a, b said) int { return cmp.Compare(a.place, b.place) })
	for _, one := range all {
		if matters(one.Event) {
			events = append(events, one.Event)
		}
	}
	return events
}
