package tiles

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"holdup/internal/events"
	"holdup/internal/human"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/view/tiles/pyramid"
)

const (
	// maxDepth bounds a lane's rows, which recursion would not.
	maxDepth = 128
	// maxLanesOfKind bounds the tracks or curves of one thread or process.
	maxLanesOfKind = 64
)

// storedDetail is the directory of the second file.
type storedDetail struct {
	Warnings           []string
	Labels             []storedLabel
	Processes, Threads [][]storedLane
}

type storedLane struct {
	Lane Lane
	Rows []pyramid.Row
}

var drawnKinds = events.KindsOf(
	events.Enter, events.Leave, events.VirtualBegin, events.VirtualEnd, events.RangeStart, events.Mark,
	events.Send, events.Receive, events.Reading, events.Curve, events.Heap, events.GapBegin,
)

func writeDetail(ctx context.Context, ix *index.Index, out *pyramid.File, board io.Writer) error {
	bar := progress.New(board, "drawing regions and stacks", 2*ix.Size())
	defer bar.Done()
	player, err := events.Open(ix, events.Options{Kinds: drawnKinds, Bar: bar})
	if err != nil {
		return err
	}
	labels := newLabelTable()
	var leftOut atomic.Int64
	detail := storedDetail{Processes: make([][]storedLane, len(ix.Processes)), Threads: make([][]storedLane, len(ix.Threads))}
	err = inParallel(ctx, len(ix.Threads)+len(ix.Processes), func() *detailWriter {
		return &detailWriter{
			player: player, out: out, labels: labels, counter: labels.newCounter(), leftOut: &leftOut, stacks: map[model.StackID][]int32{},
		}
	}, func(w *detailWriter, i int) error {
		if process := i - len(ix.Threads); process >= 0 {
			w.writeCurves(ix.Processes[process])
			detail.Processes[process] = w.finish()
		} else {
			w.writeStacks(ix.Timeline(ix.Threads[i]))
			w.writeHandOvers(ix.Timeline(ix.Threads[i]))
			w.writeLaunches(ix, ix.Threads[i])
			w.writeEvents(ix.Threads[i])
			detail.Threads[i] = w.finish()
		}
		return nil
	})
	if err = cmp.Or(err, player.Close()); err != nil {
		return err
	}
	if count := int(leftOut.Load()); count > 0 {
		detail.Warnings = []string{fmt.Sprintf("%s left out: a thread or process shows its first %d of a kind", human.Plural(count, "lane"), maxLanesOfKind)}
	}
	detail.Labels = labels.counted()
	return out.Close(&detail)
}

// detailWriter writes the lanes of one thread or process after another.
type detailWriter struct {
	player  *events.Player
	out     *pyramid.File
	labels  *labelTable
	counter *labelCounter
	leftOut *atomic.Int64
	top     pyramid.Summary
	// These have labels: by region, and for each stack those of its frames, outermost first.
	regions, marks []int32
	stacks         map[model.StackID][]int32

	lanes []*laneWriter
}

// laneWriter writes a lane's rows. A nil one drops its records.
type laneWriter struct {
	Lane
	out  *pyramid.File
	form pyramid.Form
	rows []*pyramid.Writer
}

// newLane starts a lane, or returns nil if there are too many.
func (w *detailWriter) newLane(lane Lane, form pyramid.Form) *laneWriter {
	count := 0
	for _, other := range w.lanes {
		if other.Kind == lane.Kind {
			count++
		}
	}
	if count == maxLanesOfKind {
		w.leftOut.Add(1)
		return nil
	}
	w.lanes = append(w.lanes, &laneWriter{Lane: lane, out: w.out, form: form})
	return w.lanes[len(w.lanes)-1]
}

// add reports whether there is a row for the record.
func (l *laneWriter) add(depth int, r pyramid.Record) bool {
	if l == nil {
		return false
	}
	if depth >= maxDepth {
		l.Cut = true
		return false
	}
	for len(l.rows) <= depth {
		l.rows = append(l.rows, l.out.NewRow(l.form))
	}
	l.rows[depth].Add(r)
	return true
}

// addNamed adds a record that can be searched for.
func (w *detailWriter) addNamed(lane *laneWriter, depth int, during model.Interval, label int32) {
	if lane.add(depth, pyramid.Record{Interval: during, Label: label}) {
		w.counter.count(label)
	}
}

var laneOrder = []LaneKind{virtualLane, marksLane, rangesLane, regionsLane, stacksLane, heapLane, counterLane, messagesLane}

// finish returns the lanes that have anything, in the order in which they are shown.
func (w *detailWriter) finish() (lanes []storedLane) {
	for _, l := range w.lanes {
		lane := storedLane{Lane: l.Lane}
		for _, row := range l.rows {
			lane.Rows = append(lane.Rows, row.Finish(&w.top))
		}
		if lane.Lane.Depth = len(lane.Rows); lane.Rows == nil {
			continue
		}
		if l.form == pyramid.Values {
			lane.Lane.Min, lane.Lane.Max = extremes(&w.top)
		}
		lanes = append(lanes, lane)
	}
	w.lanes = nil
	slices.SortStableFunc(lanes, func(a, b storedLane) int {
		return cmp.Or(slices.Index(laneOrder, a.Lane.Kind)-slices.Index(laneOrder, b.Lane.Kind), cmp.Compare(a.Lane.Name, b.Lane.Name))
	})
	return lanes
}

func extremes(s *pyramid.Summary) (least, most *float64) {
	if curve := curveOf(s); curve != nil {
		return new(slices.Min(curve.Min)), new(slices.Max(curve.Max))
	}
	return nil, nil
}
