// Package paraver writes a .prv, .pcf and .row with Extrae's states and event numbers, so that configurations made
// for Extrae's traces work. What Extrae has no number for gets a type from 91000000 on.
package paraver

import (
	"errors"
	"fmt"
	"slices"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/format"
	"holdup/internal/model"
)

// Format is the export.
var Format = export.Format{Name: "paraver", Extensions: []string{".prv"}, Companions: []string{".pcf", ".row"}, Write: write}

// mostThreads is what Paraver can count, unless it is built with extended objects.
const mostThreads = 1<<16 - 1

// played leaves out what adds nothing to a communication record. Counters are played as they were recorded, because Paraver
// wants their rises.
var played = events.Everything &^ events.KindsOf(events.SendDone, events.Post, events.CollectiveEnd, events.Woken, events.Launch, events.Reading)

// recorded are the events that takeRecorded writes.
var recorded = []format.Kind{format.KindTyped, format.KindCallers, format.KindReading, format.KindIO}

// unsupported are the recorded events that have no place in the format.
var unsupported = append([]format.Kind{format.KindAttributes}, export.Arguments...)

// writer turns events into records.
type writer struct {
	records
	*catalogue
	userEvents
	job     *export.Job
	player  *events.Player
	layout  *layout
	regions []*regionEvent // by RegionID
	// teams has the place of each parallel region.
	teams export.Cache[model.StackID, place]
	// These have the encoded stacks of waits, of samples and of typed events.
	waitStacks, sampleStacks, callerStacks export.IDCache[model.StackID, *pairs]
}

func write(job *export.Job) error {
	player, err := job.Play(events.Options{Kinds: played, Raw: slices.Concat(recorded, unsupported)})
	if err != nil {
		return err
	}
	if len(player.Threads) == 0 {
		return errors.New("no thread ran in that part of the trace, and Paraver needs one; choose more of it")
	}
	if len(player.Threads) > mostThreads {
		job.Warn(fmt.Sprintf("Paraver's usual build loads at most %d threads, and this has %d; choose fewer with --ranks, --threads, --from and --to", mostThreads, len(player.Threads)))
	}
	job.OmitDetails(player, unsupported...)
	w := &writer{job: job, player: player, layout: newLayout(player)}
	w.records = records{origin: player.Within.Begin}
	w.catalogue = newCatalogue(player.Trace)
	w.regions = make([]*regionEvent, len(player.Trace.Regions))
	w.readDefinitions()
	if err := w.writeRecords(); err != nil {
		return err
	}
	return errors.Join(job.WriteFile(job.Stem+".pcf", w.appendPCF(nil)), job.WriteFile(job.Stem+".row", w.layout.appendRow(nil)))
}

func (w *writer) writeRecords() error {
	w.out = w.layout.appendHeader(w.out, w.player.Within.Length())
	for _, r := range w.layout.inOrder {
		w.state(r, w.origin, r.thread.Begin, notCreated)
	}
	background := export.BackgroundWriter{Out: w.job.Out}
	for batch := range w.player.MergedAhead(w.player.Threads) {
		for i := range batch {
			w.take(&batch[i])
		}
		if err := background.WriteIfFull(&w.out); err != nil {
			return err
		}
	}
	w.endLine()
	return background.Flush(&w.out)
}

func (w *writer) take(e *events.Event) {
	r := w.layout.rows[e.Thread]
	w.moveTo(r, e.Time)
	if e.Kind == events.Enter || e.Kind == events.Leave { // The switch's jump would slow these down.
		w.takeRegion(r, e)
		return
	}
	switch e.Kind {
	case events.ThreadBegin, events.ThreadEnd, events.GapBegin, events.GapEnd, events.Create:
		w.takeLife(r, e)
	case events.WaitBegin:
		w.beginWait(r, e)
	case events.WaitEnd:
		w.endWait(r, e)
	case events.TeamBegin, events.TeamEnd:
		w.takeTeam(r, e)
	case events.Send, events.Receive:
		w.takeMessage(r, e)
	case events.CollectiveBegin:
		w.takeCollective(r, e.Message)
	case events.Raw:
		w.takeRecorded(r, e.Raw)
	default:
		w.takeAnnotation(r, e)
	}
}
