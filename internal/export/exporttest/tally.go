package exporttest

import (
	"fmt"
	"slices"
	"strings"

	"holdup/internal/events"
	"holdup/internal/model"
)

// tally adds up the lines of a dump.
type tally struct {
	Expected
	trace   *model.Trace
	within  model.Interval
	threads []*threadTally
	ranges  map[rangeKey]opened
	// sent and received say of each channel's messages, in order, whether that end is selected.
	sent, received map[channel][]bool
}

type rangeKey struct {
	process *model.Process
	track   string
	id      uint64
}

type channel struct {
	group         string
	from, to, tag int64
	id            uint64
}

type opened struct {
	name  string
	begin model.Nanos
	by    *threadTally
}

// threadTally is one thread's part of a tally.
type threadTally struct {
	*tally
	thread   *model.Thread
	selected bool
	regions  map[string][]opened // by track
	waits    []wait
	lastCall model.Interval
}

type wait struct {
	opened
	isCall, isWork bool
	resumed        model.Nanos
}

func newTally(trace *model.Trace, part events.Selection) *tally {
	r := &tally{trace: trace, within: part.Within, ranges: map[rangeKey]opened{}, sent: map[channel][]bool{}, received: map[channel][]bool{}}
	r.Expected = Expected{
		Threads: len(part.Threads), Regions: Totals{}, Calls: Totals{}, Ranges: Totals{}, Waits: Totals{},
		Marks: map[string]int{}, Curves: map[string]int{}, Events: map[string]int{},
	}
	for _, thread := range trace.Threads {
		r.threads = append(r.threads, &threadTally{tally: r, thread: thread, selected: slices.Contains(part.Threads, thread), regions: map[string][]opened{}})
	}
	r.Processes = len(slices.CompactFunc(part.Threads, func(a, b *model.Thread) bool { return a.Process == b.Process }))
	return r
}

func (l *threadTally) shows(now model.Nanos) bool {
	return l.selected && l.within.Begin <= now && now <= l.within.End &&
		!slices.ContainsFunc(l.thread.Gaps, func(gap model.Interval) bool { return gap.Begin <= now && now < gap.End })
}

// add counts the pieces of an interval that are selected and lie between the gaps.
func (l *threadTally) add(totals Totals, name string, whole model.Interval, gaps []model.Interval) {
	from := model.Nanos(0)
	for _, gap := range append(slices.Clone(gaps), model.Interval{Begin: model.Always.End}) {
		if piece := whole.Within(l.within).Within(model.Interval{Begin: from, End: gap.Begin}); l.selected && piece.Begin <= piece.End {
			totals.Add(name, piece.Length())
		}
		from = gap.End
	}
}

func (l *threadTally) take(now model.Nanos, e *line) {
	const functions = "\x00"
	name := recorded(e.Region.Name)
	if l.shows(now) && !strings.HasSuffix(e.Event, "_label") {
		l.Events[e.Event]++
	}
	switch e.Event {
	case "enter", "inside":
		l.regions[functions] = append(l.regions[functions], opened{name, now, l})
	case "push", "push_again":
		l.regions[e.Region.Track] = append(l.regions[e.Region.Track], opened{name, now, l})
	case "leave":
		l.leave(functions, now)
	case "pop", "set_aside":
		if e.Unmatched == 0 {
			l.leave(e.Track, now)
		}
	case "range_start":
		l.ranges[rangeKey{l.thread.Process, e.Region.Track, e.Range}] = opened{name, now, l}
	case "range_stop":
		l.stopRange(rangeKey{l.thread.Process, e.Track, e.Range}, now)
	case "mark", "value":
		if l.shows(now) {
			map[string]map[string]int{"mark": l.Marks, "value": l.Curves}[e.Event][name]++
		}
	case "begin", "within":
		if e.Event == "begin" || len(l.waits) == 0 {
			l.beginWait(now, e)
		}
	case "end":
		l.endWait(now)
	default:
		l.takeMessage(now, e)
	}
}

func (l *threadTally) leave(track string, now model.Nanos) {
	if last := len(l.regions[track]) - 1; last >= 0 {
		l.add(l.Regions, l.regions[track][last].name, model.Interval{Begin: l.regions[track][last].begin, End: now}, l.thread.Gaps)
		l.regions[track] = l.regions[track][:last]
	}
}

// addKernel counts a kernel, and its stream's wait before it. The streams' waits fill all of their lives that kernels do not.
func (r *tally) addKernel(name string, length model.Nanos) {
	waited := -length
	if _, counted := r.Waits["launch"]; !counted {
		_, streams := model.SplitStreams(r.trace.Threads)
		for _, stream := range streams {
			waited += stream.Length()
		}
	}
	r.Regions.Add(name, length)
	r.Waits.Add("launch", waited)
}

func (r *tally) stopRange(key rangeKey, now model.Nanos) {
	if start, known := r.ranges[key]; known {
		start.by.add(r.Ranges, start.name, model.Interval{Begin: start.begin, End: now}, nil)
		delete(r.ranges, key)
	}
}

func (l *threadTally) beginWait(now model.Nanos, e *line) {
	w := wait{opened{fmt.Sprint(e.Name), now, l}, e.Name != "", e.Kind == "work" || e.Kind == "", now}
	if !w.isCall {
		w.name = fmt.Sprint(e.Kind)
		if e.Object != "" && !strings.HasPrefix(e.Object, "0x") {
			w.name += " " + recorded(e.Object)
		}
	}
	l.pauseWait(now)
	l.waits = append(l.waits, w)
}

func (l *threadTally) pauseWait(now model.Nanos) {
	if last := len(l.waits) - 1; last >= 0 && !l.waits[last].isWork {
		l.lastCall = model.Interval{Begin: l.waits[last].resumed, End: now}
		l.add(l.Waits, l.waits[last].name, l.lastCall, l.thread.Gaps)
	}
}

func (l *threadTally) endWait(now model.Nanos) {
	last := len(l.waits) - 1
	if last < 0 {
		return
	}
	l.pauseWait(now)
	if l.waits[last].isCall {
		l.add(l.Calls, l.waits[last].name, model.Interval{Begin: l.waits[last].begin, End: now}, l.thread.Gaps)
	}
	l.waits = l.waits[:last]
	if last > 0 {
		l.waits[last-1].resumed = now
	}
}

func (l *threadTally) takeMessage(now model.Nanos, e *line) {
	on, own := channel{group: e.Group, tag: e.Tag, id: e.ID}, int64(0)
	var id model.ObjectID
	if _, err := fmt.Sscanf(e.Group, "group %d", &id); err == nil {
		place, _ := l.trace.Objects[id].Communicator.Place(int32(l.thread.Process.Rank))
		own = int64(place)
	}
	switch e.Event {
	case "send", "user_send":
		if e.Event == "send" {
			now = l.lastCall.Begin
		}
		on.from, on.to = own, e.Peer
		l.sent[on] = append(l.sent[on], l.shows(now))
		if l.shows(now) {
			l.Sends++
			l.Bytes += e.Bytes
		}
	case "receive", "user_receive":
		on.from, on.to = e.Peer, own
		l.received[on] = append(l.received[on], l.shows(now))
		if l.shows(now) {
			l.Receives++
		}
	case "collective":
		if part := l.lastCall.Within(l.within); l.selected && part.Begin <= part.End {
			l.Collectives++
		}
	}
}

func (r *tally) finish() *Expected {
	for _, l := range r.threads {
		for len(l.waits) > 0 {
			l.endWait(l.thread.End)
		}
		for track := range l.regions {
			for len(l.regions[track]) > 0 {
				l.leave(track, l.thread.End)
			}
		}
	}
	for key := range r.ranges {
		r.stopRange(key, key.process.End)
	}
	for on, sent := range r.sent {
		for i := range min(len(sent), len(r.received[on])) {
			if sent[i] && r.received[on][i] {
				r.Messages++
			}
		}
	}
	return &r.Expected
}
