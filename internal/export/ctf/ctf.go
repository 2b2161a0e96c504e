// Package ctf writes the Common Trace Format 1.8, laid out as LTTng's traces of user space are, for Babeltrace and
// Trace Compass.
//
// Each recorded event keeps its name and its arguments. But regions and waits are written as package events has them:
// with a name at both ends, and closed at the edges of a selection.
package ctf

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// Format is a directory with the file "metadata" and the streams.
var Format = export.Format{Name: "ctf", Extensions: []string{".ctf"}, IsDirectory: true, Write: write}

// maxStreams bounds the number of streams, because readers keep them all open, and compare them all for each event.
const maxStreams = 64

var playedKinds = events.KindsOf(
	events.ThreadBegin, events.ThreadEnd, events.Enter, events.Leave, events.WaitBegin, events.WaitEnd,
	events.GapBegin, events.GapEnd, events.RangeStart, events.RangeStop, events.Raw,
)

func write(job *export.Job) error {
	player, err := job.Play(events.Options{Kinds: playedKinds, WithoutCalls: true, Raw: recordedKinds()})
	if err != nil {
		return err
	}
	streams := slices.Collect(slices.Chunk(player.Threads, max(1, (len(player.Threads)+maxStreams-1)/maxStreams)))
	firstThreads := map[*model.Process]*model.Thread{}
	for _, thread := range slices.Backward(player.Threads) {
		firstThreads[thread.Process] = thread
	}
	writers := make([]*writer, runtime.GOMAXPROCS(0))
	err = stage.EachOnWorker(job.Index.Context(), len(streams), func(worker, number int) error {
		if writers[worker] == nil {
			writers[worker] = newWriter(player, firstThreads)
		}
		return writers[worker].writeStream(job, number, streams[number])
	})
	if err != nil {
		return err
	}
	return cmp.Or(job.WriteFile("metadata", metadata(player.Trace)), writeSymbols(job, player))
}

func (w *writer) writeStream(job *export.Job, number int, threads []*model.Thread) error {
	out, err := job.Create(fmt.Sprint("threads_", number))
	if err != nil {
		return err
	}
	w.start(out, number)
	for batch := range w.player.Merged(threads) {
		for i := range batch {
			w.play(&batch[i])
		}
		if w.err != nil {
			break
		}
	}
	return w.close()
}
