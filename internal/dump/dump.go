// Package dump lists a trace's events, one a line.
package dump

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Options says what to list, and how.
type Options struct {
	JSON   bool
	Within model.Interval
}

type dumper struct {
	Options
	trace *model.Trace
	out   *bufio.Writer
}

// Write lists all threads' events in time order, with names. It returns what is missing from them.
func Write(ctx context.Context, out io.Writer, dir string, options Options) (warnings []string, err error) {
	// The first pass aligns the clocks, and finds out what is missing.
	ix, err := index.Open(ctx, dir, index.Options{Store: store.New(index.DefaultBudget / 2), Unlinked: true})
	if err != nil {
		return nil, err
	}
	player, err := events.Open(ix, events.Options{
		Selection: events.Selection{Within: options.Within}, Kinds: events.KindsOf(events.Raw), Raw: events.AllRaw(), Paused: true,
	})
	if err == nil {
		d := dumper{options, ix.Trace, bufio.NewWriter(out)}
		err = cmp.Or(d.list(player), player.Close())
	}
	return ix.Warnings, cmp.Or(ix.Close(), err)
}

func (d *dumper) list(player *events.Player) error {
	labels := d.labels()
	for batch := range player.MergedAhead(player.Threads) {
		for i := range batch {
			for ; len(labels) > 0 && labels[0].isBefore(&batch[i]); labels = labels[1:] {
				_ = d.write(labels[0].process.Threads[0], labels[0].Time, &labels[0].Event) // The buffer keeps any error.
			}
			if err := d.write(d.trace.Threads[batch[i].Thread], batch[i].Time, batch[i].Raw); err != nil {
				return err
			}
		}
	}
	for _, l := range labels {
		_ = d.write(l.process.Threads[0], l.Time, &l.Event)
	}
	return d.out.Flush()
}

func (d *dumper) write(thread *model.Thread, time model.Nanos, event *format.Event) error {
	_, err := d.out.Write(d.line(d.out.AvailableBuffer(), thread, time, event))
	return err
}

// label is a name that the program gave to a type, a value or an address. It is listed as an event of the main thread.
type label struct {
	*model.Definition
	process *model.Process
}

// isBefore reports whether the label is listed before an event. It follows its own process's events of the same time.
func (l label) isBefore(e *events.Event) bool {
	return l.Time < e.Time || l.Time == e.Time && l.process.Threads[len(l.process.Threads)-1].ID < e.Thread
}

// labels returns those in the selected time, in time order.
func (d *dumper) labels() (labels []label) {
	for _, p := range d.trace.Processes {
		for i := range p.Notes {
			if note := &p.Notes[i]; strings.HasSuffix(note.Kind.String(), "_label") && note.Time >= d.Within.Begin && note.Time <= d.Within.End {
				labels = append(labels, label{note, p})
			}
		}
	}
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.Time, b.Time) })
	return labels
}
