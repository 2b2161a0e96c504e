package carry

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// saved is a copy of an event. Most are soon overwritten, so it needs no allocation unless the event has blobs.
type saved struct {
	kind    format.Kind
	ticks   uint64
	numbers [spec.MaxArgs]uint64
	blobs   *[spec.MaxArgs][]byte
	// order is its place among its thread's events.
	order int
}

func (s *saved) event() *format.Event {
	event := &format.Event{Kind: s.kind, Ticks: s.ticks, Numbers: s.numbers}
	if s.blobs != nil {
		event.Blobs = *s.blobs
	}
	return event
}

// frame is an open call of a function.
type frame struct {
	ticks, region uint64
	order         int
}

// subject is something of which only the latest events matter.
type subject struct {
	kind format.Kind
	of   uint64
}

// Thread follows one thread's events, and keeps those that still matter.
type Thread struct {
	tables *Tables
	count  int
	frames []frame
	// waits has each open wait's begin, followed by its expired if it has one.
	waits, teams []saved
	tracks       map[string][]saved
	latest       map[subject][]saved
	// execs is a stack, since an exec_failed takes back the exec before it.
	execs []saved
}

// NewThread returns the state of a thread before its first event.
func NewThread(tables *Tables) *Thread {
	return &Thread{tables: tables, tracks: map[string][]saved{}, latest: map[subject][]saved{}}
}

// A rule applies an event to a thread's state.
type rule func(*Thread, *format.Event)

// rules has each kind's rule, or nil if its events change no state.
var rules = func() (rules [256]rule) {
	for code, event := range spec.Events {
		switch spec.Lifetimes[event.Name] {
		case spec.Latest:
			rules[code] = (*Thread).replace
		case spec.LatestPerArgument:
			rules[code] = (*Thread).replaceByArgument
		case spec.Paired:
			rules[code] = pairedRules[format.Kind(code)]
		}
	}
	return rules
}()

var pairedRules = map[format.Kind]rule{
	format.KindEnter:  (*Thread).enter,
	format.KindInside: (*Thread).enter,
	format.KindLeave:  func(t *Thread, _ *format.Event) { pop(&t.frames) },

	format.KindBegin:   func(t *Thread, e *format.Event) { t.waits = append(t.waits, t.save(e)) },
	format.KindExpired: (*Thread).expire,
	format.KindEnd:     (*Thread).endWait,

	format.KindTeamBegin: func(t *Thread, e *format.Event) { t.teams = append(t.teams, t.save(e)) },
	format.KindTeamEnd:   (*Thread).endTeam,

	format.KindPush:      (*Thread).pushAnnotation,
	format.KindPushAgain: (*Thread).pushAnnotation,
	format.KindPop:       (*Thread).popAnnotation,
	format.KindSetAside:  (*Thread).popAnnotation,

	format.KindExec:       func(t *Thread, e *format.Event) { t.execs = append(t.execs, t.save(e)) },
	format.KindExecFailed: func(t *Thread, _ *format.Event) { pop(&t.execs) },

	format.KindVirtualResume:  (*Thread).replace,
	format.KindVirtualSuspend: func(t *Thread, _ *format.Event) { delete(t.latest, subject{kind: format.KindVirtualResume}) },
}

// Add takes the thread's next event.
func (t *Thread) Add(event *format.Event) {
	t.count++
	if apply := rules[event.Kind]; apply != nil {
		apply(t, event)
	}
}

// Finished reports whether the thread has ended.
func (t *Thread) Finished() bool { return t.latest[subject{kind: format.KindFinish}] != nil }

// Events returns the events that still matter, in their order. Ranges are not among them, since any
// thread may end one: Process follows those.
func (t *Thread) Events() []*format.Event { return t.eventsWith(nil) }

func (t *Thread) eventsWith(ranges []saved) (events []*format.Event) {
	all := slices.Concat(t.waits, t.teams, t.execs, ranges)
	for _, open := range t.tracks {
		all = append(all, open...)
	}
	for _, latest := range t.latest {
		all = append(all, latest...)
	}
	for _, f := range t.frames {
		all = append(all, saved{kind: format.KindInside, ticks: f.ticks, numbers: [spec.MaxArgs]uint64{f.region}, order: f.order})
	}
	slices.SortFunc(all, func(a, b saved) int { return cmp.Compare(a.order, b.order) })
	for i := range all {
		events = append(events, all[i].event())
	}
	return events
}

var hasBlobs = func() (has [256]bool) {
	for code, event := range spec.Events {
		has[code] = slices.ContainsFunc(event.Args, func(arg spec.Arg) bool { return arg.Type.Blob() })
	}
	return has
}()

func (t *Thread) save(e *format.Event) saved {
	s := saved{kind: e.Kind, ticks: e.Ticks, numbers: e.Numbers, order: t.count}
	if hasBlobs[e.Kind] {
		s.blobs = &e.Clone().Blobs
	}
	return s
}

// pop removes the top of a stack and returns it, or nil. It is valid until the next push.
func pop[T any](stack *[]T) *T {
	last := len(*stack) - 1
	if last < 0 {
		return nil
	}
	top := &(*stack)[last]
	*stack = (*stack)[:last]
	return top
}

func (t *Thread) setLatest(s subject, events ...saved) {
	t.latest[s] = append(t.latest[s][:0], events...)
}

func (t *Thread) replace(e *format.Event) { t.setLatest(subject{kind: e.Kind}, t.save(e)) }

func (t *Thread) replaceByArgument(e *format.Event) {
	argument := e.Numbers[0]
	if spec.Events[e.Kind].Args[0].Type == spec.Object {
		argument = t.tables.addresses[argument]
	}
	t.setLatest(subject{e.Kind, argument}, t.save(e))
}

func (t *Thread) enter(e *format.Event) {
	t.frames = append(t.frames, frame{e.Ticks, e.Numbers[0], t.count})
}

func (t *Thread) expire(e *format.Event) {
	if last := len(t.waits) - 1; last >= 0 && t.waits[last].kind == format.KindBegin {
		t.waits = append(t.waits, t.save(e))
	}
}

// endWait keeps MPI_Init and MPI_Finalize even after they return, as a rank's session lies between them.
func (t *Thread) endWait(e *format.Event) {
	begin := pop(&t.waits)
	if begin != nil && begin.kind == format.KindExpired {
		begin = pop(&t.waits)
	}
	if begin == nil {
		return
	}
	if kind := begin.numbers[0]; kind == uint64(format.WaitInit) || kind == uint64(format.WaitFinalize) {
		t.setLatest(subject{e.Kind, kind}, *begin, t.save(e))
	}
}

// endTeam keeps each team's last region, since its members may be waiting for the next.
func (t *Thread) endTeam(e *format.Event) {
	if begin := pop(&t.teams); begin != nil {
		t.setLatest(subject{e.Kind, t.tables.addresses[e.TeamEnd().Team]}, *begin, t.save(e))
	}
}

func (t *Thread) pushAnnotation(e *format.Event) {
	track := t.tables.trackOf(e.Numbers[0])
	t.tracks[track] = append(t.tracks[track], t.save(e))
}

func (t *Thread) popAnnotation(e *format.Event) {
	if e.Kind == format.KindPop && e.Pop().Unmatched != 0 {
		return
	}
	track := t.tables.texts[e.Numbers[0]]
	open := t.tracks[track]
	pop(&open)
	t.tracks[track] = open
}
