package tiles

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/view/tiles/pyramid"
)

// longWait is the shortest wait that shows its own stack. Samples are milliseconds apart, so they speak for shorter ones.
const longWait = 500 * model.Microsecond

// longestTick is how far apart samples are on the slowest kernel.
const longestTick = 10 * model.Millisecond

// flame turns stacks that follow each other into slices: a frame lasts for as long as it and its callers stay.
type flame struct {
	*detailWriter
	lane   *laneWriter
	frames []int32
	since  []model.Nanos
}

// writeStacks draws a thread's samples, and the stacks of its long waits. Work without a sample is left empty.
func (w *detailWriter) writeStacks(timeline *graph.Timeline) {
	thread := timeline.Thread
	if timeline.Samples.Len() == 0 {
		return
	}
	f := flame{detailWriter: w, lane: w.newLane(Lane{Kind: stacksLane, Name: "sampled stacks"}, pyramid.Slices)}
	from := thread.Begin
	for segment := range timeline.Segments.All() {
		if during := segment.Within(thread.Interval); during.Length() >= longWait || segment.Reason == model.Unrecorded && during.Length() > 0 {
			var frames []int32
			if segment.Kind != format.WaitPool { // its stack is that of a region which has ended
				frames = w.framesOf(segment.Site)
			}
			f.addSamples(timeline, model.Interval{Begin: from, End: during.Begin}, frames)
			f.change(during.Begin, frames)
			from = during.End
		}
	}
	f.addSamples(timeline, model.Interval{Begin: from, End: thread.End}, nil)
	f.change(thread.End, nil)
}

// addSamples gives each sample the part of a stretch that is nearest to it. One that is too short to have had a sample
// keeps the callers that are the same before it and next.
func (f *flame) addSamples(timeline *graph.Timeline, stretch model.Interval, next []int32) {
	last := model.Nanos(-1)
	for sample := range timeline.SamplesIn(stretch) {
		from := stretch.Begin
		if last >= 0 {
			from = (last + sample.Time) / 2
		}
		f.change(from, f.framesOf(sample.Stack))
		last = sample.Time
	}
	if last < 0 && stretch.Length() >= longestTick {
		f.change(stretch.Begin, nil)
	} else if last < 0 && stretch.Length() >= longWait {
		f.change(stretch.Begin, next[:f.shared(next)])
	}
}

// shared counts the callers that some frames have in common with the open ones.
func (f *flame) shared(frames []int32) (count int) {
	for count < min(len(frames), len(f.frames)) && frames[count] == f.frames[count] {
		count++
	}
	return count
}

func (f *flame) change(time model.Nanos, frames []int32) {
	shared := f.shared(frames)
	for depth := shared; depth < len(f.frames); depth++ {
		f.addNamed(f.lane, depth, model.Interval{Begin: f.since[depth], End: time}, f.frames[depth])
	}
	for depth := shared; depth < len(frames); depth++ {
		*grown(&f.since, depth) = time
	}
	f.frames = frames
}

// framesOf leaves out the frames of libc and runtimes that only lead to the user's, as the flame graph does.
func (w *detailWriter) framesOf(stack model.StackID) []int32 {
	frames, known := w.stacks[stack]
	if known {
		return frames
	}
	stacks := w.player.Trace.Stacks
	site, inUsers, belowSite := stacks.Site(stack), false, true
	for frame, system := range stacks.Frames(stack) {
		belowSite = belowSite && frame != site
		if inUsers = inUsers || !system; !system || !inUsers {
			frames = append(frames, w.labels.id(functionMatch, Label{Name: frame.Function, Detail: frame.Module, Inner: belowSite}))
		}
	}
	slices.Reverse(frames)
	w.stacks[stack] = frames
	return frames
}
